"""One model's answer for one text."""

import math
from collections.abc import Mapping

import numpy as np

from whowrote.analysis.answers import Prediction, abstention
from whowrote.analysis.explanation import describe_path, explain, explain_votes
from whowrote.analysis.question import TOP_FEATURES
from whowrote.analysis.screening import Case, screen
from whowrote.arrays import Floats
from whowrote.errors import InvalidInputError
from whowrote.learning.model import Model

OWN_CANDIDATES = (
    "To choose among your own candidates, send their texts to /v1/attribute, or train a model on them with "
    "`whowrote train CORPUS --target author --name NAME` and name it in `models`."
)


def predict(
    case: Case, model: Model, top_features: int = TOP_FEATURES, priors: Mapping[str, float] | None = None
) -> Prediction:
    if objection := screen(case, model):
        return abstention(*objection, model.identity)
    extractor, counts = model.extractor, case.counts(model.extractor)
    evidence, every = model.classify(counts)
    among, none = every, None
    if model.open_set:
        among, none = every[:-1] / every[:-1].sum(), every.item(-1)
    if priors is not None:
        among = _with_priors(among, model, priors)
    ranking = (-among).argsort(kind="stable").tolist()
    probabilities = {model.labels[label]: among.item(label) for label in ranking}
    label = ranking[0]
    if none is not None and none >= among[label] * (1 - none):
        return Prediction(
            status="abstained",
            reason="unknown_author",
            detail=f"The writer is probably none of the model's {len(among)} authors. {OWN_CANDIDATES}",
            probabilities=probabilities,
            none_probability=none,
            model=model.identity,
        )
    text, terms = case.text, evidence.terms(label)
    return Prediction(
        status="ok",
        label=model.labels[label],
        probabilities=probabilities,
        none_probability=none,
        **explain(text, extractor.spec.read(text), extractor, terms, evidence.scores.item(label), top_features),
        path=describe_path(extractor, terms) if terms.path and top_features else None,
        distance=None if terms.distances is None else float(terms.distances.sum()),
        votes=explain_votes(text, model, counts, top_features) if model.classifier.votes and top_features else None,
        model=model.identity,
    )


def _with_priors(probabilities: Floats, model: Model, priors: Mapping[str, float]) -> Floats:
    """Bayes' rule: swap the priors that the model was calibrated on for the caller's."""
    wanted = np.array([priors.get(label, math.nan) for label in model.labels])
    if not wanted.max() > 0:
        raise InvalidInputError(
            f"Priors for {model.name} need a value for each of {', '.join(model.labels)}, not all zero.",
            "priors",
        )
    shifted: Floats = probabilities * (wanted / wanted.max()) / model.priors
    return shifted / float(shifted.sum())
