"""One model's answer for one text."""

import math
from collections.abc import Mapping

import numpy as np

from whowrote.analysis.answers import Prediction, abstention
from whowrote.analysis.explanation import explain, explain_path, explain_votes
from whowrote.analysis.names import genre_name, label_name
from whowrote.analysis.question import TOP_FEATURES
from whowrote.analysis.screening import Case, Objection, screen
from whowrote.arrays import Floats
from whowrote.errors import InvalidInputError
from whowrote.learning.genres import UNSEEN
from whowrote.learning.model import Model

OWN_CANDIDATES = (
    "To choose among your own candidates, send their texts to /v1/attribute, or train a model on them with "
    "`whowrote train CORPUS --target author --name NAME` and name it in `models`."
)


_NEW_GENRE = (
    "The model was not validated on this kind of writing, so its confidence is lowered to what held on genres that "
    "were left out of its training."
)
_AT_CHANCE = "On texts of this kind and length, the model was right no more often than by always giving one label."
_CLOSED_SET = (
    "This model names one of its authors whoever wrote the text. Train it again as an open set for one that "
    "can answer 'none of them'."
)


def predict(
    case: Case, model: Model, top_features: int = TOP_FEATURES, priors: Mapping[str, float] | None = None
) -> Prediction:
    genres = None
    objection = screen(case, model)
    if model.adaptation and not objection:
        genres = case.genres(model.adaptation.detector)
        if declined := model.adaptation.declined_genre(genres):
            objection = Objection(
                "out_of_domain",
                f"The text reads as {genre_name(declined)}, in which the model has no validated signal of "
                f"{model.recipe.target}. Send the person's own mail, messages or posts.",
            )
    if objection:
        return abstention(*objection, model.identity).model_copy(update={"warnings": [*case.warnings]})
    extractor, counts = model.extractor, case.counts(model.extractor)
    evidence, every, calibrate, genre = model.classify(counts, genres)
    among, none = every, None
    if model.open_set:
        among, none = every[:-1] / every[:-1].sum(), every.item(-1)
    if priors is not None:
        among = _with_priors(among, model, priors)
    ranking = (-among).argsort(kind="stable").tolist()
    probabilities = {model.labels[label]: among.item(label) for label in ranking}
    label = ranking[0]
    words, language = sum(counts.words.tolist()), case.language or model.languages[0]
    validation = model.validation_for(genre, words)
    warnings = [*case.warnings, *[_NEW_GENRE] * (genre == UNSEEN)]
    if model.adaptation and validation.accuracy <= validation.baseline:
        warnings.append(_AT_CHANCE)
    if model.recipe.target == "author" and not model.open_set:
        warnings.append(_CLOSED_SET)
    if none is not None and none >= among[label] * (1 - none):
        reason, detail = _none_of_them(model, none)
        return Prediction(
            status="abstained",
            reason=reason,
            detail=detail,
            probabilities=probabilities,
            none_probability=none,
            model=model.identity,
            warnings=warnings,
            validation=validation,
        )
    by_style = calibrate(evidence.without(extractor.topic_flags(language)), words)
    by_style = by_style[: len(among)] if priors is None else _with_priors(by_style[: len(among)], model, priors)
    if (other := int(by_style.argmax())) != label:
        rival = label_name(model.labels[other], model.recipe.target)
        warnings.append(f"The answer rests on the text's topic. Without its topic features it would be {rival}.")
    text, terms = case.text, evidence.terms(label)
    is_voted = model.classifier.votes and top_features
    return Prediction(
        status="ok",
        label=model.labels[label],
        probabilities=probabilities,
        none_probability=none,
        **explain(
            text, extractor.spec.read(text), language, extractor, terms, evidence.scores.item(label), top_features
        ),
        **(explain_path(extractor, terms) if terms.path and top_features else {}),
        distance=None if terms.distances is None else float(terms.distances.sum()),
        votes=explain_votes(text, language, model, counts, top_features) if is_voted else None,
        model=model.identity,
        warnings=warnings,
        validation=validation,
    )


def _none_of_them(model: Model, none: float) -> Objection:
    if model.recipe.target == "nationality":
        countries = ", ".join(label_name(label, "nationality") for label in model.labels)
        if none < 0.5:
            return Objection(
                "other_nationality",
                f"No one of {countries} stands out, and none is likelier than some other country. That does not show "
                "that the writer is from elsewhere. More text may settle it.",
            )
        return Objection(
            "other_nationality",
            f"Another country, or another first language, is likelier than any one of {countries}. If the writer is "
            "known to be from one of these, the probabilities say which is likeliest.",
        )
    if model.recipe.target == "author":
        return Objection(
            "unknown_author",
            f"The writer is probably none of the model's {len(model.labels)} authors. {OWN_CANDIDATES}",
        )
    return Objection("unknown_author", f"Probably none of the model's {len(model.labels)} labels fits.")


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
