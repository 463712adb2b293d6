"""The same score deserves more trust in one genre than in another."""

import math
from dataclasses import dataclass

from whowrote.arrays import Floats
from whowrote.features.counts import Counts
from whowrote.learning.classifier import Classifier


@dataclass(frozen=True)
class GenreEffect:
    """`detector` gives the probability that a text is not of the main genre.

    `sharpness` holds the exponents for probabilities in the main genre and outside it. `transfer` is the
    exponent for a leading label's odds outside it.
    """

    detector: Classifier
    sharpness: Floats
    transfer: float

    def adjust(self, probabilities: Floats, counts: Counts) -> Floats:
        other = self.detector.classify(counts)[1].item(1)
        return adjusted(probabilities, other, self.sharpness, self.transfer)


def adjusted(probabilities: Floats, other: float, sharpness: Floats, transfer: float) -> Floats:
    """Both steps keep the order of the labels."""
    odds = probabilities ** (sharpness.item(0) * (1 - other) + sharpness.item(1) * other)
    leader = odds.argmax()
    others = math.fsum(sorted(odds.tolist())[:-1])
    if odds[leader] > others > 0:
        odds[leader] = others * (odds[leader] / others) ** (1 - other * (1 - transfer))
    return odds / float(odds.sum())
