"""The function words of each language."""

import hashlib
from functools import cache
from pathlib import Path

import numpy as np

from whowrote.arrays import Flags
from whowrote.text.characters import without_accents
from whowrote.text.hashing import KeyIndex
from whowrote.text.passage import Passage
from whowrote.text.tokens import token_keys


@cache
def function_words(language: str) -> tuple[str, ...]:
    path = Path(__file__).parent.parent / "resources" / f"function-words-{language}.txt"
    lines = path.read_text(encoding="utf-8").splitlines()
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
def _index(language: str) -> KeyIndex:
    words = " ".join(function_words(language))
    return KeyIndex(np.unique(token_keys(f"{words} {without_accents(words)}")))
