"""Learns a `Calibrator` from trials whose answers are known."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from whowrote.analysis.verification.calibration import (
    GENERAL_MEASURES,
    Calibrator,
    Fusion,
    Limits,
    Pairs,
    PopulationFit,
    length_terms,
)
from whowrote.analysis.verification.fitting.trials import Trials
from whowrote.arrays import Flags, Floats, Ints

# The limits are quantiles of the distances in same-author trials, and at least `_LEAST_LIMITS`. All were tuned. The
# keys are whether other genres are known: a shift towards one of those is worth discounting early.
_FULL_AND_NO_SUPPORT = {True: (0.5, 0.82), False: (0.9, 0.99)}
_DECLINED_TOGETHER, _DECLINED_ALONE = 0.98, 0.995
_LEAST_LIMITS = {
    True: Limits(full_support=0.5, no_support=1.5, together=3.0, alone=3.0, allowance=1.1),
    # Without other genres to learn from, a few writers do not show how widely a population spreads.
    False: Limits(full_support=2.0, no_support=3.5, together=3.5, alone=4.5, allowance=0),
}
# The width is a Gaussian kernel's standard deviation, in log words.
_KNOTS, _KNOT_WIDTH = 10, 0.5
# Tuned. It is divided by the number of authors and not of trials, since one author's trials are not independent.
_L2_PENALTY = 0.02
_BOUND_STEP = 0.05


def fit_calibrator(trials: Trials) -> Calibrator:
    calibrator = Calibrator(_fusion(trials), _population_fit(trials.pairs, trials.is_same), np.array([np.inf]))
    return replace(calibrator, bound=np.array([empirical_bound(calibrator.ratios(trials.pairs).log10_lrs, trials)]))


def _fusion(trials: Trials) -> Fusion:
    """Logistic regression with equal weight on both answers, which minimises Cllr. Weights are not negative."""
    pairs, is_same = trials.pairs, trials.is_same
    ranges = np.column_stack([pairs.words.min(axis=0), pairs.words.max(axis=0)])
    terms, units = length_terms(pairs.words, ranges), np.maximum(pairs.values.std(axis=0), 1e-6)
    methods, size = len(units), terms.shape[1]
    penalty = (
        _L2_PENALTY / trials.authors * np.concatenate([np.ones(methods), np.full(size, 3), [0], np.ones(size - 1)])
    )
    best = minimise_cllr(pairs.values / units, terms, is_same, penalty, np.zeros(len(penalty)))
    weights, slopes, offsets = np.split(best, [methods, methods + size])
    return Fusion(ranges, weights / units / np.log(10), slopes, offsets / np.log(10))


def minimise_cllr(
    values: Floats, terms: Floats, is_same: Flags, penalty: Floats, prior: Floats, fixed: Floats | float = 0
) -> Floats:
    """A `Fusion`'s weights, slopes and offsets in natural logarithms, held towards `prior`. `fixed` is added to it."""
    signs, shares = np.where(is_same, 1, -1), np.where(is_same, 0.5 / is_same.sum(), 0.5 / (~is_same).sum())
    methods, size = values.shape[1], terms.shape[1]

    def cost(parameters: Floats) -> tuple[float, Floats]:
        weights, slopes, offsets = np.split(parameters, [methods, methods + size])
        scale, fused, moved = np.exp(terms @ slopes), values @ weights, parameters - prior
        margins = signs * (scale * fused + terms @ offsets + fixed)
        errors = -signs * shares * expit(-margins)
        gradient = np.concatenate([(errors * scale) @ values, (errors * scale * fused) @ terms, errors @ terms])
        return shares @ np.logaddexp(0, -margins) + penalty @ moved**2, gradient + 2 * penalty * moved

    # The first slope is fixed at 0, because the weights already set the scale.
    bounds = [(0, None)] * methods + [(0, 0)] + [(-2, 2)] * (size - 1) + [(None, None)] * size
    best: Floats = minimize(cost, prior, jac=True, method="L-BFGS-B", bounds=bounds).x
    return best


def _population_fit(pairs: Pairs, is_same: Flags) -> PopulationFit:
    """Local linear regression of each measure of atypicality on log length, in the same-author trials."""
    own = Pairs(pairs.values[is_same], pairs.words[is_same], pairs.atypicality[is_same])
    log_words, atypicality = np.log(own.words).ravel(), own.atypicality.reshape(2 * len(own.words), -1)
    knots = np.linspace(log_words.min(), log_words.max() + 1e-6, _KNOTS)
    kernel = np.exp(-0.5 * np.square((log_words - knots[:, None]) / _KNOT_WIDTH))
    kernel /= kernel.sum(axis=1, keepdims=True)
    # A line through each neighbourhood, or the trend with length would count as spread.
    gaps = log_words - (kernel @ log_words)[:, None]
    variances, trends = (kernel * gaps**2).sum(axis=1, keepdims=True) + 0.01, (kernel * gaps) @ atypicality
    means = kernel @ atypicality
    centres = means + trends / variances * (knots - kernel @ log_words)[:, None]
    spreads = np.sqrt(np.maximum(kernel @ atypicality**2 - means**2 - trends**2 / variances, 1e-12))
    knows_genres = atypicality.shape[1] > GENERAL_MEASURES
    fit = PopulationFit(knots, centres, spreads, np.array(_LEAST_LIMITS[knows_genres]))
    distances = fit.distances(own)
    full_support, no_support = np.quantile(distances.genre_shift, _FULL_AND_NO_SUPPORT[knows_genres])
    limits = Limits(
        full_support=full_support,
        no_support=max(no_support, full_support + 0.5),
        together=float(np.quantile(distances.together, _DECLINED_TOGETHER)),
        alone=float(np.quantile(distances.alone, _DECLINED_ALONE)),
        allowance=0,
    )
    return replace(fit, limits=np.maximum(limits, fit.limits))


def empirical_bound(log10_lrs: Floats, trials: Trials) -> float:
    """The largest ratio that would still be borne out, either way, had one more questioned text misled.

    This is the empirical bound of Vergeer and others (2016), with threads or works as the independent units. It is
    also below the number of pairs of authors who were compared.
    """
    same, different = log10_lrs[trials.is_same], log10_lrs[~trials.is_same]
    author_pairs, texts = _distinct(trials.writers[~trials.is_same]), _distinct(trials.sources[trials.is_same])
    bound = 0.0
    for step in np.arange(_BOUND_STEP, np.log10(min(author_pairs, texts)), _BOUND_STEP):
        holds_up = np.mean(same >= step) >= 10**step * (np.mean(different >= step) + 1 / texts)
        holds_down = np.mean(different <= -step) >= 10**step * (np.mean(same <= -step) + 1 / texts)
        if holds_up and holds_down:
            bound = round(float(step), 2)
    return bound


def _distinct(rows: Ints) -> int:
    return len(np.unique(rows, axis=0))
