"""Feature counts for a run of segments."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from whowrote.arrays import Floats, Ints
from whowrote.lazy import cached_property


@dataclass(frozen=True)
class Counts:
    """`features` and `values` hold each segment's blocks in turn; `sizes[segment, block]` says how many."""

    features: Ints
    values: Floats
    sizes: Ints
    words: Ints

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        return cls(
            np.concatenate([part.features for part in parts]),
            np.concatenate([part.values for part in parts]),
            np.concatenate([part.sizes for part in parts]),
            np.concatenate([part.words for part in parts]),
        )

    @property
    def segments(self) -> int:
        return len(self.sizes)

    @cached_property
    def segment_edges(self) -> Ints:
        return np.append(0, self.sizes.sum(axis=1).cumsum())

    def segment(self, index: int) -> Self:
        if self.segments == 1:
            return self
        own, row = slice(*self.segment_edges[index : index + 2]), slice(index, index + 1)
        return type(self)(self.features[own], self.values[own], self.sizes[row], self.words[row])

    @cached_property
    def runs(self) -> tuple[Ints, Ints]:
        """The start and the size of each block that is not empty, as `np.add.reduceat` needs them."""
        sizes = self.sizes[self.sizes > 0]
        return sizes.cumsum() - sizes, sizes

    @cached_property
    def damped(self) -> Floats:
        """1 + ln(count), from a table because SIMD logarithms differ between processors."""
        return _DAMPED.take(self.values.astype(np.intp), mode="clip")


_DAMPED = np.append(0, 1 + np.log(np.arange(1, 1 << 16))).astype(np.float32)
