"""A few features as a dense table: counts per 100 words, and measures as they are."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from whowrote.arrays import Flags, Floats, Ints
from whowrote.features.counts import Counts

# A rare word in a short text is many deviations out, and must not decide alone.
_FARTHEST = 5


@dataclass(frozen=True)
class Columns:
    """`features` are in rising order."""

    features: Ints
    is_count: Flags

    @cached_property
    def _positions(self) -> Ints:
        positions = np.full(self.features.max(initial=0) + 2, -1, np.int32)
        positions[self.features] = np.arange(len(self.features))
        return positions

    def table(self, counts: Counts) -> Floats:
        columns = self._positions.take(counts.features, mode="clip")
        rows = np.arange(counts.segments).repeat(counts.sizes.sum(axis=1))
        used = (columns >= 0).nonzero()[0]
        rows, columns = rows.take(used), columns.take(used)
        per_word = (100 / np.maximum(counts.words, 1)).take(rows)
        table = np.zeros((counts.segments, len(self.features)), np.float32)
        table[rows, columns] = counts.values.take(used) * np.where(self.is_count.take(columns), per_word, 1)
        return table


@dataclass(frozen=True)
class Standardiser:
    """Z-scores. A column that never varied has a `precision` of zero."""

    means: Floats
    precisions: Floats

    @classmethod
    def fit(cls, table: Floats) -> Self:
        deviations = table.std(axis=0, dtype=np.float64)
        varies = table.max(axis=0) > table.min(axis=0)
        precisions = np.divide(1, deviations, out=np.zeros_like(deviations), where=varies)
        return cls(table.mean(axis=0, dtype=np.float64), precisions)

    def apply(self, table: Floats) -> Floats:
        return np.clip((table - self.means) * self.precisions, -_FARTHEST, _FARTHEST)
