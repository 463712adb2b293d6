"""Fits the calibration of attribution on simulated cases: `uv run python -m models.attribution_calibration`."""

import json
import warnings
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from models.attribution_cases import NONE, Trial, simulate
from whowrote.analysis.attribution.calibration import (
    TOPICAL_INPUTS,
    VERDICT_FILE,
    AttributionCalibration,
    Choice,
    Doubt,
    Scale,
    revision_inputs,
)
from whowrote.learning.validation.metrics import Answers

FITTING_CASES, TEST_CASES = 600, 150
_NETWORKS, _HIDDEN_UNITS, _DECAY = 6, 8, 20


def _scale(inputs: np.ndarray) -> Scale:
    lowest, highest = np.quantile(inputs, [0.002, 0.998], axis=0)
    return Scale(lowest, highest, inputs.mean(axis=0), inputs.std(axis=0))


def _fit_choice(trials: Sequence[Trial]) -> Choice:
    known = [trial for trial in trials if trial.truth != NONE]
    settings = np.array([trial.observation.setting() for trial in known])
    scale, width = _scale(settings), max(len(trial.observation.scores) for trial in known)
    settings = np.column_stack([scale.apply(settings), np.ones(len(known))])
    scores, absent = np.zeros((len(known), width)), np.full((len(known), width), -1e9)
    for row, trial in enumerate(known):
        count = len(trial.observation.scores)
        scores[row, :count], absent[row, :count] = trial.observation.scores, 0
    truth = np.eye(width)[[trial.truth for trial in known]]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = np.exp(settings @ weights)[:, None] * scores
        logs = log_softmax(logits + absent, axis=1)
        by_log_slope = ((np.exp(logs) - truth) * logits).sum(axis=1)
        return weights @ weights - (logs * truth).sum(), 2 * weights + settings.T @ by_log_slope

    return Choice(scale, minimize(loss, np.zeros(settings.shape[1]), jac=True, method="L-BFGS-B").x)


def _fit_doubt(trials: Sequence[Trial], choice: Choice) -> Doubt:
    """Several small networks side by side, whose mean is steadier outside the simulated cases than any one.

    Half are blind to the topical inputs, because a real case often changes topic and a simulated one seldom does.
    """
    leads = np.array([trial.observation.lead(choice.probabilities(trial.observation)) for trial in trials])
    scale, is_stranger = _scale(leads), [trial.truth == NONE for trial in trials]
    seen = np.ones((_NETWORKS, leads.shape[1]))
    seen[1::2, -TOPICAL_INPUTS:] = 0
    options = {"activation": "tanh", "solver": "lbfgs", "alpha": _DECAY, "max_iter": 200}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        networks = [
            MLPClassifier((_HIDDEN_UNITS,), random_state=seed, **options).fit(scale.apply(leads) * own, is_stranger)
            for seed, own in enumerate(seen)
        ]
    hidden = np.hstack(
        [np.vstack([net.coefs_[0] * own[:, None], net.intercepts_[0]]) for net, own in zip(networks, seen, strict=True)]
    )
    output = np.append([each.coefs_[1] for each in networks], sum(each.intercepts_[1] for each in networks))
    return Doubt(scale, hidden, output / _NETWORKS)


def _fit_revision(trials: Sequence[Trial], choice: Choice, doubt: Doubt) -> np.ndarray:
    rows, offsets, is_stranger = [], [], np.array([trial.truth == NONE for trial in trials])
    for trial in trials:
        among = choice.probabilities(trial.observation)
        offsets.append(doubt.log_odds(trial.observation.lead(among)))
        rows.append(revision_inputs(offsets[-1], among, trial.opinion))
    inputs = np.array(rows)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = offsets + inputs @ weights
        cost = (np.logaddexp(0, log_odds) - is_stranger * log_odds).sum()
        return weights @ weights + cost, 2 * weights + inputs.T @ (expit(log_odds) - is_stranger)

    return minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x


def fit(trials: Sequence[Trial]) -> AttributionCalibration:
    choice = _fit_choice(trials)
    doubt = _fit_doubt(trials, choice)
    return AttributionCalibration(choice, doubt, _fit_revision(trials, choice, doubt))


def answers(verdict: AttributionCalibration, trials: Sequence[Trial]) -> Answers:
    """The likeliest outcome of each trial, where the last class is none of the candidates."""
    width = max(len(trial.observation.scores) for trial in trials)
    table = np.zeros((len(trials), width + 1))
    for row, trial in zip(table, trials, strict=True):
        among, row[-1] = verdict.probabilities(trial.observation, trial.opinion)
        row[: len(among)] = among * (1 - row[-1])
    truth, cases = np.array([(trial.truth % (width + 1), trial.case) for trial in trials]).T
    return Answers([str(n) for n in range(width + 1)], truth, table.argmax(axis=1), table.max(axis=1), cases)


def write(verdict: AttributionCalibration, tests: Sequence[Trial]) -> None:
    reliability = [each.model_dump() for each in answers(verdict, tests).breakdown().reliability]
    stored = {"choice": asdict(verdict.choice), "doubt": asdict(verdict.doubt), "revision": verdict.revision}
    stored |= {"trials": len(tests), "reliability": reliability}
    VERDICT_FILE.write_text(json.dumps(stored, default=lambda array: array.round(5).tolist()) + "\n", "utf-8")


if __name__ == "__main__":
    write(
        fit([trial for case in range(FITTING_CASES) for trial in simulate(case)]),
        [trial for case in range(TEST_CASES) for trial in simulate(case, held_out=True)],
    )
