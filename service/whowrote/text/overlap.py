"""Finds what a passage has word for word from other texts."""

import numpy as np

from whowrote.arrays import Flags, Ints
from whowrote.text.hashing import KeyIndex
from whowrote.text.passage import Passage, covered

# Shorter runs recur by habit.
QUOTED_WORDS = 10
# A text that has this much from others is one of them.
SAME_TEXT_SHARE = 0.8


def quoted_words(passage: Passage, known_runs: KeyIndex, length: int, fewest: int) -> Flags:
    """A flag for each word that lies in `fewest` words in a row, of which every run of `length` is known."""
    firsts, further = known_runs.find(passage.tokens.word_runs(length))[0], fewest - length
    if further:
        firsts = firsts[:-further][firsts[further:] - firsts[:-further] == further]
    return covered(firsts, firsts + fewest, passage.words)


def spans_as_sent(passage: Passage, tokens: Ints, is_quoted: Flags) -> list[list[int]]:
    """Each unbroken stretch of flags, which are one for each of `tokens`."""
    edges = np.flatnonzero(np.diff(is_quoted, prepend=False, append=False)).reshape(-1, 2)
    starts, ends = passage.tokens.starts[tokens[edges[:, 0]]], passage.tokens.ends[tokens[edges[:, 1] - 1]]
    return passage.origins(list(zip(starts.tolist(), ends.tolist(), strict=True)))
