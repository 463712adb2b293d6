"""Which language a text is in."""

import re
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from whowrote.text.hashing import KeyIndex
from whowrote.text.passage import Passage
from whowrote.text.tokens import token_keys

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

NOT_LANGUAGE = "zxx"

# Common words that the language's neighbours lack, and the share of a text that they must make up.
_MARKERS = {
    "en": (
        "the and that with you this have it it's my they but not are what from she his had would there "
        "which were about just i'm don't been when your their be",
        0.10,
    ),
    "es": (
        "y los las muy hay yo sus cuando ya también hoy ahora eso esto ella ellos usted había después "
        "siempre hasta sin bien puede tiene tengo hace hacer mucho fue qué cómo",
        0.045,
    ),
}
_MARKER_INDEX = KeyIndex(token_keys(" ".join(words for words, _ in _MARKERS.values())))
_MARKER_LANGUAGE = np.repeat(np.arange(len(_MARKERS)), [len(words.split()) for words, _ in _MARKERS.values()])
_MIN_DISTINCT_MARKERS = 7

# The identifier takes informal English, Spanish and Chinese for these relatives more often than it is right.
_MISTAKEN_FOR = {"pcm": "en", "ext": "es", "an": "es", "wuu": "zh", "yue": "zh"}
_NOT_PROSE = re.compile(r"http://url|[@#]\w+")
_SAMPLE_PIECES, _PIECE_CHARACTERS = 8, 200


@cache
def identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


def detect_language(passage: Passage) -> str:
    """An ISO 639 code. Marker words settle most English and Spanish far faster than the identifier."""
    return _by_marker_words(passage) or _by_identifier(passage.string)


def is_in_other_script(passage: Passage) -> bool:
    """Whether most words begin with a letter that is not Latin."""
    initials = passage.codes[passage.tokens.starts[passage.tokens.is_word]]
    is_latin = (initials < 0x250) | ((initials >= 0x1E00) & (initials < 0x1F00))
    return 2 * int(is_latin.sum()) < len(initials)


def _by_marker_words(passage: Passage) -> str | None:
    uses = np.bincount(_MARKER_INDEX.find(passage.tokens.keys)[1], minlength=len(_MARKER_LANGUAGE))
    totals = np.bincount(_MARKER_LANGUAGE, uses)
    leader = totals.argmax()
    language, (_, share) = list(_MARKERS.items())[leader]
    is_varied = np.count_nonzero(uses[leader == _MARKER_LANGUAGE]) >= _MIN_DISTINCT_MARKERS
    return language if is_varied and totals[leader] >= share * passage.words else None


def _by_identifier(string: str) -> str:
    if len(string) > _SAMPLE_PIECES * _PIECE_CHARACTERS:
        starts = range(0, len(string), len(string) // _SAMPLE_PIECES + 1)
        string = " ".join(string[start : start + _PIECE_CHARACTERS] for start in starts)
    language: str = identifier().classify(_NOT_PROSE.sub("", string))[0]
    return _MISTAKEN_FOR.get(language, language)
