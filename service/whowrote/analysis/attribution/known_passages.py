"""What a questioned text has word for word from the known ones. A quotation is not the style of whoever quotes it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from whowrote.analysis.attribution.answer import KnownCopy
from whowrote.analysis.attribution.pieces import Known
from whowrote.learning.data.independence import RUN_WORDS, word_runs
from whowrote.text.hashing import KeyIndex
from whowrote.text.normal_form import normalise
from whowrote.text.overlap import QUOTED_WORDS, SAME_TEXT_SHARE, quoted_words, spans_as_sent

_SHARE_TO_POINT_OUT = 0.25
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
        if also_known and len(shared) >= SAME_TEXT_SHARE * len(runs):
            return Overlap(content, [], also_known, is_known=True)
        spans = [self._quotations(piece) for piece in pieces]
        own = [_blanked(piece, found) for piece, found in zip(pieces, spans, strict=True)]
        if isinstance(content, str):
            return Overlap(own[0], spans[0], also_known, is_known=False)
        copied = [[*span, piece] for piece, found in enumerate(spans) for span in found]
        return Overlap(own, copied, also_known, is_known=False)

    def _quotations(self, text: str) -> list[list[int]]:
        passage = normalise(text)
        is_quoted = quoted_words(passage, self._index, RUN_WORDS, QUOTED_WORDS)
        return spans_as_sent(passage, np.flatnonzero(passage.tokens.is_word), is_quoted)


def _blanked(text: str, spans: list[list[int]]) -> str:
    parts, done = [], 0
    for start, end in spans:
        parts += [text[done:start], _NOTHING * (end - max(start, done))]
        done = end
    return "".join([*parts, text[done:]])
