"""A trained model: all that serving needs."""

from dataclasses import dataclass
from functools import cached_property

from whowrote.arrays import Floats
from whowrote.features.counts import Counts
from whowrote.features.extractor import Extractor
from whowrote.learning.card import Card, ModelId
from whowrote.learning.classifier import Classifier
from whowrote.learning.domain import Domain
from whowrote.learning.genre import GenreEffect
from whowrote.learning.recipe import Recipe
from whowrote.learning.scoring import Evidence

MIN_WORDS = 20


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

    def classify(self, counts: Counts) -> tuple[Evidence, Floats]:
        """The scores with their terms, and a probability for each label and, in an open set, for none."""
        evidence, probabilities = self.classifier.classify(counts)
        if self.genre_effect:
            probabilities = self.genre_effect.adjust(probabilities, counts)
        return evidence, probabilities
