"""Kernel ridge regression of candidates on their pieces."""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from whowrote.arrays import Floats, Ints


class Ridge(NamedTuple):
    """A text's scores are `kernel @ duals + intercepts`. `duals` and `left_out` are (pieces, candidates)."""

    duals: Floats
    intercepts: Floats
    left_out: Floats


def fit_ridge(gram: Floats, members: Floats, groups: Ints, penalty: float) -> Ridge:
    duals, left_out = solve(gram, members, groups, penalty)
    # With more features than pieces, class weights do little, and a prolific candidate's scores run high.
    biases = ((members / members.sum(axis=0)).T @ left_out).mean(axis=0)
    return Ridge(duals, duals.sum(axis=0) - biases, left_out - biases)


def solve(gram: Floats, members: Floats, groups: Ints, penalty: float) -> tuple[Floats, Floats]:
    """Class-balanced: the duals, and the leave-one-group-out scores in closed form.

        A = (gram + 1 + diag(penalties))^-1,  duals = A Y,  left_out[g] = Y[g] - A[g, g]^-1 duals[g]

    `gram` is (pieces, pieces), and the one-hot `members`, Y and both results are (pieces, candidates). A piece's target
    is 1 for its own candidate, and its targets add up to 0. Adding one to the kernel fits intercepts.
    """
    pieces, classes = members.shape
    targets = (members * classes - 1) / (classes - 1)
    penalties = penalty * (members @ members.sum(axis=0)) * classes / pieces
    inverse = linalg.inv(gram.astype(np.float64) + 1 + np.diag(penalties))
    duals, left_out = inverse @ targets, targets.copy()
    for group in range(groups.max() + 1):
        own = np.flatnonzero(groups == group)
        left_out[own] -= np.linalg.solve(inverse[np.ix_(own, own)], duals[own])
    return duals, left_out
