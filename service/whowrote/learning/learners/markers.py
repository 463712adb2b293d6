"""Scores of how well each feature marks a target set of documents off from a reference set.

A table has a row for each document or segment and a column for each feature. `is_target` has a flag for each row.
Every function returns one finite number for each column, and 0 for a column that never varies.
"""

from collections.abc import Iterator

import numpy as np

from whowrote.arrays import Array, Flags, Floats, Ints
from whowrote.errors import InvalidInputError

# The working copies of one block of columns hold this many cells each, whatever the size of the table.
_BLOCK_CELLS = 1 << 20
# Iota's "rare", in Burrows' sense: missing from most of the target's segments.
_RARE_SHARE = 0.5


def rd(table: Array, is_target: Flags) -> tuple[Floats, Floats]:
    """Representativeness and distinctiveness (Klaussner, Nerbonne and Çöltekin). Their sum is the RD score.

    Take a feature's absolute difference for every pair of rows. With `all` and `sd` the mean and sample standard
    deviation over all pairs, `within` the mean over pairs of target rows and `across` the mean over target-reference
    pairs, representativeness = (all - within) / sd and distinctiveness = (across - all) / sd.

    No pair is formed: the sums come exactly from sorted columns, in O(n log n) for n rows.
    """
    targets, references = _sides(is_target, "RD", least_targets=2)
    rows = targets + references
    pairs = rows * (rows - 1) / 2
    representativeness, distinctiveness = np.zeros((2, table.shape[1]))
    for columns, block in _blocks(table):
        # Shifting changes no difference, and makes a constant column exactly zero instead of rounding noise.
        block -= block[:, :1].copy()
        everywhere = _sum_of_differences(block)
        within = _sum_of_differences(block[:, is_target])
        across = everywhere - within - _sum_of_differences(block[:, ~is_target])
        mean = everywhere / pairs
        squares = rows**2 * block.var(axis=1)
        sd = np.sqrt(np.maximum(squares - pairs * mean**2, 0) / (pairs - 1))
        representativeness[columns] = _ratio(mean - within / (targets * (targets - 1) / 2), sd)
        distinctiveness[columns] = _ratio(across / (targets * references) - mean, sd)
    return representativeness, distinctiveness


def cov(table: Array) -> Floats:
    """Hoover's coefficient of variation: the sample standard deviation over the mean. It ignores the sides."""
    if len(table) < 2:
        raise InvalidInputError(f"CoV needs at least 2 documents or segments, and has {len(table)}.")
    scores = np.zeros(table.shape[1])
    for columns, block in _blocks(table):
        scores[columns] = _ratio((block - block[:, :1]).std(axis=1, ddof=1), np.abs(block.mean(axis=1)))
    return scores


def zeta(table: Array, is_target: Flags) -> Floats:
    """The share of the target's segments that hold a feature, less the reference's share: from -1 to 1."""
    return zeta_of_shares(*_presence(table, is_target, "Zeta"))


def iota(table: Array, is_target: Flags) -> Floats:
    """The share of the target's segments that hold a rare feature which the reference lacks; otherwise 0."""
    return iota_of_shares(*_presence(table, is_target, "Iota"), segments=int(np.count_nonzero(is_target)))


def zeta_of_shares(target: Floats, reference: Floats) -> Floats:
    """Zeta from each side's share of segments that hold the feature, for a table too large to build."""
    return target - reference


def iota_of_shares(target: Floats, reference: Floats, segments: int) -> Floats:
    """Iota from the same shares. Rare is in at most half of the target's `segments`, or in just one."""
    return np.where((reference == 0) & (target <= max(_RARE_SHARE, 1 / segments)), target, 0.0)


def _sides(is_target: Flags, method: str, least_targets: int = 1) -> tuple[int, int]:
    targets = int(np.count_nonzero(is_target))
    if targets < least_targets:
        raise InvalidInputError(
            f"{method} needs {least_targets} or more target documents or segments, and has {targets}.", "target"
        )
    if targets == len(is_target):
        raise InvalidInputError(f"{method} needs a reference document or segment, and has none.", "reference")
    return targets, len(is_target) - targets


def _presence(table: Array, is_target: Flags, method: str) -> tuple[Floats, Floats]:
    targets, references = _sides(is_target, method)
    present = table > 0
    in_target: Ints = np.count_nonzero(present[is_target], axis=0)
    in_reference: Ints = np.count_nonzero(present[~is_target], axis=0)
    return in_target / targets, in_reference / references


def _blocks(table: Array) -> Iterator[tuple[slice, Floats]]:
    """Copies of a few columns at a time, transposed so that each feature's values are contiguous for sorting."""
    width = max(1, _BLOCK_CELLS // len(table))
    for start in range(0, table.shape[1], width):
        columns = slice(start, start + width)
        yield columns, np.array(table[:, columns].T, dtype=np.float64, order="C")


def _sum_of_differences(block: Floats) -> Floats:
    """The i-th smallest of n values is added i times and subtracted n - 1 - i times."""
    count = block.shape[1]
    # Not a matrix product: BLAS may round equal rows differently, which would break ties between features at random.
    sums: Floats = (np.sort(block, axis=1) * (2.0 * np.arange(count) - count + 1)).sum(axis=1)
    return sums


def _ratio(numerator: Floats, denominator: Floats) -> Floats:
    ratio: Floats = np.divide(numerator, denominator, out=np.zeros(len(numerator)), where=denominator > 0)
    return ratio
