"""What a questioned text has word for word from the known ones. A quotation is not the style of whoever quotes it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from whowrote.analysis.attribution_results import Known, KnownCopy
from whowrote.learning.independence import RUN_WORDS, word_runs
from whowrote.text.hashing import KeyIndex, window_keys
from whowrote.text.normal_form import normalise
from whowrote.text.passage import Span, covered

# Shorter runs recur by habit.
_QUOTED_WORDS = 10
_SHARE_TO_POINT_OUT, _SAME_TEXT_SHARE = 0.25, 0.8
# Every form but the raw one drops it, and offsets stay as they were sent.
_NOTHING = "\u200b"


class Overlap(NamedTuple):
    """`own` is the content without its `copied` spans. Of a text that `is_known` as a whole, nothing is taken out."""

    own: str | Sequence[str]
    copied: list[list[int]]
    also_known: list[KnownCopy]
    is_known: bool


class KnownPassages:
    def __init__(self, candidates: Mapping[str, Sequence[Known]]) -> None:
        self._places = [(name, index) for name, texts in candidates.items() for index in range(len(texts))]
        runs = [word_runs(candidates[name][index].text) for name, index in self._places]
        keys, texts = np.concatenate(runs), np.arange(len(runs)).repeat([len(own) for own in runs])
        order = keys.argsort()
        self._keys, self._texts = keys[order], texts[order]
        self._index = KeyIndex(np.unique(keys))

    def overlap(self, content: str | Sequence[str]) -> Overlap:
        pieces = [content] if isinstance(content, str) else content
        runs = np.unique(np.concatenate([word_runs(piece) for piece in pieces]))
        shared = runs[self._index.find(runs)[0]]
        ranges = zip(self._keys.searchsorted(shared), self._keys.searchsorted(shared, "right"), strict=True)
        holders = np.concatenate([self._texts[:0], *(self._texts[start:end] for start, end in ranges)])
        shares = np.bincount(holders) / max(len(runs), 1)
        also_known = [
            KnownCopy(candidate=self._places[row][0], index=self._places[row][1], share=round(shares.item(row), 3))
            for row in np.flatnonzero(shares >= _SHARE_TO_POINT_OUT).tolist()
        ]
        if also_known and len(shared) >= _SAME_TEXT_SHARE * len(runs):
            return Overlap(content, [], also_known, is_known=True)
        spans = [self._quotations(piece) for piece in pieces]
        own = [_blanked(piece, found) for piece, found in zip(pieces, spans, strict=True)]
        if isinstance(content, str):
            return Overlap(own[0], [[*span] for span in spans[0]], also_known, is_known=False)
        copied = [[*span, piece] for piece, found in enumerate(spans) for span in found]
        return Overlap(own, copied, also_known, is_known=False)

    def _quotations(self, text: str) -> list[Span]:
        passage = normalise(text)
        tokens = passage.tokens
        words = tokens.is_word.nonzero()[0]
        firsts = self._index.find(window_keys(tokens.keys[words], RUN_WORDS))[0]
        further = _QUOTED_WORDS - RUN_WORDS
        firsts = firsts[:-further][firsts[further:] - firsts[:-further] == further]
        is_quoted = covered(firsts, firsts + _QUOTED_WORDS, len(words))
        edges = np.flatnonzero(np.diff(is_quoted, prepend=False, append=False)).reshape(-1, 2)
        starts, ends = tokens.starts[words[edges[:, 0]]], tokens.ends[words[edges[:, 1] - 1]]
        return list(zip(passage.origin_starts[starts].tolist(), passage.origin_ends[ends - 1].tolist(), strict=True))


def _blanked(text: str, spans: list[Span]) -> str:
    parts, done = [], 0
    for start, end in spans:
        parts += [text[done:start], _NOTHING * (end - max(start, done))]
        done = end
    return "".join([*parts, text[done:]])
