"""Code point arrays, and tables that classify a whole text in one indexing step."""

import sys
import unicodedata
from collections.abc import Callable

import numpy as np

from whowrote.arrays import Array, Flags, Ints
from whowrote.kernels import reading

NAME_MASK = "Ⓝ"
SPACE = ord(" ")

BLANK, SIGN, UNSPACED, LETTER, DIGIT = reading.BLANK, reading.SIGN, reading.UNSPACED, reading.LETTER, reading.DIGIT

# Thai and Lao, Myanmar, Khmer, kana, and Han: scripts that do not put spaces between words.
_UNSPACED_BLOCKS = (
    (0x0E00, 0x0F00),
    (0x1000, 0x10A0),
    (0x1780, 0x1800),
    (0x3040, 0x3100),
    (0x3400, 0xA000),
    (0xF900, 0xFB00),
    (0x20000, 0x323B0),
)
# Every start of the program builds the tables, so it does not search the ranges that have no such characters.
_BLANKS_END, _CASED_OR_COMBINING_END, _DIGITS_END, _LETTERS_END = 0x3001, 0x1E950, 0x20000, 0x34000


def encode(string: str) -> Ints:
    return np.frombuffer(string.encode("utf-32-le", "surrogatepass"), np.uint32)


def decode(codes: Ints) -> str:
    return str(np.ascontiguousarray(codes).data, "utf-32-le", "surrogatepass")


def member_table(characters: str) -> Flags:
    table = np.zeros(sys.maxunicode + 1, bool)
    table[encode(characters)] = True
    return table


def translation_table(replacements: dict[str, str]) -> Ints:
    """Map each character of a key to that key's one-character value, and the rest to themselves."""
    table = np.arange(sys.maxunicode + 1, dtype=np.uint32)
    for characters, replacement in replacements.items():
        table[encode(characters)] = ord(replacement)
    return table


def _kind_table() -> Ints:
    kinds = np.full(sys.maxunicode + 1, SIGN, np.uint8)
    kinds[_passing(np.strings.isalpha, _LETTERS_END)] = LETTER
    others = decode(np.flatnonzero(kinds[:_CASED_OR_COMBINING_END] == SIGN).astype(np.uint32))
    # Variation selectors are marks too, but they follow emoji and not letters.
    marks = [c for c in filter(str.isprintable, others) if unicodedata.category(c) in ("Mn", "Mc")]
    kinds[[ord(c) for c in marks if not "\ufe00" <= c <= "\ufe0f"]] = LETTER
    for first, end in _UNSPACED_BLOCKS:
        block = kinds[first:end]
        block[block == LETTER] = UNSPACED
    kinds[_passing(np.strings.isdecimal, _DIGITS_END)] = DIGIT
    kinds[encode(BLANKS)] = BLANK
    kinds[ord(NAME_MASK)] = LETTER
    return kinds


def _passing(test: Callable[[Array], Flags], end: int) -> Ints:
    return test(np.arange(end, dtype=np.uint32).view("U1")).nonzero()[0].astype(np.uint32)


def _lower_table() -> Ints:
    capitals = decode(_passing(np.strings.isupper, _CASED_OR_COMBINING_END)).replace(NAME_MASK, "")
    table = translation_table({})
    table[encode(capitals)] = [ord(c.lower()[0]) for c in capitals]
    return table


BLANKS = decode(_passing(np.strings.isspace, _BLANKS_END))
KIND, LOWER = _kind_table(), _lower_table()

_UNACCENTED = str.maketrans("áéíóúàèìòù", "aeiouaeiou")


def without_accents(lower_case: str) -> str:
    return lower_case.translate(_UNACCENTED)
