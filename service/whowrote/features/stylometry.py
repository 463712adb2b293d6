"""Ashraf, Iqbal and Nawab's 56 measures, as the paper counts them and as rates."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

import numpy as np

from whowrote.arrays import Floats, Ints
from whowrote.features.family import Family, FamilySpec
from whowrote.features.measures import Measure, measure
from whowrote.features.name_list import NameList
from whowrote.text.passage import Passage, Span
from whowrote.text.tagging import tagger_digest


class _Stylometric(Family):
    needs_language = True
    is_count = False
    as_rates: ClassVar[bool]

    @classmethod
    def learn(cls, spec: FamilySpec, by_author: Sequence[Iterable[Passage]], min_authors: int) -> Self:
        """Every text has every measure, so there is nothing to choose."""
        return cls(spec, NameList.of(cls._measures(spec, Passage.of(""))))

    @classmethod
    def describe(cls, spec: FamilySpec, passage: Passage) -> dict[str, float]:
        return {name: found.value for name, found in cls._measures(spec, passage).items()}

    def count(self, passage: Passage) -> tuple[Ints, Floats]:
        values = self.describe(self.spec, passage)
        return np.arange(len(self.names), dtype=np.int32), np.array([values[name] for name in self.names])

    def locate(self, feature: int, passage: Passage, most: int) -> list[Span]:
        places = self._measures(self.spec, passage)[self.names[feature]].places
        return [] if places is None else list(zip(places[0][:most].tolist(), places[1][:most].tolist(), strict=True))

    def resources(self) -> str:
        return tagger_digest(self.spec.required_language())

    @classmethod
    def _measures(cls, spec: FamilySpec, passage: Passage) -> dict[str, Measure]:
        key = (cls.__name__, spec.required_language())
        if key not in passage.views:
            passage.views[key] = measure(passage, key[1], cls.as_rates)
        measures: dict[str, Measure] = passage.views[key]
        return measures


class StylometricRates(_Stylometric):
    """Counts are divided by the words, so that a model does not learn the length of its training texts."""

    as_rates = True


class StylometricCounts(_Stylometric):
    as_rates = False
