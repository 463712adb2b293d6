"""The linear scorer: a weight for each feature and class, applied to unit-length tf-idf blocks."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from whowrote.arrays import Array, Floats, Ints
from whowrote.features.counts import Counts
from whowrote.kernels import loops
from whowrote.learning.scoring import Evidence, Terms

_TINY = 1e-30


def tf_idf(counts: Counts, rarity: Floats) -> Floats:
    """Values that give each block of each segment unit length. A feature's rarity is first in its row."""
    return loops.tf_idf(counts.features, counts.damped, counts.sizes.ravel(), rarity)


@dataclass(frozen=True)
class LinearScorer:
    """Weights are `steps[feature] * levels[feature, class]`. Two classes need only the second's column."""

    rarity: Floats
    steps: Floats
    levels: Ints
    intercepts: Floats

    @classmethod
    def quantise(cls, rarity: Floats, weights: Floats, intercepts: Floats) -> Self:
        steps = np.abs(weights).max(axis=1).astype(np.float16)
        levels = np.round(weights / np.maximum(steps, _TINY, dtype=np.float32)[:, None] * 127)
        return cls(rarity.astype(np.float16), steps, levels.clip(-127, 127).astype(np.int8), intercepts)

    @cached_property
    def _rows(self) -> Floats:
        """A feature's rarity and weights side by side: fetching them from memory is most of scoring."""
        weights = self.levels * (self.steps.astype(np.float32) / 127)[:, None]
        return np.ascontiguousarray(np.column_stack([self.rarity, weights]), np.float32)

    @property
    def weights(self) -> Floats:
        """By class, then by feature."""
        return mirrored(self._rows.T[1:])

    @cached_property
    def base(self) -> Floats:
        return mirrored(self.intercepts)

    def mixed(self, matrix: Floats) -> Self:
        """The scorer whose scores are this one's times `matrix`."""
        return self.quantise(self.rarity, self.weights.T @ matrix.astype(np.float32), self.base @ matrix)

    def weigh(self, counts: Counts) -> Evidence:
        """Score the mean of the segments' vectors, which is the mean of their scores."""
        features, values = self._mean_vector(counts)

        def terms(label: int) -> Terms:
            width = self._rows.shape[1]
            weights = self._rows.ravel()[min(label + 1, width - 1) :].take(features * width)
            if width == 2 and label == 0:
                weights = -weights
            return Terms(self.base.item(label), features, values, values * weights, weights)

        return Evidence(mirrored(loops.weighted_sums(features, values, self._rows)) + self.base, terms)

    def _mean_vector(self, counts: Counts) -> tuple[Ints, Floats]:
        if counts.segments == 1:
            return counts.features, tf_idf(counts, self._rows)
        totals = np.zeros(len(self._rows))
        # A segment at a time, because temporaries of a whole novel's size would set the peak of memory.
        for segment in map(counts.segment, range(counts.segments)):
            np.add.at(totals, segment.features, tf_idf(segment, self._rows))
        features = (totals != 0).nonzero()[0]
        return features, totals[features] / counts.segments

    def segment_scores(self, counts: Counts) -> Floats:
        return np.array([self.weigh(counts.segment(index)).scores for index in range(counts.segments)])

    def strengths(self) -> tuple[Ints, Floats]:
        features = self.rarity.nonzero()[0]
        return features, self.weights[:, features] * self._rows[features, 0]


def mirrored(by_class: Array) -> Array:
    """Of two classes only the second is fitted, and the first is its negative."""
    return np.concatenate([-by_class, by_class]) if len(by_class) == 1 else by_class
