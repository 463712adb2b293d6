"""N-grams of part-of-speech tags."""

from whowrote.features.family import FamilySpec
from whowrote.features.ngrams import LabelNgrams
from whowrote.text.passage import Passage
from whowrote.text.tagging import tagger_digest, tags


class TagNgrams(LabelNgrams):
    title = "parts of speech"
    listed_longest = 3
    needs = ("tagging",)

    @staticmethod
    def _labels(spec: FamilySpec, passage: Passage) -> list[str]:
        return tags(passage, spec.required_language())

    def resources(self) -> str:
        return tagger_digest(self.spec.required_language())
