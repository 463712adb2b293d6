"""A trained classifier: its scorer, its calibration, and all else that serving needs."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whowrote.arrays import Floats
from whowrote.features.counts import Counts
from whowrote.features.extractor import Extractor
from whowrote.learning.calibration.by_length import Calibration
from whowrote.learning.card import Card, ModelId
from whowrote.learning.checks import require, require_numbers
from whowrote.learning.domain import Domain
from whowrote.learning.learners.scorer import ExplainedScores, Scorer, Terms
from whowrote.learning.recipe import Recipe

# The shortest crop that validation uses.
MIN_WORDS = 20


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


@dataclass(frozen=True)
class GenreEffect:
    """Temperature scaling that depends on q, the probability that `detector` gives to "not of the main genre".

    1. Probabilities are raised to the power `(1 - q) * sharpness[0] + q * sharpness[1]`, an inverse temperature.
    2. If the leading label's odds exceed 1, they are raised to the power `(1 - q) + q * transfer`.
    """

    detector: Classifier
    sharpness: Floats
    transfer: float

    def adjust(self, probabilities: Floats, counts: Counts) -> Floats:
        other = self.detector.classify(counts)[1].item(1)
        return adjusted(probabilities, other, self.sharpness, self.transfer)


def adjusted(probabilities: Floats, other: float, sharpness: Floats, transfer: float) -> Floats:
    """The steps of `GenreEffect`, with q as `other`. Both keep the order of the labels."""
    odds = probabilities ** (sharpness.item(0) * (1 - other) + sharpness.item(1) * other)
    leader = odds.argmax()
    others = math.fsum(sorted(odds.tolist())[:-1])
    if odds[leader] > others > 0:
        odds[leader] = others * (odds[leader] / others) ** (1 - other * (1 - transfer))
    return odds / float(odds.sum())


@dataclass(frozen=True)
class Model:
    """The registry sets `name` and `version`."""

    recipe: Recipe
    labels: list[str]
    open_set: bool
    languages: list[str]
    min_words: int
    extractor: Extractor
    classifier: Classifier
    genre_effect: GenreEffect | None
    domain: Domain
    card: Card
    name: str = ""
    version: str = ""

    @cached_property
    def identity(self) -> ModelId:
        return ModelId(name=self.name, version=self.version)

    @property
    def priors(self) -> Floats:
        """The share of each label that the probabilities assume."""
        shares = self.classifier.calibration.priors[: len(self.labels)]
        return shares / float(shares.sum())

    def classify(self, counts: Counts) -> tuple[ExplainedScores, Floats]:
        """The scores with their terms, and a probability for each label and, in an open set, for none."""
        evidence, probabilities = self.classifier.classify(counts)
        if self.genre_effect:
            probabilities = self.genre_effect.adjust(probabilities, counts)
        return evidence, probabilities

    def check(self) -> None:
        labels, features = set(self.labels), len(self.extractor)
        require("labels", len(labels) == len(self.labels) > 0 and labels >= self.card.top_features.keys())
        self.classifier.check(features, len(labels) + self.open_set)
        if self.genre_effect:
            self.genre_effect.detector.check(features, 2)
            require_numbers("genre exponents", (2,), self.genre_effect.sharpness)
        self.domain.check()
