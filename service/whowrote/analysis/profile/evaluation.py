"""A stored model's answers on a labelled corpus, exactly as they would be served."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from whowrote.analysis.answers import Prediction
from whowrote.analysis.profile.prediction import predict
from whowrote.analysis.screening import Case
from whowrote.errors import InvalidInputError
from whowrote.formats.records import folded
from whowrote.learning.card import Evaluation
from whowrote.learning.data.corpus import STRANGER, CorpusDocument, no_labels, text_hashes
from whowrote.learning.model import Model
from whowrote.learning.progress import Progress, silent, tracked
from whowrote.learning.validation.metrics import Answers

__all__ = ["Evaluation", "answers_of", "evaluate", "validation_of"]

_LENGTHS = np.array([0, 20, 50, 120, 300, 800, 2000, 8000])


def evaluate(
    model: Model, documents: Sequence[CorpusDocument], target: str | None = None, progress: Progress = silent
) -> Evaluation:
    target = target or model.recipe.target
    labelled = [document for document in documents if target in document.keys]
    if not labelled:
        raise no_labels(target, documents, "target")
    unlabelled, caveat = len(documents) - len(labelled), "none of these texts"
    if model.text_hashes is not None:
        labelled = list(compress(labelled, ~np.isin(text_hashes(labelled), model.text_hashes)))
        caveat = "no excerpt or other version of these texts"
    if not labelled:
        raise InvalidInputError(
            "The model was trained on every labelled text of this corpus, so a score would mean nothing. "
            "Give it other texts, or see its cross-validation: `whowrote evaluate` with no corpus, or its card."
        )
    spelling = {folded(label): label for label in model.labels}
    truth = [spelling.get(folded(d.keys[target]), d.keys[target]) for d in labelled]
    predictions, words = [], []
    for document in tracked(labelled, progress, "answering"):
        case = Case(document.text)
        predictions.append(predict(case, model, top_features=0))
        words.append(case.text.normal.words)
    expected = [STRANGER if model.open_set and label not in model.labels else label for label in truth]
    related_by = ("work", "thread") if model.recipe.target == "author" else ("author",)
    groups = [next((d.keys[key] for key in related_by if key in d.keys), f"\n{n}") for n, d in enumerate(labelled)]
    answers = answers_of(expected, predictions, groups)
    lengths = _LENGTHS[_LENGTHS.searchsorted(words, "right") - 1]
    return Evaluation(
        model=model.identity,
        target=target,
        method="Each document was answered as the service would answer it, and an abstention counts as wrong. The "
        f"figures hold only if the model was trained on {caveat}, nor, for a trait, on their authors.",
        scores=answers.scores(),
        breakdown=answers.breakdown(),
        by_length=[answers.select(lengths == each).scores(each) for each in np.unique(lengths).tolist()],
        stable_features=model.card.validation.stable_features,
        limits=model.card.limits,
        abstentions=Counter(prediction.reason for prediction in predictions if prediction.reason),
        unknown_labels=sorted(set(truth) - set(model.labels)),
        unlabelled=unlabelled,
        trained_on=len(documents) - unlabelled - len(labelled),
    )


def validation_of(model: Model) -> Evaluation:
    """The figures in a model's card."""
    validation = model.card.validation
    return Evaluation(
        model=model.identity,
        target=model.recipe.target,
        method=validation.method,
        scores=validation.scores[0],
        breakdown=validation.breakdown,
        by_length=[scores for scores in validation.scores if scores.words and not scores.genre],
        stable_features=validation.stable_features,
        limits=model.card.limits,
    )


def answers_of(expected: Sequence[str], predictions: Sequence[Prediction], groups: Sequence[str] = ()) -> Answers:
    """An abstention is wrong, except for "none of them" where `STRANGER` is expected."""
    given, confidence = zip(*map(_answer, predictions), strict=True)
    classes = sorted({*expected, *filter(None, given)})
    number = {label: index for index, label in enumerate(classes)}
    return Answers(
        classes,
        np.array([number[label] for label in expected]),
        np.array([number[answer] if answer else -1 for answer in given]),
        np.array(confidence),
        np.unique(groups, return_inverse=True)[1] if groups else np.arange(len(expected)),
    )


def _answer(prediction: Prediction) -> tuple[str | None, float]:
    none = prediction.none_probability or 0
    if prediction.label is not None:
        return prediction.label, prediction.probabilities[prediction.label] * (1 - none)
    return (STRANGER, none) if prediction.none_probability is not None else (None, 0)
