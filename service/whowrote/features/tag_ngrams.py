"""N-grams of part-of-speech tags, named with a space between tags."""

import hashlib
from collections.abc import Sequence
from functools import cache

import numpy as np

from whowrote.arrays import Array, Ints, Keys
from whowrote.features.family import FamilySpec, NameList
from whowrote.features.ngrams import NgramFamily
from whowrote.text.passage import Passage, Span
from whowrote.text.tagging import tagger_digest, tags


class TagNgrams(NgramFamily):
    needs_language = True

    @staticmethod
    def _units(spec: FamilySpec, passage: Passage) -> Array:
        language = spec.required_language()
        if ("tag keys", language) not in passage.views:
            passage.views["tag keys", language] = _tag_keys(tags(passage, language))
        keys: Keys = passage.views["tag keys", language]
        return keys

    @staticmethod
    def _units_of_names(names: NameList) -> tuple[Array, Ints, Ints]:
        lengths = np.array([name.count(" ") + 1 for name in names], np.intp)
        return _tag_keys(names.lines.split()), lengths.cumsum() - lengths, lengths

    @staticmethod
    def _name(spec: FamilySpec, passage: Passage, first: int, length: int) -> str:
        return " ".join(tags(passage, spec.required_language())[first : first + length])

    def locate(self, feature: int, passage: Passage, most: int) -> list[Span]:
        further = self.names[feature].count(" ")
        windows = self._keys_by_length(self.spec, passage)[further + 1 - self.spec.shortest]
        firsts = (windows == self._keys[feature]).nonzero()[0][:most]
        starts, ends = passage.tokens.starts.data, passage.tokens.ends.data
        return [(starts[first], ends[first + further]) for first in firsts.tolist()]

    def resources(self) -> str:
        return tagger_digest(self.spec.required_language())


def _tag_keys(names: Sequence[str]) -> Keys:
    return np.fromiter(map(_tag_key, names), np.uint64, len(names))


@cache
def _tag_key(tag: str) -> int:
    return int.from_bytes(hashlib.blake2b(tag.encode(), digest_size=8).digest())
