"""Cuts a text into stretches, and finds where the closest candidate changes for good."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from whowrote.analysis.attribution.answer import Change, Window
from whowrote.errors import InvalidInputError, LimitError
from whowrote.text.text import Text

MOST_WINDOWS = 2000
# A choice: the text after a change must be this many times likelier for it.
_ODDS_AGAINST_A_CHANGE = 10
# No one stretch is trusted further.
_LEAST_PROBABILITY = 0.005


def stretches(text: Text, words: int) -> list[tuple[int, int]]:
    """They overlap by half, so that a change of writer is near the edge of one."""
    if text.is_pooled:
        raise InvalidInputError("Pooled texts have no order to roll through. Send one `text`.", "window_words")
    passage = text.with_repeats
    starts = passage.origin_starts[passage.tokens.starts[passage.tokens.is_word]].tolist()
    halves = max(round(2 * len(starts) / words), 2)
    if halves - 1 > MOST_WINDOWS:
        raise LimitError(
            f"That gives {halves - 1:,} windows, and the limit is {MOST_WINDOWS:,}. Use longer ones.", "window_words"
        )
    edges = [0, *(starts[n * len(starts) // halves] if starts else 0 for n in range(1, halves)), len(text.string)]
    return list(zip(edges, edges[2:], strict=False))


def changes_of_hand(windows: Sequence[Window]) -> list[Change]:
    """Viterbi's path through the halves of the windows, with a cost for each change of candidate."""
    names = sorted({name for window in windows for name in window.probabilities})
    if not names:
        return []
    logs = np.log([[max(w.probabilities.get(name, 0), _LEAST_PROBABILITY) for name in names] for w in windows])
    # Every word is in two windows, and a window's evidence is split between its halves.
    halves = (np.vstack([logs[:1], logs]) + np.vstack([logs, logs[-1:]])) / 4
    best, sources = halves[0], []
    for half in halves[1:]:
        switched = best.max() - np.log(_ODDS_AGAINST_A_CHANGE)
        sources.append(np.where(best >= switched, np.arange(len(names)), best.argmax()))
        best = np.maximum(best, switched) + half
    path = [int(best.argmax())]
    for source in reversed(sources):
        path.append(source.item(path[-1]))
    edges = [window.span[0] for window in windows[1:]] + [windows[max(len(windows) - 2, 0)].span[1]]
    return [
        Change(at=at, before=names[before], after=names[after])
        for at, (before, after) in zip(edges, pairwise(reversed(path)), strict=True)
        if before != after
    ]
