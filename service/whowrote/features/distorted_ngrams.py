"""Character n-grams of a text in which every word but the function words is one `*`.

Text distortion usually keeps a corpus's commonest words. A fixed list lets no topic word through, and leaves
a feature's meaning independent of the rest of the vocabulary, which a selector may prune.
"""

import numpy as np

from whowrote.arrays import Array, Ints
from whowrote.features.char_ngrams import CharNgrams
from whowrote.features.family import FamilySpec
from whowrote.text.function_words import function_words_digest, is_function_word
from whowrote.text.passage import Passage, Span, covered


class DistortedNgrams(CharNgrams):
    title = "pattern, with * for rarer words"
    unit = "topic-masked character"
    listed_longest = 5
    needs = ("function_words",)

    @staticmethod
    def _units(spec: FamilySpec, passage: Passage) -> Array:
        return distorted(passage, spec.required_language()).codes

    @staticmethod
    def _name(spec: FamilySpec, passage: Passage, first: int, length: int) -> str:
        return distorted(passage, spec.required_language()).string[first : first + length]

    def locate(self, feature: int, passage: Passage, most: int) -> list[Span]:
        view = distorted(passage, self.spec.required_language())
        return [(start, end) for start, end in view.origins(super().locate(feature, view, most))]

    def unit_places(self, passage: Passage) -> Ints:
        view = distorted(passage, self.spec.required_language())
        return np.where(view.codes == passage.codes[view.origin_starts], view.origin_starts, -1)

    def is_topic(self, name: str, language: str) -> bool:
        return False

    def resources(self) -> str:
        return function_words_digest(self.spec.required_language())


def distorted(passage: Passage, language: str) -> Passage:
    """The distorted text. Its origins are offsets in `passage`, not in the text as it was sent."""
    if ("distorted", language) not in passage.views:
        tokens = passage.tokens
        is_hidden = tokens.is_word & ~is_function_word(passage, language)
        starts, ends = tokens.starts[is_hidden], tokens.ends[is_hidden]
        codes, offsets = passage.codes.copy(), np.arange(len(passage), dtype=np.int32)
        origin_ends = offsets + 1
        codes[starts], origin_ends[starts] = ord("*"), ends
        keep = ~covered(starts + 1, ends, len(passage))
        passage.views["distorted", language] = Passage(codes, offsets, origin_ends).select(keep)
    view: Passage = passage.views["distorted", language]
    return view
