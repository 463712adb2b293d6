"""The two sides of a verification, cut down to what may count as evidence of style."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from whowrote.arrays import Flags
from whowrote.features.extractor import FeatureSpec
from whowrote.text.hashing import KeyIndex, tally
from whowrote.text.normal_form import normalise
from whowrote.text.overlap import QUOTED_WORDS, SAME_TEXT_SHARE, quoted_words, spans_as_sent
from whowrote.text.passage import Passage, Span
from whowrote.text.text import Text

# Short runs recur by habit, and are evidence, unless there are so many that they must be an edited copy.
_SHORT_RUN, _EDITED_SHARE = 5, 0.25
_STRETCH_WORDS = 250


class Pile(Text):
    """Pieces that are pooled in the order of their normal forms, each once, so that typography cannot reorder them."""

    def __init__(self, content: str | Sequence[str]) -> None:
        self._is_one = isinstance(content, str)
        given = [content] if isinstance(content, str) else content
        firsts = {normalise(piece).string: index for index, piece in reversed(list(enumerate(given)))}
        self._indices = [firsts[form] for form in sorted(firsts)]
        self.pieces = [given[index] for index in self._indices]
        self._starts = [0, *accumulate(len(piece) + 1 for piece in self.pieces)]
        super().__init__("\n".join(self.pieces))

    def as_sent(self, passage: Passage, spans: list[Span]) -> list[list[int]]:
        origins = passage.origins(spans)
        return origins if self._is_one else [self.in_pieces(start, end)[0] for start, end in origins]

    def in_pieces(self, start: int, end: int) -> list[list[int]]:
        """A range of `string` as a span in each piece that it touches."""
        if self._is_one:
            return [[start, end]]
        first, last = (bisect_right(self._starts, at) - 1 for at in (min(start + 1, end - 1), end - 1))
        return [
            [max(start - offset, 0), min(end - offset, len(self.pieces[piece])), self._indices[piece]]
            for piece, offset in enumerate(self._starts[first : last + 1], first)
        ]


class Separated(NamedTuple):
    """`copied` are spans of the questioned text as sent. If it `is_known`, the known side gave them up instead."""

    known: Passage
    questioned: Passage
    copied: list[list[int]]
    is_known: bool


def separate(spec: FeatureSpec, known: Pile, questioned: Pile) -> Separated:
    """Two texts that share a passage are alike whoever sent them, so no passage stays on both sides."""
    first, second = spec.read(known), spec.read(questioned)
    is_copied = _shared(second, first, _SHORT_RUN)
    share = _share(second, is_copied)
    if share < _EDITED_SHARE:
        is_copied = _shared(second, first, QUOTED_WORDS)
    origins = spans_as_sent(second, np.arange(len(is_copied)), is_copied)
    copied = [span for origin in origins for span in questioned.in_pieces(*origin)]
    if share < SAME_TEXT_SHARE:
        return Separated(first, _without(second, is_copied), copied, is_known=False)
    others = [piece for piece in known.pieces if not _is_copy(spec.read(Text(piece)), second)]
    first = spec.read(Pile(others))
    return Separated(_without(first, _shared(first, second, QUOTED_WORDS)), second, copied, is_known=True)


def at_most(passage: Passage, words: int) -> Passage:
    """Evenly spaced stretches of a longer passage."""
    if passage.words <= words:
        return passage
    places = (passage.tokens.is_word.cumsum() - 1).clip(min=0) * max(words // _STRETCH_WORDS, 1)
    return _without(passage, places % passage.words >= words)


def _shared(passage: Passage, other: Passage, run: int) -> Flags:
    """A flag for each token of `passage` that lies in a run of words which `other` has too."""
    is_quoted = quoted_words(passage, KeyIndex(tally(other.tokens.word_runs(run))[0]), run, run)
    # A word takes the signs after it along.
    flags: Flags = np.append(False, is_quoted)[passage.tokens.is_word.cumsum()]
    return flags


def _share(passage: Passage, flags: Flags) -> float:
    return int((flags & passage.tokens.is_word).sum()) / max(passage.words, 1)


def _is_copy(passage: Passage, other: Passage) -> bool:
    return _share(passage, _shared(passage, other, _SHORT_RUN)) >= SAME_TEXT_SHARE


def _without(passage: Passage, tokens: Flags) -> Passage:
    return passage.select(~tokens[(passage.tokens.started - 1).clip(min=0)]) if tokens.any() else passage
