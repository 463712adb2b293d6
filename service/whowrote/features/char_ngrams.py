"""Character n-grams, with letter case, spaces and signs kept."""

import re
from functools import cache

import numpy as np

from whowrote.arrays import Array, Ints
from whowrote.features.family import FamilySpec, NameList
from whowrote.features.ngrams import NgramFamily
from whowrote.text.characters import encode
from whowrote.text.function_words import function_word_forms
from whowrote.text.passage import Passage, Span

_LETTERS = re.compile(r"[^\W\d_]{3,}")


class CharNgrams(NgramFamily):
    title = "run of characters"
    unit = "character"
    is_bracketed = True
    overlaps = True
    listed_longest = 4

    @staticmethod
    def _units(spec: FamilySpec, passage: Passage) -> Array:
        return passage.codes

    @staticmethod
    def _units_of_names(names: NameList) -> tuple[Array, Ints, Ints]:
        return encode(names.lines), names.starts, names.ends - names.starts

    @staticmethod
    def _name(spec: FamilySpec, passage: Passage, first: int, length: int) -> str:
        return passage.string[first : first + length]

    def locate(self, feature: int, passage: Passage, most: int) -> list[Span]:
        name, find, start = self.names[feature], passage.string.find, -1
        spans: list[Span] = []
        while len(spans) < most and (start := find(name, start + 1)) >= 0:
            spans.append((start, start + len(name)))
        return spans

    def unit_places(self, passage: Passage) -> Ints:
        return np.arange(len(passage))

    def is_topic(self, name: str, language: str) -> bool:
        """Three letters in a row or more, unless a function word has them too, as it has most affixes."""
        return any(run not in _function_text(language) for run in _LETTERS.findall(name.lower()))


@cache
def _function_text(language: str) -> str:
    return " ".join(function_word_forms(language))
