"""The bundled spelling lists, read on first use. `models/word_lists.py` builds them."""

import hashlib
import lzma
import threading
from bisect import bisect_left
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parents[1] / "resources" / "spelling"

_loading = threading.Lock()


class WordList:
    """One language's words, in lower case."""

    def __init__(self, language: str) -> None:
        # Searched in place: as a set, the Spanish inflections would take several times the memory.
        self._known = b"\n" + _read(f"{language}-known")
        self._breaks = np.flatnonzero(np.frombuffer(self._known, np.uint8) == ord("\n")).astype(np.int32).data
        # Only words in common use are suggested, the most widespread first.
        self.rank = {word: rank for rank, word in enumerate(_read(f"{language}-common").decode().split())}
        self.common_by_shape: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
        for word in self.rank:
            self.common_by_shape[word[0], len(word)].append(word)
        pairs = _read("en-british").decode().split() if language == "en" else []
        self.us_spelling = dict(zip(pairs[::2], pairs[1::2], strict=True))

    def __contains__(self, word: str) -> bool:
        if word in self.rank:
            return True
        wanted, lines = word.encode(), range(len(self._breaks) - 1)
        at = bisect_left(lines, wanted, key=self._line)
        return at in lines and self._line(at) == wanted

    def _line(self, index: int) -> bytes:
        return self._known[self._breaks[index] + 1 : self._breaks[index + 1]]


def word_list(language: str) -> WordList:
    with _loading:
        return _load(language)


@cache
def word_list_digest(language: str) -> str:
    files = sorted(FOLDER.glob(f"{language}-*.txt.xz"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


@cache
def _load(language: str) -> WordList:
    return WordList(language)


def _read(name: str) -> bytes:
    return lzma.decompress((FOLDER / f"{name}.txt.xz").read_bytes())
