"""Content words: all that are not function words."""

from whowrote.arrays import Flags, Keys
from whowrote.features.chosen_words import ChosenWords, is_spelt_word
from whowrote.features.family import FamilySpec
from whowrote.text.function_words import function_words_digest, is_function_word
from whowrote.text.hashing import tally
from whowrote.text.passage import Passage


class ContentWords(ChosenWords):
    needs_language = True
    ranks_by_uses = False

    @staticmethod
    def _is_chosen(spec: FamilySpec, passage: Passage) -> Flags:
        return is_spelt_word(passage) & ~is_function_word(passage, spec.required_language())

    @classmethod
    def _votes(cls, spec: FamilySpec, passage: Passage) -> Keys:
        # One vote a passage, or one text's favourite subject would fill the vocabulary.
        return tally(cls._occurrences(spec, passage))[0]

    def resources(self) -> str:
        return function_words_digest(self.spec.required_language())
