"""The questioned text, the known ones and the other writers, side by side."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from whowrote.analysis.grounds.answer import Counted, KnownLine, Line, Lines, Rates
from whowrote.analysis.grounds.concordance import CONTENT_WORDS, Concordance
from whowrote.analysis.grounds.spotting import Item
from whowrote.analysis.grounds.usage import Usage
from whowrote.text.passage import Span
from whowrote.text.text import Text, text_sha256

_LINES, _CONTEXT = 3, 40
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Sides:
    questioned: Concordance
    known: Concordance
    others: Usage

    @property
    def both(self) -> tuple[Concordance, Concordance]:
        return self.questioned, self.known

    @property
    def counted(self) -> Counted:
        return Counted(
            questioned_words=self.questioned.words,
            known_words=self.known.words,
            other_words=self.others.words,
            other_writers=self.others.writers,
            fewest_writers=self.others.fewest_writers,
            uncounted=list(self.others.uncounted),
        )

    def group_of(self, item: Item) -> Item:
        """A word that is a habit on either side is one on both."""
        group = self.questioned.group_of(item)
        return self.known.group_of(item) if group == CONTENT_WORDS else group

    def rates(self, item: Item) -> Rates:
        questioned, known = (side.rate(side.uses[item]) for side in self.both)
        return Rates(questioned=questioned, known=known, others=self.others.rate(item))

    def lines(self, item: Item) -> Lines:
        return self.lines_at(self.questioned.places(item), self.known.places(item))

    def lines_at(self, questioned: list[Span], known: list[Span]) -> Lines:
        """Places are in the `string` of each side's text."""
        asked = self.questioned.text
        return Lines(
            questioned=[
                Line(**line | {"span": asked.in_pieces(*place)[0]}) for place, _, line in _lines(asked, questioned)
            ],
            known=[KnownLine(**line, text_sha256=self._hashes[at]) for _, at, line in _lines(self.known.text, known)],
        )

    @cached_property
    def _hashes(self) -> list[str]:
        return [text_sha256(piece) for piece in self.known.text.pieces]


def _lines(text: Text, places: list[Span]) -> Iterator[tuple[Span, int, dict[str, Any]]]:
    """A few of the places, evenly spread, each with its piece and the fields of its line."""
    shown = min(len(places), _LINES)
    for place in (places[n * len(places) // shown] for n in range(shown)):
        at = bisect_right(text.piece_starts, place[0]) - 1
        piece = text.pieces[at]
        start, end = (min(edge - text.piece_starts[at], len(piece)) for edge in place)
        before, after = piece[max(start - _CONTEXT, 0) : start], piece[end : end + _CONTEXT]
        parts = {
            "before": before.split(" ", 1)[-1] if start > _CONTEXT else before,
            "match": piece[start:end],
            "after": after.rsplit(" ", 1)[0] if end + _CONTEXT < len(piece) else after,
        }
        # A lone surrogate cannot be sent as UTF-8.
        yield place, at, {key: _SURROGATE.sub("\ufffd", part) for key, part in parts.items()} | {"span": [start, end]}
