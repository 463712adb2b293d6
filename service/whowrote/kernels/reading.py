"""From characters to tokens."""

import numpy as np

from whowrote.arrays import Flags, Ints

# A token is a run of LETTER and DIGIT, or one SIGN, or one UNSPACED character.
BLANK, SIGN, UNSPACED, LETTER, DIGIT = range(5)

# Only the raw form has the curly one.
_APOSTROPHE, _CURLY_APOSTROPHE = ord("'"), ord("’")
_SPACE, _HYPHEN = ord(" "), ord("-")
_SYNTAX, _SYNTAX_WHEN_TIGHT = [*b"={}[]_\\`"], [*b"(<>/"]


def single_spaces(codes: Ints) -> Flags:
    """The characters that stay when each run of spaces becomes one, and those at both ends go."""
    visible = codes != _SPACE
    keep: Flags = visible.copy()
    keep[1:] |= visible[:-1]
    keep[len(visible) - visible[::-1].argmax() if len(visible) else 0 :] = False
    return keep


def unwrapped(codes: Ints) -> Flags:
    """All but the spaces that editors add when they break a line after a hyphen or on either side of `--`."""
    is_space, is_hyphen = codes == _SPACE, codes == _HYPHEN
    added = np.zeros(len(codes), bool)
    added[2:] = is_hyphen[1:-1] & ~is_space[:-2]
    added[:-2] |= is_hyphen[1:-1] & is_hyphen[2:]
    kept: Flags = ~(added & is_space)
    return kept


def token_edges(codes: Ints, kind_table: Ints) -> tuple[Ints, Ints, Ints]:
    """The kind of each character, and where each token starts and ends. An apostrophe inside a word is part of it."""
    kinds = kind_table.take(codes)
    in_word = kinds >= LETTER
    inner = codes[1:-1]
    in_word[1:-1] |= ((inner == _APOSTROPHE) | (inner == _CURLY_APOSTROPHE)) & in_word[:-2] & in_word[2:]
    is_break = np.ones(len(codes) + 1, bool)
    is_break[1:-1] = ~(in_word[1:] & in_word[:-1])
    visible = kinds != BLANK
    return kinds, (visible & is_break[:-1]).nonzero()[0], (visible & is_break[1:]).nonzero()[0] + 1


def count_oddities(codes: Ints, kinds: Ints, starts: Ints, ends: Ints) -> tuple[int, int]:
    """The tokens that are signs of program syntax, and those that begin with a digit.

    Some signs count only between two other tokens with no space. A rule or an ellipsis repeats one, and counts once.
    """
    initials, is_word = codes.take(starts), kinds.take(starts) >= UNSPACED
    inner, touches_next = initials[1:-1], ends[:-1] == starts[1:]
    is_tight = touches_next[:-1] & touches_next[1:] & (is_word[:-2] | is_word[2:]) & (inner != initials[2:])
    is_syntax = np.isin(inner, _SYNTAX) | (is_tight & np.isin(inner, _SYNTAX_WHEN_TIGHT))
    return int(np.count_nonzero(is_syntax & (inner != initials[:-2]))), int(np.sum(kinds.take(starts) == DIGIT))
