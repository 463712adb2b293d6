"""N-grams of any unit, counted by 64-bit key without ever building their strings."""

import sys
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Self

import numpy as np

from whowrote.arrays import Array, Floats, Ints, Keys
from whowrote.features.family import Family, FamilySpec
from whowrote.features.name_list import NameList
from whowrote.features.spread import Spread
from whowrote.kernels import loops
from whowrote.text.hashing import KeyIndex, tally
from whowrote.text.passage import Passage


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
    def _votes(cls, spec: FamilySpec, passage: Passage) -> Keys:
        """The passage's votes for the vocabulary: one for each n-gram that it has."""
        return tally(cls._all_keys(spec, passage))[0]

    @classmethod
    def _firsts(cls, spec: FamilySpec, passage: Passage, length: int) -> Ints:
        """The units at which one of this family's n-grams of a given length begins."""
        return np.arange(len(cls._units(spec, passage)) - length + 1)

    @classmethod
    def describe(cls, spec: FamilySpec, passage: Passage) -> dict[str, float]:
        return cls.commonest(spec, passage, sys.maxsize)[0]

    @classmethod
    def _contenders(cls, spec: FamilySpec, passage: Passage, most: int) -> tuple[dict[str, float], int]:
        """A long text has millions of n-grams, so only those that may be among the commonest are named."""
        by_length = []
        for length, windows in enumerate(cls._keys_by_length(spec, passage), spec.shortest):
            firsts = cls._firsts(spec, passage, length)
            _, examples, counts = np.unique(windows.take(firsts), return_index=True, return_counts=True)
            by_length.append(np.array([firsts.take(examples), np.full(len(counts), length), counts], np.int32))
        ngrams = np.hstack(by_length)
        if (total := ngrams.shape[1]) > most:
            firsts, _, counts = ngrams
            least = np.partition(counts, -most)[-most]
            above, tied = np.flatnonzero(counts > least), np.flatnonzero(counts == least)
            # Most n-grams may tie at one use. Names sort by their first unit, and there are far fewer of those.
            ranks, room = cls._unit_ranks(spec, passage, firsts[tied]), most - len(above)
            ngrams = ngrams[:, np.append(above, tied[ranks <= np.partition(ranks, room - 1)[room - 1]])]
        return {cls._name(spec, passage, at, length): float(count) for at, length, count in ngrams.T.tolist()}, total

    @classmethod
    def _unit_ranks(cls, spec: FamilySpec, passage: Passage, places: Ints) -> Ints:
        """For the unit at each place, its rank by name."""
        units = cls._units(spec, passage).take(places)
        _, examples, kinds = np.unique(units, return_index=True, return_inverse=True)
        names = [cls._name(spec, passage, place, 1) for place in places.take(examples).tolist()]
        ranks: Ints = np.argsort(sorted(range(len(names)), key=names.__getitem__)).take(kinds)
        return ranks

    def count(self, passage: Passage) -> tuple[Ints, Floats]:
        return self._index.count(self._all_keys(self.spec, passage))

    @classmethod
    def learn(cls, spec: FamilySpec, by_author: Sequence[Iterable[Passage]], min_authors: int) -> Self:
        spread = Spread()
        for passages in by_author:
            spread.add_author(cls._votes(spec, passage) for passage in passages)
        keys, votes = spread.most_widespread(spec.max_features, min_authors)
        names = cls._names_of(keys, spec, chain.from_iterable(by_author))
        # Common features first keeps a text's weights close in memory; then by name, which compresses well.
        ranked = sorted((-int(n).bit_length(), names[int(key)]) for key, n in zip(keys, votes, strict=True))
        return cls(spec, NameList.of(name for _, name in ranked))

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
