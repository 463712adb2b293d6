"""From the methods' scores to a likelihood ratio: fusion, a discount for domain mismatch, and a bound."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whowrote.arrays import Array, Flags, Floats, Ints

# The columns of `atypicality` that every verifier has, and those that come with other genres, besides one for each.
GENERAL_MEASURES, FORMALITY_MEASURES = 2, 2
LENGTH_TERMS = 6
# Tuned: the length from which a text has its full say in the pair's genre, and the known lengths over which
# `Limits.allowance` is phased in.
_FULL_WEIGHT_WORDS = 800
_AMPLE_KNOWN_WORDS = np.log([_FULL_WEIGHT_WORDS, 2000])
# Below this, what is left of the support is more often the genre's doing than the writer's.
_LEAST_WEIGHT = 0.2


class Pairs(NamedTuple):
    """One row a trial. An axis of length 2 is the known, then the questioned text."""

    values: Floats  # (trials, methods)
    words: Ints  # (trials, 2)
    atypicality: Floats  # (trials, 2, measures)


@dataclass(frozen=True)
class Fusion:
    """Logistic-regression fusion, with the two texts' lengths as quality measures.

        log10 LR = exp(q . slopes) * (values . weights) + q . offsets,  where q = length_terms(words, word_ranges)

    `weights` is (methods,), and `slopes` and `offsets` are (LENGTH_TERMS,). `word_ranges` has the least and the most
    words in training, with a row for either side.
    """

    word_ranges: Ints
    weights: Floats
    slopes: Floats
    offsets: Floats

    def line(self, words: Ints) -> tuple[Floats, Floats]:
        """The values' weights and the constant, for each pair of lengths."""
        terms = length_terms(words, self.word_ranges)
        return np.exp((terms * self.slopes).sum(axis=1))[:, None] * self.weights, (terms * self.offsets).sum(axis=1)

    def scores(self, pairs: Pairs) -> Floats:
        weights, constants = self.line(pairs.words)
        scores: Floats = (weights * pairs.values).sum(axis=1) + constants
        return scores


class Distances(NamedTuple):
    """Euclidean norms of the positive z-scores of `atypicality`."""

    genre_shift: Floats  # (trials,): of the pair, on the measures of other genres if there are any.
    together: Floats  # (trials,): of the pair, on all measures.
    alone: Floats  # (trials, 2): of each text, on all measures.


class Limits(NamedTuple):
    """Thresholds on `Distances`, in the order in which they are stored."""

    full_support: float  # Up to this `genre_shift`, support for one writer is kept whole.
    no_support: float  # From this one, none is.
    together: float  # Past either of these two, the verifier abstains whatever the score.
    alone: float
    allowance: float  # Taken off the shift where known text is ample, since another genre stands further out there.


@dataclass(frozen=True)
class PopulationFit:
    """Detects domain mismatch. Two texts of another genre resemble each other for that reason alone.

    `centres` and `spreads`, of shape (knots, measures), are the mean and standard deviation of `atypicality` in the
    population's own texts, at each of the lengths `log_words`. `limits` holds a `Limits`.
    """

    log_words: Floats
    centres: Floats
    spreads: Floats
    limits: Floats

    def distances(self, pairs: Pairs) -> Distances:
        log_words = np.log(pairs.words)
        centres, spreads = (
            np.stack([np.interp(log_words, self.log_words, column) for column in table.T], axis=-1)
            for table in (self.centres, self.spreads)
        )
        each = (pairs.atypicality - centres) / spreads
        # A few bland lines must not vouch for a long text of another genre.
        shares = np.sqrt(np.minimum(pairs.words, _FULL_WEIGHT_WORDS))[..., None]
        both = (each * shares).sum(axis=1) / shares.sum(axis=1)
        shifts = both[:, GENERAL_MEASURES:] if both.shape[1] > GENERAL_MEASURES else both
        return Distances(_distance(shifts), _distance(both), _distance(each))

    def support_weights(self, pairs: Pairs) -> tuple[Floats, Flags]:
        """How much of its support for one writer each pair keeps, and whether it is in the domain at all.

        weight = clip((no_support - genre_shift) / (no_support - full_support), 0, 1)^2
        """
        distances, limits = self.distances(pairs), Limits(*self.limits)
        allowance = np.interp(np.log(pairs.words[:, 0]), _AMPLE_KNOWN_WORDS, [0, limits.allowance])
        shift = distances.genre_shift - allowance
        is_in_domain = (distances.together <= limits.together) & (distances.alone.max(axis=1) <= limits.alone)
        weights = np.square(((limits.no_support - shift) / (limits.no_support - limits.full_support)).clip(0, 1))
        return weights * (weights >= _LEAST_WEIGHT), is_in_domain


class Ratios(NamedTuple):
    """`factors` is what each pair's fused score was multiplied by. A declined pair has a ratio of 1."""

    log10_lrs: Floats
    factors: Floats
    is_answered: Flags


@dataclass(frozen=True)
class Calibrator:
    """log10 LR = clip(factor * fused score, -bound, bound). `bound` has the shape (1,)."""

    fusion: Fusion
    fit: PopulationFit
    bound: Floats

    def ratios(self, pairs: Pairs) -> Ratios:
        scores, bound = self.fusion.scores(pairs), self.bound.item()
        weights, is_in_domain = self.fit.support_weights(pairs)
        # The bound is discounted too, or a huge score would survive any discount.
        discounts = np.where(weights < 1, weights * np.minimum(1, bound / np.maximum(scores, 1e-12)), 1)
        factors = np.where(scores > 0, discounts, 1) * is_in_domain
        return Ratios((scores * factors).clip(-bound, bound), factors, factors > 0)


def length_terms(words: Ints, ranges: Ints) -> Floats:
    """A quadratic in the two log lengths, each brought to between -1 and 1 over the range that was validated."""
    least, most = np.log(ranges.T)
    known, questioned = (2 * (np.log(words) - least) / np.maximum(most - least, 1) - 1).clip(-1, 1).T
    return np.column_stack([np.ones(len(words)), known, questioned, known * questioned, known**2, questioned**2])


def _distance(deviations: Array) -> Floats:
    distance: Floats = np.sqrt(np.square(np.maximum(deviations, 0)).sum(axis=-1))
    return distance
