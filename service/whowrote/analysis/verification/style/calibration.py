"""From a pair's scores of style to a likelihood ratio that allows for texts being unlike the population."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whowrote.analysis.verification.calibration import Fusion, Pairs
from whowrote.arrays import Flags, Floats, Ints

# All in log10, and tuned. A shift sets in gradually about the first. Past the second, what is left of a score is
# mostly the error of the shift. The score is also divided by 1 + the third times the shift.
_ONSET, _LARGEST_SHIFT, _SOFTENING = 0.3, 2.6, 0.3
# Texts whose characters are unlike the population's mislead more than in proportion. These are the measures of that,
# the distance from which it counts, and the further shift for each standard deviation.
_OF_CHARACTERS, _FAR, _STEEPNESS = slice(2, 4), 2.0, 1.2
_USUAL_LOG_WORDS = 5.5
# Writers keep to their subjects, so wording is evidence. But strangers share a subject whenever they write about one
# matter. So wording at most doubles the ratio of style, and alone stays below where the verbal scale begins.
MOST_FROM_WORDING = 0.3


@dataclass(frozen=True)
class Typicality:
    """The mean of each measure in a population's own texts, as a quadratic in their log length, and its spread."""

    word_range: Ints  # (2,)
    trends: Floats  # (3, measures)
    spreads: Floats  # (measures,)

    def z_scores(self, words: Ints, measures: Floats) -> Floats:
        return (measures - powers(words.clip(*self.word_range)) @ self.trends) / self.spreads


def powers(words: Ints) -> Floats:
    return (np.log(words) - _USUAL_LOG_WORDS)[..., None] ** np.arange(3)


@dataclass(frozen=True)
class Mismatch:
    """Two texts that depart from the population are alike for that reason alone. This estimates by how much.

    `weights`, (measures,), are the regression of strangers' excess scores on the pair's mean z-scores. It is fitted on
    genres that were compared with a population of another genre.
    """

    weights: Floats

    def shifts(self, z_scores: Floats) -> Floats:
        both = z_scores.mean(axis=1)
        distances = np.linalg.norm(np.minimum(both[:, _OF_CHARACTERS], 0), axis=1)
        linear = np.logaddexp(0, 4 * ((both * self.weights).sum(axis=1) - _ONSET)) / 4
        shifts: Floats = linear + _STEEPNESS * np.maximum(distances - _FAR, 0)
        return shifts


@dataclass(frozen=True)
class CentredFusion(Fusion):
    """A `Fusion` of the values less `means`, which are strangers'."""

    means: Floats

    def line(self, words: Ints) -> tuple[Floats, Floats]:
        weights, constants = super().line(words)
        return weights, constants - (weights * self.means).sum(axis=1)


class StyleRatios(NamedTuple):
    """score = factor * (fused score - shift), which is not yet bounded. A declined pair has a `log10_lr` of 0.

    The fused score is `constants` plus the values times `weights`, which is (pairs, methods).
    """

    log10_lrs: Floats
    is_answered: Flags
    scores: Floats
    factors: Floats
    shifts: Floats
    weights: Floats
    constants: Floats


@dataclass(frozen=True)
class StyleCalibrator:
    """`fusion` reads all the values, and `style` only those that a shared subject hardly moves.

    `support` is the part of its support for one writer that a pair keeps. It is (pairs,), or (1,) like `bound`.
    """

    fusion: CentredFusion
    style: CentredFusion
    typicality: Typicality
    mismatch: Mismatch
    support: Floats
    bound: Floats

    def line(self, pairs: Pairs) -> tuple[Floats, Floats]:
        """The values' weights and the constant, on the way from `style` to `fusion` as far as wording may go."""
        (weights, constants), (own_weights, own) = self.fusion.line(pairs.words), self.style.line(pairs.words)
        by_all, by_style = (
            (weights * pairs.values).sum(axis=1) + constants,
            (own_weights * pairs.values).sum(axis=1) + own,
        )
        room = np.maximum(-by_style, 0) + MOST_FROM_WORDING
        shares = room / np.maximum(by_all - by_style, room)
        return own_weights + shares[:, None] * (weights - own_weights), own + shares * (constants - own)

    def ratios(self, pairs: Pairs) -> StyleRatios:
        shifts = self.mismatch.shifts(self.typicality.z_scores(pairs.words, pairs.atypicality))
        weights, constants = self.line(pairs)
        shifted, bound = (weights * pairs.values).sum(axis=1) + constants - shifts, self.bound.item()
        factors = np.where(shifted > 0, self.support, 1) / (1 + _SOFTENING * shifts)
        is_answered = shifts <= _LARGEST_SHIFT
        scores = shifted * factors
        log10_lrs = scores.clip(-bound, bound) * is_answered
        return StyleRatios(log10_lrs, is_answered, scores, factors, shifts, weights, constants)
