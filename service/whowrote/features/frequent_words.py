"""The most frequent words, in lower case: the input of Delta and of RD."""

from whowrote.arrays import Flags
from whowrote.features.chosen_words import ChosenWords, is_spelt_word
from whowrote.features.family import FamilySpec
from whowrote.text.passage import Passage


class FrequentWords(ChosenWords):
    @staticmethod
    def _is_chosen(spec: FamilySpec, passage: Passage) -> Flags:
        return is_spelt_word(passage)
