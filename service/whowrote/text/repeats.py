"""A passage pasted many times is one piece of evidence."""

import numpy as np

from whowrote.kernels import loops
from whowrote.text.characters import SPACE
from whowrote.text.hashing import window_keys
from whowrote.text.passage import Passage, covered

REPEAT_TOKENS = 12


def without_repeats(passage: Passage) -> Passage:
    """Drop each run of `REPEAT_TOKENS` tokens or more that the passage has already had."""
    tokens = passage.tokens
    windows = window_keys(tokens.keys, REPEAT_TOKENS)
    if loops.distinct_keys(windows) == len(windows):
        return passage
    del passage.tokens  # Its successor will have its own, and a novel's are large.
    is_repeat = np.ones(len(windows), bool)
    is_repeat[np.unique(windows, return_index=True)[1]] = False
    repeats = is_repeat.nonzero()[0]
    dropped = covered(repeats, repeats + REPEAT_TOKENS, len(tokens)).nonzero()[0]
    # A token takes the space before it along, so that a doubled text ends as the single one does.
    previous_ends = tokens.ends[dropped - 1]
    keep = ~covered(previous_ends, tokens.ends[dropped], len(passage))
    # Where that would fuse the neighbours, the first dropped character stays as a space.
    edges = np.flatnonzero(keep[:-1] != keep[1:]) + 1
    cuts, resumes = edges[0:-1:2], edges[1::2]
    seams = cuts[passage.codes[resumes] != SPACE]
    codes = passage.codes.copy()
    codes[seams] = SPACE
    keep[seams] = True
    return Passage(codes, passage.origin_starts, passage.origin_ends).select(keep)
