"""Accuracy and calibration of a set of answers."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from whowrote.arrays import Flags, Floats, Ints
from whowrote.learning.card import Bin, Breakdown, Scores
from whowrote.learning.data.corpus import STRANGER

ABSTAINED = "(abstained)"
_BINS = 10
_Z = 1.96  # the normal quantile of a two-sided 95% interval


def calibration_error(confidence: Floats, is_right: Flags, weights: Floats | None = None) -> float:
    """Expected calibration error of the leading label, over ten bins of equal width."""
    weights = np.ones(len(confidence)) if weights is None else weights
    return float(np.abs(np.bincount(_bins(confidence), (confidence - is_right) * weights)).sum() / (weights.sum() or 1))


def _bins(confidence: Floats) -> Ints:
    bins: Ints = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    return bins


@dataclass(frozen=True)
class Answers:
    """`truth` and `given` are positions in `classes`. Texts of one group are not independent.

    A negative answer is an abstention: wrong for accuracy, and left out of the calibration error.
    """

    classes: Sequence[str]
    truth: Ints
    given: Ints
    confidence: Floats
    groups: Ints
    # Whether the labels weigh equally, as equal priors assume.
    is_balanced: bool = False

    def select(self, rows: Flags) -> Self:
        truth, given, confidence, groups = self.truth[rows], self.given[rows], self.confidence[rows], self.groups[rows]
        return type(self)(self.classes, truth, given, confidence, groups, self.is_balanced)

    @cached_property
    def _is_right(self) -> Flags:
        is_right: Flags = self.given == self.truth
        return is_right

    @cached_property
    def _weights(self) -> Floats:
        """Strangers weigh as much in all as known authors, which is what open-set probabilities assume."""
        is_stranger = (np.array(list(self.classes)) == STRANGER)[self.truth] * 1
        weights: Floats = 1 / np.bincount(is_stranger)[is_stranger]
        if self.is_balanced:
            weights = 1 / np.bincount(self.truth)[self.truth]
        return weights / float(weights.sum())

    @cached_property
    def _recall(self) -> dict[int, float]:
        return {c: float(self._is_right[self.truth == c].mean()) for c in np.unique(self.truth).tolist()}

    def scores(self, words: int | None = None, genre: str | None = None) -> Scores:
        answered, weights = self.given >= 0, self._weights
        error = calibration_error(self.confidence[answered], self._is_right[answered], weights[answered])
        f1 = [
            2 * r * (self.truth == c).sum() / ((self.truth == c).sum() + (self.given == c).sum())
            for c, r in self._recall.items()
        ]
        return Scores(
            words=words,
            genre=genre,
            texts=len(self.truth),
            accuracy=round(float(weights @ self._is_right), 4),
            accuracy_interval=self._interval(),
            majority_baseline=round(np.bincount(self.truth, weights).max(), 4),
            balanced_accuracy=round(sum(self._recall.values()) / len(self._recall), 4),
            macro_f1=round(float(np.mean(f1)), 4),
            calibration_error=round(error, 4),
            recall={self.classes[c]: round(recall, 4) for c, recall in self._recall.items()},
        )

    def breakdown(self) -> Breakdown:
        confusion: dict[str, dict[str, int]] = defaultdict(dict)
        for (truth, given), texts in sorted(Counter(zip(self.truth, self.given, strict=True)).items()):
            confusion[self.classes[truth]][self.classes[given] if given >= 0 else ABSTAINED] = texts
        bins, reliability = np.where(self.given >= 0, _bins(self.confidence), -1), []
        for rows in (bins == each for each in np.unique(bins[bins >= 0])):
            stated, found = (
                np.average(x[rows], weights=self._weights[rows]) for x in (self.confidence, self._is_right)
            )
            reliability.append(Bin(confidence=round(stated, 4), accuracy=round(found, 4), texts=int(rows.sum())))
        return Breakdown(beats_baseline=self._beats_baseline(), confusion=confusion, reliability=reliability)

    def _interval(self) -> list[float]:
        """Wilson's score interval, on the effective sample size `p (1 - p) / cluster-robust variance` of the groups."""
        weights, accuracy = self._weights, float(self._weights @ self._is_right)
        variance = (np.bincount(self.groups, weights * (self._is_right - accuracy)) ** 2).sum()
        if variance > 1e-12:
            texts = min(accuracy * (1 - accuracy) / variance, 1 / (weights**2).sum())
        else:
            texts = 1 / (np.bincount(self.groups, weights) ** 2).sum()
        z2_over_n = _Z**2 / texts
        margin = _Z * math.sqrt(max(accuracy * (1 - accuracy), 0) / texts + z2_over_n / (4 * texts))
        return [round(abs((accuracy + z2_over_n / 2 + side * margin) / (1 + z2_over_n)), 4) for side in (-1, 1)]

    def _beats_baseline(self) -> bool:
        """More accurate than the commonest label, with more recall than answers blind to the text would get."""
        if self._weights @ self._is_right <= np.bincount(self.truth, self._weights).max() + 1e-9:
            return False
        shares = np.array([(self.given == c).mean() for c in self._recall])
        groups = np.array([len(np.unique(self.groups[self.truth == c])) for c in self._recall])
        return bool(sum(self._recall.values()) - shares.sum() > _Z * math.sqrt((shares * (1 - shares) / groups).sum()))
