"""The form that models read: the same however the text was typed, saved or wrapped."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from whowrote.arrays import Flags, Ints, Keys
from whowrote.kernels import loops
from whowrote.text.characters import BLANK, KIND, LETTER, LOWER, NAME_MASK, SPACE, member_table, translation_table
from whowrote.text.hashing import tally, window_keys
from whowrote.text.passage import Passage, covered
from whowrote.text.tokens import Tokens, token_keys

LINK, HANDLE = "http://url", "@user"

# Byte order marks, soft hyphens, zero-width spaces and direction marks.
_INVISIBLE = member_table("\ufeff\u00ad\u200b\u200e\u200f\u2060\u202a\u202b\u202c\u202d\u202e")
_CONTROLS = "".join(map(chr, [*range(0x20), *range(0x7F, 0xA0)]))
_BLANKS = "".join(map(chr, np.flatnonzero(KIND == BLANK)))
_SURROGATES = "".join(map(chr, range(0xD800, 0xE000)))
_PLAIN = translation_table({"‘’‚‛ʼ‹›": "'", "“”„‟«»": '"', "‐‑": "-", _CONTROLS + _BLANKS: " ", _SURROGATES: "\ufffd"})

# Feature names are stored a line each, so the raw form cannot keep line feeds.
LINE_BREAK = "\u2028"
_STORABLE = translation_table({"\n\r\v\f\x85\u2029": LINE_BREAK, "\0" + _SURROGATES: "\ufffd"})

# Bounded, because putting a run of combining marks in order takes quadratic time.
_COMPOSABLE = re.compile(r"[^ ]?[^\x00-\u02ff]{1,64}")
_LINK = re.compile(r"(?:https?://|www\.(?=\w))(?:[^\s<>\"“”«»]*[^\s<>\"“”«»'‘’.,;:!?)\]])?")
_HANDLE = re.compile(r"@(?<![\w@]@)(?!user\b)\w+")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_MAY_HOLD_EMAIL = re.compile(r"@(?<=[\w.+-]@)[\w-]{1,63}\.\w")
_PHONE_DIGITS, _PHONE_GAP = 7, 2
_PHONE_REACH = (_PHONE_DIGITS - 1) * (_PHONE_GAP + 1)
_LONG_NUMBER = re.compile(rf"[0-9](?:[\s().‐‑-]{{0,{_PHONE_GAP}}}+[0-9]){{{_PHONE_DIGITS - 1},}}+")
_ANY_BREAK = re.compile(rf"(?<! ) *+{LINE_BREAK}[ {LINE_BREAK}]*+")
_BREAK_IN_SENTENCE = re.compile(rf"[\w,;-] ?{LINE_BREAK} *+[^ {LINE_BREAK}]")
_LONG_GAP = re.compile(rf"[ {LINE_BREAK}]{{4,}}")

_EDITION_FREE = translation_table(
    {'-‒–—―−_*"`´[]': " ", "…": "."} | dict(zip("áéíóúàèìòùÁÉÍÓÚ", "aeiouaeiouAEIOU", strict=True))
)
_CLOSING = member_table(",.;:!?)")
_OPENING = member_table("¿¡(")


def normalise(string: str) -> Passage:
    """NFC, straight quotes, single spaces, and placeholders for links, handles, addresses and phones."""
    passage = Passage.of(string)
    if not string.isascii():
        passage = passage.select(~_INVISIBLE.take(passage.codes))
    passage = passage.translate(_PLAIN)
    if not string.isascii():
        passage = _composed(passage)
    return _hide_contacts(_unwrapped(_fold_spaces(passage)))


def normal_strings(pieces: Sequence[str]) -> list[str]:
    """`normalise(piece).string` of each piece, in one pass: a call costs more than a short piece does."""
    # No rule reaches across this sign, or drops it.
    joined = normalise("".join(f"{piece} < " for piece in pieces))
    signs = np.cumsum([len(piece) + 3 for piece in pieces]) - 2
    ends = joined.origin_starts.searchsorted(signs).tolist()
    return [joined.string[last + 1 : end].strip(" ") for last, end in zip([-1, *ends], ends, strict=False)]


def as_typed(string: str) -> Passage:
    """The raw form: NFC, one kind of line break and hidden contacts, but the writer's own signs and spacing."""
    passage = Passage.of(string)
    is_kept = np.ones(len(passage), bool)
    is_kept[:-1] = (passage.codes[:-1] != ord("\r")) | (passage.codes[1:] != ord("\n"))
    passage = passage.select(is_kept).translate(_STORABLE)
    if not string.isascii():
        passage = _composed(passage)
    return _hide_contacts(passage)


def with_layout(string: str) -> Passage:
    """The normal form, but with the writer's paragraph breaks and double spaces. Hard wrapping is undone."""
    passage = as_typed(string)
    passage = passage.select(~_INVISIBLE.take(passage.codes))
    is_break = passage.codes == ord(LINE_BREAK)
    passage = passage.translate(_PLAIN)
    passage.codes[is_break] = ord(LINE_BREAK)
    visible = np.flatnonzero(~is_break & (passage.codes != SPACE))
    passage = passage.select(slice(visible[0], visible[-1] + 1) if len(visible) else slice(0))
    if 2 * len(_BREAK_IN_SENTENCE.findall(passage.string)) > len(_ANY_BREAK.findall(passage.string)):
        passage = passage.substitute(_ANY_BREAK, lambda gap: " " if gap.count(LINE_BREAK) == 1 else gap)
    return _unwrapped(passage).substitute(_LONG_GAP, lambda gap: gap[:3])


