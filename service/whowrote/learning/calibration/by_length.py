"""Scores to probabilities, for a text of a given length."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whowrote.arrays import Floats
from whowrote.kernels import loops
from whowrote.learning.checks import require, require_numbers

# Log-probabilities at which the second stage may change its slope. The first stands for zero.
BREAKPOINTS = np.log([1e-30, 0.003, 0.02, 0.07, 0.15, 0.3, 0.5, 0.75, 1])


class Mixture(NamedTuple):
    """A weighted mean of calibrations, each given as a share and its `table`.

    `silent` is the share in which the scores mean nothing, and `priors` is that share of the priors.
    """

    parts: list[tuple[float, Floats]]
    silent: float
    priors: Floats

    def probabilities(self, scores: Floats, words: int) -> Floats:
        return loops.calibrate(scores, math.log(words or 1), self.parts, BREAKPOINTS, self.silent, self.priors)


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
    def table(self) -> Floats:
        """A row for each knot: its place, all parameters there, and their rates of change."""
        rows = np.hstack([self.slopes, self.offsets, self.curves])
        rises = np.pad(np.diff(rows, axis=0) / np.diff(self.log_words)[:, None], ((0, 1), (0, 0)))
        return np.column_stack([self.log_words, rows, rises]).astype(float, order="C")

    def probabilities(self, scores: Floats, words: int) -> Floats:
        return Mixture([(1.0, self.table)], 0, np.zeros(len(scores))).probabilities(scores, words)

    def check(self, classes: int) -> None:
        knots = max(len(self.log_words), 1)
        require_numbers("calibration arrays", (knots,), self.log_words)
        require_numbers("calibration arrays", (knots, classes), self.slopes, self.offsets)
        require_numbers("calibration arrays", (knots, len(BREAKPOINTS)), self.curves)
        require_numbers("priors", (classes,), self.priors)
        require("calibration arrays", (np.diff(self.log_words) > 0).all() and (self.priors > 0).all())
