"""What a learner is given, and what the scorer that it fits must give back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np

from whowrote.arrays import Flags, Floats, Ints
from whowrote.features.counts import Counts
from whowrote.learning.checks import require_indices, require_numbers

# A rare word in a short text is many deviations out, and must not decide alone. The limit is a tuned value.
_MAX_Z_SCORE = 5


@dataclass(frozen=True)
class Columns:
    """The features, in rising order, that a scorer reads as a dense table."""

    features: Ints
    is_count: Flags

    @cached_property
    def _positions(self) -> Ints:
        positions = np.full(self.features.max(initial=0) + 2, -1, np.int32)
        positions[self.features] = np.arange(len(self.features))
        return positions

    def table(self, counts: Counts) -> Floats:
        """(segments, columns): counts per 100 words, and measures as they are."""
        columns = self._positions.take(counts.features, mode="clip")
        rows = np.arange(counts.segments).repeat(counts.sizes.sum(axis=1))
        used = (columns >= 0).nonzero()[0]
        rows, columns = rows.take(used), columns.take(used)
        per_word = (100 / np.maximum(counts.words, 1)).take(rows)
        table = np.zeros((counts.segments, len(self.features)), np.float32)
        table[rows, columns] = counts.values.take(used) * np.where(self.is_count.take(columns), per_word, 1)
        return table

    def check(self, features: int) -> None:
        require_indices("columns", self.features, features)
        require_numbers("columns", self.features.shape, self.is_count, kinds="b")


@dataclass(frozen=True)
class Standardiser:
    """Clipped z-scores. `precisions` are 1 / standard deviation, and zero for a column that never varied."""

    means: Floats
    precisions: Floats

    @classmethod
    def fit(cls, table: Floats) -> Self:
        deviations = table.std(axis=0, dtype=np.float64)
        varies = table.max(axis=0) > table.min(axis=0)
        precisions = np.divide(1, deviations, out=np.zeros_like(deviations), where=varies)
        return cls(table.mean(axis=0, dtype=np.float64), precisions)

    def apply(self, table: Floats) -> Floats:
        return np.clip((table - self.means) * self.precisions, -_MAX_Z_SCORE, _MAX_Z_SCORE)

    def check(self, columns: int) -> None:
        require_numbers("z-score arrays", (columns,), self.means, self.precisions)


class SharedGram(NamedTuple):
    """Where the fit on all segments may leave the lower triangle of their Gram matrix, for fits on some of them."""

    whole: list[Floats]  # empty until then
    segments: Ints  # this fit's, in rising order

    def lower(self) -> Floats:
        return self.whole[0].T.take(self.segments, axis=0).take(self.segments, axis=1).T


@dataclass(frozen=True)
class Examples:
    """Training segments with the class, group and weight of each, and which features may be used."""

    counts: Counts
    truth: Ints  # (segments,), as are the groups and weights
    groups: Ints
    weights: Floats
    classes: int
    is_count: Flags  # (features,): false for a measure, such as a mean word length
    is_allowed: Flags  # (features,)
    genres: Ints | None = None  # (segments,), if they are not to pass for a class
    shared_gram: SharedGram | None = None

    def columns(self, most: int) -> Columns:
        """The allowed features in most segments. Measures are in all, so they come first."""
        segment_frequency = np.bincount(self.counts.features, minlength=len(self.is_allowed)) * self.is_allowed
        chosen = np.argsort(-segment_frequency, kind="stable")[: min(most, np.count_nonzero(segment_frequency))]
        features = np.sort(chosen).astype(np.int32)
        return Columns(features, self.is_count[features])


class PathTest(NamedTuple):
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
    path: Sequence[PathTest] = ()


class ExplainedScores(NamedTuple):
    scores: Floats
    terms: Callable[[int], Terms]
    # Given a flag for every feature of the vocabulary, the flagged ones' part of each score. A shortcut past `terms`.
    part: Callable[[Flags], Floats] | None = None

    def without(self, is_dropped: Flags) -> Floats:
        """The scores, less the contributions of some features."""
        if self.part:
            return self.scores - self.part(is_dropped)
        every = map(self.terms, range(len(self.scores)))
        dropped: Floats = np.array([terms.contributions[is_dropped[terms.features]].sum() for terms in every])
        return self.scores - dropped


class Scorer(Protocol):
    """Also a dataclass of arrays and of other such dataclasses, which is how it is stored."""

    def segment_scores(self, counts: Counts) -> Floats:
        """(segments, classes), as scikit-learn's `decision_function`."""

    def weigh(self, counts: Counts) -> ExplainedScores:
        """The mean of the segments' scores."""

    def strengths(self) -> tuple[Ints, Floats]:
        """The features in use, and (classes, those features) how much a high value of each speaks for it."""

    def check(self, features: int, classes: int) -> None:
        """Raise `MisfitError` unless the arrays are safe to score with, for this many features and classes."""
