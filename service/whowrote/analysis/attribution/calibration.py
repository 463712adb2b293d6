"""From the candidates' scores to probabilities, by two logistic models that were fitted on simulated cases.

    P(candidate | one of them) = softmax(choice_scores @ w), where log w is linear in `case_inputs`
    logit P(stranger) is linear in `stranger_inputs`, plus the log prior odds

A case has too few known texts to calibrate itself, and no strangers at all. What it can show is how its own texts
score when they are left out, and those figures are among the inputs. `models/attribution_calibration.py` does the
fitting, and the weights are stored in the bundled verifiers.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from pydantic import BaseModel

from whowrote.analysis.attribution.inputs import Variant, case_inputs, choice_scores, stranger_inputs
from whowrote.analysis.attribution.observation import Observation
from whowrote.analysis.profile.model import unpack
from whowrote.arrays import Array, Floats
from whowrote.learning.card import Bin


class Reliability(BaseModel):
    """On simulated cases that the fit left out."""

    trials: int
    bins: list[Bin]


@dataclass(frozen=True)
class ClippedScaler:
    """Z-scores of inputs that are first held inside the range that was simulated, and a 1 for the intercept."""

    lowest: Floats
    highest: Floats
    means: Floats
    deviations: Floats

    def apply(self, inputs: Floats) -> Floats:
        scores = (np.clip(inputs, self.lowest, self.highest) - self.means) / self.deviations
        return np.concatenate([scores, np.ones_like(scores[..., :1])], axis=-1)


@dataclass(frozen=True)
class Linear:
    scale: ClippedScaler
    weights: Floats

    def apply(self, inputs: Floats) -> Floats:
        return self.scale.apply(inputs) @ self.weights


class Choice(NamedTuple):
    """`weights` are those of the variant's methods in this case."""

    probabilities: Floats
    weights: Floats


def choose(model: Linear, variant: Variant, observation: Observation) -> Choice:
    weights = np.exp(model.apply(case_inputs(observation)))
    logits = choice_scores(variant, observation) @ weights
    return Choice(np.exp(logits - np.logaddexp.reduce(logits)), weights)


@dataclass(frozen=True)
class Calibration:
    """That of one variant. `tested` is its `Reliability`, as JSON."""

    choice: Linear
    stranger: Linear
    tested: Array

    @classmethod
    def stored(cls, arrays: Mapping[str, Array], variant: Variant) -> Self:
        found: Self = unpack(cls, dict(arrays), variant.name)
        return found

    @property
    def reliability(self) -> Reliability:
        return Reliability.model_validate_json(self.tested.tobytes())

    def probabilities(self, variant: Variant, observation: Observation, prior_odds: float = 1) -> tuple[Choice, float]:
        """Among the candidates, and of none of them. By default a stranger is as likely as all of them together."""
        choice = choose(self.choice, variant, observation)
        evidence = self.stranger.apply(stranger_inputs(variant, observation, choice.probabilities))
        odds = prior_odds * math.exp(evidence)
        return choice, odds / (1 + odds)
