"""Fits a calibration to out-of-fold scores by penalised maximum likelihood."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from whowrote.arrays import Flags, Floats, Ints
from whowrote.learning.calibration.by_length import BENDS, Calibration

_KNOT_WORDS = np.array([5, 20, 50, 120, 300, 800, 2000, 8000, 30_000])
# Penalties, in units of one validation document's log-likelihood.
_SMOOTHNESS, _SLOPE_PENALTY, _OFFSET_PENALTY, _BEND_PENALTY = 1.0, 0.01, 0.5, 3.0


@dataclass(frozen=True)
class HeldOutScores:
    """Scores of texts that the scorer never saw. A row's weight is its share of one independent document."""

    scores: Floats
    words: Ints
    truth: Ints
    weights: Floats

    def joined(self, other: Self) -> Self:
        return type(self)(*(np.concatenate([getattr(self, f.name), getattr(other, f.name)]) for f in fields(self)))

    def select(self, which: Flags) -> Self:
        return type(self)(self.scores[which], self.words[which], self.truth[which], self.weights[which])


def fit_calibration(trials: HeldOutScores, priors: Floats, groups: int, open_set: bool) -> Calibration:
    log_words = _knots(trials.words)
    hats = np.stack([np.interp(np.log(trials.words), log_words, hat) for hat in np.eye(len(log_words))], 1)
    # Laplace's rule: a run of right answers on few groups does not prove that there are no wrong ones.
    doubt = 1 / (groups + 2)
    targets = np.eye(len(priors))[trials.truth] * (1 - doubt) + doubt * priors

    shares = hats * trials.weights[:, None] + 1e-12
    centres = shares.T @ trials.scores / shares.sum(axis=0)[:, None]
    centred = trials.scores - hats @ centres
    spread = np.sqrt(np.average((centred**2).mean(axis=1), weights=trials.weights)) or 1
    # The score of "none of them" is of another kind than an author's, so it has a slope of its own.
    kinds = np.eye(1 + open_set)[[0] * (len(priors) - 1) + [int(open_set)]]
    first = _Softmax((centred / spread)[:, :, None] * kinds, np.log(priors), hats, targets, trials.weights)
    slopes, offsets = first.fit(start=0, penalty=_SLOPE_PENALTY, lowest=0, with_offsets=True)

    stretches = np.clip(first.log_probabilities(slopes, offsets)[:, :, None], BENDS[:-1], BENDS[1:]) - BENDS[1:]
    second = _Softmax(stretches, np.zeros(len(priors)), hats, targets, trials.weights)
    bends, _ = second.fit(start=1, penalty=_BEND_PENALTY, lowest=0.1, with_offsets=False)

    class_slopes = slopes @ kinds.T / spread
    rises = (bends * np.diff(BENDS))[:, ::-1].cumsum(axis=1)[:, ::-1]
    return Calibration(
        log_words,
        class_slopes,
        offsets + np.log(priors) - class_slopes * centres,
        np.pad(-rises, ((0, 0), (0, 1))),
        priors,
    )


def _knots(words: Ints) -> Floats:
    shortest, longest = np.quantile(words, [0.01, 0.97])
    inner = _KNOT_WORDS[(1.4 * shortest < _KNOT_WORDS) & (longest / 1.4 > _KNOT_WORDS)]
    knots: Floats = np.log(np.unique([shortest, *inner, longest]))
    return knots


@dataclass(frozen=True)
class _Softmax:
    """Logits are `inputs[row, class] @ slopes + offsets[class] + fixed[class]`, blended over the knots."""

    inputs: Floats
    fixed: Floats
    hats: Floats
    targets: Floats
    weights: Floats

    def log_probabilities(self, slopes: Floats, offsets: Floats) -> Floats:
        logits = np.einsum("nkj,nj->nk", self.inputs, self.hats @ slopes) + self.hats @ offsets + self.fixed
        result: Floats = log_softmax(logits, axis=1)
        return result

    def fit(self, start: float, penalty: float, lowest: float, with_offsets: bool) -> tuple[Floats, Floats]:
        _, classes, inputs = self.inputs.shape
        knots = self.hats.shape[1]
        origin = np.tile([start] * inputs + [0.0] * classes, (knots, 1))
        penalties = np.array([penalty] * inputs + [_OFFSET_PENALTY] * classes)
        total = self.weights.sum()

        def loss(flat: Floats) -> tuple[float, Floats]:
            table = flat.reshape(origin.shape)
            logs = self.log_probabilities(table[:, :inputs], table[:, inputs:])
            errors = (np.exp(logs) - self.targets) * self.weights[:, None]
            gradient = self.hats.T @ np.hstack([np.einsum("nk,nkj->nj", errors, self.inputs), errors])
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
