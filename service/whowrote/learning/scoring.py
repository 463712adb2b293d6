"""What every scorer gives: scores, and the terms that they are the sum of."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from whowrote.arrays import Floats, Ints
from whowrote.features.counts import Counts


class Test(NamedTuple):
    """A question that a tree asked of a feature's value, and what the answer added to the score."""

    feature: int
    threshold: float
    value: float
    change: float


class Terms(NamedTuple):
    """One label's score is `base + contributions.sum()`. The other arrays run beside `features`."""

    base: float
    features: Ints
    values: Floats
    contributions: Floats
    weights: Floats | None = None
    distances: Floats | None = None
    path: Sequence[Test] = ()


class Evidence(NamedTuple):
    scores: Floats
    terms: Callable[[int], Terms]


class Scorer(Protocol):
    """Also a dataclass of arrays and of other such dataclasses, which is how it is stored."""

    def segment_scores(self, counts: Counts) -> Floats:
        """By segment, then by class."""

    def weigh(self, counts: Counts) -> Evidence:
        """The mean of the segments' scores."""

    def strengths(self) -> tuple[Ints, Floats]:
        """The features in use, and by class how much a high value of each speaks for it."""
