"""Fits one scorer on many genres, and calibrates it for each of them and for a genre that it has not met.

A genre's calibration rests on its own writers, scored by fits that left them out. That for a new genre rests on
scores from fits that left the whole genre out, and so allows for what does not carry over.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from whowrote.arrays import Flags, Floats, Ints
from whowrote.errors import InvalidInputError
from whowrote.learning.calibration.by_length import Calibration
from whowrote.learning.calibration.fitting import HeldOutScores, fit_calibration
from whowrote.learning.card import Scores, Validation
from whowrote.learning.classifier import Classifier
from whowrote.learning.data.corpus import Task
from whowrote.learning.data.independence import assign_folds
from whowrote.learning.data.sample import CROP_WORDS, WHOLE, Sample
from whowrote.learning.genres import UNSEEN, GenreAdaptation, GenreDetector
from whowrote.learning.progress import Progress, part, tracked
from whowrote.learning.recipe import AcrossGenres, Recipe
from whowrote.learning.validation.cross_validation import (
    FEW_WRITERS,
    OutOfFold,
    as_strangers,
    balanced_in_genres,
    fit_classifier,
    fit_scorer,
    out_of_fold,
    priors_of,
    score_splits,
    stable_features,
)
from whowrote.learning.validation.metrics import Answers
from whowrote.text.normal_form import mask_names
from whowrote.text.text import Text

# Fewer writers than this do not make a calibration of their own, or a row of the card.
_FEWEST_WRITERS = 40
# Of one label and length. More would only slow the calibration.
_MOST_OWN_TEXTS, _MOST_BORROWED_TEXTS = 1500, 200
# A feature is a name if masking names removes it from more than this share of the documents that have it.
_NAME_SHARE = 0.5
_METHOD = (
    "{folds} folds that never split one author, with the labels weighing equally and each text's genre known. `unseen` "
    "is each genre scored by a fit that left all of it out. Rows by length hold texts and crops from that length to "
    "the next. Calibrations did not see the authors that they are scored on. Features are listed from all texts."
)


@dataclass(frozen=True)
class _Texts:
    """Held-out texts. Each array has one entry a text, and a writer's texts of one length weigh 1 together."""

    held_out: HeldOutScores
    genres: Ints
    groups: Ints
    is_whole: Flags

    @classmethod
    def of(cls, scored: OutOfFold, task: Task, genres: Ints) -> Self:
        groups = task.groups[scored.documents]
        _, cells, sizes = np.unique(
            [groups, _lengths(scored.held_out.words)], axis=1, return_inverse=True, return_counts=True
        )
        held_out = replace(scored.held_out, weights=task.weights[scored.documents] / sizes[cells])
        return cls(held_out, genres[scored.documents], groups, scored.crop_words == WHOLE)

    def select(self, which: Flags) -> Self:
        return type(self)(self.held_out.select(which), self.genres[which], self.groups[which], self.is_whole[which])

    def joined(self, other: Self) -> Self:
        genres, groups = np.append(self.genres, other.genres), np.append(self.groups, other.groups)
        return type(self)(
            self.held_out.joined(other.held_out), genres, groups, np.append(self.is_whole, other.is_whole)
        )


