"""Rates that tell prose from source code, logs and tables, in any language."""

import math
from typing import NamedTuple

import numpy as np

from whowrote.kernels import loops
from whowrote.text.characters import DIGIT, member_table
from whowrote.text.tokens import Tokens

_SYNTAX = member_table("={}[]_\\`")
_SYNTAX_WHEN_TIGHT = member_table("(<>/")
# A sample of one size, so that a long text does not look repetitive for its length alone.
_SAMENESS_WORDS = 200


class Texture(NamedTuple):
    """Signs of program syntax a word, numbers a word, and one minus Herdan's C (log types / log words)."""

    syntax: float
    numbers: float
    sameness: float


def measure_texture(tokens: Tokens) -> Texture:
    initials, is_word = tokens.codes.take(tokens.starts), tokens.is_word
    inner = initials[1:-1]
    touches_next = tokens.ends[:-1] == tokens.starts[1:]
    is_tight = touches_next[:-1] & touches_next[1:] & (is_word[:-2] | is_word[2:]) & (inner != initials[2:])
    is_syntax = _SYNTAX.take(inner) | (is_tight & _SYNTAX_WHEN_TIGHT.take(inner))
    # A rule or an ellipsis repeats one sign, and counts once at most.
    syntax = int(np.count_nonzero(is_syntax & (inner != initials[:-2])))
    numbers = int(np.count_nonzero(tokens.kinds.take(tokens.starts) == DIGIT))
    keys = tokens.keys[is_word]
    spread = keys[:: len(keys) // _SAMENESS_WORDS + 1]
    variety = math.log(loops.distinct_keys(spread)) / math.log(len(spread)) if len(spread) > 1 else 1
    words = max(len(keys), 1)
    return Texture(syntax / words, numbers / words, 1 - variety)
