"""Uncalibrated fits and cross-validation, for comparing recipes quickly."""

from collections import Counter
from dataclasses import dataclass
from itertools import compress

import numpy as np

from whowrote.learning.data.corpus import Task, define_task
from whowrote.learning.data.independence import assign_folds
from whowrote.learning.data.sample import FeatureSubset, Sample
from whowrote.learning.learners.scorer import Scorer
from whowrote.learning.recipe import Recipe
from whowrote.learning.validation.cross_validation import (
    TOP_A_FOLD,
    fit_scorer,
    score_texts,
    stable_features,
    top_features,
)


@dataclass(frozen=True)
class Comparison:
    """`stable_features` are among a label's ten strongest in more than half of the fits."""

    truth: list[str]
    answers: list[str]
    stable_features: dict[str, list[str]]
    folds: list[int] | None = None

    @property
    def accuracy(self) -> float:
        return float(np.mean(np.array(self.truth) == np.array(self.answers)))

    @property
    def majority_baseline(self) -> float:
        return max(Counter(self.truth).values()) / len(self.truth)


def with_families(sample: Sample, *families: str) -> Sample:
    """The same sample with only some of its families, so that comparing them needs one count."""
    wide = sample.extractor
    keeps_block = np.array([each.family in families for each in wide.spec.families])
    spec = wide.spec.model_copy(update={"families": list(compress(wide.spec.families, keeps_block))})
    subset = FeatureSubset(spec, wide, keeps_block.repeat(np.diff(wide.edges)), keeps_block)
    return Sample(subset.extractor, sample.documents, sample.texts, sample.languages, subset=subset)


def cross_validate(recipe: Recipe, sample: Sample) -> Comparison:
    """Answers for the labelled documents, in their order, each from a fit without its group."""
    task = define_task(recipe, sample.documents)
    folds = assign_folds(task.truth, task.groups, recipe.folds)
    answers, scorers = np.empty(len(folds), object), []
    for fold in np.unique(folds):
        scorers.append(fit_scorer(recipe, sample, task, folds != fold))
        answers[folds == fold] = _answers(recipe, task, scorers[-1], sample, task.rows[folds == fold].tolist())
    truth = [task.names[label] for label in task.truth]
    return Comparison(truth, answers.tolist(), _stable_features(sample, task, scorers), folds.tolist())


def train_and_test(recipe: Recipe, training: Sample, test: Sample) -> Comparison:
    """`test` must have been counted with the extractor of `training`."""
    task = define_task(recipe, training.documents)
    scorer = fit_scorer(recipe, training, task, np.ones(len(task.rows), bool))
    rows = [row for row, document in enumerate(test.documents) if recipe.target in document.keys]
    truth = [test.documents[row].keys[recipe.target] for row in rows]
    return Comparison(truth, _answers(recipe, task, scorer, test, rows), _stable_features(training, task, [scorer]))


def _answers(recipe: Recipe, task: Task, scorer: Scorer, sample: Sample, rows: list[int]) -> list[str]:
    scores = score_texts(recipe, sample, scorer, [sample.texts[row][0] for row in rows])
    return [task.names[label] for label in scores.argmax(axis=1)]


def _stable_features(sample: Sample, task: Task, scorers: list[Scorer]) -> dict[str, list[str]]:
    return stable_features([top_features(sample.extractor, task.labels, scorer, TOP_A_FOLD) for scorer in scorers])
