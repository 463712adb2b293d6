"""Fits a calibration to out-of-fold scores by penalised maximum likelihood."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, logit

from whowrote.arrays import Flags, Floats, Ints
from whowrote.learning.calibration.by_length import BREAKPOINTS, Calibration

# Roughly even in the logarithm. One within a factor of `_KNOT_GAP` of an end knot would have few texts of its own.
_KNOT_WORDS = np.array([5, 20, 50, 120, 300, 800, 2000, 8000, 30_000])
_KNOT_GAP = 1.4
# L2 penalties, in units of one validation document's log-likelihood: on the differences between neighbouring knots,
# and on the distance of each parameter from "no information" (stage 1) or "no change" (stage 2). They are tuned values.
_SMOOTHNESS, _SLOPE_PENALTY, _OFFSET_PENALTY, _CURVE_PENALTY = 1.0, 0.01, 0.5, 3.0


@dataclass(frozen=True)
class HeldOutScores:
    """Scores of texts that the scorer never saw. A row's weight is its share of one independent document."""

    scores: Floats  # (rows, classes)
    words: Ints
    truth: Ints
    weights: Floats

    def joined(self, other: Self) -> Self:
        return type(self)(*(np.concatenate([getattr(self, f.name), getattr(other, f.name)]) for f in fields(self)))

    def select(self, which: Flags) -> Self:
        return type(self)(self.scores[which], self.words[which], self.truth[which], self.weights[which])


def fit_calibration(held_out: HeldOutScores, priors: Floats, groups: int, open_set: bool) -> Calibration:
    """Each stage minimises the weighted cross-entropy with smoothed labels, plus its penalties.

    `groups` is the number of independent authors or works behind the scores. In an open set the last class is "none".
    """
    log_words = _knots(held_out.words)
    basis = _basis(held_out.words, log_words)
    # Label smoothing by Laplace's rule of succession: few groups, all right, do not prove that none would be wrong.
    smoothing = 1 / (groups + 2)
    targets = np.eye(len(priors))[held_out.truth] * (1 - smoothing) + smoothing * priors

    # Scores are standardised, so that the penalties mean the same for every learner.
    knot_weights = basis * held_out.weights[:, None] + 1e-12
    centres = knot_weights.T @ held_out.scores / knot_weights.sum(axis=0)[:, None]
    centred = held_out.scores - basis @ centres
    deviation = np.sqrt(np.average((centred**2).mean(axis=1), weights=held_out.weights)) or 1
    # The score of "none of them" is of another kind than an author's, so it has a slope of its own.
    slope_of_class = np.eye(1 + open_set)[[0] * (len(priors) - 1) + [int(open_set)]]
    first = _SoftmaxRegression(
        (centred / deviation)[:, :, None] * slope_of_class, np.log(priors), basis, targets, held_out.weights
    )
    slopes, offsets = first.fit(start=0, penalty=_SLOPE_PENALTY, lowest=0, with_offsets=True)

    # (rows, classes, pieces): how much of each piece lies above the log-probability, negated. g is linear in these.
    pieces = (
        np.clip(first.log_probabilities(slopes, offsets)[:, :, None], BREAKPOINTS[:-1], BREAKPOINTS[1:])
        - BREAKPOINTS[1:]
    )
    second = _SoftmaxRegression(pieces, np.zeros(len(priors)), basis, targets, held_out.weights)
    piece_slopes, _ = second.fit(start=1, penalty=_CURVE_PENALTY, lowest=0.1, with_offsets=False)

    # Back to unstandardised scores, and from the slopes of g to its values, with g(0) = 0.
    class_slopes = slopes @ slope_of_class.T / deviation
    rises = (piece_slopes * np.diff(BREAKPOINTS))[:, ::-1].cumsum(axis=1)[:, ::-1]
    return Calibration(
        log_words,
        class_slopes,
        offsets + np.log(priors) - class_slopes * centres,
        np.pad(-rises, ((0, 0), (0, 1))),
        priors,
    )


