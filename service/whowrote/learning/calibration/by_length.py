"""Scores to probabilities, for a text of a given length."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whowrote.arrays import Floats
from whowrote.kernels import loops
from whowrote.learning.checks import require, require_numbers

# Log-probabilities at which the second stage may change its slope. The first stands for zero.
BREAKPOINTS = np.log([1e-30, 0.003, 0.02, 0.07, 0.15, 0.3, 0.5, 0.75, 1])


@dataclass(frozen=True)
class Calibration:
    """Probabilities in two stages, whose parameters are interpolated linearly in log(words) between knots.

    1. Multinomial logistic scaling: `p = softmax(slopes * scores + offsets)`.
    2. `softmax(g(log p))`, where g rises piecewise linearly through the values `curves` at `BREAKPOINTS`. It keeps
       the order of the labels and corrects the confidence, as a temperature that depends on the probability would.

    Past the last knot, a text gets that knot's calibration: more text than was validated adds no trust.
    """

    log_words: Floats  # (knots,)
    slopes: Floats  # (knots, classes)
    offsets: Floats  # (knots, classes)
    curves: Floats  # (knots, len(BREAKPOINTS))
    priors: Floats  # (classes,): the class shares that the probabilities assume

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
        return loops.calibrate(scores, starts, rises, log_words - knots[below], BREAKPOINTS)

    def check(self, classes: int) -> None:
        knots = max(len(self.log_words), 1)
        require_numbers("calibration arrays", (knots,), self.log_words)
        require_numbers("calibration arrays", (knots, classes), self.slopes, self.offsets)
        require_numbers("calibration arrays", (knots, len(BREAKPOINTS)), self.curves)
        require_numbers("priors", (classes,), self.priors)
        require("calibration arrays", (np.diff(self.log_words) > 0).all() and (self.priors > 0).all())
