"""From the candidates' ridge scores to probabilities, by three models that were fitted on simulated cases.

    P(candidate | one of them) = softmax(scores / T), where log T is linear in `case_inputs`
    logit P(stranger) = the mean logit of six small neural networks on `stranger_inputs`
                        + a term that is linear in `verifier_inputs` + log prior odds

A case has too few known texts to calibrate itself, and no strangers at all. What it can show is how its own texts
score in cross-validation, and those figures are among the inputs. `models/attribution_calibration.py` does the fitting.
The inputs were chosen by trial, and their order is that of the stored weights.
"""

import hashlib
import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from whowrote.arrays import Floats, Ints
from whowrote.learning.card import Bin

CALIBRATION_FILE = Path(__file__).parents[2] / "resources" / "attribution-calibration.json"
# The longest simulated question. A longer text gains no further confidence.
_LONGEST_WORDS = 2000
# Keep logarithms and quotients finite. The stored weights were fitted with these values.
_EPSILON, _SCORE_FLOOR = 0.02, 0.1
# The last `stranger_inputs` are cosines with the known texts, which a change of topic also moves.
TOPICAL_INPUTS = 2


class VerifierScore(NamedTuple):
    """A verifier's unbounded ratio for the best candidate, and from 0 to 1 how well the texts fit its population."""

    log10_lr: float
    weight: float


NOT_VERIFIED = VerifierScore(0, 0)


@dataclass(frozen=True)
class CrossValidation:
    """How the known pieces score when their group is left out. Arrays have the shape (candidates,)."""

    words: Ints
    piece_words: Floats  # The mean length of a piece.
    is_divided: Floats  # 1 if parts of one text or group stand in for groups.
    own_scores: Floats  # The mean score of a candidate's own pieces.
    own_cosines: Floats  # Their mean cosine with the candidate's pieces of other groups.
    other_cosines: Floats  # The same for the other candidates' pieces.
    own_spread: float  # The standard deviation of target scores, about `own_scores`.
    other_spread: float  # That of non-target scores.
    accuracy: float  # Balanced over the candidates.


@dataclass(frozen=True)
class Observation:
    """A questioned text's ridge score and mean cosine for each candidate, both of shape (candidates,)."""

    scores: Floats
    cosines: Floats
    words: int
    validation: CrossValidation

    def case_inputs(self) -> dict[str, float]:
        """What decides how much a gap between two scores is worth."""
        known = self.validation
        return {
            "log_questioned_words": math.log(min(max(self.words, 1), _LONGEST_WORDS)),
            "log_candidates": math.log(len(self.scores)),
            "chance_accuracy": 1 / len(self.scores),
            "mean_log_known_words": np.log(known.words).mean(),
            "mean_log_piece_words": np.log(known.piece_words).mean(),
            "share_divided": known.is_divided.mean(),
            "mean_own_score": known.own_scores.mean(),
            "accuracy": known.accuracy,
            "log_own_spread": math.log(known.own_spread + _EPSILON),
            "log_other_spread": math.log(known.other_spread + _EPSILON),
        }

    def stranger_inputs(self, among: Floats) -> dict[str, float]:
        """What tells the best candidate's own text from a stranger's. `among` are the closed-set probabilities."""
        known, best = self.validation, int(among.argmax())
        score, own_score, others = self.scores[best], known.own_scores[best], np.arange(len(among)) != best
        margin, own_spread = score - self.scores[others].max(), known.own_spread + _EPSILON
        cosines, own, other = (np.log(x + _EPSILON) for x in (self.cosines, known.own_cosines, known.other_cosines))
        # How much nearer the text is to each candidate than non-targets are, and how much nearer targets are.
        excess, usual_excess = cosines - other, max(own[best] - other[best], 0) + _EPSILON
        return self.case_inputs() | {
            "relative_log_known_words": np.log(known.words[best]) - np.log(known.words).mean(),
            "relative_log_piece_words": np.log(known.piece_words[best]) - np.log(known.piece_words).mean(),
            "closed_set_logit": math.log(among[best] / (among[others].sum() + 1e-4)),
            "score": score,
            "margin": margin,
            "score_over_own_score": score / (max(own_score, 0) + _SCORE_FLOOR),
            "score_over_mean_own_score": score / (max(known.own_scores.mean(), 0) + _SCORE_FLOOR),
            "z_among_non_targets": score / (known.other_spread + _EPSILON),
            "margin_over_spread": margin / own_spread,
            "z_among_targets": (score - own_score) / own_spread,
            "own_score_over_spread": own_score / own_spread,
            "excess_cosine_margin": (excess[best] - excess[others].mean()) / usual_excess,
            "excess_cosine": np.tanh(excess[best] / usual_excess / 4),
            "others_excess_cosine": excess[others].mean(),
        }


