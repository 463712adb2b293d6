"""Fits a calibration to out-of-fold scores by penalised maximum likelihood.

Both stages are softmax regressions. Their cross-entropy is `log(sum(exp(logits))) - targets · logits`, whose second
term is linear in the parameters and so is summed once. The first is found a few rows at a time, within the cache.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import log_softmax, logit

from whowrote.arrays import Array, Flags, Floats, Ints
from whowrote.learning.calibration.by_length import BREAKPOINTS, Calibration
from whowrote.text.hashing import first_of_each

# Roughly even in the logarithm. One within a factor of `_KNOT_GAP` of an end knot would have few texts of its own.
_KNOT_WORDS = np.array([5, 20, 50, 120, 300, 800, 2000, 8000, 30_000])
_KNOT_GAP = 1.4
# L2 penalties, in units of one validation document's log-likelihood: on the differences between neighbouring knots,
# and on the distance of each parameter from "no information" (stage 1) or "no change" (stage 2). They are tuned values.
_SMOOTHNESS, _SLOPE_PENALTY, _OFFSET_PENALTY, _CURVE_PENALTY = 1.0, 0.01, 0.5, 3.0
_CELLS_AT_ONCE = 2**15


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


def fit_calibration(
    held_out: HeldOutScores, priors: Floats, groups: int, open_set: bool, near: Calibration | None = None
) -> Calibration:
    """Each stage minimises the weighted cross-entropy with smoothed labels, plus its penalties.

    `groups` is the number of independent authors or works behind the scores. In an open set the last class is "none".
    A calibration that is `near` the best only shortens the search: each stage is convex, and has one minimum.
    """
    log_words = _knots(held_out.words)
    basis = _basis(held_out.words, log_words)
    # Label smoothing by Laplace's rule of succession: few groups, all right, do not prove that none would be wrong.
    smoothing = 1 / (groups + 2)
    rows = _Rows(basis, held_out.truth, held_out.weights, smoothing, priors)

    # Scores are standardised, so that the penalties mean the same for every learner.
    knot_weights = basis * held_out.weights[:, None] + 1e-12
    centres = knot_weights.T @ held_out.scores / knot_weights.sum(axis=0)[:, None]
    inputs = basis @ centres
    np.subtract(held_out.scores, inputs, out=inputs)
    deviation = np.sqrt(np.average(np.vecdot(inputs, inputs), weights=held_out.weights) / len(priors)) or 1
    inputs /= deviation

    # The score of "none of them" is of another kind than an author's, so it has a slope of its own.
    slope_of_class = np.eye(1 + open_set)[[0] * (len(priors) - 1) + [int(open_set)]]
    first, widths = _Scaling(inputs, slope_of_class, rows), [1 + open_set, len(priors)]
    penalties, lowest = np.repeat([_SLOPE_PENALTY, _OFFSET_PENALTY], widths), np.repeat([0, -np.inf], widths)
    pieces = np.ones(len(BREAKPOINTS) - 1)
    guess, piece_guess = np.zeros_like(first.curvatures), np.tile(pieces, (len(log_words), 1))
    if near:
        onto = _basis(np.exp(log_words), near.log_words)
        own_slopes = (onto @ near.slopes)[:, slope_of_class.argmax(axis=0)] * deviation
        guess = np.hstack([own_slopes, onto @ near.offsets - np.log(priors) + onto @ near.slopes * centres])
        piece_guess = np.diff(onto @ near.curves) / np.diff(BREAKPOINTS)
    table = _minimise(first, rows, guess, 0, penalties, lowest, offsets=len(priors))
    slopes, offsets = np.hsplit(table, widths[:1])

    # The inputs are the largest array of a training with many labels, so the second stage takes their place.
    for some in _chunks(inputs):
        inputs[some] = log_softmax(first.logits(table, some), axis=1)
    piece_slopes = _minimise(_Bending(inputs, rows), rows, piece_guess, 1, _CURVE_PENALTY * pieces, 0.1 * pieces)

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
    leads = np.empty(len(basis))
    for some in _chunks(strangers.scores):
        logits = strangers.scores[some] * (basis[some] @ calibration.slopes) + basis[some] @ calibration.offsets
        leads[some] = logits[:, :-1].max(axis=1) - logits[:, -1] + logit(calibration.priors[-1])
    offsets = calibration.offsets.copy()
    for knot, weights in enumerate(basis.T * strangers.weights):
        if weights.any():
            offsets[knot, -1] += max(0, np.quantile(leads, 1 - share, weights=weights, method="inverted_cdf"))
    return replace(calibration, offsets=offsets)


def _basis(words: Array, log_words: Floats) -> Floats:
    """(rows, knots): the linear B-spline basis, so that `basis @ parameters` interpolates them to each row's length."""
    return np.stack([np.interp(np.log(words), log_words, unit) for unit in np.eye(len(log_words))], 1)


