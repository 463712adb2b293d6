"""N-grams of lower-cased words and signs, named with a space between tokens."""

from whowrote.arrays import Array, Ints
from whowrote.features.family import FamilySpec, Kind, NameList
from whowrote.features.ngrams import NgramFamily
from whowrote.kernels import loops
from whowrote.text.characters import encode
from whowrote.text.function_words import function_word_forms
from whowrote.text.passage import Passage, Span
from whowrote.text.tokens import tokenise


class WordNgrams(NgramFamily):
    title = "word or phrase"
    overlaps = True
    listed_longest = 4

    @staticmethod
    def _units(spec: FamilySpec, passage: Passage) -> Array:
        return passage.tokens.keys

    @staticmethod
    def _units_of_names(names: NameList) -> tuple[Array, Ints, Ints]:
        tokens = tokenise(encode(names.lines.replace("\n", " ")))
        firsts = tokens.starts.searchsorted(names.starts)
        return tokens.keys, firsts, tokens.starts.searchsorted(names.ends) - firsts

    @staticmethod
    def _name(spec: FamilySpec, passage: Passage, first: int, length: int) -> str:
        starts, ends = passage.tokens.starts, passage.tokens.ends
        return " ".join(passage.lower[starts[at] : ends[at]] for at in range(first, first + length))

    def locate(self, feature: int, passage: Passage, most: int) -> list[Span]:
        tokens, further = passage.tokens, self.spec.shortest - 1
        if self.spec.longest > self.spec.shortest:
            further = self.names[feature].count(" ")
        keys = tokens.ngram_keys(further + 1)
        return loops.find_spans(keys, self._keys.item(feature), most, tokens.starts, tokens.ends, further)

    def kind(self, feature: int, passage: Passage, spans: list[Span], language: str) -> Kind:
        return kind_of_words(self.names[feature], function_word_forms(language))


def kind_of_words(name: str, function_words: frozenset[str]) -> Kind:
    """Topic if any word is not a function word. Signs and masked names are not words here."""
    words = name.replace("’", "'").split(" ")
    return "topic" if any(word[0].isalnum() and word not in function_words for word in words) else "style"
