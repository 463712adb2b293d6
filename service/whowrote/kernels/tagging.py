"""Decoding a linear-chain conditional random field."""

from itertools import pairwise

import numpy as np

from whowrote.arrays import Floats, Ints


def viterbi(attributes: Ints, edges: Ints, rows: Ints, labels: Ints, weights: Floats, transitions: Floats) -> Ints:
    """The best label for each word, in the sentences between `edges`, which run from 0 to the number of words.

    `attributes` has a row for each word. Attribute `a` adds `weights[rows[a]:rows[a + 1]]` to the scores of the
    `labels` there. `transitions[i, j]` is for label `j` after `i`. Sums and ties go as in CRFsuite: in order, and to
    the first label.
    """
    best, every = np.zeros(len(attributes), np.int32), np.arange(len(transitions))
    for first, end in pairwise(edges.tolist()):
        own = attributes[first:end]
        sizes = rows[own + 1] - rows[own]
        entries = np.arange(sizes.sum()) + (rows[own + 1].ravel() - sizes.cumsum()).repeat(sizes.ravel())
        cells = (np.arange(len(own)) * len(every)).repeat(sizes.sum(axis=1)) + labels[entries]
        states = np.bincount(cells, weights[entries], len(own) * len(every)).reshape(-1, len(every))
        scores, sources = states[0], []
        for state in states[1:]:
            steps = scores[:, None] + transitions
            sources.append(steps.argmax(axis=0))
            scores = steps[sources[-1], every] + state
        best[end - 1] = scores.argmax()
        for at in range(end - 1, first, -1):
            best[at - 1] = sources.pop()[best[at]]
    return best