def _knots(words: Ints) -> Floats:
    """In log(words). The ends are quantiles, so that a few outlying lengths do not get a knot."""
    shortest, longest = np.quantile(words, [0.01, 0.97])
    inner = _KNOT_WORDS[(_KNOT_GAP * shortest < _KNOT_WORDS) & (longest / _KNOT_GAP > _KNOT_WORDS)]
    knots: Floats = np.log(np.unique([shortest, *inner, longest]))
    return knots


def _chunks(table: Floats) -> Iterator[slice]:
    step = _CELLS_AT_ONCE // table.shape[1] + 1
    return (slice(first, first + step) for first in range(0, len(table), step))


@dataclass(frozen=True)
class _Rows:
    """What both stages know of each held-out text."""

    basis: Floats  # (rows, knots)
    truth: Ints
    weights: Floats
    smoothing: float
    priors: Floats

    def targets(self, some: slice) -> Floats:
        """(rows, classes): the smoothed labels, times each row's weight."""
        is_true = self.truth[some, None] == np.arange(len(self.priors))
        targets: Floats = (is_true * (1 - self.smoothing) + self.smoothing * self.priors) * self.weights[some, None]
        return targets


class _Scaling:
    """Stage 1. Logits are `slope * inputs + offsets + log(priors)`. A knot's row has its slopes, then its offsets.

    All classes have the first slope, but for the last class, which has the last.
    """

    def __init__(self, inputs: Floats, slope_of_class: Floats, rows: _Rows) -> None:
        self._inputs, self._slopes, self._rows = inputs, slope_of_class.shape[1], rows
        self._log_priors = np.log(rows.priors)
        spreads = rows.priors * (1 - rows.priors)
        self.curvatures = np.outer(rows.weights @ rows.basis, np.append(spreads @ slope_of_class, spreads))
        self._observed = np.zeros_like(self.curvatures)
        for some in _chunks(inputs):
            self._add_gradient(self._observed, rows.targets(some), rows.basis[some], some)

    def logits(self, table: Floats, some: slice) -> Floats:
        basis, inputs = self._rows.basis[some], self._inputs[some]
        slopes = basis @ table[:, : self._slopes]
        logits = inputs * slopes[:, :1]
        logits[:, -1] = inputs[:, -1] * slopes[:, -1]
        logits += basis @ (table[:, self._slopes :] + self._log_priors)
        return logits

    def _add_gradient(self, total: Floats, shares: Floats, basis: Floats, some: slice) -> None:
        """Of `shares · logits`."""
        inputs = self._inputs[some]
        total[:, 0] += np.vecdot(shares[:, :-1], inputs[:, :-1]) @ basis
        total[:, self._slopes - 1] += (shares[:, -1] * inputs[:, -1]) @ basis
        total[:, self._slopes :] += basis.T @ shares

    def loss(self, table: Floats) -> tuple[float, Floats]:
        basis, weights, ones = self._rows.basis, self._rows.weights, np.ones_like(self._log_priors)
        gradient = -self._observed
        value = np.vdot(gradient, table) + gradient[:, self._slopes :].sum(axis=0) @ self._log_priors
        for some in _chunks(self._inputs):
            logits = self.logits(table, some)
            # By way of `argmax`, which is several times faster than `max` on short rows.
            highest = logits[np.arange(len(logits)), logits.argmax(axis=1)]
            logits -= highest[:, None]
            odds = np.exp(logits, out=logits)
            sums = odds @ ones
            value += weights[some] @ (np.log(sums) + highest)
            self._add_gradient(gradient, odds, basis[some] * (weights[some] / sums)[:, None], some)
        return float(value), gradient


