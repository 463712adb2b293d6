"""Scores to probabilities, for a text of a given length."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whowrote.arrays import Floats

# Log-probabilities at which the second step may change its slope.
BENDS = np.log([1e-30, 0.003, 0.02, 0.07, 0.15, 0.3, 0.5, 0.75, 1])
_BENDS: list[float] = BENDS.tolist()


@dataclass(frozen=True)
class Calibration:
    """Two steps, each interpolated in the logarithm of the length between `log_words`.

    1. `softmax(slopes * scores + offsets)`.
    2. A rising, piecewise linear map of those log-probabilities, with the values `curves` at `BENDS`, and a
       second softmax. It keeps the order of the labels and corrects the confidence.

    Past the last length, a text gets that length's calibration: more text than was validated adds no trust.
    """

    log_words: Floats
    slopes: Floats
    offsets: Floats
    curves: Floats
    priors: Floats

    @cached_property
    def _steps(self) -> tuple[list[float], list[list[tuple[float, float]]]]:
        """The knots, and at each one all parameters in a row with their rate of change."""
        rows = np.hstack([self.slopes, self.offsets, self.curves])
        rises = np.pad(np.diff(rows, axis=0) / np.diff(self.log_words)[:, None], ((0, 1), (0, 0)))
        return self.log_words.tolist(), np.stack([rows, rises], axis=2).tolist()

    def probabilities(self, scores: Floats, words: int) -> Floats:
        """In plain floats, which for a few classes are faster than arrays."""
        knots, steps = self._steps
        log_words = min(max(math.log(max(words, 1)), knots[0]), knots[-1])
        below = bisect_right(knots, log_words) - 1
        beyond, classes = log_words - knots[below], len(scores)
        row = [start + rise * beyond for start, rise in steps[below]]
        logits = [row[label] * score + row[classes + label] for label, score in enumerate(scores.tolist())]
        top, curve = max(logits), row[2 * classes :]
        log_total = top + math.log(math.fsum([math.exp(logit - top) for logit in logits]))
        odds = [math.exp(_bent(logit - log_total, curve)) for logit in logits]
        total = math.fsum(odds)
        return np.array([each / total for each in odds])


def _bent(log_probability: float, curve: list[float]) -> float:
    above = min(bisect_right(_BENDS, log_probability), len(_BENDS) - 1)
    if not above:
        return curve[0]
    share = (log_probability - _BENDS[above - 1]) / (_BENDS[above] - _BENDS[above - 1])
    return curve[above - 1] + share * (curve[above] - curve[above - 1])
