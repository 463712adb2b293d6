"""The linear scorer: a weight for each feature and class, applied to unit-length tf-idf blocks."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from whowrote.arrays import Array, Flags, Floats, Ints
from whowrote.features.counts import Counts
from whowrote.kernels import loops
from whowrote.learning.checks import require_numbers
from whowrote.learning.learners.scorer import Columns, ExplainedScores, Standardiser, Terms

_TINY = 1e-30


def tf_idf(counts: Counts, rarity: Floats) -> Floats:
    """Values that give each block of each segment unit length. A feature's rarity is first in its row."""
    return _weigh(counts, rarity)[0]


def _weigh(counts: Counts, rows: Floats) -> tuple[Floats, Floats]:
    return loops.weigh(counts.features, counts.damped, counts.sizes.ravel(), rows)


@dataclass(frozen=True)
class LinearScorer:
    """`scores = tf_idf(counts) @ weights.T + intercepts`. Of two classes, only the second has a column.

    Weights are quantised to 8 bits with a scale for each feature: `steps[feature] * levels[feature, class] / 127`.
    """

    rarity: Floats  # (features,): idf to the recipe's power, or zero for a feature that is not used
    steps: Floats  # (features,)
    levels: Ints  # (features, classes)
    intercepts: Floats  # (classes,)

    @classmethod
    def quantise(cls, rarity: Floats, weights: Floats, intercepts: Floats) -> Self:
        steps = np.abs(weights).max(axis=1).astype(np.float16)
        levels = np.round(weights / np.maximum(steps, _TINY, dtype=np.float32)[:, None] * 127)
        return cls(rarity.astype(np.float16), steps, levels.clip(-127, 127).astype(np.int8), intercepts)

    @cached_property
    def _rows(self) -> Floats:
        """A feature's rarity and weights side by side: fetching them from memory is most of scoring."""
        rows = np.empty((len(self.levels), 1 + self.levels.shape[1]), np.float32)
        rows[:, 0] = self.rarity
        np.multiply(self.levels, (self.steps.astype(np.float32) / 127)[:, None], out=rows[:, 1:])
        return rows

    @property
    def weights(self) -> Floats:
        """(classes, features)"""
        return mirrored(self._rows.T[1:])

    @cached_property
    def base(self) -> Floats:
        return mirrored(self.intercepts)

    def stacked(self, matrix: Floats) -> Self:
        """The scorer whose scores are this one's times `matrix`."""
        return self.quantise(self.rarity, self.weights.T @ matrix.astype(np.float32), self.base @ matrix)

    def weigh(self, counts: Counts) -> ExplainedScores:
        """Score the mean of the segments' vectors, which is the mean of their scores."""
        features, values, sums = self._mean_of_segments(counts)

        def terms(label: int) -> Terms:
            column, sign = (1, 2 * label - 1) if len(sums) == 1 else (label + 1, 1)
            products = loops.terms(features, values, self._rows, column, sign)
            return Terms(self.base.item(label), features, values, *products)

        def part(is_counted: Flags) -> Floats:
            return mirrored(loops.flagged_sums(features, values, self._rows, is_counted.view(np.uint8)))

        return ExplainedScores(mirrored(sums) + self.base, terms, part)

    def _mean_of_segments(self, counts: Counts) -> tuple[Ints, Floats, Floats]:
        """The features that occur, their values, and each fitted class's sum of values times weights."""
        if counts.segments == 1:
            return counts.features, *_weigh(counts, self._rows)
        totals, sums = np.zeros(len(self._rows)), np.zeros(len(self.intercepts))
        # A segment at a time, because temporaries of a whole novel's size would set the peak of memory.
        for segment in map(counts.segment, range(counts.segments)):
            values, own = _weigh(segment, self._rows)
            np.add.at(totals, segment.features, values)
            sums += own
        features = (totals != 0).nonzero()[0]
        return features, totals[features] / counts.segments, sums / counts.segments

    def segment_scores(self, counts: Counts) -> Floats:
        return np.array([self.weigh(counts.segment(index)).scores for index in range(counts.segments)])

    def strengths(self) -> tuple[Ints, Floats]:
        features = self.rarity.nonzero()[0]
        strengths = self.levels.take(features, axis=0) * (self.steps[features].astype(np.float32) / 127)[:, None]
        strengths *= self.rarity[features, None].astype(np.float32)
        return features, mirrored(strengths.T)

    def check(self, features: int, classes: int) -> None:
        fitted = 1 if classes == 2 and len(self.intercepts) == 1 else classes
        require_numbers("weights", (features,), self.rarity, self.steps)
        require_numbers("weights", (features, fitted), self.levels, kinds="i")
        require_numbers("intercepts", (fitted,), self.intercepts)


def mirrored(by_class: Array) -> Array:
    """Of two classes only the second is fitted, and the first is its negative."""
    return np.concatenate([-by_class, by_class]) if len(by_class) == 1 else by_class


@dataclass(frozen=True)
class MeasuredLinearScorer:
    """A linear scorer on counts, plus `weights` (classes, columns) on the z-scores of measures."""

    linear: LinearScorer
    columns: Columns
    standardiser: Standardiser
    weights: Floats

    def _z_scores(self, counts: Counts) -> Floats:
        return self.standardiser.apply(self.columns.table(counts))

    def segment_scores(self, counts: Counts) -> Floats:
        scores: Floats = np.einsum("sf,cf->sc", self._z_scores(counts), self.weights)
        return scores + self.linear.segment_scores(counts)

    def weigh(self, counts: Counts) -> ExplainedScores:
        counted, values = self.linear.weigh(counts), self._z_scores(counts).mean(axis=0)

        def terms(label: int) -> Terms:
            own = counted.terms(label)
            assert own.weights is not None
            all_values, weights = np.append(own.values, values), np.append(own.weights, self.weights[label])
            features = np.append(own.features, self.columns.features)
            return Terms(own.base, features, all_values, all_values * weights, weights)

        return ExplainedScores(counted.scores + (self.weights * values).sum(axis=1), terms)

    def strengths(self) -> tuple[Ints, Floats]:
        features, strengths = self.linear.strengths()
        return np.append(features, self.columns.features), np.hstack([strengths, self.weights])

    def check(self, features: int, classes: int) -> None:
        self.columns.check(features)
        self.standardiser.check(len(self.columns.features))
        require_numbers("weights", (classes, len(self.columns.features)), self.weights)
        self.linear.check(features, classes)