def vector(inputs: dict[str, float]) -> Floats:
    return np.array(list(inputs.values()))


@dataclass(frozen=True)
class ClippedScaler:
    """Z-scores of inputs that are first held inside the range that was simulated."""

    lowest: Floats
    highest: Floats
    means: Floats
    deviations: Floats

    def apply(self, inputs: Floats) -> Floats:
        return (np.clip(inputs, self.lowest, self.highest) - self.means) / self.deviations


@dataclass(frozen=True)
class TemperatureScaling:
    """softmax(scores / T), where log(1 / T) = [z, 1] . `weights`, and z are the scaled `case_inputs`."""

    scale: ClippedScaler
    weights: Floats

    def probabilities(self, observation: Observation) -> Floats:
        inputs = np.append(self.scale.apply(vector(observation.case_inputs())), 1)
        logits = math.exp(inputs @ self.weights) * observation.scores
        probabilities: Floats = np.exp(logits - np.logaddexp.reduce(logits))
        return probabilities


@dataclass(frozen=True)
class StrangerNetwork:
    """logit P(stranger) = [tanh([z, 1] @ `hidden`), 1] . `output`, where z are the scaled `stranger_inputs`.

    It is the mean of several perceptrons, whose hidden layers stand side by side.
    """

    scale: ClippedScaler
    hidden: Floats  # (inputs + 1, units)
    output: Floats  # (units + 1,)

    def log_odds(self, observation: Observation, among: Floats) -> float:
        hidden = np.tanh(np.append(self.scale.apply(vector(observation.stranger_inputs(among))), 1) @ self.hidden)
        return float(np.append(hidden, 1) @ self.output)


@dataclass(frozen=True)
class AttributionCalibration:
    """`trials` and `reliability` are from simulated cases on writers that the fit never saw."""

    softmax: TemperatureScaling
    network: StrangerNetwork
    verifier_weights: Floats
    trials: int = 0
    reliability: tuple[Bin, ...] = ()
    digest: str = ""

    @classmethod
    @cache
    def bundled(cls) -> Self:
        content = CALIBRATION_FILE.read_text("utf-8")
        stored = json.loads(content)
        scales, arrays = {}, {}
        for part in ("choice", "doubt"):
            scales[part] = ClippedScaler(**{key: np.array(value) for key, value in stored[part].pop("scale").items()})
            arrays[part] = {key: np.array(value) for key, value in stored[part].items()}
        return cls(
            TemperatureScaling(scales["choice"], **arrays["choice"]),
            StrangerNetwork(scales["doubt"], **arrays["doubt"]),
            np.array(stored["revision"]),
            stored["trials"],
            tuple(Bin(**each) for each in stored["reliability"]),
            hashlib.sha256(content.encode()).hexdigest(),
        )

    def probabilities(
        self, observation: Observation, verified: VerifierScore = NOT_VERIFIED, prior_odds: float = 1
    ) -> tuple[Floats, float]:
        """Among the candidates, and of none of them. By default a stranger is as likely as all of them together."""
        among = self.softmax.probabilities(observation)
        log_odds = self.network.log_odds(observation, among)
        odds = prior_odds * math.exp(log_odds + verifier_inputs(log_odds, among, verified) @ self.verifier_weights)
        return among, odds / (1 + odds)


def verifier_inputs(log_odds: float, among: Floats, verified: VerifierScore) -> Floats:
    """For the logistic regression that corrects the networks' `log_odds`. All are 0 outside the population."""
    ratio, log_candidates = math.asinh(verified.log10_lr), math.log(len(among))
    inputs = {
        "log_odds": log_odds,
        "log_odds_by_candidates": log_odds * log_candidates,
        "ratio": ratio,
        "ratio_by_candidates": ratio * log_candidates,
        # The ratio is for the best candidate only, so it counts as far as they lead.
        "ratio_by_probability": ratio * among.max(),
        "log_candidates": log_candidates,
        "intercept": 1,
    }
    return vector(inputs) * verified.weight
