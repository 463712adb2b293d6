"""A scorer with its calibration."""

from dataclasses import dataclass

import numpy as np

from whowrote.arrays import Floats
from whowrote.features.counts import Counts
from whowrote.learning.calibration.by_length import Calibration
from whowrote.learning.learners.scorer import ExplainedScores, Scorer, Terms


@dataclass(frozen=True)
class Classifier:
    """With `votes`, a label's score is the share of segments that chose it, and features explain each vote."""

    scorer: Scorer
    calibration: Calibration
    votes: bool = False

    def classify(self, counts: Counts) -> tuple[ExplainedScores, Floats]:
        if self.votes:
            no_terms = Terms(0, np.zeros(0, int), np.zeros(0), np.zeros(0))
            evidence = ExplainedScores(ballots(self.scorer.segment_scores(counts)).mean(axis=0), lambda _: no_terms)
        else:
            evidence = self.scorer.weigh(counts)
        return evidence, self.calibration.probabilities(evidence.scores, sum(counts.words.tolist()))

    def check(self, features: int, classes: int) -> None:
        self.calibration.check(classes)
        self.scorer.check(features, classes)


def ballots(segment_scores: Floats) -> Floats:
    """One for each segment's best class, and zero for the others."""
    chosen: Floats = np.eye(segment_scores.shape[1])[segment_scores.argmax(axis=1)]
    return chosen
