"""From a panel's scores to probabilities, by a calibration that was fitted on simulated cases.

A case has too few known texts to calibrate itself, and no strangers at all. What it can show is how its own texts
score when they are left out, and those figures are among the calibration's inputs.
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

VERDICT_FILE = Path(__file__).parents[2] / "resources" / "attribution-calibration.json"
_LONGEST_WORDS = 2000
_SMALL = 0.02
# The last inputs of a lead say how like the known texts a text is, which a change of topic also moves.
TOPICAL_INPUTS = 2


class Opinion(NamedTuple):
    """A verifier's unbounded ratio for the leading candidate, and from 0 to 1 how well the texts fit its population."""

    log10_lr: float
    trust: float


NO_OPINION = Opinion(0, 0)


@dataclass(frozen=True)
class Yardstick:
    """By candidate: how much they wrote, and how their left-out pieces and the others' compare with them."""

    words: Ints
    piece_words: Floats
    is_divided: Floats
    own_scores: Floats
    own_likeness: Floats
    other_likeness: Floats
    own_spread: float
    other_spread: float
    accuracy: float


@dataclass(frozen=True)
class Observation:
    """A questioned text's ridge score and mean cosine for each candidate."""

    scores: Floats
    likeness: Floats
    words: int
    yardstick: Yardstick

    def setting(self) -> Floats:
        """What decides how much a gap between two scores is worth."""
        known = self.yardstick
        return np.array(
            [
                math.log(min(max(self.words, 1), _LONGEST_WORDS)),
                math.log(len(self.scores)),
                1 / len(self.scores),
                np.log(known.words).mean(),
                np.log(known.piece_words).mean(),
                known.is_divided.mean(),
                known.own_scores.mean(),
                known.accuracy,
                math.log(known.own_spread + _SMALL),
                math.log(known.other_spread + _SMALL),
            ]
        )

    def lead(self, among: Floats) -> Floats:
        """What tells the leading candidate's own text from a stranger's."""
        known, best = self.yardstick, int(among.argmax())
        score, others = self.scores[best], np.arange(len(among)) != best
        likeness, own, other = (np.log(x + _SMALL) for x in (self.likeness, known.own_likeness, known.other_likeness))
        excess, usual_excess = likeness - other, max(own[best] - other[best], 0) + _SMALL
        return np.array(
            [
                *self.setting(),
                *(np.log(amounts[best]) - np.log(amounts).mean() for amounts in (known.words, known.piece_words)),
                math.log(among[best] / (among[others].sum() + 1e-4)),
                score,
                score - self.scores[others].max(),
                score / (max(known.own_scores[best], 0) + 5 * _SMALL),
                score / (max(known.own_scores.mean(), 0) + 5 * _SMALL),
                score / (known.other_spread + _SMALL),
                (score - self.scores[others].max()) / (known.own_spread + _SMALL),
                (score - known.own_scores[best]) / (known.own_spread + _SMALL),
                known.own_scores[best] / (known.own_spread + _SMALL),
                (excess[best] - excess[others].mean()) / usual_excess,
                np.tanh(excess[best] / usual_excess / 4),
                excess[others].mean(),
            ]
        )


@dataclass(frozen=True)
class Scale:
    """Z-scores of inputs that are first held inside the range that was simulated."""

    lowest: Floats
    highest: Floats
    means: Floats
    deviations: Floats

    def apply(self, inputs: Floats) -> Floats:
        return (np.clip(inputs, self.lowest, self.highest) - self.means) / self.deviations


@dataclass(frozen=True)
class Choice:
    """A softmax of the scores. `weights` turn a setting into the logarithm of its slope."""

    scale: Scale
    weights: Floats

    def probabilities(self, observation: Observation) -> Floats:
        logits = math.exp(np.append(self.scale.apply(observation.setting()), 1) @ self.weights) * observation.scores
        probabilities: Floats = np.exp(logits - np.logaddexp.reduce(logits))
        return probabilities


@dataclass(frozen=True)
class Doubt:
    """The log-odds of a stranger, from a network with one hidden layer. Each layer's last row is its bias."""

    scale: Scale
    hidden: Floats
    output: Floats

    def log_odds(self, lead: Floats) -> float:
        hidden = np.tanh(np.append(self.scale.apply(lead), 1) @ self.hidden)
        return float(np.append(hidden, 1) @ self.output)


@dataclass(frozen=True)
class AttributionCalibration:
    """`revision` weighs the inputs by which an opinion changes the log-odds of a stranger.

    `trials` and `reliability` are from simulated cases on writers that the fit never saw.
    """

    choice: Choice
    doubt: Doubt
    revision: Floats
    trials: int = 0
    reliability: tuple[Bin, ...] = ()
    digest: str = ""

    @classmethod
    @cache
    def bundled(cls) -> Self:
        content = VERDICT_FILE.read_text("utf-8")
        stored = json.loads(content)
        scales, arrays = {}, {}
        for part in ("choice", "doubt"):
            scales[part] = Scale(**{key: np.array(value) for key, value in stored[part].pop("scale").items()})
            arrays[part] = {key: np.array(value) for key, value in stored[part].items()}
        return cls(
            Choice(scales["choice"], **arrays["choice"]),
            Doubt(scales["doubt"], **arrays["doubt"]),
            np.array(stored["revision"]),
            stored["trials"],
            tuple(Bin(**each) for each in stored["reliability"]),
            hashlib.sha256(content.encode()).hexdigest(),
        )

    def probabilities(
        self, observation: Observation, opinion: Opinion = NO_OPINION, prior_odds: float = 1
    ) -> tuple[Floats, float]:
        """Among the candidates, and of none of them. By default a stranger is as likely as all of them together."""
        among = self.choice.probabilities(observation)
        log_odds = self.doubt.log_odds(observation.lead(among))
        odds = prior_odds * math.exp(log_odds + revision_inputs(log_odds, among, opinion) @ self.revision)
        return among, odds / (1 + odds)


def revision_inputs(log_odds: float, among: Floats, opinion: Opinion) -> Floats:
    """All zero for an opinion that deserves no trust. It is on the leader, so it counts as far as they lead."""
    ratio, crowd = math.asinh(opinion.log10_lr), math.log(len(among))
    inputs: Floats = np.array([log_odds, log_odds * crowd, ratio, ratio * crowd, ratio * among.max(), crowd, 1])
    return inputs * opinion.trust
