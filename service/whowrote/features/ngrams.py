"""N-grams of any unit, counted by 64-bit key without ever building their strings."""

import hashlib
import sys
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Self

import numpy as np

from whowrote.arrays import Array, Floats, Ints, Keys
from whowrote.features.family import Family, FamilySpec, NameList
from whowrote.kernels import loops
from whowrote.text.hashing import KeyIndex, first_of_each, number_keys, tally
from whowrote.text.passage import Passage, Span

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
            self.flush()

    def flush(self) -> None:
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


class _DocumentFrequencies:
    """In how many passages, and by how many authors, each key is used."""

    def __init__(self, min_authors: int) -> None:
        self._min_authors = min_authors
        self._passages = _Counter()
        self._authors = _Counter()

    def add_author(self, passages: Iterable[Keys]) -> None:
        """Count the distinct keys of each of one author's passages."""
        own = _Counter()
        for keys in passages:
            self._passages.add(keys)
            if self._min_authors > 1:
                own.add(keys)
        own.flush()
        self._authors.add(own.keys)

    def highest(self, limit: int) -> tuple[Keys, Ints]:
        """The keys in most passages, and in how many, among those in two passages and `min_authors` or more."""
        self._passages.flush()
        self._authors.flush()
        passages = self._passages.counts
        has_authors = self._min_authors == 1 or self._authors.counts >= self._min_authors
        eligible = np.flatnonzero((passages >= _MIN_PASSAGES) & has_authors)
        chosen = eligible[np.argsort(-passages[eligible], kind="stable")[:limit]]
        return self._passages.keys[chosen], passages[chosen]


class NgramFamily(Family):
    def __init__(self, spec: FamilySpec, names: NameList) -> None:
        super().__init__(spec, names)
        units, firsts, lengths = self._units_of_names(names)
        self._keys = np.zeros(len(names), np.uint64)
        for length in range(1, spec.longest + 1):
            self._keys[lengths == length] = loops.ngram_keys(units, length, length)[firsts[lengths == length]]
        self._index = KeyIndex(self._keys)

    @staticmethod
    @abstractmethod
    def _units(spec: FamilySpec, passage: Passage) -> Array:
        """One number for each unit of the passage."""

    @staticmethod
    @abstractmethod
    def _units_of_names(names: NameList) -> tuple[Array, Ints, Ints]:
        """The units of all names in a row, where each name begins, and how many units it has."""

    @staticmethod
    @abstractmethod
    def _name(spec: FamilySpec, passage: Passage, first: int, length: int) -> str:
        """The name of the n-gram that begins at a unit."""

    @classmethod
    def _keys_by_length(cls, spec: FamilySpec, passage: Passage) -> list[Keys]:
        units = cls._units(spec, passage)
        return [loops.ngram_keys(units, length, length) for length in range(spec.shortest, spec.longest + 1)]

    @classmethod
    def _all_keys(cls, spec: FamilySpec, passage: Passage) -> Keys:
        return loops.ngram_keys(cls._units(spec, passage), spec.shortest, spec.longest)

    @classmethod
    def _ranking_keys(cls, spec: FamilySpec, passage: Passage) -> Keys:
        """What a passage adds to the counts that choose the vocabulary. Each n-gram once gives document frequency."""
        return tally(cls._all_keys(spec, passage))[0]

    @classmethod
    def _firsts(cls, spec: FamilySpec, passage: Passage, length: int) -> Ints:
        """The units at which one of this family's n-grams of a given length begins."""
        return np.arange(len(cls._units(spec, passage)) - length + 1)

    @classmethod
    def describe(cls, spec: FamilySpec, passage: Passage) -> dict[str, float]:
        return cls.commonest(spec, passage, sys.maxsize)[0]

    @classmethod
    def _top_candidates(cls, spec: FamilySpec, passage: Passage, most: int) -> tuple[dict[str, float], int]:
        """A long text has millions of n-grams, so only those that may be among the commonest are named."""
        units, by_length = cls._units(spec, passage), []
        for length in range(spec.shortest, spec.longest + 1):
            keys, places = loops.ngram_keys(units, length, length), cls._firsts(spec, passage, length)
            uses = np.bincount(loops.first_places(keys if len(places) == len(keys) else keys.take(places)))
            distinct = (uses > 0).nonzero()[0]
            by_length.append((places.take(distinct), np.full(len(distinct), length, np.uint8), uses.take(distinct)))
        firsts, lengths, counts = map(np.concatenate, zip(*by_length, strict=True))
        if (total := len(counts)) > most:
            least = _nth_least(counts, total - most)
            above, tied = np.flatnonzero(counts > least), np.flatnonzero(counts == least)
            # Most n-grams may tie at one use. Names sort by their first unit, and there are far fewer of those.
            ranks = cls._unit_ranks(spec, passage, firsts.take(tied))
            kept = np.append(above, tied[ranks <= _nth_least(ranks, most - len(above) - 1)])
            firsts, lengths, counts = firsts.take(kept), lengths.take(kept), counts.take(kept)
        names = cls._names_at(spec, passage, firsts, lengths)
        return dict(zip(names, counts.astype(float).tolist(), strict=True)), total

    @classmethod
    def _names_at(cls, spec: FamilySpec, passage: Passage, firsts: Ints, lengths: Ints) -> list[str]:
        return [*map(partial(cls._name, spec, passage), firsts.tolist(), lengths.tolist())]

    @classmethod
    def _unit_ranks(cls, spec: FamilySpec, passage: Passage, places: Ints) -> Ints:
        """For the unit at each place, its rank by name."""
        examples, numbers = number_keys(cls._units(spec, passage))
        names = cls._names_at(spec, passage, examples, np.ones_like(examples))
        ranks: Ints = np.argsort(sorted(range(len(names)), key=names.__getitem__)).take(numbers).take(places)
        return ranks

    def count(self, passage: Passage) -> tuple[Ints, Floats]:
        return self._index.count(self._all_keys(self.spec, passage))

    def occurrences(self, passage: Passage) -> Iterator[tuple[int, Ints, Ints]]:
        """For each length, the units at which an n-gram of the vocabulary begins, and its position in `names`."""
        for length, windows in enumerate(self._keys_by_length(self.spec, passage), self.spec.shortest):
            yield length, *self._index.find(windows)

    def unit_places(self, passage: Passage) -> Ints:
        """Where each unit begins in the passage, or -1 for one that hides what is there."""
        return passage.tokens.starts

    @classmethod
    def learn(cls, spec: FamilySpec, by_author: Sequence[Iterable[Passage]], min_authors: int) -> Self:
        frequencies = _DocumentFrequencies(min_authors)
        for passages in by_author:
            frequencies.add_author(cls._ranking_keys(spec, passage) for passage in passages)
        keys, counts = frequencies.highest(spec.max_features)
        names = cls._names_of(keys, spec, chain.from_iterable(by_author))
        # Common features first keeps a text's weights close in memory; then by name, which compresses well.
        bits = np.frexp(counts)[1]
        bands = (sorted(map(names.__getitem__, keys[bits == band].tolist())) for band in np.unique(bits)[::-1])
        return cls(spec, NameList.of(chain.from_iterable(bands)))

    @classmethod
    def _names_of(cls, keys: Keys, spec: FamilySpec, passages: Iterable[Passage]) -> dict[int, str]:
        names: dict[int, str] = {}
        index, indexed = KeyIndex(keys), keys
        is_unnamed = np.ones(len(keys), bool)
        for passage in passages:
            if len(names) == len(keys):
                break
            # Most keys are named early, and a small index is a fast one.
            if len(keys) - len(names) < len(indexed) // 4:
                indexed = indexed[is_unnamed]
                index, is_unnamed = KeyIndex(indexed), np.ones(len(indexed), bool)
            for length, windows in enumerate(cls._keys_by_length(spec, passage), spec.shortest):
                firsts, positions = index.find(windows)
                for first in firsts[is_unnamed[positions]].tolist():
                    names[windows.item(first)] = cls._name(spec, passage, first, length)
                is_unnamed[positions] = False
        return names


