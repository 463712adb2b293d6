"""Burrows' Delta and cosine Delta: the distance from a text's z-scores to each label's mean z-scores.

This is a nearest-centroid classifier. For z-scores z and a centroid c, Burrows' Delta is `mean(|z - c|)`, and the
cosine distance is `sum((z / |z| - c / |c|) ** 2) / 2`. Both are sums over features, and a label's score is how much
nearer it is than the average label.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from whowrote.arrays import Floats, Ints
from whowrote.features.counts import Counts
from whowrote.features.extractor import Extractor
from whowrote.learning.checks import require_numbers
from whowrote.learning.learners.scorer import Columns, Examples, ExplainedScores, Standardiser, Terms

if TYPE_CHECKING:
    from whowrote.learning.recipe import LearnerSpec


@dataclass(frozen=True)
class DeltaScorer:
    columns: Columns
    standardiser: Standardiser
    centroids: Floats  # (classes, columns): each class's weighted mean z-scores

    @classmethod
    def learn(cls, spec: "LearnerSpec", extractor: Extractor, examples: Examples) -> Self:
        columns = examples.columns(spec.max_columns)
        table = columns.table(examples.counts)
        standardiser = Standardiser.fit(table)
        members = np.eye(examples.classes)[examples.truth].T * examples.weights
        centroids = members @ standardiser.apply(table) / np.maximum(members.sum(axis=1, keepdims=True), 1e-12)
        return cls(columns, standardiser, centroids.astype(np.float32))

    def check(self, features: int, classes: int) -> None:
        self.columns.check(features)
        self.standardiser.check(len(self.columns.features))
        require_numbers("weights", (classes, len(self.columns.features)), self.centroids)

    def _shares(self, z_scores: Floats) -> Floats:
        """(classes, columns): each feature's part of one segment's distance."""
        return np.abs(z_scores - self.centroids) / len(z_scores)

    def segment_scores(self, counts: Counts) -> Floats:
        rows = self.standardiser.apply(self.columns.table(counts))
        distances = np.array([self._shares(row).sum(axis=1) for row in rows])
        scores: Floats = distances.mean(axis=1, keepdims=True) - distances
        return scores

    def weigh(self, counts: Counts) -> ExplainedScores:
        table = self.columns.table(counts)
        shares = np.zeros(self.centroids.shape)
        for row in self.standardiser.apply(table):
            shares += self._shares(row) / len(table)
        nearer = shares.mean(axis=0) - shares
        return ExplainedScores(
            nearer.sum(axis=1),
            lambda label: Terms(0, self.columns.features, table.mean(axis=0), nearer[label], distances=shares[label]),
        )

    def strengths(self) -> tuple[Ints, Floats]:
        return self.columns.features, self.centroids


class CosineDeltaScorer(DeltaScorer):
    def _shares(self, z_scores: Floats) -> Floats:
        return (_unit(z_scores) - _unit(self.centroids)) ** 2 / 2


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.sqrt((vectors**2).sum(axis=-1, keepdims=True)), 1e-12)
    return unit
