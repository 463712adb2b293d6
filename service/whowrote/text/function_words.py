"""The function words of each language."""

import hashlib
from functools import cache

import numpy as np

from whowrote.arrays import Flags
from whowrote.languages import get_language
from whowrote.text.characters import without_accents
from whowrote.text.hashing import KeyIndex, tally
from whowrote.text.passage import Passage
from whowrote.text.tokens import token_keys


@cache
def function_words(language: str) -> tuple[str, ...]:
    """Empty for a language that has no list."""
    path = get_language(language).function_words
    lines = path.read_text(encoding="utf-8").splitlines() if path else []
    return tuple(word for line in lines if not line.startswith("#") for word in line.split())


@cache
def function_words_digest(language: str) -> str:
    return hashlib.sha256(" ".join(sorted(function_words(language))).encode()).hexdigest()


def is_function_word(passage: Passage, language: str) -> Flags:
    """A flag for each token, in any letter case, with or without its accents."""
    flags = np.zeros(len(passage.tokens), bool)
    flags[_index(language).find(passage.tokens.keys)[0]] = True
    return flags


@cache
def function_word_forms(language: str) -> frozenset[str]:
    """In lower case, with and without their accents."""
    return frozenset(form for word in function_words(language) for form in (word, without_accents(word)))


@cache
def _index(language: str) -> KeyIndex:
    return KeyIndex(tally(token_keys(" ".join(function_word_forms(language))))[0])
