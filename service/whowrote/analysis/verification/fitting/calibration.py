"""Learns a `Judge` from trials whose answers are known."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from whowrote.analysis.verification.calibration import GENERAL_SIGNS, Fusion, Judge, Pairs, PopulationFit, length_terms
from whowrote.analysis.verification.fitting.trials import Trials
from whowrote.arrays import Flags, Floats, Ints

# Shares of same-author trials. Where genres can be told apart, texts that lean towards one are worth doubting.
_FADING_AND_FADED = {True: (0.5, 0.82), False: (0.9, 0.99)}
_DECLINED_TOGETHER, _DECLINED_ALONE = 0.98, 0.995
# Without other genres to learn from, a few writers do not show how widely a population spreads.
_LEAST_LIMITS = {True: np.array([0.5, 1.5, 3.0, 3.0, 1.1]), False: np.array([2.0, 3.5, 3.5, 4.5, 0])}
_KNOTS, _KNOT_WIDTH = 10, 0.5
# The penalty on the fusion's parameters, over the number of authors.
_CAUTION = 0.02
_BOUND_STEP = 0.05


def fit_judge(trials: Trials) -> Judge:
    judge = Judge(_fusion(trials), _fit(trials.pairs, trials.is_same), np.array([np.inf]))
    return replace(judge, bound=np.array([_bound(judge.rule(trials.pairs).log10_lrs, trials)]))


def _fusion(trials: Trials) -> Fusion:
    """Logistic regression with equal weight on both answers, which minimises Cllr. No method may count backwards."""
    pairs, is_same = trials.pairs, trials.is_same
    ranges = np.column_stack([pairs.words.min(axis=0), pairs.words.max(axis=0)])
    terms, units = length_terms(pairs.words, ranges), np.maximum(pairs.values.std(axis=0), 1e-6)
    values, signs = pairs.values / units, np.where(is_same, 1, -1)
    shares = np.where(is_same, 0.5 / is_same.sum(), 0.5 / (~is_same).sum())
    methods, size = len(units), terms.shape[1]
    caution = _CAUTION / trials.authors * np.concatenate([np.ones(methods), np.full(size, 3), [0], np.ones(size - 1)])

    def cost(parameters: Floats) -> tuple[float, Floats]:
        weights, slopes, offsets = np.split(parameters, [methods, methods + size])
        steepness, fused = np.exp(terms @ slopes), values @ weights
        margins = signs * (steepness * fused + terms @ offsets)
        errors = -signs * shares * expit(-margins)
        gradient = np.concatenate([(errors * steepness) @ values, (errors * steepness * fused) @ terms, errors @ terms])
        return shares @ np.logaddexp(0, -margins) + caution @ parameters**2, gradient + 2 * caution * parameters

    limits = [(0, None)] * methods + [(0, 0)] + [(-2, 2)] * (size - 1) + [(None, None)] * size
    best = minimize(cost, np.zeros(methods + 2 * size), jac=True, method="L-BFGS-B", bounds=limits).x
    weights, slopes, offsets = np.split(best, [methods, methods + size])
    return Fusion(ranges, weights / units / np.log(10), slopes, offsets / np.log(10))


def _fit(pairs: Pairs, is_same: Flags) -> PopulationFit:
    own = Pairs(pairs.values[is_same], pairs.words[is_same], pairs.strangeness[is_same])
    log_words, strangeness = np.log(own.words).ravel(), own.strangeness.reshape(2 * len(own.words), -1)
    knots = np.linspace(log_words.min(), log_words.max() + 1e-6, _KNOTS)
    nearness = np.exp(-0.5 * np.square((log_words - knots[:, None]) / _KNOT_WIDTH))
    nearness /= nearness.sum(axis=1, keepdims=True)
    # A line through each neighbourhood, or the trend with length would count as spread.
    gaps = log_words - (nearness @ log_words)[:, None]
    variances, trends = (nearness * gaps**2).sum(axis=1, keepdims=True) + 0.01, (nearness * gaps) @ strangeness
    means = nearness @ strangeness
    centres = means + trends / variances * (knots - nearness @ log_words)[:, None]
    spreads = np.sqrt(np.maximum(nearness @ strangeness**2 - means**2 - trends**2 / variances, 1e-12))
    knows_genres = strangeness.shape[1] > GENERAL_SIGNS
    fit = PopulationFit(knots, centres, spreads, _LEAST_LIMITS[knows_genres])
    leaning, together, alone = fit.distances(own)
    fading, faded = np.quantile(leaning, _FADING_AND_FADED[knows_genres])
    declined = np.quantile(together, _DECLINED_TOGETHER), np.quantile(alone, _DECLINED_ALONE)
    return replace(fit, limits=np.maximum(np.array([fading, max(faded, fading + 0.5), *declined, 0]), fit.limits))


def _bound(log10_lrs: Floats, trials: Trials) -> float:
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
