"""Grid search over segment length and C."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from whowrote.arrays import Flags
from whowrote.learning.card import GridPoint
from whowrote.learning.data.corpus import CorpusDocument, Task
from whowrote.learning.data.sample import WHOLE, Sample, prepare
from whowrote.learning.progress import Progress, part
from whowrote.learning.recipe import Recipe, SearchSpec
from whowrote.learning.validation.cross_validation import Fit, Outcomes, fit_classifier


class _Candidate(NamedTuple):
    recipe: Recipe
    fit: Fit


@dataclass(frozen=True)
class SearchResult:
    """The best recipe, with its fit and sample.

    The best of many validation scores is optimistic. `nested` corrects for the choice, much as nested cross-validation
    would but with no more fits: each fold's outcomes are those of the recipe that did best on the other folds.
    """

    recipe: Recipe
    fit: Fit
    sample: Sample
    nested: Outcomes
    grid: list[GridPoint]


def search(
    recipe: Recipe, grid: SearchSpec, documents: Sequence[CorpusDocument], task: Task, progress: Progress
) -> SearchResult:
    candidates: list[_Candidate] = []
    lengths, costs = grid.segment_words or [recipe.features.segment_words], grid.c or [recipe.learner.c]
    for segment_words in lengths:
        features = recipe.features.model_copy(update={"segment_words": segment_words})
        sample = prepare(recipe.model_copy(update={"features": features}), documents, by_fold=True)
        for c in costs:
            learner = recipe.learner.model_copy(update={"c": c})
            point = recipe.model_copy(update={"features": features, "learner": learner})
            start, end = ((len(candidates) + step) / (len(lengths) * len(costs)) for step in (0, 1))
            candidates.append(_Candidate(point, fit_classifier(point, sample, task, part(progress, start, end))))

    def merit(candidate: _Candidate, without_fold: int = -1) -> tuple[float, float]:
        """Accuracy on whole documents, then the probability given to the truth, which breaks ties."""
        outcomes = candidate.fit.outcomes
        rows = (outcomes.crop_words == WHOLE) & (outcomes.folds != without_fold)
        probabilities, truth = outcomes.probabilities[rows], task.truth[outcomes.documents[rows]]
        return (probabilities.argmax(axis=1) == truth).mean(), probabilities[np.arange(len(truth)), truth].mean()

    parts: list[tuple[Outcomes, Flags]] = []
    for fold in np.unique(candidates[0].fit.outcomes.folds).tolist():
        chosen = max(candidates, key=lambda candidate: merit(candidate, fold)).fit.outcomes
        parts.append((chosen, chosen.folds == fold))
    nested = Outcomes(*(np.concatenate([getattr(o, f.name)[rows] for o, rows in parts]) for f in fields(Outcomes)))
    best = max(candidates, key=merit)
    points = [
        GridPoint(segment_words=c.recipe.features.segment_words, c=c.recipe.learner.c, accuracy=round(merit(c)[0], 4))
        for c in candidates
    ]
    # Counting once more costs less than keeping every segment length's sample in memory.
    if best.recipe.features != features:
        sample = prepare(best.recipe, documents, by_fold=True)
    return SearchResult(best.recipe, best.fit, sample, nested, points)
