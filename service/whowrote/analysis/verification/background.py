"""What is known of a reference population, and each method's score for pairs of texts against it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from whowrote.analysis.verification.calibration import Pairs
from whowrote.analysis.verification.lambdag import Grammar
from whowrote.arrays import Array, Floats, Ints
from whowrote.features.counts import Counts

# Features are dealt into buckets, so that a round of impostors sums a few partial products. The sizes are not derived
# from anything, but stored verifiers were calibrated with them.
_BUCKETS, _BUCKETS_A_ROUND = 16, 6
_ROUNDS, _IMPOSTORS_A_ROUND = 60, 10
_LEAST_SPREAD = 1e-4


class Directions(NamedTuple):
    """Centred, weighted and length-normalised vectors, of shape (texts, features).

    `errors`, (texts, blocks), is the part of each block's vector that the standard error of the mean accounts for.
    That part is the same for all texts, so it adds the product of two texts' `errors` to their cosine.
    """

    vectors: Floats
    errors: Floats


@dataclass(frozen=True)
class Space:
    """A text with the profile x has the direction (x - mean) * emphasis, with each block scaled to length one."""

    edges: Ints  # (blocks + 1,): where each block of features begins.
    rarity: Floats  # (features,): inverse document frequency, or 0 for an unused feature.
    mean: Floats  # (features,): of the reference writers' profiles.
    emphasis: Floats  # (features,): feature weights, high where a feature is consistent within a writer.
    error: Floats  # (blocks,): the length of the weighted standard error of `mean`.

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
    """Binary tf-idf. Each block of each segment has length one."""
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


class Similarity(NamedTuple):
    """Both are (known, questioned, blocks). `values` is the cosine times `scales`, less the cohort's level."""

    values: Floats
    scales: Floats


@dataclass(frozen=True)
class Cohort:
    """`members`, (size, features), are directions in `space`: of one reference writer each, or of a few pooled."""

    space: Space
    members: Floats

    def similarity(self, known: Directions, questioned: Directions) -> Similarity:
        """Cosine scoring with symmetric normalisation (S-norm), block by block.

            s = ((cos - mean_k) / sd_k + (cos - mean_q) / sd_q) / 2

        The means and deviations are those of the known and the questioned text's cosines with the cohort.
        """
        cosines = self._cosines(known.vectors, questioned.vectors) - known.errors[:, None] * questioned.errors
        of_known, of_questioned = (self._cosines(side.vectors, self.members) for side in (known, questioned))
        known_scale = 0.5 / np.maximum(of_known.std(axis=1), _LEAST_SPREAD)
        questioned_scale = 0.5 / np.maximum(of_questioned.std(axis=1), _LEAST_SPREAD)
        scales = known_scale[:, None] + questioned_scale
        levels = (of_known.mean(axis=1) * known_scale)[:, None] + of_questioned.mean(axis=1) * questioned_scale
        return Similarity(cosines * scales - levels, scales)

    def impostors(self, known: Directions, questioned: Directions) -> Floats:
        """The impostors method (Koppel and Winter 2014): the share of rounds in which the known text is the nearest.

        Each round has its own random part of the features and of the cohort. The shape is (known, questioned).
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


class TextFeatures(NamedTuple):
    """One side of a comparison. `marks` counts its punctuation, and `symbols` is empty without LambdaG."""

    counts: Counts
    marks: int
    symbols: Ints

    @property
    def words(self) -> int:
        return int(self.counts.words.sum())


class Side(NamedTuple):
    """By text. The columns of `atypicality` are named in `Background._side`, and are higher for less typical texts."""

    words: Ints
    directions: Directions
    atypicality: Floats


class PairScores(NamedTuple):
    """Every known text against every questioned one. The methods are each block's similarity, impostors, LambdaG."""

    known: Side
    questioned: Side
    values: Floats  # (known, questioned, methods)
    scales: Floats  # (known, questioned, blocks): the slope of each similarity in its cosine.
    grammar_terms: list[Floats]  # For each known text, each questioned symbol's term of LambdaG, if that is used.

    def pairs(self, rows: Ints, columns: Ints) -> Pairs:
        known, questioned = self.known, self.questioned
        return Pairs(
            self.values[rows, columns].astype(np.float64),
            np.column_stack([known.words[rows], questioned.words[columns]]).clip(min=1),
            np.stack([known.atypicality[rows], questioned.atypicality[columns]], axis=1).astype(np.float64),
        )

    def pair(self) -> Pairs:
        """The one trial of a comparison between two texts."""
        return self.pairs(np.zeros(1, int), np.zeros(1, int))


@dataclass(frozen=True)
class Background:
    """The reference population.

    `cohort_levels`, (size, features), are the cohort's directions in 8 bits. Each row of `other_genres`, (genres,
    features), has the weights of a logistic regression that tells a genre from this one.
    """

    space: Space
    cohort_levels: Array
    other_genres: Floats
    grammar: Grammar | None

    def compare(self, known: Sequence[TextFeatures], questioned: Sequence[TextFeatures]) -> PairScores:
        first, second = self._side(known), self._side(questioned)
        similarity = self._cohort.similarity(first.directions, second.directions)
        values = [similarity.values, self._cohort.impostors(first.directions, second.directions)]
        terms = []
        if self.grammar:
            sizes = np.array([len(counted.symbols) for counted in questioned])
            symbols = np.concatenate([counted.symbols for counted in questioned])
            # Each further symbol adds less evidence than the last, since they are not independent.
            damping = np.sqrt(sizes).repeat(sizes)
            terms = [row / damping for row in self.grammar.log10_ratios([each.symbols for each in known], symbols)]
            values.append(np.array([np.add.reduceat(row, sizes.cumsum() - sizes) for row in terms]))
        return PairScores(first, second, np.dstack(values), similarity.scales, terms)

    def _side(self, texts: Sequence[TextFeatures]) -> Side:
        precision = np.float64 if len(texts) == 1 else np.float32
        profiles: Floats = np.array([self.space.profile(text.counts) for text in texts], precision)
        words = np.array([text.words for text in texts])
        familiar = np.array([text.counts.values[self.space.rarity[text.counts.features] > 0].sum() for text in texts])
        coverage = familiar / np.maximum(words, 1)
        likeness_to_mean = products(profiles, self.space.unit(self.space.mean[None]))
        measures = [-coverage, -likeness_to_mean]
        if len(self.other_genres):
            # Formal prose, with long, well-spelt words and few marks, is a genre that no corpus stands for.
            log_words_a_mark = np.log((words + 1) / np.array([text.marks + 1 for text in texts]))
            genre_scores = products(profiles, self.other_genres.astype(precision))
            measures += [coverage, log_words_a_mark, genre_scores]
        return Side(words, self.space.directions(profiles), np.column_stack(measures))

    @cached_property
    def _cohort(self) -> Cohort:
        return Cohort(self.space, self.space.unit(self.cohort_levels.astype(np.float32)))
