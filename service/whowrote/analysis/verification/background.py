"""What is known of a reference population, and each method's score for pairs of texts against it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from whowrote.analysis.verification.lambdag import Grammar
from whowrote.arrays import Array, Floats, Ints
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


_BUCKETS, _BUCKETS_A_ROUND = 16, 6
_ROUNDS, _IMPOSTORS_A_ROUND = 60, 10
_LEAST_SPREAD = 1e-4


class Similarity(NamedTuple):
    """By known text, questioned text and block. `values` is the cosine times `scales`, less the cohort's level."""

    values: Floats
    scales: Floats


@dataclass(frozen=True)
class Cohort:
    """`members` are directions in `space`: of one reference writer each, or of a few pooled."""

    space: Space
    members: Floats

    def similarity(self, known: Directions, questioned: Directions) -> Similarity:
        """Symmetric normalisation: each cosine as the mean of its z-scores among either text's with the cohort."""
        cosines = self._cosines(known.vectors, questioned.vectors) - known.errors[:, None] * questioned.errors
        of_known, of_questioned = (self._cosines(side.vectors, self.members) for side in (known, questioned))
        known_scale = 0.5 / np.maximum(of_known.std(axis=1), _LEAST_SPREAD)
        questioned_scale = 0.5 / np.maximum(of_questioned.std(axis=1), _LEAST_SPREAD)
        scales = known_scale[:, None] + questioned_scale
        levels = (of_known.mean(axis=1) * known_scale)[:, None] + of_questioned.mean(axis=1) * questioned_scale
        return Similarity(cosines * scales - levels, scales)

    def impostors(self, known: Directions, questioned: Directions) -> Floats:
        """The share of rounds in which the known text is the nearest (Koppel and Winter 2014).

        Each round has its own random part of the features and of the cohort.
        """
        own = _by_bucket(known.vectors, questioned.vectors) - products(known.errors, questioned.errors) / _BUCKETS
        others = _by_bucket(self.members, questioned.vectors)
        rivals = min(_IMPOSTORS_A_ROUND, len(self.members) // 2)
        wins = np.zeros(own.shape[1:])
        for turn in range(_ROUNDS):
            buckets = _shuffled(_BUCKETS, f"features {turn}")[:_BUCKETS_A_ROUND]
            chosen = _shuffled(len(self.members), f"impostors {turn}")[:rivals]
            wins += own[buckets].sum(axis=0) > others[np.ix_(buckets, chosen)].sum(axis=0).max(axis=0)
        return wins / _ROUNDS

    def _cosines(self, rows: Floats, others: Floats) -> Floats:
        return np.stack([products(rows[:, block], others[:, block]) for block in self.space.blocks], axis=-1)


def _by_bucket(rows: Floats, others: Floats) -> Floats:
    parts = (slice(first, None, _BUCKETS) for first in range(_BUCKETS))
    return np.stack([products(rows[:, part].copy(), others[:, part].copy()) for part in parts])


def _shuffled(size: int, seed: str) -> list[int]:
    """From a hash, because numpy may change its generators, and a stored model's answers must not."""
    draws = np.frombuffer(hashlib.shake_128(seed.encode()).digest(8 * size), "<u8")
    order: list[int] = draws.argsort(kind="stable").tolist()
    return order


class Writing(NamedTuple):
    """One side of a comparison. `marks` counts its punctuation, and `symbols` is empty without LambdaG."""

    counts: Counts
    marks: int
    symbols: Ints

    @property
    def words(self) -> int:
        return int(self.counts.words.sum())


class Side(NamedTuple):
    """By text. The higher a `strangeness`, the less the text is like the population's in that respect."""

    words: Ints
    directions: Directions
    strangeness: Floats


class PairScores(NamedTuple):
    """`values[known, questioned]` has each block's similarity, then impostors, then LambdaG if it is used."""

    known: Side
    questioned: Side
    values: Floats
    scales: Floats
    grammar_terms: list[Floats]


@dataclass(frozen=True)
class Background:
    """`cohort_levels` are the cohort's directions in 8 bits. Each of `other_genres` tells a genre from this one."""

    space: Space
    cohort_levels: Array
    other_genres: Floats
    grammar: Grammar | None

    def compare(self, known: Sequence[Writing], questioned: Sequence[Writing]) -> PairScores:
        first, second = self._side(known), self._side(questioned)
        similarity = self._cohort.similarity(first.directions, second.directions)
        values = [similarity.values, self._cohort.impostors(first.directions, second.directions)]
        terms = []
        if self.grammar:
            sizes = np.array([len(writing.symbols) for writing in questioned])
            symbols = np.concatenate([writing.symbols for writing in questioned])
            # Each further symbol adds less evidence than the last, since they are not independent.
            damping = np.sqrt(sizes).repeat(sizes)
            terms = [row / damping for row in self.grammar.log10_ratios([each.symbols for each in known], symbols)]
            values.append(np.array([np.add.reduceat(row, sizes.cumsum() - sizes) for row in terms]))
        return PairScores(first, second, np.dstack(values), similarity.scales, terms)

    def _side(self, texts: Sequence[Writing]) -> Side:
        precision = np.float64 if len(texts) == 1 else np.float32
        profiles: Floats = np.array([self.space.profile(text.counts) for text in texts], precision)
        words = np.array([text.words for text in texts])
        familiar = np.array([text.counts.values[self.space.rarity[text.counts.features] > 0].sum() for text in texts])
        familiar = familiar / np.maximum(words, 1)
        signs = [-familiar, -products(profiles, self.space.unit(self.space.mean[None]))]
        if len(self.other_genres):
            # Schooled prose, with long, well-spelt words and few marks, is a genre that no corpus stands for.
            plain = np.log((words + 1) / np.array([text.marks + 1 for text in texts]))
            signs += [familiar, plain, products(profiles, self.other_genres.astype(precision))]
        return Side(words, self.space.directions(profiles), np.column_stack(signs))

    @cached_property
    def _cohort(self) -> Cohort:
        return Cohort(self.space, self.space.unit(self.cohort_levels.astype(np.float32)))
