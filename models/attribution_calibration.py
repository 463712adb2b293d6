"""Fits the calibration of attribution on simulated cases. `models.build` stores it in the verifiers."""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from models.attribution_cases import NONE, Trial, is_novel, simulate
from whowrote.analysis.attribution.calibration import Calibration, ClippedScaler, Linear, Reliability, choose
from whowrote.analysis.attribution.inputs import (
    FAMILIAR,
    FOREIGN,
    PLAIN,
    PRINTED,
    Variant,
    case_inputs,
    choice_scores,
    stranger_inputs,
)
from whowrote.analysis.profile.model import pack
from whowrote.analysis.verification.model import Verifier
from whowrote.arrays import Array, Floats
from whowrote.learning.validation.metrics import Answers

CASES, _TESTED_ONE_IN = 1000, 4
# Tuned L2 penalties: on how differently the methods' weights depend on the case, and on the weights themselves.
_SHARED_PENALTY, _CHOICE_PENALTY = 5, 0.1
# Tuned. All but the first serve cases that are unlike the simulated ones, where large weights make for firm errors.
_STRANGER_PENALTIES = {FAMILIAR: 20, FOREIGN: 250, PLAIN: 250, PRINTED: 600}
# Tuned. Only the novels' questions change subject as real ones do, so they count more where the genre is unknown.
_NOVEL_WEIGHT = 5.0
# Tuned. The corpora have too few novelists of each period to give strangers as near as real ones are.
_PRINTED_STRANGER_WEIGHT = 1.5
# Tuned. Writers of another list or firm are more alike than a population's own, which raises every ratio of a case.
# This share of the cases have theirs raised, by up to so much in log10.
_RAISED_SHARE, _LARGEST_RISE = 0.3, 1.5


def _scale(inputs: Floats) -> ClippedScaler:
    lowest, highest = np.quantile(inputs, [0.002, 0.998], axis=0)
    clipped = inputs.clip(lowest, highest)
    return ClippedScaler(lowest, highest, clipped.mean(axis=0), clipped.std(axis=0) + 1e-6)


def _is_novel(trial: Trial) -> bool:
    return is_novel(trial.corpus)


def _from_elsewhere(trial: Trial) -> Trial:
    rng, found = random.Random(-trial.case), trial.observation.comparison
    assert found
    rise = rng.uniform(0, _LARGEST_RISE) * (rng.random() < _RAISED_SHARE)
    return replace(trial, observation=replace(trial.observation, comparison=replace(found, ratios=found.ratios + rise)))


def _fit_choice(variant: Variant, trials: Sequence[Trial]) -> Linear:
    """Penalised maximum likelihood, on the trials that a candidate wrote."""
    known = [trial for trial in trials if trial.truth != NONE]
    inputs = np.array([case_inputs(trial.observation) for trial in known])
    scale, width = _scale(inputs), max(len(trial.observation.known.words) for trial in known)
    inputs, methods = scale.apply(inputs), len(variant.choosing)
    scores, absent = np.zeros((len(known), width, methods)), np.full((len(known), width), -1e9)
    for row, trial in enumerate(known):
        own = choice_scores(variant, trial.observation)
        scores[row, : len(own)], absent[row, : len(own)] = own, 0
    truth = np.eye(width)[[trial.truth for trial in known]]

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(-1, methods)
        slopes, apart = np.exp(inputs @ weights), weights - weights.mean(axis=1, keepdims=True)
        apart[-1] = 0
        logs = log_softmax(np.einsum("tcm,tm->tc", scores, slopes) + absent, axis=1)
        gradient = inputs.T @ (np.einsum("tc,tcm->tm", np.exp(logs) - truth, scores) * slopes)
        cost = _SHARED_PENALTY * np.square(apart).sum() + _CHOICE_PENALTY * flat @ flat - (logs * truth).sum()
        return cost, (gradient + 2 * _SHARED_PENALTY * apart + 2 * _CHOICE_PENALTY * weights).ravel()

    best = minimize(loss, np.zeros(inputs.shape[1] * methods), jac=True, method="L-BFGS-B", options={"maxiter": 100})
    return Linear(scale, best.x.reshape(-1, methods))


def _fit_stranger(variant: Variant, trials: Sequence[Trial], choice: Linear) -> Linear:
    observations = [trial.observation for trial in trials]
    inputs = np.array([stranger_inputs(variant, o, choose(choice, variant, o).probabilities) for o in observations])
    scale, weights = _scale(inputs), np.array([_NOVEL_WEIGHT if _is_novel(trial) else 1.0 for trial in trials])
    is_stranger = np.array([trial.truth == NONE for trial in trials])
    weights[is_stranger] *= _PRINTED_STRANGER_WEIGHT if variant is PRINTED else 1
    regression = LogisticRegression(C=1 / _STRANGER_PENALTIES[variant], fit_intercept=False, solver="newton-cholesky")
    regression.fit(scale.apply(inputs), is_stranger, weights / weights.mean())
    return Linear(scale, regression.coef_[0])


def _fit(variant: Variant, trials: Sequence[Trial]) -> Calibration:
    choice = _fit_choice(variant, trials)
    return Calibration(choice, _fit_stranger(variant, trials, choice), np.zeros(0, np.uint8))


def _reliability(variant: Variant, calibration: Calibration, trials: Sequence[Trial]) -> Reliability:
    """Of the likeliest outcome of each trial, where the last class is none of the candidates."""
    width = max(len(trial.observation.known.words) for trial in trials)
    table = np.zeros((len(trials), width + 1))
    for row, trial in zip(table, trials, strict=True):
        (among, _), row[-1] = calibration.probabilities(variant, trial.observation)
        row[: len(among)] = among * (1 - row[-1])
    truth, cases = np.array([(trial.truth % (width + 1), trial.case) for trial in trials]).T
    answers = Answers([str(n) for n in range(width + 1)], truth, table.argmax(axis=1), table.max(axis=1), cases)
    return Reliability(trials=len(trials), bins=answers.breakdown().reliability)


def fit(trials: Sequence[Trial]) -> dict[str, Array]:
    """Each variant is tested on cases that a first fit leaves out, and is then fitted on all of its cases."""
    arrays: dict[str, Array] = {}
    for variant, own in (
        (FAMILIAR, [_from_elsewhere(trial) for trial in trials if not _is_novel(trial)]),
        (PRINTED, [trial for trial in trials if _is_novel(trial)]),
        (FOREIGN, trials),
        (PLAIN, trials),
    ):
        first = _fit(variant, [trial for trial in own if trial.case % _TESTED_ONE_IN])
        tested = _reliability(variant, first, [trial for trial in own if not trial.case % _TESTED_ONE_IN])
        as_bytes = np.frombuffer(tested.model_dump_json().encode(), np.uint8)
        arrays |= pack(replace(_fit(variant, own), tested=as_bytes), variant.name)
    return arrays


def fit_for(verifier: Verifier) -> dict[str, Array]:
    """With the English verifier. The weights serve the other languages too."""
    return fit(list(simulate(verifier, range(CASES))))
