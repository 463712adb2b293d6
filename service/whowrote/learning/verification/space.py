"""Texts as vectors in which the features that tell writers apart count most."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from whowrote.arrays import Floats, Ints
from whowrote.features.counts import Counts


class Directions(NamedTuple):
    """By text. `errors` is the part of each block's vector that the mean's error accounts for.

    That part is the same for all texts, so it adds the product of two texts' `errors` to their cosine.
    """

    vectors: Floats
    errors: Floats


@dataclass(frozen=True)
class Space:
    """`edges` bounds the blocks, and `error` is how far each one's `mean` is likely to be from the population's.

    The other arrays have one value a feature. A feature of no rarity is unused.
    """

    edges: Ints
    rarity: Floats
    mean: Floats
    emphasis: Floats
    error: Floats

    @property
    def blocks(self) -> list[slice]:
        return [slice(start, end) for start, end in pairwise(self.edges.tolist())]

    def profile(self, counts: Counts) -> Floats:
        """The mean of a text's segments, so that its expected value hardly depends on the text's length."""
        shares = (counts.words / max(counts.words.sum(), 1)).repeat(counts.sizes.sum(axis=1))
        profile = np.bincount(counts.features, presence(counts, self.rarity) * shares, len(self.rarity))
        return np.asarray(profile, np.float64)

    def directions(self, profiles: Floats) -> Directions:
        """How each row departs from the population, with every block of length one."""
        departures = (profiles - self.mean) * self.emphasis
        return Directions(self.unit(departures), np.minimum(self.error / self._lengths(departures), 1))

    def unit(self, vectors: Floats) -> Floats:
        return vectors / self._lengths(vectors).repeat(np.diff(self.edges), axis=1)

    def _lengths(self, vectors: Floats) -> Floats:
        return np.maximum(np.sqrt(np.add.reduceat(np.square(vectors), self.edges[:-1], axis=1)), 1e-12)


def presence(counts: Counts, rarity: Floats) -> Floats:
    """A feature counts once a segment, by its rarity. Each block of each segment has length one."""
    values = rarity.take(counts.features)
    starts, sizes = counts.runs
    if not len(starts):
        return values
    lengths = np.sqrt(np.add.reduceat(np.square(values), starts))
    return values / np.maximum(lengths, 1e-12).repeat(sizes)


def products(rows: Floats, others: Floats) -> Floats:
    """`rows @ others.T`. One comparison avoids BLAS, whose last digits depend on its number of threads."""
    result: Floats = np.einsum("if,jf->ij", rows, others) if min(len(rows), len(others)) == 1 else rows @ others.T
    return result
