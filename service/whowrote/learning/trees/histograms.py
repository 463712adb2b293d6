"""Sums of row statistics below every candidate cut of every column, at the cost of one sparse product."""

import numpy as np
from scipy.sparse import csr_array

from whowrote.arrays import Floats, Ints


class Histograms:
    """A column with at most `most_bins` values has a bin for each; any other is cut at quantiles."""

    def __init__(self, table: Floats, most_bins: int) -> None:
        self._columns = table.shape[1]
        self._bins = 1
        # A column's fullest bin (for word rates, the zeros) is left out of the product and found by subtraction.
        self._fullest = np.zeros(self._columns, np.intp)
        rows, slots = [], []
        for column, values in enumerate(table.T):
            bins = _bin(values, most_bins)
            counts = np.bincount(bins)
            self._bins, self._fullest[column] = max(self._bins, len(counts)), counts.argmax()
            rows.append(np.flatnonzero(bins != self._fullest[column]).astype(np.int32))
            slots.append((bins[rows[-1]] * self._columns + column).astype(np.int32))
        places = np.concatenate(rows), np.concatenate(slots)
        self._members = csr_array((np.ones(len(places[0])), places), shape=(len(table), self._bins * self._columns))

    def cumulative(self, rows: Ints, statistics: Floats) -> Floats:
        """By statistic, bin and column: the sum over those of the rows that are in that bin or a lower one."""
        members = self._members if len(rows) == len(statistics) else self._members[rows]
        chosen = statistics[rows]
        sums = (members.T @ chosen).reshape(self._bins, self._columns, -1)
        sums[self._fullest, np.arange(self._columns)] = chosen.sum(axis=0) - sums.sum(axis=0)
        for upper in range(1, self._bins):  # several times faster than cumsum along the first axis
            sums[upper] += sums[upper - 1]
        return np.ascontiguousarray(sums.transpose(2, 0, 1))


def _bin(values: Floats, most_bins: int) -> Ints:
    distinct, ranks, counts = np.unique(values, return_inverse=True, return_counts=True)
    if len(distinct) <= most_bins:
        return ranks
    # The commonest value gets a bin to itself, and does not use up the quantiles of the others.
    commonest = counts.argmax()
    counts[commonest] = 0
    bins = (counts.cumsum() - counts) * (most_bins - 2) // (counts.sum() + 1)
    bins[commonest:] += 1
    bins[commonest + 1 :] += 1
    return np.unique(bins, return_inverse=True)[1].take(ranks)
