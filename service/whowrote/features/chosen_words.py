"""Word n-grams in which only one class of word may take part."""

from abc import abstractmethod

import numpy as np

from whowrote.arrays import Flags, Ints, Keys
from whowrote.features.family import FamilySpec
from whowrote.features.word_ngrams import WordNgrams
from whowrote.text.characters import DIGIT, NAME_MASK
from whowrote.text.function_words import function_words_digest, is_function_word
from whowrote.text.hashing import tally
from whowrote.text.passage import Passage


class ChosenWords(WordNgrams):
    """An n-gram is a run of adjacent chosen words. The vocabulary holds no others, so counting needs no filter."""

    listed_longest = 1
    ranks_by_uses = True

    @staticmethod
    @abstractmethod
    def _is_chosen(spec: FamilySpec, passage: Passage) -> Flags:
        """A flag for each token, which depends on its lower-cased spelling alone."""

    @classmethod
    def _firsts(cls, spec: FamilySpec, passage: Passage, length: int) -> Ints:
        is_run = cls._is_chosen(spec, passage)
        for _ in range(length - 1):
            is_run = is_run[:-1] & is_run[1:]
        return is_run.nonzero()[0]

    @classmethod
    def _occurrences(cls, spec: FamilySpec, passage: Passage) -> Keys:
        by_length = enumerate(cls._keys_by_length(spec, passage), spec.shortest)
        return np.concatenate([windows.take(cls._firsts(spec, passage, length)) for length, windows in by_length])

    @classmethod
    def _ranking_keys(cls, spec: FamilySpec, passage: Passage) -> Keys:
        # Every long passage has all the common words, so document frequency could not rank them.
        return cls._occurrences(spec, passage)


def is_spelt_word(passage: Passage) -> Flags:
    """The tokens that are not signs, numbers or masked names."""
    tokens = passage.tokens
    is_number = tokens.kinds.take(tokens.starts) == DIGIT
    is_spelt: Flags = tokens.is_word & ~is_number & (passage.codes.take(tokens.starts) != ord(NAME_MASK))
    return is_spelt


class FrequentWords(ChosenWords):
    title = "frequent word"

    @staticmethod
    def _is_chosen(spec: FamilySpec, passage: Passage) -> Flags:
        return is_spelt_word(passage)


class FunctionWords(ChosenWords):
    title = "function word"
    needs = ("function_words",)

    @staticmethod
    def _is_chosen(spec: FamilySpec, passage: Passage) -> Flags:
        return is_function_word(passage, spec.required_language())

    def resources(self) -> str:
        return function_words_digest(self.spec.required_language())


class ContentWords(ChosenWords):
    title = "content word"
    needs = ("function_words",)
    ranks_by_uses = False

    @staticmethod
    def _is_chosen(spec: FamilySpec, passage: Passage) -> Flags:
        return is_spelt_word(passage) & ~is_function_word(passage, spec.required_language())

    @classmethod
    def _ranking_keys(cls, spec: FamilySpec, passage: Passage) -> Keys:
        # By document frequency, or one text's favourite subject would fill the vocabulary.
        return tally(cls._occurrences(spec, passage))[0]

    def resources(self) -> str:
        return function_words_digest(self.spec.required_language())