class _Bending:
    """Stage 2. A logit is g(log-probability), and the parameters are the slopes of the pieces of g.

    No parameter belongs to a class, so each row is sorted, and the classes that fall on one piece are summed as a run.
    """

    def __init__(self, logs: Floats, rows: _Rows) -> None:
        """`logs` (rows, classes) is overwritten with each value's distance from the top of its piece."""
        pieces = len(BREAKPOINTS) - 1
        # How much of each piece lies above the top of each piece, negated. g is linear in these.
        self._above = -np.tril(np.diff(BREAKPOINTS)[:, None] * np.ones(pieces), -1)
        self._rows, self._depths = rows, logs
        self._observed = np.zeros((rows.basis.shape[1], pieces))
        self.curvatures = np.zeros_like(self._observed)
        self._runs: list[tuple[slice, Ints, Ints, Ints]] = []
        for some in _chunks(logs):
            own, targets = logs[some], rows.targets(some).ravel()
            own.clip(BREAKPOINTS[0], 0, out=own)
            cells, depths = self._placed(own)
            shares, moments = (np.bincount(cells, x, len(own) * pieces) for x in (targets, targets * depths))
            self._observed += self._gradient(shares.reshape(-1, pieces), moments.reshape(-1, pieces), some)
            own.sort(axis=1)
            cells, depths = self._placed(own)
            own[:] = depths.reshape(own.shape)
            starts = first_of_each(cells)
            self.curvatures += self._curvatures(cells, depths, some)
            self._runs.append((some, cells[starts], starts, np.diff(starts, append=len(cells))))

    @staticmethod
    def _placed(logs: Floats) -> tuple[Ints, Floats]:
        """Each value's cell in a table of (rows, pieces), and its distance from the top of the piece."""
        pieces = BREAKPOINTS[1:-1].searchsorted(logs)
        cells = pieces + np.arange(len(logs))[:, None] * (len(BREAKPOINTS) - 1)
        return cells.ravel(), (logs - BREAKPOINTS[1:].take(pieces)).ravel()

    def _curvatures(self, cells: Ints, depths: Floats, some: slice) -> Floats:
        """Where every slope is 1: the variance, under a row's probabilities, of what each slope multiplies."""
        weights, pieces = self._rows.weights[some], len(self._above)
        odds = np.exp(depths)
        shares, moments, squares = (
            np.bincount(cells, x, len(weights) * pieces).reshape(-1, pieces) * np.exp(BREAKPOINTS[1:])
            for x in (odds, odds * depths, odds * depths**2)
        )
        variances = shares @ self._above.T**2 + squares - (shares @ self._above.T + moments) ** 2
        curvatures: Floats = self._rows.basis[some].T @ (variances * weights[:, None])
        return curvatures

    def _gradient(self, shares: Array, moments: Array, some: slice) -> Floats:
        """From the sums in each cell of the classes' shares, and of their shares times their depths."""
        return self._rows.basis[some].T @ (shares @ self._above.T + moments)

    def loss(self, table: Floats) -> tuple[float, Floats]:
        gradient = -self._observed
        value = np.vdot(gradient, table)
        for some, cells, starts, sizes in self._runs:
            slopes, depths = self._rows.basis[some] @ table, self._depths[some].ravel()
            odds = slopes.take(cells).repeat(sizes)
            odds *= depths
            np.exp(odds, out=odds)
            shares, moments = sums = np.zeros((2, *slopes.shape))
            shares.put(cells, np.add.reduceat(odds, starts))
            odds *= depths
            moments.put(cells, np.add.reduceat(odds, starts))
            sums *= np.exp(slopes @ self._above)
            totals, weights = shares.sum(axis=1), self._rows.weights[some]
            value += weights @ np.log(totals)
            sums *= (weights / totals)[:, None]
            gradient += self._gradient(shares, moments, some)
        return float(value), gradient


def _minimise(
    stage: _Scaling | _Bending,
    rows: _Rows,
    guess: Floats,
    neutral: float,
    penalties: Floats,
    lowest: Floats,
    offsets: int = 0,
) -> Floats:
    """Parameters (knots, len(penalties)), shrunk towards `neutral` and their neighbours, and at least `lowest`.

    The last `offsets` of a knot are kept centred. The best ones are, and a search along their mean would be slow.
    """
    knots, total = rows.basis.shape[1], rows.weights.sum()
    # The search is in units in which the loss curves about equally every way. It then takes a fraction of the steps.
    units = np.sqrt(total / (stage.curvatures + 2 * penalties + 4 * _SMOOTHNESS * (knots > 1)))
    is_offset = np.arange(len(penalties))[::-1] < offsets

    def centred(table: Floats) -> Floats:
        return table - np.outer(table @ is_offset / max(offsets, 1), is_offset)

    def penalised(flat: Floats) -> tuple[float, Floats]:
        table = centred(flat.reshape(knots, -1) * units)
        value, gradient = stage.loss(table)
        steps, distance = np.diff(table, axis=0), table - neutral
        gradient += 2 * penalties * distance
        gradient[1:] += 2 * _SMOOTHNESS * steps
        gradient[:-1] -= 2 * _SMOOTHNESS * steps
        value += (penalties * distance**2).sum() + _SMOOTHNESS * (steps**2).sum()
        return value / total, (centred(gradient) * units).ravel() / total

    origin, bounds = (guess / units).ravel(), Bounds((lowest / units).ravel())
    options = {"maxiter": 200, "maxcor": 40, "ftol": 1e-7, "gtol": 1e-6}
    best: Floats = minimize(penalised, origin, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
    return centred(best.reshape(knots, -1) * units)
