"""Function words, which say little about the topic."""

from whowrote.arrays import Flags
from whowrote.features.chosen_words import ChosenWords
from whowrote.features.family import FamilySpec
from whowrote.text.function_words import function_words_digest, is_function_word
from whowrote.text.passage import Passage


class FunctionWords(ChosenWords):
    needs_language = True

    @staticmethod
    def _is_chosen(spec: FamilySpec, passage: Passage) -> Flags:
        return is_function_word(passage, spec.required_language())

    def resources(self) -> str:
        return function_words_digest(self.spec.required_language())
