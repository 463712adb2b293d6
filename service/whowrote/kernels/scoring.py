"""From counts to scores, their terms and probabilities."""

import math

import numpy as np

from whowrote.arrays import Floats, Ints

_TINY = 1e-30


def weigh(features: Ints, damped: Floats, sizes: Ints, rows: Floats) -> tuple[Floats, Floats]:
    """Values, and for each column of `rows` but the first, the sum of the features' entries times their values.

    Values are `damped` times the first column, with each run of `sizes` brought to unit length.
    """
    runs, entries = np.arange(len(sizes)).repeat(sizes), rows.take(features, axis=0).T
    values = damped * entries[0].astype(np.float64)
    scales = 1 / np.sqrt(np.bincount(runs, values * values, len(sizes)) + _TINY)
    by_run = np.zeros((len(entries) - 1, len(sizes) + 1))
    for own, weights in zip(by_run, entries[1:], strict=True):
        own[1:] = np.bincount(runs, values * weights, len(sizes)) * scales
    return values * scales.take(runs), by_run.cumsum(axis=1)[:, -1]


def terms(features: Ints, values: Floats, rows: Floats, column: int, sign: int) -> tuple[Floats, Floats]:
    """Each value times its weight, and the weights, which are one column of `rows` with a sign."""
    weights = rows[:, column][features] * np.float32(sign)
    return values * weights, weights


def flagged_sums(features: Ints, values: Floats, rows: Floats, flags: Ints) -> Floats:
    """For each column of `rows` but the first, the sum of the features' entries times their values and `flags`."""
    products = (values * flags.take(features))[:, None] * rows.take(features, axis=0)[:, 1:]
    sums: Floats = np.vstack([np.zeros(rows.shape[1] - 1), products]).cumsum(axis=0)[-1]
    return sums


def calibrate(
    scores: Floats, log_words: float, parts: list[tuple[float, Floats]], bends: Floats, share: float, priors: Floats
) -> Floats:
    """A weighted mean of `priors`, which are already multiplied by their `share`, and of each part's probabilities."""
    mixed = priors.astype(np.float64)
    for own, table in parts:
        share, mixed = share + own, mixed + own * _calibrated(scores, log_words, table, bends)
    return mixed / share


def _calibrated(scores: Floats, log_words: float, table: Floats, bends: Floats) -> Floats:
    """The two steps of `Calibration`. A row of `table` is a knot, the parameters there, and their rates of change.

    With the C library's `exp` and `log`, because numpy's depend on the processor.
    """
    knots = table[:, 0]
    below = max(int(knots.searchsorted(log_words, "right")) - 1, 0)
    beyond = min(max(log_words, knots[0]), knots[-1]) - knots[below]
    starts, rises = np.split(table[below, 1:], 2)
    slopes, offsets, curve = np.split(starts + rises * beyond, [len(scores), 2 * len(scores)])
    logits = slopes * scores + offsets
    logs = logits - (logits.max() + math.log(_exponentials(logits - logits.max()).cumsum()[-1]))
    above = bends.searchsorted(logs, "right").clip(1, len(bends) - 1)
    shares = np.maximum((logs - bends[above - 1]) / (bends[above] - bends[above - 1]), 0)
    odds = _exponentials(curve[above - 1] + shares * (curve[above] - curve[above - 1]))
    return odds / float(odds.cumsum()[-1])


def _exponentials(values: Floats) -> Floats:
    return np.array([math.exp(value) for value in values.tolist()])


def strongest(values: Floats, most: int, least: float) -> list[int]:
    """Where the `most` largest magnitudes of at least `least` are, largest first. Ties go to the earlier."""
    strengths = np.abs(values)
    # The least of `most` maxima is a bar that this many reach, found in a tenth of a partition's time.
    rows = len(strengths) // most
    bar = strengths[: rows * most].reshape(rows, most).max(axis=0).min() if rows else 0
    chosen = (strengths >= max(bar, least)).nonzero()[0]
    places: list[int] = chosen[(-strengths[chosen]).argsort(kind="stable")[:most]].tolist()
    return places
