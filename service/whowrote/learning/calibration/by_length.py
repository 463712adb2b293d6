"""Scores to probabilities, for a text of a given length."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whowrote.arrays import Floats
from whowrote.kernels import loops
from whowrote.learning.checks import require, require_numbers

# Log-probabilities at which the second step may change its slope.
BENDS = np.log([1e-30, 0.003, 0.02, 0.07, 0.15, 0.3, 0.5, 0.75, 1])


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
    def _steps(self) -> tuple[list[float], list[tuple[Floats, Floats]]]:
        """The knots, and at each one all parameters in a row and their rates of change."""
        rows = np.hstack([self.slopes, self.offsets, self.curves])
        rises = np.pad(np.diff(rows, axis=0) / np.diff(self.log_words)[:, None], ((0, 1), (0, 0)))
        return self.log_words.tolist(), list(zip(rows.astype(float), rises.astype(float), strict=True))

    def probabilities(self, scores: Floats, words: int) -> Floats:
        knots, steps = self._steps
        log_words = min(max(math.log(max(words, 1)), knots[0]), knots[-1])
        below = bisect_right(knots, log_words) - 1
        starts, rises = steps[below]
        return loops.calibrate(scores, starts, rises, log_words - knots[below], BENDS)

    def check(self, classes: int) -> None:
        knots = max(len(self.log_words), 1)
        require_numbers("calibration arrays", (knots,), self.log_words)
        require_numbers("calibration arrays", (knots, classes), self.slopes, self.offsets)
        require_numbers("calibration arrays", (knots, len(BENDS)), self.curves)
        require_numbers("priors", (classes,), self.priors)
        require("calibration arrays", (np.diff(self.log_words) > 0).all() and (self.priors > 0).all())
