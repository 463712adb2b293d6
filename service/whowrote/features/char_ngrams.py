"""Character n-grams, with letter case, spaces and signs kept."""

from bisect import bisect_left, bisect_right

from whowrote.arrays import Array, Ints
from whowrote.features.family import FamilySpec, Kind, NameList
from whowrote.features.ngrams import NgramFamily
from whowrote.features.word_ngrams import kind_of_words
from whowrote.text.characters import encode
from whowrote.text.function_words import function_word_forms
from whowrote.text.passage import Passage, Span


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

    def kind(self, feature: int, passage: Passage, spans: list[Span], language: str) -> Kind:
        """Topic if most occurrences cover half of a content word or more. A smaller part is as likely an affix."""
        starts, ends, forms = passage.tokens.starts.data, passage.tokens.ends.data, function_word_forms(language)
        topical = sum(
            any(
                2 * (min(end, ends[at]) - max(start, starts[at])) >= ends[at] - starts[at]
                and kind_of_words(passage.lower[starts[at] : ends[at]], forms) == "topic"
                for at in range(bisect_right(ends, start), bisect_left(starts, end))
            )
            for start, end in spans
        )
        return "topic" if 2 * topical > len(spans) else "style"
