"""A passage pasted many times is one piece of evidence."""

import numpy as np

from whowrote.arrays import Flags, Ints, Keys
from whowrote.kernels import loops
from whowrote.text.characters import SPACE
from whowrote.text.hashing import tally, window_keys
from whowrote.text.passage import Passage, covered
from whowrote.text.tokens import Tokens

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
