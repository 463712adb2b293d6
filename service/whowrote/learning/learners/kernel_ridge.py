"""Ridge regression in the dual, where one factorisation serves all classes.

Most of the cost is the Gram matrix. A fold has its own vocabulary and rarities, so its Gram matrix is not part of the
whole corpus's, but is so like it that conjugate gradients preconditioned by that part need a step or two.
"""

from itertools import pairwise

import numpy as np
from scipy import linalg, sparse

from whowrote.arrays import Floats
from whowrote.learning.learners.scorer import SharedGram

# Tuned for speed and memory: the share of rows above which a column is multiplied as a dense one, how many are made
# dense at a time, and into how many bands the triangle is cut for the sparse ones.
_DENSE_SHARE, _DENSE_COLUMNS, _BANDS = 0.06, 1024, 6
# The Gram matrix is summed in single precision. A smaller ridge could leave it without a Cholesky factor.
_LEAST_RIDGE, _LEAST_ROUGH_RIDGE = 1e-5, 5e-3
# With fewer rows, in all or for each class, a Gram matrix of its own costs a fold less than conjugate gradients do.
_FEWEST_SHARED_ROWS, _ROWS_A_CLASS = 2000, 25
# Duals are found to about this share of their length, which is finer than the 8 bits that weights are given.
_TOLERANCE, _MOST_STEPS = 2e-3, 100
_WEIGHTS_AT_ONCE = 2**21


def fit_duals(
    columns: sparse.csc_matrix, targets: Floats, costs: Floats, shared: SharedGram | None = None
) -> tuple[Floats, Floats]:
    """Duals (rows, classes), for which the weights are `columns.T @ duals`, and intercepts.

    It solves `(K + 1 + diag(1 / (2 costs))) a = y`, where K is the Gram matrix, scaled to a mean diagonal of 1.
    Adding 1 to it fits the intercepts.
    """
    ridge = 0.5 / costs
    if shared and shared.whole:
        mean_square = np.einsum("i,i", columns.data, columns.data, dtype=float) / len(targets) or 1
        duals = _by_conjugate_gradients(columns, mean_square, ridge, targets, shared.lower())
    else:
        gram = _lower_gram(columns)
        mean_square = gram.diagonal().mean(dtype=float) or 1
        if shared and len(gram) >= max(_FEWEST_SHARED_ROWS, _ROWS_A_CLASS * targets.shape[1]):
            shared.whole.append(gram)
        duals = linalg.cho_solve(_factor(gram.astype(float), ridge, _LEAST_RIDGE), targets, check_finite=False)
    return np.ascontiguousarray(duals / mean_square, np.float32), duals.sum(axis=0)


def _factor(gram: Floats, ridge: Floats, least_ridge: float) -> tuple[Floats, bool]:
    """The Cholesky factor of the system, in the place of `gram`."""
    gram /= gram.diagonal().mean() or 1
    ridge = np.maximum(ridge, least_ridge * gram.diagonal().max(initial=1))
    gram += 1
    gram[np.diag_indices_from(gram)] += ridge
    factor: tuple[Floats, bool] = linalg.cho_factor(gram, lower=True, overwrite_a=True, check_finite=False)
    return factor


def _by_conjugate_gradients(
    columns: sparse.csc_matrix, mean_square: float, ridge: Floats, targets: Floats, similar: Floats
) -> Floats:
    """A `similar` Gram matrix is the preconditioner. It decides how soon the solution is found, and not what it is."""
    factor, at_once = _factor(similar, ridge, _LEAST_ROUGH_RIDGE), _WEIGHTS_AT_ONCE // targets.shape[1] + 1
    blocks = [columns[:, first : first + at_once] for first in range(0, columns.shape[1], at_once)]

    def rough_solution(values: Floats) -> Floats:
        solution: Floats = linalg.cho_solve(factor, values.astype(np.float32), check_finite=False)
        return solution

    def dot(first: Floats, second: Floats) -> Floats:
        sums: Floats = np.einsum("rc,rc->c", first, second, dtype=float) + 1e-30
        return sums

    duals, residuals = np.zeros(targets.shape), targets.copy()
    direction = rough = rough_solution(residuals)
    size = dot(residuals, rough)
    for _ in range(_MOST_STEPS):
        single = np.ascontiguousarray(direction, np.float32)
        curvature = sum(block @ (block.T @ single) for block in blocks) / mean_square
        curvature += single.sum(axis=0, dtype=float) + ridge[:, None] * single
        step = size / dot(single, curvature)
        duals += step * single
        residuals -= step * curvature
        rough = rough_solution(residuals)
        size, before = dot(residuals, rough), size
        # `rough` estimates the error that is left. Adding it is free, and gains at least half what the last step did.
        if (dot(rough, rough) * np.minimum(4 * size / before, 1)).sum() <= _TOLERANCE**2 * dot(duals, duals).sum():
            return duals + rough
        direction = rough + size / before * direction
    return duals


def _lower_gram(columns: sparse.csc_matrix) -> Floats:
    """`columns @ columns.T` on and below the diagonal, in Fortran order, so that BLAS and LAPACK work in place."""
    rows = columns.shape[0]
    is_common = np.diff(columns.indptr) > _DENSE_SHARE * rows
    gram = np.zeros((rows, rows), np.float32, order="F")
    rare = columns[:, ~is_common].tocsr()
    for start, end in pairwise(np.unique(np.linspace(0, rows, _BANDS + 1, dtype=int)).tolist()):
        gram[start:end, :end] = (rare[:end] @ rare[start:end].T).toarray().T
    common = np.flatnonzero(is_common)
    for first in range(0, len(common), _DENSE_COLUMNS):
        dense = columns[:, common[first : first + _DENSE_COLUMNS]].toarray()
        gram = linalg.blas.ssyrk(1, dense, 1, gram, lower=True, overwrite_c=True)
    return gram