def fit_across_genres(
    recipe: Recipe, spec: AcrossGenres, sample: Sample, task: Task, detector: GenreDetector, progress: Progress
) -> tuple[Classifier, GenreAdaptation, Validation]:
    """The classifier's own calibration is the one for a new genre."""
    assert task.genres is not None
    names, priors = sorted({sample.documents[row].genre for row in task.rows}), priors_of(recipe, task)
    if unknown := sorted(spec.own_learners.keys() - set(names)):
        raise InvalidInputError(f"No labelled document is of the genre '{unknown[0]}'.", "recipe.genres")
    general = replace(sample, is_allowed=~_are_names(sample, task)) if spec.without_names else sample
    scored = out_of_fold(
        recipe, general, task, assign_folds(task.truth, task.groups, recipe.folds), part(progress, 0, 0.3)
    )
    seen = _Texts.of(scored, task, task.genres)
    if task.open_set and len(np.unique(task.genres[task.truth == len(task.labels)])) < 2:
        # Outsiders from one genre alone would teach that genre, so each label also poses as one.
        seen = seen.joined(_Texts.of(as_strangers(recipe, general, task, part(progress, 0.3, 0.4)), task, task.genres))
    unseen = _left_out_genres(recipe, general, task, task.genres, part(progress, 0.4, 0.7))

    calibrations, classifiers, tested = {}, {}, {}
    for number, genre in enumerate(tracked(names, part(progress, 0.7, 0.95), "calibrating")):
        own = seen.select(seen.genres == number)
        if learner := spec.own_learners.get(genre):
            alone = recipe.model_copy(update={"genres": None, "equal_priors": True, "learner": learner})
            fit = fit_classifier(alone, sample, subtask := task.select(task.genres == number))
            rows, classifiers[genre] = fit.outcomes, fit.classifier
            held_out = HeldOutScores(
                rows.probabilities, rows.words, subtask.truth[rows.documents], np.ones(len(rows.words))
            )
            groups = task.groups[task.genres == number][rows.documents]
            tested[genre] = _Texts(held_out, np.full(len(groups), number), groups, rows.crop_words == WHOLE)
        elif len(np.unique(own.groups)) >= _FEWEST_WRITERS:
            calibrations[genre], tested[genre] = _calibrate_and_test(
                own, seen.select(seen.genres != number), priors, task
            )
    for_unseen, tested[UNSEEN] = _calibrate_and_test(unseen, seen, priors, task)

    progress(0.95, "fitting on all documents")
    classifier = Classifier(fit_scorer(recipe, general, task, np.ones(len(task.rows), bool)), for_unseen)
    validation = _validation(recipe, task, tested, stable_features(scored.strongest))
    return classifier, GenreAdaptation(detector, spec.declined, calibrations, classifiers), validation


def _are_names(sample: Sample, task: Task) -> Flags:
    extractor = sample.extractor
    plain, masked = np.zeros((2, len(extractor)))
    for row in task.rows.tolist():
        passage = extractor.spec.read(Text(sample.documents[row].text))
        plain[extractor.count([passage]).features] += 1
        masked[extractor.count([mask_names(passage)]).features] += 1
    is_name: Flags = masked < (1 - _NAME_SHARE) * plain
    return is_name


def _left_out_genres(recipe: Recipe, sample: Sample, task: Task, genres: Ints, progress: Progress) -> _Texts:
    """With every genre weighing the same. One that a label cannot be learnt without is never left out."""
    splits = []
    for genre in np.unique(genres):
        is_own = genres == genre
        elsewhere = np.bincount(task.truth[~is_own], minlength=task.classes)[np.unique(task.truth)]
        if elsewhere.min() >= FEW_WRITERS:
            splits.append((~is_own, is_own))
    if not splits:
        raise InvalidInputError(
            f"No genre can be left out for validation: the others need {FEW_WRITERS} documents of each label.",
            "recipe.genres",
        )
    texts = _Texts.of(score_splits(recipe, sample, task, splits, progress), task, genres)
    held_out = texts.held_out
    cells = texts.genres * len(CROP_WORDS) + _lengths(held_out.words)
    weights = balanced_in_genres(held_out.weights, held_out.truth, cells, power=0.25)
    return replace(texts, held_out=replace(held_out, weights=weights))


