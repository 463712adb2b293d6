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
    CALIBRATION_FILE,
    TOPICAL_INPUTS,
    AttributionCalibration,
    ClippedScaler,
    StrangerNetwork,
    TemperatureScaling,
    vector,
    verifier_inputs,
)
from whowrote.learning.validation.metrics import Answers

FITTING_CASES, TEST_CASES = 600, 150
# Tuned. `_DECAY` is the L2 penalty.
_NETWORKS, _HIDDEN_UNITS, _DECAY = 6, 8, 20


def _scale(inputs: np.ndarray) -> ClippedScaler:
    lowest, highest = np.quantile(inputs, [0.002, 0.998], axis=0)
    return ClippedScaler(lowest, highest, inputs.mean(axis=0), inputs.std(axis=0))


def _fit_softmax(trials: Sequence[Trial]) -> TemperatureScaling:
    """Maximum likelihood with an L2 penalty, on the trials that a candidate wrote."""
    known = [trial for trial in trials if trial.truth != NONE]
    inputs = np.array([vector(trial.observation.case_inputs()) for trial in known])
    scale, width = _scale(inputs), max(len(trial.observation.scores) for trial in known)
    inputs = np.column_stack([scale.apply(inputs), np.ones(len(known))])
    scores, absent = np.zeros((len(known), width)), np.full((len(known), width), -1e9)
    for row, trial in enumerate(known):
        count = len(trial.observation.scores)
        scores[row, :count], absent[row, :count] = trial.observation.scores, 0
    truth = np.eye(width)[[trial.truth for trial in known]]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = np.exp(inputs @ weights)[:, None] * scores
        logs = log_softmax(logits + absent, axis=1)
        by_log_slope = ((np.exp(logs) - truth) * logits).sum(axis=1)
        return weights @ weights - (logs * truth).sum(), 2 * weights + inputs.T @ by_log_slope

    return TemperatureScaling(scale, minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x)


def _fit_network(trials: Sequence[Trial], softmax: TemperatureScaling) -> StrangerNetwork:
    """Several small networks side by side, whose mean is steadier outside the simulated cases than any one.

    Half are blind to the topical inputs, because a real case often changes topic and a simulated one seldom does.
    """
    inputs = np.array([vector(t.observation.stranger_inputs(softmax.probabilities(t.observation))) for t in trials])
    scale, is_stranger = _scale(inputs), [trial.truth == NONE for trial in trials]
    seen = np.ones((_NETWORKS, inputs.shape[1]))
    seen[1::2, -TOPICAL_INPUTS:] = 0
    options = {"activation": "tanh", "solver": "lbfgs", "alpha": _DECAY, "max_iter": 200}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        networks = [
            MLPClassifier((_HIDDEN_UNITS,), random_state=seed, **options).fit(scale.apply(inputs) * own, is_stranger)
            for seed, own in enumerate(seen)
        ]
    hidden = np.hstack(
        [np.vstack([net.coefs_[0] * own[:, None], net.intercepts_[0]]) for net, own in zip(networks, seen, strict=True)]
    )
    output = np.append([each.coefs_[1] for each in networks], sum(each.intercepts_[1] for each in networks))
    return StrangerNetwork(scale, hidden, output / _NETWORKS)


def _fit_verifier_weights(trials: Sequence[Trial], softmax: TemperatureScaling, network: StrangerNetwork) -> np.ndarray:
    """L2-penalised logistic regression, with the networks' log-odds as an offset."""
    rows, offsets, is_stranger = [], [], np.array([trial.truth == NONE for trial in trials])
    for trial in trials:
        among = softmax.probabilities(trial.observation)
        offsets.append(network.log_odds(trial.observation, among))
        rows.append(verifier_inputs(offsets[-1], among, trial.verified))
    inputs = np.array(rows)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = offsets + inputs @ weights
        cost = (np.logaddexp(0, log_odds) - is_stranger * log_odds).sum()
        return weights @ weights + cost, 2 * weights + inputs.T @ (expit(log_odds) - is_stranger)

    return minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x


def fit(trials: Sequence[Trial]) -> AttributionCalibration:
    softmax = _fit_softmax(trials)
    network = _fit_network(trials, softmax)
    return AttributionCalibration(softmax, network, _fit_verifier_weights(trials, softmax, network))


def answers(calibration: AttributionCalibration, trials: Sequence[Trial]) -> Answers:
    """The likeliest outcome of each trial, where the last class is none of the candidates."""
    width = max(len(trial.observation.scores) for trial in trials)
    table = np.zeros((len(trials), width + 1))
    for row, trial in zip(table, trials, strict=True):
        among, row[-1] = calibration.probabilities(trial.observation, trial.verified)
        row[: len(among)] = among * (1 - row[-1])
    truth, cases = np.array([(trial.truth % (width + 1), trial.case) for trial in trials]).T
    return Answers([str(n) for n in range(width + 1)], truth, table.argmax(axis=1), table.max(axis=1), cases)


def write(calibration: AttributionCalibration, tests: Sequence[Trial]) -> None:
    reliability = [each.model_dump() for each in answers(calibration, tests).breakdown().reliability]
    stored = {
        "choice": asdict(calibration.softmax),
        "doubt": asdict(calibration.network),
        "revision": calibration.verifier_weights,
    }
    stored |= {"trials": len(tests), "reliability": reliability}
    CALIBRATION_FILE.write_text(json.dumps(stored, default=lambda array: array.round(5).tolist()) + "\n", "utf-8")


if __name__ == "__main__":
    write(
        fit([trial for case in range(FITTING_CASES) for trial in simulate(case)]),
        [trial for case in range(TEST_CASES) for trial in simulate(case, held_out=True)],
    )
