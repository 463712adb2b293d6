"""From the methods' scores to a ratio: their fusion, and whether the population's calibration holds for these texts."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whowrote.arrays import Array, Flags, Floats, Ints

# The columns of `strangeness` that every verifier has. One that was shown other genres has more, and one for each.
GENERAL_SIGNS, SCHOOLED_SIGNS = 2, 2
LENGTH_TERMS = 6
_TELLING_WORDS = 800
_AMPLE_KNOWN_WORDS = np.log([_TELLING_WORDS, 2000])
# Below this, what is left of the support is more often the genre's doing than the writer's.
_LEAST_TRUST = 0.2


class Pairs(NamedTuple):
    """One row a comparison. The second axis of `words` and `strangeness` is the known, then the questioned text."""

    values: Floats
    words: Ints
    strangeness: Floats


@dataclass(frozen=True)
class Fusion:
    """log10 LR = exp(terms . `slopes`) * (values . `weights`) + terms . `offsets`, in terms of the two lengths."""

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
    """`leaning` is towards other genres, if any are known. `alone` has a column for each text."""

    leaning: Floats
    together: Floats
    alone: Floats


@dataclass(frozen=True)
class PopulationFit:
    """How far texts lie from the population, in standard deviations of its own texts of that length.

    Two texts of another genre resemble each other for that reason alone. So support for one writer fades as they lean
    from `limits[0]` to `limits[1]`. Nothing is said either way past `limits[2]` together, or `limits[3]` alone.
    Another genre stands further out in ample known text, which may therefore lean `limits[4]` more.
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
        each = (pairs.strangeness - centres) / spreads
        # A few bland lines must not vouch for a long text of another genre.
        voices = np.sqrt(np.minimum(pairs.words, _TELLING_WORDS))[..., None]
        both = (each * voices).sum(axis=1) / voices.sum(axis=1)
        leanings = both[:, GENERAL_SIGNS:] if both.shape[1] > GENERAL_SIGNS else both
        return Distances(_distance(leanings), _distance(both), _distance(each))

    def trust(self, pairs: Pairs) -> tuple[Floats, Flags]:
        """How much of its support for one writer a pair keeps, and whether it is near enough to be judged at all."""
        distances = self.distances(pairs)
        fading, faded, together, alone, allowance = self.limits
        leaning = distances.leaning - np.interp(np.log(pairs.words[:, 0]), _AMPLE_KNOWN_WORDS, [0, allowance])
        is_near = (distances.together <= together) & (distances.alone.max(axis=1) <= alone)
        trust = np.square(((faded - leaning) / (faded - fading)).clip(0, 1))
        return trust * (trust >= _LEAST_TRUST), is_near


class Rulings(NamedTuple):
    """`factors` is what each pair's fused score was multiplied by. A declined pair has a ratio of 1."""

    log10_lrs: Floats
    factors: Floats
    is_answered: Flags


@dataclass(frozen=True)
class Judge:
    fusion: Fusion
    fit: PopulationFit
    bound: Floats

    def rule(self, pairs: Pairs) -> Rulings:
        scores, (trust, is_near), bound = self.fusion.scores(pairs), self.fit.trust(pairs), self.bound.item()
        # The bound fades too, or a huge score would survive any discount.
        faded = np.where(trust < 1, trust * np.minimum(1, bound / np.maximum(scores, 1e-12)), 1)
        factors = np.where(scores > 0, faded, 1) * is_near
        return Rulings((scores * factors).clip(-bound, bound), factors, factors > 0)


def length_terms(words: Ints, ranges: Ints) -> Floats:
    """A quadratic in the two log lengths, each brought to between -1 and 1 over the range that was validated."""
    least, most = np.log(ranges.T)
    known, questioned = (2 * (np.log(words) - least) / np.maximum(most - least, 1) - 1).clip(-1, 1).T
    return np.column_stack([np.ones(len(words)), known, questioned, known * questioned, known**2, questioned**2])


def _distance(deviations: Array) -> Floats:
    distance: Floats = np.sqrt(np.square(np.maximum(deviations, 0)).sum(axis=-1))
    return distance
