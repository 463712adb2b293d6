"""A recipe and a corpus in, a model out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from whowrote.features.extractor import Extractor
from whowrote.features.families import FAMILIES
from whowrote.learning.calibration.genre import fit_genre_effect
from whowrote.learning.card import Card, Scores, Validation
from whowrote.learning.classifier import Classifier
from whowrote.learning.data.corpus import CorpusDocument, Task, check_labels, define_task, text_hashes
from whowrote.learning.data.independence import IndependentCorpus, make_independent
from whowrote.learning.data.sample import CROP_WORDS, WHOLE, Sample, corpus_languages, prepare
from whowrote.learning.domain import Domain
from whowrote.learning.genres import GenreDetector
from whowrote.learning.model import MIN_WORDS, Model
from whowrote.learning.progress import Progress, part, silent
from whowrote.learning.recipe import Recipe
from whowrote.learning.validation.across_genres import fit_across_genres
from whowrote.learning.validation.cross_validation import Fit, features_used, fit_classifier, top_features
from whowrote.learning.validation.metrics import Answers
from whowrote.learning.validation.search import search

# The default recipes were tuned on the corpora of `benchmarks.training`.
_MANY_WRITERS = 1000
_WORDS: list[dict[str, Any]] = [{"family": "word"}, {"family": "word", "shortest": 2, "longest": 2}]
_NGRAMS = [*_WORDS, {"family": "char", "longest": 4, "weight": 1.4}]
# Function words and punctuation in their order, which a shared topic cannot imitate.
_DISTORTED = {"family": "distorted", "longest": 5, "weight": 1.4}
_TOP_FEATURES, _MOST_GENRES = 15, 20
# A model declines texts that are shorter than all but this share of those that it was validated on.
_SHORT_SHARE = 0.02
# Few features and no character n-grams, because every model of a profile holds it and every request waits for it.
GENRE_DETECTOR = Recipe.model_validate(
    {
        "target": "genre",
        "folds": 3,
        "equal_priors": True,
        "none_prior": 0.12,
        "features": {
            "segment_words": 2000,
            "min_authors": 5,
            "families": [_WORDS[0] | {"max_features": 8000}, _WORDS[1] | {"max_features": 12_000, "weight": 0.75}],
        },
        "learner": {"c": 0.5, "idf_power": 0.25, "balance": True},
    }
)


def with_defaults(recipe: Recipe, documents: Sequence[CorpusDocument]) -> Recipe:
    """A recipe that sets anything of its learner keeps the plain defaults for the rest of it."""
    task = define_task(recipe, documents)
    features: dict[str, Any] = {}
    learner: dict[str, Any] = {}
    if recipe.target == "author":
        languages = corpus_languages([document.text for document in documents])
        has_function_words = len(languages) == 1 and FAMILIES["distorted"].reads(languages[0])
        features, learner = {"families": _NGRAMS + [_DISTORTED] * has_function_words}, {"balance": True}
    elif len(np.unique(task.groups)) >= _MANY_WRITERS:
        # Character 4-grams would be half of all counts, and so of the time and memory.
        features = {"segment_words": 2000, "families": [*_WORDS, {"family": "char", "longest": 3}]}
        learner = {"loss": "squared_hinge", "c": 1.0, "ratio_power": 0.5}
    given = recipe.model_dump(exclude_unset=True)
    # Trees, Delta, selectors and votes score an absent author's texts like anyone's own, and would decline them all.
    is_linear = recipe.learner.kind == "svm" and recipe.combine == "mean" and not recipe.selector
    if recipe.target == "author" and recipe.open_set is None and is_linear and not recipe.learner.ordered:
        given["open_set"] = True
    return Recipe.model_validate(
        given | {"features": features | given.get("features", {}), "learner": given.get("learner") or learner}
    )


def train(recipe: Recipe, documents: Sequence[CorpusDocument], progress: Progress = silent) -> Model:
    check_labels(recipe.target, len(define_task(recipe, documents).labels))
    # BLAS sums in an order that depends on its threads, and a model's version must not.
    with threadpool_limits(1):
        return _train(recipe, documents, progress)


def _train(recipe: Recipe, documents: Sequence[CorpusDocument], progress: Progress) -> Model:
    recipe = with_defaults(recipe, documents)
    progress(0, "looking for copies")
    corpus = make_independent(recipe, documents)
    task = define_task(recipe, corpus.documents)
    if recipe.genres:
        detector = train(
            GENRE_DETECTOR.model_copy(update={"group_by": recipe.group_by}), documents, part(progress, 0.03, 0.2)
        )
        sample = prepare(recipe, corpus.documents, progress=part(progress, 0.2, 0.35))
        model = train_on(recipe, sample, detector.as_detector, part(progress, 0.35, 1))
    elif recipe.search is None:
        sample = prepare(recipe, corpus.documents, by_fold=True, progress=part(progress, 0.03, 0.35))
        model = _assemble(recipe, sample, task, fit_classifier(recipe, sample, task, part(progress, 0.35, 1)))
    else:
        best = search(recipe, recipe.search, corpus.documents, task, progress)
        model = _assemble(best.recipe, best.sample, task, best.fit)
        validation = _validation(recipe, best.sample, task, replace(best.fit, outcomes=best.nested))
        model.card.validation = validation.model_copy(update={"search": best.grid})
    model.card.limits += _caveats(corpus)
    return replace(model, text_hashes=np.unique(text_hashes(d for d in documents if recipe.target in d.keys)))


def train_on(
    recipe: Recipe, sample: Sample, detector: GenreDetector | None = None, progress: Progress = silent
) -> Model:
    """Train on a corpus that is already counted, as models that share a vocabulary and a genre detector do."""
    task = define_task(recipe, sample.documents)
    with threadpool_limits(1):
        if not (recipe.genres and detector):
            return _assemble(recipe, sample, task, fit_classifier(recipe, sample, task, progress))
        classifier, adaptation, validation = fit_across_genres(recipe, recipe.genres, sample, task, detector, progress)
        return replace(_model(recipe, sample, task, sample.extractor, classifier, validation), adaptation=adaptation)


def _assemble(recipe: Recipe, sample: Sample, task: Task, fit: Fit) -> Model:
    genre_effect = None
    if recipe.genre:
        genre_effect, outcomes = fit_genre_effect(recipe.genre, sample, task, fit.outcomes)
        fit = replace(fit, outcomes=outcomes)
    model = _model(recipe, sample, task, fit.extractor, fit.classifier, _validation(recipe, sample, task, fit))
    validated = set(task.truth[fit.outcomes.documents].tolist())
    if unvalidated := [label for index, label in enumerate(task.labels) if index not in validated]:
        model.card.limits.append(f"Learnt from one work or author, and so not validated: {'; '.join(unvalidated)}.")
    return replace(model, genre_effect=genre_effect)


def _model(
    recipe: Recipe, sample: Sample, task: Task, extractor: Extractor, classifier: Classifier, validation: Validation
) -> Model:
    shortest = np.quantile([sample.texts[row][0].words for row in task.rows], _SHORT_SHARE)
    return Model(
        recipe=recipe.model_copy(update={"features": extractor.spec}),
        labels=task.labels,
        open_set=task.open_set,
        languages=sample.languages,
        min_words=int(np.clip(shortest, 1, MIN_WORDS)),
        extractor=extractor,
        classifier=classifier,
        genre_effect=None,
        domain=fit_domain(sample),
        card=Card(
            validation=validation,
            limits=[] if task.open_set else ["It can only choose among its labels, whoever wrote the text."],
            features_used=features_used(classifier.scorer),
            top_features=top_features(extractor, task.labels, classifier.scorer, _TOP_FEATURES),
        ),
    )


def fit_domain(sample: Sample) -> Domain:
    texts = [text for own in sample.texts for text in own]
    words = np.array([text.words for text in texts])
    steps = np.array([1, *(crop for crop in CROP_WORDS if crop <= words.max())])
    return Domain.fit(words, np.array([text.texture for text in texts]), steps)


def _validation(recipe: Recipe, sample: Sample, task: Task, fit: Fit) -> Validation:
    outcomes, probabilities = fit.outcomes, fit.outcomes.probabilities
    genres = np.array([sample.documents[row].genre for row in task.rows])[outcomes.documents]
    named_genres = (
        sorted(set(genres.tolist()) - {""}) if 1 < len(set(genres)) <= _MOST_GENRES and recipe.target != "genre" else []
    )
    truth, groups = task.truth[outcomes.documents], task.groups[outcomes.documents]
    names, declined = task.names, ""
    if recipe.open_set and len(task.labels) not in truth:
        # With no strangers to be right about, every "none" would be an error, and the baseline never says it.
        share = (probabilities.argmax(axis=1) == len(task.labels))[outcomes.crop_words == WHOLE].mean()
        declined = f"The figures are for the closest label, though {share:.0%} of whole texts would be declined. "
        names, probabilities = task.labels, probabilities[:, :-1] / probabilities[:, :-1].sum(axis=1, keepdims=True)
    answers = Answers(
        names, truth, probabilities.argmax(axis=1), probabilities.max(axis=1), groups, recipe.equal_priors
    )
    scores: list[Scores] = []
    for genre in [None, *named_genres]:
        for words in (WHOLE, *CROP_WORDS):
            rows = (outcomes.crop_words == words) & ((genres == genre) if genre else True)
            if rows.any():
                scores.append(answers.select(rows).scores(words or None, genre))
    group = recipe.group_by or ("work, thread or document" if recipe.target == "author" else "author")
    # The parts of one work are in different folds, but are not independent.
    tested = [sample.documents[row] for row in task.rows[outcomes.documents]]
    divided = {document.author for document in tested if document.is_part}
    whole = {number for number, document in zip(groups.tolist(), tested, strict=True) if not document.is_part}
    exception = (
        f"The exception is the only text or work of {len(divided)} of the writers, which was cut into parts that "
        "count as test texts. "
    )
    fitted = "Weights, rarity and calibration are fitted without the fold that they are scored on. "
    return Validation(
        method=f"{recipe.folds} folds that never split one {'document' if group == 'id' else group}"
        + (", or one stranger. Strangers count as half of the texts. " if len(task.labels) in truth else ". ")
        + exception * bool(divided)
        + "The labels weigh equally. " * recipe.equal_priors
        + declined
        + fitted
        + (
            "So is the list of features." if sample.fold_spec else "Features are listed from all texts, without labels."
        ),
        groups=len(whole) + len(divided),
        scores=scores,
        breakdown=answers.select(outcomes.crop_words == WHOLE).breakdown(),
        stable_features=fit.stable_features,
    )


def _caveats(corpus: IndependentCorpus) -> list[str]:
    caveats = []
    if corpus.divided:
        caveats.append(
            "The estimate is weak, and probably too high. These authors have one text or work each, so parts of it "
            f"were tested against its other parts, which share its topic: {'; '.join(corpus.divided)}."
        )
    if corpus.copies:
        caveats.append(f"Documents left out of validation as near-copies of others: {corpus.copies}.")
    return caveats
