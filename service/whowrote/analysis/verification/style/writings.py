"""Many writers' texts, counted once, and the comparisons with known answers that can be drawn from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from whowrote.analysis.verification.style.measure import count_matrix
from whowrote.arrays import Ints
from whowrote.features.extractor import Extractor
from whowrote.text.passage import Passage

# Longer texts are cut, so that a part can stand for a short text.
_PART_WORDS = 160
# A writer's only text is cut into this many, which then stand for separate ones.
_PARTS_OF_A_LONE_TEXT = 3

# The rows of `Writings.counts` that are pooled into one side of a comparison.
Rows = list[int]


class Sides(NamedTuple):
    rows: list[Rows]
    writers: Ints
    threads: Ints


@dataclass(frozen=True)
class Writings:
    """`threads[writer]` has the rows of each of their threads, works or texts. `is_divided` is by writer."""

    counts: sparse.csr_array
    words: Ints
    threads: list[list[Rows]]
    is_divided: list[bool]

    @classmethod
    def count(cls, extractor: Extractor, writers: Iterable[Sequence[Sequence[Passage]]]) -> Self:
        """Each writer is a list of threads, and each thread a list of texts."""
        matrices, threads, is_divided = [], [], []
        words: list[int] = []
        for own in writers:
            parts = [[part for text in thread for part in text.segments(_PART_WORDS)] for thread in own]
            is_divided.append(len(parts) == 1)
            if is_divided[-1]:
                parts = _divided(parts[0])
            first, sizes = len(words), np.cumsum([0, *map(len, parts)]).tolist()
            threads.append([list(range(first + a, first + b)) for a, b in pairwise(sizes)])
            words += [part.words for thread in parts for part in thread]
            matrices.append(count_matrix([extractor.count([p]) for thread in parts for p in thread], len(extractor)))
        return cls(sparse.vstack(matrices, format="csr"), np.array(words), threads, is_divided)

    def of_writers(self, writers: Iterable[int]) -> Self:
        chosen = list(writers)
        threads, is_divided = [self.threads[w] for w in chosen], [self.is_divided[w] for w in chosen]
        return type(self)(self.counts, self.words, threads, is_divided)

    @cached_property
    def comparable(self) -> list[int]:
        """The writers who have two threads."""
        return [writer for writer, own in enumerate(self.threads) if len(own) > 1]

    @property
    def whole(self) -> list[Rows]:
        return [[row for thread in own for row in thread] for own in self.threads]

    def pool(self, sides: Sequence[Rows]) -> tuple[sparse.csr_array, Ints]:
        """The counts and the words of each side."""
        rows, edges = np.concatenate(sides), np.cumsum([0, *map(len, sides)])
        shape, index = (len(sides), len(self.words)), self.counts.indices.dtype
        sums = sparse.csr_array((np.ones(len(rows), np.float32), rows.astype(index), edges.astype(index)), shape=shape)
        return sums @ self.counts, np.add.reduceat(self.words[rows], edges[:-1])

    def draw(
        self, writers: Iterable[int], known_sizes: Sequence[int], random: np.random.Generator
    ) -> tuple[Sides, Sides]:
        """For each of `writers`, a known side of some threads, and a questioned side from others."""
        known, questioned, asked = [], [], []
        chosen = np.array(list(writers))
        for writer in chosen.tolist():
            own = self.threads[writer]
            first, *others = random.permutation(len(own)).tolist()
            size, kind = known_sizes[int(random.integers(len(known_sizes)))], random.random()
            known.append([row for thread in others[:size] for row in own[thread]])
            rows = own[first]
            if kind < 0.3:
                rows = [rows[random.integers(len(rows))]]
            elif kind > 0.85:
                rows = rows + [row for thread in others[size : 2 * size] for row in own[thread]]
            questioned.append(rows)
            asked.append(first)
        return Sides(known, chosen, np.array(asked)), Sides(questioned, chosen, np.array(asked))


def _divided(parts: list[Passage]) -> list[list[Passage]]:
    if len(parts) == 1:
        parts = list(parts[0].segments(max(parts[0].words // 2, 20)))
    size = -(-len(parts) // _PARTS_OF_A_LONE_TEXT)
    return [parts[first : first + size] for first in range(0, len(parts), size)]
