"""Spelling lists, read on first use, and the best suggestion for a word that they lack."""

import hashlib
import lzma
import re
import threading
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from pathlib import Path

import numpy as np

from whowrote.languages import get_language
from whowrote.languages.base import Spelling

# No listed word is longer, and the bound keeps both the search and the memo small.
_LONGEST_WORD = 40
# Shorter words are one edit from too many others for a suggestion to mean anything.
_SHORTEST_WORD, _SHORTEST_FOR_ONE_EDIT, _SHORTEST_FOR_TWO_EDITS = 3, 4, 8
# A short unknown word is seldom a misspelling of a rare one. By its length, how far down the list to look.
_WORST_RANK = {3: 300, 4: 3000, 5: 10_000}
_MOST_RUNS = 4
_RUN = re.compile(r"(.)\1*")
_STRETCH = re.compile(r"(.)\1\1")

_loading = threading.Lock()


class WordList:
    """One language's words, in lower case."""

    def __init__(self, rules: Spelling) -> None:
        self.rules = rules
        # Searched in place: as a set, the Spanish inflections would take several times the memory.
        self._known = b"\n" + _read(rules.folder, "known")
        self._breaks = np.flatnonzero(np.frombuffer(self._known, np.uint8) == ord("\n")).astype(np.int32).data
        # Only words in common use are suggested, the most widespread first.
        self.rank = {word: rank for rank, word in enumerate(_read(rules.folder, "common").decode().split())}
        self.common_by_shape: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
        for word in self.rank:
            self.common_by_shape[word[0], len(word)].append(word)
        # One edit leaves a word's first two letters or its last two. By those and a length, the words to try.
        self.common_by_end: defaultdict[tuple[str, str, int], list[str]] = defaultdict(list)
        for word in filter(frozenset(rules.alphabet).issuperset, self.rank):
            self.common_by_end[word[:2], "", len(word)].append(word)
            self.common_by_end["", word[-2:], len(word)].append(word)
        self.standard_spelling = _variants(rules)

    def __contains__(self, word: str) -> bool:
        if word in self.rank:
            return True
        wanted, lines = word.encode(), range(len(self._breaks) - 1)
        at = bisect_left(lines, wanted, key=self._line)
        return at in lines and self._line(at) == wanted

    def _line(self, index: int) -> bytes:
        return self._known[self._breaks[index] + 1 : self._breaks[index + 1]]


def spelling_rules(language: str) -> Spelling:
    if (rules := get_language(language).spelling) is None:
        raise ValueError(f"'{language}' has no spelling lists")
    return rules


@cache
def variant_spellings(language: str) -> dict[str, str]:
    """From another variety's spelling of a word to the standard one. Empty for most languages."""
    rules = get_language(language).spelling
    return _variants(rules) if rules else {}


def _variants(rules: Spelling) -> dict[str, str]:
    pairs = _read(rules.folder, rules.variety.lower()).decode().split() if rules.variety else []
    return dict(zip(pairs[::2], pairs[1::2], strict=True))


def word_list(language: str) -> WordList:
    with _loading:
        return _load(language)


@cache
def word_list_digest(language: str) -> str:
    files = sorted(spelling_rules(language).folder.glob("*.txt.xz"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


@cache
def _load(language: str) -> WordList:
    return WordList(spelling_rules(language))


def _read(folder: Path, name: str) -> bytes:
    return lzma.decompress((folder / f"{name}.txt.xz").read_bytes())


def suggest(word: str, language: str) -> str | None:
    """None if the lower-case `word` is right, or is like no common word."""
    return _suggest(word, language) if len(word) <= _LONGEST_WORD else None


@lru_cache(maxsize=100_000)
def _suggest(word: str, language: str) -> str | None:
    words = word_list(language)
    rules = words.rules
    if word in words.standard_spelling:
        return words.standard_spelling[word]
    if len(word) < _SHORTEST_WORD or not set(word) <= set(rules.alphabet) or word in words:
        return None
    if rules.contraction and (contraction := rules.contraction.fullmatch(word)):
        stem = _suggest(contraction[1], language)
        return stem and stem + contraction[2]
    worst_rank = len(words.rank) if _STRETCH.search(word) else _WORST_RANK.get(len(word), len(words.rank))
    # The likelier error wins over the commoner word: "realy" is "really" and not "real".
    by_likelihood = rules.restore_marks(word), _other_run_lengths(word), _swaps(word), _one_edit(word, words)
    for candidates in by_likelihood:
        if found := [(rank, c) for c in candidates if (rank := words.rank.get(c, worst_rank)) < worst_rank]:
            return min(found)[1]
    return _two_edits_away(word, words) if len(word) >= _SHORTEST_FOR_TWO_EDITS else None


def _other_run_lengths(word: str) -> Iterator[str]:
    runs = [match[0] for match in _RUN.finditer(word)]
    if sum(len(run) > 1 for run in runs) > _MOST_RUNS:
        return
    for shortened in product(*((run[0], run[:2]) if len(run) > 1 else (run,) for run in runs)):
        yield (base := "".join(shortened))
        yield from (base[: at + 1] + base[at:] for at in range(len(base)))


def _swaps(word: str) -> Iterator[str]:
    return (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))


def _one_edit(word: str, words: WordList) -> Iterator[str]:
    from rapidfuzz import process
    from rapidfuzz.distance import Levenshtein

    if len(word) < _SHORTEST_FOR_ONE_EDIT:
        return
    for length in (len(word) - 1, len(word), len(word) + 1):
        for key in ((word[:2], "", length), ("", word[-2:], length)):
            # Of equally near words it gives the first, which is the commonest.
            if nearest := process.extractOne(
                word, words.common_by_end.get(key, ()), scorer=Levenshtein.distance, score_cutoff=1
            ):
                yield nearest[0]


def _two_edits_away(word: str, words: WordList) -> str | None:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA, Indel

    # Two letters more or fewer are mostly an affix, and so a coinage rather than an error.
    shapes = (words.common_by_shape.get((word[0], len(word) + change), []) for change in (-1, 0, 1))
    nearest = (process.extractOne(word, shape, scorer=OSA.distance, score_cutoff=2) for shape in shapes)
    # Two replaced letters mostly make another real word.
    likely = (match[0] for match in nearest if match and Indel.distance(word, match[0]) < 4)
    return min(likely, key=words.rank.__getitem__, default=None)
