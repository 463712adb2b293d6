"""Ridge regression in the dual, where one factorisation serves all classes."""

from itertools import pairwise

import numpy as np
from scipy import linalg, sparse

from whowrote.arrays import Floats

# Tuned for speed and memory: the share of rows above which a column is multiplied as a dense one, how many are made
# dense at a time, and into how many bands the triangle is cut for the sparse ones.
_DENSE_SHARE, _DENSE_COLUMNS, _BANDS = 0.06, 1024, 6
# The Gram matrix is summed in single precision. A smaller ridge could leave it without a Cholesky factor.
_LEAST_RIDGE = 1e-5


def fit_duals(columns: sparse.csc_matrix, targets: Floats, costs: Floats) -> tuple[Floats, Floats]:
    """Duals (rows, classes), for which the weights are `columns.T @ duals`, and intercepts.

    It solves `(K + 1 + diag(1 / (2 costs))) a = y`, where K is the Gram matrix, scaled to a mean diagonal of 1.
    Adding 1 to it fits the intercepts.
    """
    gram = _lower_gram(columns).astype(np.float64)
    mean_square = gram.diagonal().mean() or 1
    gram /= mean_square
    ridge = np.maximum(0.5 / costs, _LEAST_RIDGE * gram.diagonal())
    gram += 1
    gram[np.diag_indices_from(gram)] += ridge
    factor = linalg.cho_factor(gram, lower=True, overwrite_a=True, check_finite=False)
    duals = linalg.cho_solve(factor, targets, check_finite=False)
    return np.ascontiguousarray(duals / mean_square, np.float32), duals.sum(axis=0)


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