class LabelNgrams(NgramFamily):
    """N-grams of a label that each token has, such as its tag or its stem, named with a space between labels."""

    @staticmethod
    @abstractmethod
    def _labels(spec: FamilySpec, passage: Passage) -> list[str]:
        """A label for each token, without white space. It is asked for often, so keep it in `passage.views`."""

    @classmethod
    def _units(cls, spec: FamilySpec, passage: Passage) -> Array:
        view = (f"{spec.family} keys", spec.language or "")
        if view not in passage.views:
            passage.views[view] = _label_keys(cls._labels(spec, passage))
        keys: Keys = passage.views[view]
        return keys

    @staticmethod
    def _units_of_names(names: NameList) -> tuple[Array, Ints, Ints]:
        lengths = np.array([name.count(" ") + 1 for name in names], np.intp)
        return _label_keys(names.lines.split()), lengths.cumsum() - lengths, lengths

    @classmethod
    def _name(cls, spec: FamilySpec, passage: Passage, first: int, length: int) -> str:
        return " ".join(cls._labels(spec, passage)[first : first + length])

    def locate(self, feature: int, passage: Passage, most: int) -> list[Span]:
        further = self.names[feature].count(" ")
        windows = self._keys_by_length(self.spec, passage)[further + 1 - self.spec.shortest]
        firsts = (windows == self._keys[feature]).nonzero()[0][:most]
        starts, ends = passage.tokens.starts.data, passage.tokens.ends.data
        return [(starts[first], ends[first + further]) for first in firsts.tolist()]


def _nth_least(numbers: Ints, n: int) -> int:
    """Counting from 0. `np.partition` is slow where most are equal."""
    return int(np.bincount(numbers).cumsum().searchsorted(n, "right"))


def _label_keys(labels: Sequence[str]) -> Keys:
    digests = {each: hashlib.blake2b(each.encode("utf-8", "surrogatepass"), digest_size=8) for each in set(labels)}
    keys = {label: int.from_bytes(digest.digest()) for label, digest in digests.items()}
    return np.fromiter(map(keys.__getitem__, labels), np.uint64, len(labels))
