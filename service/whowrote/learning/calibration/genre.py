"""Fits a `GenreEffect` to a classifier's out-of-fold answers."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from whowrote.arrays import Flags, Floats
from whowrote.errors import InvalidInputError
from whowrote.learning.data.corpus import Task
from whowrote.learning.data.sample import Sample
from whowrote.learning.model import GenreEffect, adjusted
from whowrote.learning.recipe import GenreSpec, LearnerSpec, Recipe
from whowrote.learning.validation.cross_validation import Outcomes, fit_classifier

_DETECTOR = Recipe(target="genre", folds=2, learner=LearnerSpec(loss="squared_hinge", c=1, balance=True))
# An L2 penalty that shrinks the exponents towards 1, in units of one text's log-likelihood. A tuned value.
_SHARPNESS_PENALTY = 5.0


def fit_genre_effect(spec: GenreSpec, sample: Sample, task: Task, outcomes: Outcomes) -> tuple[GenreEffect, Outcomes]:
    """The effect, and the outcomes as an effect fitted without their fold would have changed them.

    This is temperature scaling: the exponents minimise the log loss of `softmax(exponent * log p)`.
    """
    is_other = np.array([document.genre != spec.main for document in sample.documents])
    if min(is_other.sum(), (~is_other).sum()) < 2:
        raise InvalidInputError(f"The corpus needs documents of genre '{spec.main}' and of others.", "genre")
    rows = np.arange(len(is_other))
    detection = Task(
        labels=["main", "other"],
        open_set=False,
        rows=rows,
        truth=is_other * 1,
        groups=rows,
        weights=np.ones(len(rows)),
        is_original=np.ones(len(rows), bool),
    )
    fitted = fit_classifier(_DETECTOR, sample, detection)
    detector, detections = fitted.classifier, fitted.outcomes
    # Both sets of outcomes are in document order, with the same crops for a document.
    other = detections.probabilities[np.isin(detections.documents, task.rows[outcomes.documents]), 1]
    logs, truth = np.log(outcomes.probabilities), task.truth[outcomes.documents]

    def fit(seen: Flags) -> Floats:
        def loss(sharpness: Floats) -> float:
            exponents = np.interp(other[seen], [0, 1], sharpness)
            fitted = log_softmax(logs[seen] * exponents[:, None], axis=1)
            penalty = _SHARPNESS_PENALTY * ((sharpness - 1) ** 2).sum()
            return float((penalty - np.take_along_axis(fitted, truth[seen, None], 1).sum()) / seen.sum())

        best: Floats = minimize(loss, np.ones(2), bounds=[(0.2, 2)] * 2).x
        return best

    without = {fold: fit(outcomes.folds != fold) for fold in np.unique(outcomes.folds)}
    changed = [
        adjusted(probabilities, share, without[fold], spec.transfer)
        for probabilities, share, fold in zip(outcomes.probabilities, other, outcomes.folds, strict=True)
    ]
    effect = GenreEffect(detector, fit(np.ones(len(truth), bool)), spec.transfer)
    return effect, replace(outcomes, probabilities=np.array(changed))
