"""How many words are spelt as in each of a language's two standards, such as `colour` and `color`.

Most such words are too rare to get a weight of their own, and together they are common.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Self

import numpy as np

from whowrote.arrays import Ints
from whowrote.features.family import Family, FamilySpec, NameList
from whowrote.languages import get_language
from whowrote.text.hashing import KeyIndex
from whowrote.text.passage import Passage, Span
from whowrote.text.spelling import spelling_rules, variant_spellings, word_list_digest
from whowrote.text.tokens import token_keys


class Variety(Family):
    title = "national spelling"
    needs = ("spelling",)

    def __init__(self, spec: FamilySpec, names: NameList) -> None:
        super().__init__(spec, names)
        self._index, self._varieties = _index(spec.required_language(), tuple(names))

    @classmethod
    def reads(cls, language: str) -> bool:
        return bool((rules := get_language(language).spelling) and rules.variety)

    @classmethod
    def learn(cls, spec: FamilySpec, by_author: Sequence[Iterable[Passage]], min_authors: int) -> Self:
        return cls(spec, NameList.of(_words(spec.required_language())))

    @classmethod
    def describe(cls, spec: FamilySpec, passage: Passage) -> dict[str, float]:
        block = cls.learn(spec, [], 1)
        return {block.names[int(feature)]: float(uses) for feature, uses in zip(*block.count(passage), strict=True)}

    def count(self, passage: Passage) -> tuple[Ints, Ints]:
        uses = np.bincount(self._varieties.take(self._index.find(passage.tokens.keys)[1]))
        return (features := uses.nonzero()[0]), uses.take(features)

    def locate(self, feature: int, passage: Passage, most: int) -> list[Span]:
        tokens = passage.tokens
        places, words = self._index.find(tokens.keys)
        places = places[self._varieties.take(words) == feature][:most]
        return list(zip(tokens.starts[places].tolist(), tokens.ends[places].tolist(), strict=True))

    def resources(self) -> str:
        return word_list_digest(self.spec.required_language())


def _words(language: str) -> dict[str, list[str]]:
    rules, pairs = spelling_rules(language), variant_spellings(language)
    standard = sorted(set(pairs.values()).difference(pairs))
    return {f"{rules.variety} spelling": [*pairs], f"{rules.standard} spelling": standard}


@cache
def _index(language: str, names: tuple[str, ...]) -> tuple[KeyIndex, Ints]:
    """The words of the named features, and each word's feature."""
    words = _words(language)
    keys = [token_keys(" ".join(filter(str.isalpha, words[name]))) for name in names]
    features = np.arange(len(names)).repeat([len(own) for own in keys])
    return KeyIndex(np.concatenate([np.zeros(0, np.uint64), *keys])), features
