"""Code point arrays, and tables that classify a whole text in one indexing step."""

import sys
import unicodedata

import numpy as np

from whowrote.arrays import Flags, Ints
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
_LAST_CASED_OR_COMBINING = 0x1E950


def encode(string: str) -> Ints:
    return np.frombuffer(string.encode("utf-32-le", "surrogatepass"), np.uint32)


def decode(codes: Ints) -> str:
    return codes.tobytes().decode("utf-32-le", "surrogatepass")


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
    every = np.arange(sys.maxunicode + 1, dtype=np.uint32).view("U1")
    kinds = np.full(len(every), SIGN, np.uint8)
    kinds[np.strings.isalpha(every)] = LETTER
    # Variation selectors are marks too, but they follow emoji and not letters.
    marks = [c for c in range(_LAST_CASED_OR_COMBINING) if unicodedata.category(chr(c)) in ("Mn", "Mc")]
    kinds[[c for c in marks if not 0xFE00 <= c <= 0xFE0F]] = LETTER
    for first, end in _UNSPACED_BLOCKS:
        block = kinds[first:end]
        block[block == LETTER] = UNSPACED
    kinds[np.strings.isdecimal(every)] = DIGIT
    kinds[np.strings.isspace(every)] = BLANK
    kinds[ord(NAME_MASK)] = LETTER
    return kinds


KIND = _kind_table()
LOWER = translation_table(
    {c: c.lower()[0] for c in map(chr, range(_LAST_CASED_OR_COMBINING)) if c.isupper() and c != NAME_MASK}
)


_UNACCENTED = str.maketrans("áéíóúàèìòù", "aeiouaeiou")


def without_accents(lower_case: str) -> str:
    return lower_case.translate(_UNACCENTED)
