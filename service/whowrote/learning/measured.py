"""The linear scorer for recipes with measures, which are standardised because tf-idf suits only counts."""

from dataclasses import dataclass

import numpy as np

from whowrote.arrays import Floats, Ints
from whowrote.features.counts import Counts
from whowrote.learning.linear import LinearScorer
from whowrote.learning.scoring import Evidence, Terms
from whowrote.learning.table import Columns, Standardiser


@dataclass(frozen=True)
class MeasuredLinearScorer:
    """`weights` are by class, then by column, and apply to z-scores."""

    linear: LinearScorer
    columns: Columns
    standardiser: Standardiser
    weights: Floats

    def _z_scores(self, counts: Counts) -> Floats:
        return self.standardiser.apply(self.columns.table(counts))

    def segment_scores(self, counts: Counts) -> Floats:
        scores: Floats = np.einsum("sf,cf->sc", self._z_scores(counts), self.weights)
        return scores + self.linear.segment_scores(counts)

    def weigh(self, counts: Counts) -> Evidence:
        counted, values = self.linear.weigh(counts), self._z_scores(counts).mean(axis=0)

        def terms(label: int) -> Terms:
            own = counted.terms(label)
            assert own.weights is not None
            all_values, weights = np.append(own.values, values), np.append(own.weights, self.weights[label])
            features = np.append(own.features, self.columns.features)
            return Terms(own.base, features, all_values, all_values * weights, weights)

        return Evidence(counted.scores + (self.weights * values).sum(axis=1), terms)

    def strengths(self) -> tuple[Ints, Floats]:
        features, strengths = self.linear.strengths()
        return np.append(features, self.columns.features), np.hstack([strengths, self.weights])
