"""How widely each key is used, counted in memory that grows with the distinct keys alone."""

from collections.abc import Iterable

import numpy as np

from whowrote.arrays import Ints, Keys
from whowrote.text.hashing import first_of_each, tally

_MIN_PASSAGES = 2
_BATCH_KEYS = 16_000_000


class _Counter:
    def __init__(self) -> None:
        self.keys = np.zeros(0, np.uint64)
        self.counts = np.zeros(0, np.int64)
        self._pending: list[Keys] = []
        self._pending_keys = 0

    def add(self, keys: Keys) -> None:
        self._pending.append(keys)
        self._pending_keys += len(keys)
        if self._pending_keys > max(_BATCH_KEYS, len(self.keys)):
            self.settle()

    def settle(self) -> None:
        if not self._pending_keys:
            return
        new_keys, new_counts = tally(np.concatenate(self._pending))
        self._pending, self._pending_keys = [], 0
        keys = np.concatenate([self.keys, new_keys])
        order = keys.argsort(kind="stable")
        keys = keys[order]
        firsts = first_of_each(keys)
        self.keys = keys[firsts]
        self.counts = np.add.reduceat(np.concatenate([self.counts, new_counts])[order], firsts)


class Spread:
    def __init__(self) -> None:
        self._passages = _Counter()
        self._authors = _Counter()

    def add_author(self, passages: Iterable[Keys]) -> None:
        """Count the distinct keys of each of one author's passages."""
        own = _Counter()
        for keys in passages:
            self._passages.add(keys)
            own.add(keys)
        own.settle()
        self._authors.add(own.keys)

    def most_widespread(self, limit: int, min_authors: int) -> tuple[Keys, Ints]:
        """The keys in most passages, and in how many, among those in two passages and `min_authors` or more."""
        self._passages.settle()
        self._authors.settle()
        passages = self._passages.counts
        eligible = np.flatnonzero((passages >= _MIN_PASSAGES) & (self._authors.counts >= min_authors))
        chosen = eligible[np.argsort(-passages[eligible], kind="stable")[:limit]]
        return self._passages.keys[chosen], passages[chosen]
