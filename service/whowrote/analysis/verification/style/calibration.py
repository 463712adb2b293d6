"""From a pair's scores of style to a likelihood ratio that allows for texts being unlike the population."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whowrote.analysis.verification.calibration import Fusion, Pairs
from whowrote.arrays import Flags, Floats, Ints

# In log10. Where more than this would be taken off, what is left is mostly the error of that estimate. Tuned.
LARGEST_SHIFT = 1.6
_USUAL_LOG_WORDS = 5.5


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

        shift = a_known * a_questioned,  a = softplus(scale * z . weights + offset + slope * log words)

    It is fitted on genres that were compared with a population of another genre.
    """

    weights: Floats  # (measures,)
    sides: Floats  # (2, 3): the scale, offset and slope of the known, then the questioned side.
    softening: Floats  # (1,): the score is also divided by 1 + softening * shift.

    def shifts(self, words: Ints, z_scores: Floats) -> Floats:
        scales, offsets, slopes = self.sides.T
        linear = scales * (z_scores.clip(-8, 8) @ self.weights) + offsets + slopes * powers(words)[..., 1]
        shifts: Floats = np.logaddexp(0, linear).prod(axis=1)
        return shifts


@dataclass(frozen=True)
class CentredFusion(Fusion):
    """A `Fusion` of the values less `means`, which are strangers'."""

    means: Floats

    def line(self, words: Ints) -> tuple[Floats, Floats]:
        weights, constants = super().line(words)
        return weights, constants - (weights * self.means).sum(axis=1)


class StyleRatios(NamedTuple):
    """score = factor * (fused score - shift), which is not yet bounded. A declined pair has a `log10_lr` of 0."""

    log10_lrs: Floats
    is_answered: Flags
    scores: Floats
    factors: Floats
    shifts: Floats


@dataclass(frozen=True)
class StyleCalibrator:
    """`support`, of shape (1,) like `bound`, is the part of its support for one writer that a pair keeps."""

    fusion: CentredFusion
    typicality: Typicality
    mismatch: Mismatch
    support: Floats
    bound: Floats

    def ratios(self, pairs: Pairs) -> StyleRatios:
        shifts = self.mismatch.shifts(pairs.words, self.typicality.z_scores(pairs.words, pairs.atypicality))
        shifted, bound = self.fusion.scores(pairs) - shifts, self.bound.item()
        factors = np.where(shifted > 0, self.support.item(), 1) / (1 + self.mismatch.softening.item() * shifts)
        is_answered = shifts <= LARGEST_SHIFT
        scores = shifted * factors
        return StyleRatios(scores.clip(-bound, bound) * is_answered, is_answered, scores, factors, shifts)
