"""N-grams of lower-cased words and signs, named with a space between tokens."""

from functools import cache

import numpy as np

from whowrote.arrays import Array, Flags, Ints
from whowrote.features.family import FamilySpec, NameList
from whowrote.features.ngrams import NgramFamily
from whowrote.kernels import loops
from whowrote.text.characters import encode
from whowrote.text.function_words import function_word_forms
from whowrote.text.hashing import KeyIndex
from whowrote.text.passage import Passage, Span
from whowrote.text.spelling import variant_spellings
from whowrote.text.tokens import token_keys, tokenise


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

    def is_topic(self, name: str, language: str) -> bool:
        return has_other_word(name, _style_words(language))

    def topic_flags(self, language: str) -> Flags:
        tokens = tokenise(encode(self.names.lines.replace("\n", " ").replace("’", "'")))
        is_topic = np.strings.isalnum(tokens.codes.take(tokens.starts).view("U1"))
        is_topic[_style_index(language).find(tokens.keys)[0]] = False
        flags: Flags = np.logical_or.reduceat(is_topic, tokens.starts.searchsorted(self.names.starts))
        return flags


def has_other_word(name: str, words: frozenset[str]) -> bool:
    """Signs and masked names are not words here."""
    return any(word[0].isalnum() and word not in words for word in name.replace("’", "'").split(" "))


@cache
def _style_words(language: str) -> frozenset[str]:
    """A word that is spelt differently in another country is there for its spelling."""
    return function_word_forms(language).union(*variant_spellings(language).items())


@cache
def _style_index(language: str) -> KeyIndex:
    """Only a single token in lower case can be a word of a name."""
    words = (word for word in _style_words(language) if word.replace("'", "").isalnum() and word == word.lower())
    return KeyIndex(np.unique(token_keys(" ".join(words))))