def limit_false_alarms(calibration: Calibration, strangers: HeldOutScores, share: float) -> Calibration:
    """A Neyman-Pearson threshold: at each knot, raise "none" until at most `share` of the strangers are named.

    The limit holds at even odds of a stranger, so that another prior still moves the threshold.
    """
    basis = _basis(strangers.words, calibration.log_words)
    # The second stage keeps the order of the classes, so the first decides who is named.
    logits = strangers.scores * (basis @ calibration.slopes) + basis @ calibration.offsets
    leads = logits[:, :-1].max(axis=1) - logits[:, -1] + logit(calibration.priors[-1])
    offsets = calibration.offsets.copy()
    for knot, weights in enumerate(basis.T * strangers.weights):
        if weights.any():
            offsets[knot, -1] += max(0, np.quantile(leads, 1 - share, weights=weights, method="inverted_cdf"))
    return replace(calibration, offsets=offsets)


def _basis(words: Ints, log_words: Floats) -> Floats:
    """(rows, knots): the linear B-spline basis, so that `basis @ parameters` interpolates them to each row's length."""
    return np.stack([np.interp(np.log(words), log_words, unit) for unit in np.eye(len(log_words))], 1)


def _knots(words: Ints) -> Floats:
    """In log(words). The ends are quantiles, so that a few outlying lengths do not get a knot."""
    shortest, longest = np.quantile(words, [0.01, 0.97])
    inner = _KNOT_WORDS[(_KNOT_GAP * shortest < _KNOT_WORDS) & (longest / _KNOT_GAP > _KNOT_WORDS)]
    knots: Floats = np.log(np.unique([shortest, *inner, longest]))
    return knots


@dataclass(frozen=True)
class _SoftmaxRegression:
    """Logits are `inputs[row, class] @ slopes + offsets[class] + fixed[class]`, with parameters for each knot."""

    inputs: Floats  # (rows, classes, inputs)
    fixed: Floats  # (classes,)
    basis: Floats  # (rows, knots)
    targets: Floats  # (rows, classes)
    weights: Floats  # (rows,)

    def log_probabilities(self, slopes: Floats, offsets: Floats) -> Floats:
        logits = np.einsum("nkj,nj->nk", self.inputs, self.basis @ slopes) + self.basis @ offsets + self.fixed
        result: Floats = log_softmax(logits, axis=1)
        return result

    def fit(self, start: float, penalty: float, lowest: float, with_offsets: bool) -> tuple[Floats, Floats]:
        """Slopes (knots, inputs), shrunk towards `start` and at least `lowest`, and offsets (knots, classes)."""
        _, classes, inputs = self.inputs.shape
        knots = self.basis.shape[1]
        origin = np.tile([start] * inputs + [0.0] * classes, (knots, 1))
        penalties = np.array([penalty] * inputs + [_OFFSET_PENALTY] * classes)
        total = self.weights.sum()

        def loss(flat: Floats) -> tuple[float, Floats]:
            table = flat.reshape(origin.shape)
            logs = self.log_probabilities(table[:, :inputs], table[:, inputs:])
            errors = (np.exp(logs) - self.targets) * self.weights[:, None]
            gradient = self.basis.T @ np.hstack([np.einsum("nk,nkj->nj", errors, self.inputs), errors])
            steps, distance = np.diff(table, axis=0), table - origin
            gradient += 2 * penalties * distance
            gradient[1:] += 2 * _SMOOTHNESS * steps
            gradient[:-1] -= 2 * _SMOOTHNESS * steps
            value = -self.weights @ (logs * self.targets).sum(axis=1)
            value += (penalties * distance**2).sum() + _SMOOTHNESS * (steps**2).sum()
            return value / total, gradient.ravel() / total

        bounds = ([(lowest, None)] * inputs + [(None, None) if with_offsets else (0, 0)] * classes) * knots
        options = {"maxiter": 200, "ftol": 1e-7, "gtol": 1e-6}
        best = minimize(loss, origin.ravel(), jac=True, method="L-BFGS-B", bounds=bounds, options=options)
        table = best.x.reshape(origin.shape)
        return table[:, :inputs], table[:, inputs:]
