"""A trained classifier: its scorer, its calibration, and all else that serving needs."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from whowrote.arrays import Floats, Ints
from whowrote.features.counts import Counts
from whowrote.features.extractor import Extractor
from whowrote.learning.calibration.by_length import Mixture
from whowrote.learning.card import AppliedValidation, Card, ModelId
from whowrote.learning.checks import require, require_numbers
from whowrote.learning.classifier import Classifier
from whowrote.learning.domain import Domain
from whowrote.learning.genres import UNSEEN, GenreAdaptation, GenreDetector, GenreShares
from whowrote.learning.learners.scorer import ExplainedScores
from whowrote.learning.recipe import Recipe

# The shortest crop that validation uses.
MIN_WORDS = 20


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


class Classification(NamedTuple):
    """`probabilities` is by label and, in an open set, for none. `genre` names the validation that applies."""

    evidence: ExplainedScores
    probabilities: Floats
    calibrate: Callable[[Floats, int], Floats]
    genre: str | None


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
    adaptation: GenreAdaptation | None = None
    text_hashes: Ints | None = None  # of its training texts; bundled and older models have none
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

    @cached_property
    def as_detector(self) -> GenreDetector:
        """For an open-set model of `genre`."""
        return GenreDetector(self.labels, self.extractor, self.classifier)

    def classify(self, counts: Counts, genres: GenreShares | None = None) -> Classification:
        """A model that adapts to genres takes the text for one of a new genre, unless it is given `genres`."""
        adapted: Classifier | Mixture = self.classifier
        genre = None
        if self.adaptation:
            adapted, genre = self.adaptation.adapt(self.classifier, genres or {UNSEEN: 1.0})
        if isinstance(adapted, Mixture):
            evidence, calibrate = self.classifier.scorer.weigh(counts), adapted.probabilities
            return Classification(evidence, calibrate(evidence.scores, sum(counts.words.tolist())), calibrate, genre)
        evidence, probabilities = adapted.classify(counts)
        if self.genre_effect:
            probabilities = self.genre_effect.adjust(probabilities, counts)
        return Classification(evidence, probabilities, adapted.calibration.probabilities, genre)

    def validation_for(self, genre: str | None, words: int) -> AppliedValidation:
        """The card's figures for the longest texts that were no longer than this one, or else for the shortest."""
        rows = self._validations.get(genre) or self._validations[None]
        return next((row for least, row in rows if least <= words), rows[-1][1])

    @cached_property
    def _validations(self) -> dict[str | None, list[tuple[float, AppliedValidation]]]:
        """By genre, longest first, each with the fewest words that it applies to."""
        found: dict[str | None, list[tuple[float, AppliedValidation]]] = {}
        for scores in sorted(self.card.validation.scores, key=lambda each: each.words or math.inf):
            rows = found.setdefault(scores.genre, [])
            # Whole texts are longer than their longest crop. Across genres, they are among the rows by length.
            if scores.words or not (rows and self.adaptation):
                applied = AppliedValidation(**dict(scores), baseline=scores.majority_baseline)
                rows.insert(0, (scores.words or (2 * rows[0][0] if rows else 0), applied))
        return found

    def check(self) -> None:
        labels, features = set(self.labels), len(self.extractor)
        require("labels", len(labels) == len(self.labels) > 0 and labels >= self.card.top_features.keys())
        self.classifier.check(features, len(labels) + self.open_set)
        if self.genre_effect:
            self.genre_effect.detector.check(features, 2)
            require_numbers("genre exponents", (2,), self.genre_effect.sharpness)
        if self.adaptation:
            self.adaptation.check(features, len(labels) + self.open_set)
        self.domain.check()
