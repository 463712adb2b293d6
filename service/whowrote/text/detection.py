"""Which language a text is in."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from whowrote.arrays import Ints
from whowrote.languages import LANGUAGES
from whowrote.text.hashing import KeyIndex
from whowrote.text.normal_form import normalise
from whowrote.text.passage import Passage
from whowrote.text.tokens import token_keys

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

NOT_LANGUAGE = "zxx"

_MIN_DISTINCT_MARKERS = 7

_NOT_PROSE = re.compile(r"http://url|[@#]\w+")
_SAMPLE_PIECES, _PIECE_CHARACTERS = 8, 200
# The identifier mistakes some short messages, so a second language needs this much of the sample.
_LEAST_LANGUAGE_SHARE, _LEAST_LANGUAGE_WORDS = 0.15, 18
_TELLING_CHARACTERS, _MOST_PIECES = 40, 16


@cache
def identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


def detect_language(passage: Passage) -> str:
    """An ISO 639 code. Marker words settle most texts far faster than the identifier."""
    return _by_marker_words(passage) or _by_identifier(passage.string)


def languages_among(pieces: Sequence[str]) -> list[str]:
    """Those that each have a fair part of an even sample of the pieces that are long enough to tell."""
    telling = [piece for piece in pieces if len(piece) >= _TELLING_CHARACTERS]
    sizes: Counter[str] = Counter()
    for piece in telling[:: len(telling) // _MOST_PIECES + 1]:
        passage = normalise(piece[: _SAMPLE_PIECES * _PIECE_CHARACTERS])
        sizes[detect_language(passage)] += passage.words
    least = max(_LEAST_LANGUAGE_SHARE * sizes.total(), _LEAST_LANGUAGE_WORDS)
    return sorted(code for code, words in sizes.items() if words >= least and code != NOT_LANGUAGE)


def is_in_other_script(passage: Passage) -> bool:
    """Whether most words begin with a letter that is not Latin."""
    initials = passage.codes[passage.tokens.starts[passage.tokens.is_word]]
    is_latin = (initials < 0x250) | ((initials >= 0x1E00) & (initials < 0x1F00))
    return 2 * int(is_latin.sum()) < len(initials)


@cache
def _marker_index(codes: tuple[str, ...]) -> tuple[KeyIndex, Ints]:
    """All marker words, and for each the position of its language in `codes`."""
    keys = [token_keys(LANGUAGES[code].markers) for code in codes]
    return KeyIndex(np.concatenate(keys)), np.repeat(np.arange(len(codes)), [len(own) for own in keys])


def _by_marker_words(passage: Passage) -> str | None:
    index, owners = _marker_index(codes := tuple(LANGUAGES))
    uses = np.bincount(index.find(passage.tokens.keys)[1], minlength=len(owners))
    totals = np.bincount(owners, uses)
    leader = totals.argmax()
    language = LANGUAGES[codes[leader]]
    is_varied = np.count_nonzero(uses[leader == owners]) >= _MIN_DISTINCT_MARKERS
    return language.code if is_varied and totals[leader] >= language.marker_share * passage.words else None


def _by_identifier(string: str) -> str:
    if len(string) > _SAMPLE_PIECES * _PIECE_CHARACTERS:
        starts = range(0, len(string), len(string) // _SAMPLE_PIECES + 1)
        string = " ".join(string[start : start + _PIECE_CHARACTERS] for start in starts)
    language: str = identifier().classify(_NOT_PROSE.sub("", string))[0]
    return next((code for code, known in LANGUAGES.items() if language in known.mistaken_for), language)