def _calibrate_and_test(own: _Texts, others: _Texts, priors: Floats, task: Task) -> tuple[Calibration, _Texts]:
    """The calibration, and the texts with probabilities for scores, each from a calibration on the other half."""
    held_out, probabilities = own.held_out, np.zeros(own.held_out.scores.shape)
    for half in (0, 1):
        held = own.groups % 2 == half
        calibration = _calibrate(own.select(~held), others.select(others.groups % 2 != half), priors, task)
        rows = zip(held_out.scores[held].astype(float), held_out.words[held].tolist(), strict=True)
        probabilities[held] = [calibration.probabilities(scores, words) for scores, words in rows]
    return _calibrate(own, others, priors, task), replace(own, held_out=replace(held_out, scores=probabilities))


def _calibrate(own: _Texts, others: _Texts, priors: Floats, task: Task) -> Calibration:
    """At each length the labels weigh as their priors. One that the genre has few writers of borrows other genres'."""
    pooled = own.held_out.joined(others.held_out)
    is_own, lengths = np.arange(len(pooled.truth)) < len(own.groups), _lengths(pooled.words)
    weights, random = np.zeros(len(is_own)), np.random.default_rng(0)
    sizes = np.bincount(lengths[is_own], pooled.weights[is_own])
    for length in np.flatnonzero(sizes >= min(_FEWEST_WRITERS / 2, sizes.max())):
        for label, prior in enumerate(priors):
            cell = (lengths == length) & (pooled.truth == label)
            writers = len(np.unique(own.groups[cell[: len(own.groups)]]))
            borrowed = max(1 - writers / (2 * FEW_WRITERS), 0) * (cell & ~is_own).any()
            for side, share, most in (
                (is_own, 1 - borrowed, _MOST_OWN_TEXTS),
                (~is_own, borrowed, _MOST_BORROWED_TEXTS),
            ):
                rows = random.permutation(np.flatnonzero(cell & side))[:most]
                weights[rows] = sizes[length] * prior * share * pooled.weights[rows] / (pooled.weights[rows].sum() or 1)
    return fit_calibration(
        replace(pooled, weights=weights).select(weights > 0), priors, len(np.unique(own.groups)), task.open_set
    )


def _lengths(words: Ints) -> Ints:
    """Positions in `CROP_WORDS`."""
    positions: Ints = (np.searchsorted(CROP_WORDS, words, "right") - 1).clip(min=0)
    return positions


def _validation(recipe: Recipe, task: Task, tested: dict[str, _Texts], stable: dict[str, list[str]]) -> Validation:
    """Of writers who have one of the labels, and of the probabilities that assume so."""

    def answers(texts: _Texts) -> Answers:
        among = texts.held_out.scores[:, : len(task.labels)]
        confidence = among.max(axis=1) / among.sum(axis=1)
        return Answers(
            task.labels, texts.held_out.truth, among.argmax(axis=1), confidence, texts.groups, is_balanced=True
        )

    first, *rest = (texts for genre, texts in tested.items() if genre != UNSEEN or len(tested) == 1)
    for texts in rest:
        first = first.joined(texts)
    by_genre: dict[str | None, _Texts] = {None: first, **{genre: tested[genre] for genre in tested}}
    scores: list[Scores] = []
    for genre, texts in by_genre.items():
        # A label of a few writers would sway a balanced figure by chance.
        writers = np.bincount(np.unique([texts.groups, texts.held_out.truth], axis=1)[1], minlength=task.classes)
        texts = texts.select(
            (texts.held_out.truth < len(task.labels))
            & (writers[texts.held_out.truth] >= min(FEW_WRITERS, writers.max()))
        )
        lengths = _lengths(texts.held_out.words)
        for words, rows in [(None, texts.is_whole), *((w, lengths == at) for at, w in enumerate(CROP_WORDS))]:
            if len(np.unique(texts.groups[rows])) >= (_FEWEST_WRITERS if words else 1):
                scores.append(answers(texts.select(rows)).scores(words, genre))
    return Validation(
        method=_METHOD.format(folds=recipe.folds),
        groups=len(np.unique(first.groups)),
        scores=scores,
        breakdown=answers(first.select(first.is_whole & (first.held_out.truth < len(task.labels)))).breakdown(),
        stable_features=stable,
    )
