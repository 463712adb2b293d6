"""Shares each n-gram's term out among the words and habits that it lies on. Nothing is lost or counted twice."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from whowrote.analysis.grounds.concordance import CONTENT_WORDS, Concordance
from whowrote.analysis.grounds.sides import Sides
from whowrote.analysis.grounds.spotting import Item
from whowrote.arrays import Flags, Floats, Ints
from whowrote.features.extractor import Extractor
from whowrote.features.ngrams import NgramFamily
from whowrote.learning.learners.scorer import Terms


class Gathering:
    """A term goes in equal parts to its n-gram's uses, and in each to its tokens or its characters other than spaces.

    The uses are those of the questioned text or, if it has none, of the known ones. What neither has is not shared.
    """

    def __init__(self, extractor: Extractor, sides: Sides) -> None:
        self._size = len(extractor)
        self._parts: list[tuple[Concordance, Ints, Ints, Floats]] = []
        self._topic_shares = np.zeros(self._size)
        is_placed = np.zeros(self._size, bool)
        for side in sides.both:
            is_topic = np.array([sides.group_of(item) == CONTENT_WORDS for item in side.items])
            for features, items, shares in _shares(extractor, side, is_placed.copy()):
                self._parts.append((side, features, items, shares))
                self._topic_shares += np.bincount(features, shares * is_topic[items], self._size)
                is_placed[features] = True

    def by_item(self, terms: Terms) -> dict[Item, float]:
        each, totals = np.bincount(terms.features, terms.contributions, self._size), defaultdict[Item, float](float)
        for side, features, items, shares in self._parts:
            sums = np.bincount(items, each[features] * shares)
            for item in sums.nonzero()[0].tolist():
                totals[side.items[item]] += sums.item(item)
        return totals

    def topic(self, terms: Terms) -> float:
        """The part that lies on content words."""
        return float((self._topic_shares[terms.features] * terms.contributions).sum())


def _shares(extractor: Extractor, side: Concordance, is_placed: Flags) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Features, items, and the share of the one that goes to the other."""
    for block, edge in zip(extractor.blocks, extractor.edges, strict=False):
        if not isinstance(block, NgramFamily):
            continue
        places = block.unit_places(side.passage)
        owners = np.where(places < 0, 0, side.owners[places])
        for length, firsts, positions in block.occurrences(side.passage):
            is_new = ~is_placed[positions + edge]
            firsts, features = firsts[is_new], positions[is_new] + edge
            items = owners[firsts[:, None] + np.arange(length)]
            takes_part = items > 0
            takes_part[:, 0] |= ~takes_part.any(axis=1)
            parts = takes_part.sum(axis=1)
            shares = 1 / (parts * np.bincount(features)[features])
            yield features.repeat(parts), items[takes_part], shares.repeat(parts)
