"""Sentences with their topic taken out: function words and signs stay, and other words become parts of speech."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self, get_args

import numpy as np

from whowrote.arrays import Ints
from whowrote.features.family import Language
from whowrote.text.function_words import function_words
from whowrote.text.passage import Passage
from whowrote.text.sentences import sentence_starts
from whowrote.text.tagging import tagger_digest, tags, universal

END, _OTHER = 0, 1
_CLASSES = ("ADJ", "ADV", "NOUN", "NUM", "PROPN", "VERB", "INTJ")
_MOST_SIGNS, _COMMON_WORDS = 60, 200


@dataclass(frozen=True)
class Mask:
    """A language with no tagger keeps the words that most writers use, and has one symbol for the others."""

    language: str
    kept: Sequence[str]

    @classmethod
    def learn(cls, language: str, by_author: Sequence[Passage]) -> Self:
        users = Counter(token for passage in by_author for token in set(_lower_tokens(passage)))
        shared = sorted((token for token in users if users[token] > 1), key=lambda token: (-users[token], token))
        signs = [token for token in shared if not token[0].isalnum()][:_MOST_SIGNS]
        common = [token for token in shared if token[0].isalpha()][:_COMMON_WORDS]
        return cls(language, sorted({*signs, *(function_words(language) if _has_tagger(language) else common)}))

    @property
    def symbols(self) -> int:
        return len(self._numbers) + 2

    @property
    def fingerprint(self) -> str:
        return tagger_digest(self.language) if _has_tagger(self.language) else ""

    def apply(self, passage: Passage) -> Ints:
        """A symbol for each token, and `END` after each sentence."""
        numbers, tokens = self._numbers, _lower_tokens(passage)
        if _has_tagger(self.language):
            classes = [universal(tag, self.language) for tag in tags(passage, self.language)]
        else:
            classes = ["NUM" if token.isdecimal() else "" for token in tokens]
        symbols = [numbers.get(token) or numbers.get(kind, _OTHER) for token, kind in zip(tokens, classes, strict=True)]
        ends = [*sentence_starts(passage, self.language)[1:], len(tokens)]
        return np.insert(np.array(symbols, np.uint16), ends, END)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate([*_CLASSES, *self.kept], 2)}


def _has_tagger(language: str) -> bool:
    return language in get_args(Language)


def _lower_tokens(passage: Passage) -> list[str]:
    lower, tokens = passage.lower, passage.tokens
    return [lower[start:end] for start, end in zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True)]
