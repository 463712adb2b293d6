"""Character n-grams, with letter case, spaces and signs kept."""

from whowrote.arrays import Array, Ints
from whowrote.features.family import FamilySpec, NameList
from whowrote.features.ngrams import NgramFamily
from whowrote.text.characters import encode
from whowrote.text.passage import Passage, Span


class CharNgrams(NgramFamily):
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
