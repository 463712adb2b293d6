"""Koppel and Schler's error features: departures from standard spelling, typing and grammar."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Self

import numpy as np

from whowrote.arrays import Ints
from whowrote.features.family import Family, FamilySpec, NameList
from whowrote.features.slips.grammar import grammar_slips
from whowrote.features.slips.misspellings import misspellings
from whowrote.features.slips.slip import Slip, TokenList
from whowrote.features.slips.typing_habits import typing_habits
from whowrote.text.passage import Passage, Span
from whowrote.text.sentences import sentence_starts
from whowrote.text.spelling import word_list_digest
from whowrote.text.tagging import tagger_digest, tags

_MIN_PASSAGES = 2


class Idiosyncrasies(Family):
    needs_language = True

    def __init__(self, spec: FamilySpec, names: NameList) -> None:
        super().__init__(spec, names)
        self._positions = {name: position for position, name in enumerate(names)}

    @classmethod
    def learn(cls, spec: FamilySpec, by_author: Sequence[Iterable[Passage]], min_authors: int) -> Self:
        passages: Counter[str] = Counter()
        authors: Counter[str] = Counter()
        for own_passages in by_author:
            own = Counter(name for passage in own_passages for name in _slips(spec, passage))
            passages.update(own)
            authors.update(own.keys())
        eligible = [name for name in passages if passages[name] >= _MIN_PASSAGES and authors[name] >= min_authors]
        eligible.sort(key=lambda name: (-passages[name], name))
        return cls(spec, NameList.of(eligible[: spec.max_features]))

    @classmethod
    def describe(cls, spec: FamilySpec, passage: Passage) -> dict[str, float]:
        return {name: float(len(slips)) for name, slips in _slips(spec, passage).items()}

    def count(self, passage: Passage) -> tuple[Ints, Ints]:
        found = {self._positions[n]: len(s) for n, s in _slips(self.spec, passage).items() if n in self._positions}
        return np.fromiter(found, np.int32), np.fromiter(found.values(), np.int32)

    def locate(self, feature: int, passage: Passage, most: int) -> list[Span]:
        return [(slip.start, slip.end) for slip in self._occurrences(feature, passage)[:most]]

    def notes(self, feature: int, passage: Passage, spans: list[Span]) -> list[str]:
        suggestions = {(slip.start, slip.end): slip.suggestion for slip in self._occurrences(feature, passage)}
        return [suggestions.get(span, "") for span in spans] if any(suggestions.values()) else []

    def resources(self) -> str:
        language = self.spec.required_language()
        return word_list_digest(language) + tagger_digest(language)

    def _occurrences(self, feature: int, passage: Passage) -> list[Slip]:
        return _slips(self.spec, passage).get(self.names[feature], [])


def _slips(spec: FamilySpec, passage: Passage) -> dict[str, list[Slip]]:
    """By feature name, in text order."""
    language = spec.required_language()
    if ("slips", language) not in passage.views:
        reading = TokenList(passage, language, sentence_starts(passage, language).tolist())
        found = chain(misspellings(reading), typing_habits(reading), grammar_slips(reading, tags(passage, language)))
        by_name: dict[str, list[Slip]] = {}
        for slip in sorted(set(found)):
            by_name.setdefault(slip.name, []).append(slip)
        passage.views["slips", language] = by_name
    slips: dict[str, list[Slip]] = passage.views["slips", language]
    return slips