def without_edition(passage: Passage) -> Passage:
    """Drop what a printer decides: dashes, quotes, italics, spacing round signs, and accents on vowels."""
    codes = _EDITION_FREE.take(passage.codes)
    is_quote = codes == ord("'")
    in_word = KIND.take(codes) >= LETTER
    is_quote[1:-1] &= ~(in_word[:-2] & in_word[2:])
    codes[is_quote] = SPACE
    passage = _fold_spaces(Passage(codes, passage.origin_starts, passage.origin_ends))
    codes = passage.codes
    is_padding = codes == SPACE
    is_padding[1:-1] &= _CLOSING.take(codes[2:]) | _OPENING.take(codes[:-2])
    passage = passage.select(~is_padding)
    is_dot = passage.codes == ord(".")
    is_dot[1:] &= is_dot[:-1].copy()
    is_dot[:1] = False
    return passage.select(~is_dot)


def _composed(passage: Passage) -> Passage:
    if unicodedata.is_normalized("NFC", passage.string):
        return passage
    return passage.substitute(_COMPOSABLE, lambda run: unicodedata.normalize("NFC", run))


def _fold_spaces(passage: Passage) -> Passage:
    return passage.select(loops.single_spaces(passage.codes))


def _unwrapped(passage: Passage) -> Passage:
    return passage.select(loops.unwrapped(passage.codes))


def _hide_contacts(passage: Passage) -> Passage:
    # Each guard is far cheaper than the scan that it saves.
    if "://" in passage.string or "www." in passage.string:
        passage = passage.substitute(_LINK, lambda _: LINK)
    if "@" in passage.string:
        if _MAY_HOLD_EMAIL.search(passage.string):
            passage = passage.substitute(_EMAIL, lambda _: HANDLE)
        passage = passage.substitute(_HANDLE, lambda _: HANDLE)
    digits = (passage.codes - ord("0") < 10).nonzero()[0]
    if (
        len(digits) >= _PHONE_DIGITS
        and (digits[_PHONE_DIGITS - 1 :] - digits[: 1 - _PHONE_DIGITS] <= _PHONE_REACH).any()
    ):
        passage = passage.substitute(_LONG_NUMBER, lambda _: "0" * _PHONE_DIGITS)
    return passage


REPEAT_TOKENS = 12


def without_repeats(passage: Passage) -> Passage:
    """Drop each run of `REPEAT_TOKENS` tokens or more that the passage has already had."""
    keep = _unrepeated(passage.tokens)
    if keep is None:
        return passage
    del passage.tokens  # Its successor will have its own, and a novel's are large.
    # Where the cut would fuse the neighbours, the first dropped character stays as a space.
    edges = np.flatnonzero(keep[:-1] != keep[1:]) + 1
    cuts, resumes = edges[0:-1:2], edges[1::2]
    seams = cuts[passage.codes[resumes] != SPACE]
    codes = passage.codes.copy()
    codes[seams] = SPACE
    keep[seams] = True
    return Passage(codes, passage.origin_starts, passage.origin_ends).select(keep)


def _unrepeated(tokens: Tokens) -> Flags | None:
    """The characters outside repeats, or None if there is no repeat."""
    windows = window_keys(tokens.keys, REPEAT_TOKENS)
    if loops.distinct_keys(windows) == len(windows):
        return None
    repeats = _seen_before(windows)
    dropped = covered(repeats, repeats + REPEAT_TOKENS, len(tokens)).nonzero()[0]
    # A token takes the space before it along, so that a doubled text ends as the single one does.
    return ~covered(tokens.ends[dropped - 1], tokens.ends[dropped], len(tokens.codes))


def _seen_before(keys: Keys) -> Ints:
    # A stable sort of every key would take longer than the rest of reading, so only those that recur get one.
    distinct, counts = tally(keys)
    recurring = distinct[counts > 1]
    places = np.flatnonzero(recurring.take(recurring.searchsorted(keys), mode="clip") == keys)
    return np.delete(places, np.unique(keys[places], return_index=True)[1])


_SENTENCE_END = member_table(".!?…:¿¡\"'(—–-")
_TITLES = token_keys("mr mrs ms dr st messrs sr sra srta dra d dn")
_NEVER_NAMES = np.concatenate([_TITLES, token_keys("i i'm i'll i'd i've o")])


def mask_names(passage: Passage) -> Passage:
    """Replace capitalised words inside a sentence, and the same words where they open one."""
    tokens = passage.tokens
    if not len(tokens):
        return passage
    initials, keys = passage.codes[tokens.starts], tokens.keys
    is_capital = LOWER[initials] != initials
    opens = np.ones(len(tokens), bool)
    opens[1:] = _SENTENCE_END[initials[:-1]]
    opens[2:] &= ~(np.isin(keys[:-2], _TITLES) & (initials[1:-1] == ord(".")))
    is_candidate = is_capital & ~np.isin(keys, _NEVER_NAMES)
    inside = is_candidate & ~opens
    never_lower = np.setdiff1d(keys[inside], keys[~is_capital])
    is_name = inside | (is_candidate & np.isin(keys, never_lower))
    return passage.splice(tokens.starts[is_name], tokens.ends[is_name], (NAME_MASK,) * int(is_name.sum()))
