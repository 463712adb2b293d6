"""Fits a classifier, and measures it on documents that each fit never saw."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from whowrote.arrays import Array, Flags, Floats, Ints
from whowrote.errors import InvalidInputError
from whowrote.features.counts import Counts
from whowrote.features.extractor import Extractor
from whowrote.learning.calibration.by_length import Calibration
from whowrote.learning.calibration.fitting import HeldOutScores, fit_calibration, limit_false_alarms
from whowrote.learning.card import TopFeature
from whowrote.learning.classifier import Classifier, ballots
from whowrote.learning.data.corpus import Task
from whowrote.learning.data.independence import assign_folds
from whowrote.learning.data.sample import WHOLE, Sample, ValidationText
from whowrote.learning.learners.kinds import LEARNERS
from whowrote.learning.learners.linear import LinearScorer
from whowrote.learning.learners.scorer import Examples, Scorer, SharedGram
from whowrote.learning.learners.selection import select
from whowrote.learning.progress import Progress, part, silent, tracked
from whowrote.learning.recipe import Recipe

Strongest = dict[str, list[TopFeature]]
# For each fit, the documents that it sees and those that it is scored on.
Splits = list[tuple[Flags, Flags]]
TOP_A_FOLD = 10
_TEXTS_AT_ONCE = 500
_NO_FOLD = -1
_CLASSES_AT_ONCE = 128
# Open-set probabilities assume even odds that the writer is none of the known authors. A convention, not an estimate.
_STRANGER_PRIOR = 0.5
# How much of that prior goes to known authors who stand in for strangers (`as_strangers`). A tuned value.
_NEAR_STRANGER_SHARE = 1 / 3
# A simulated stranger keeps this share of an author's distance from the middle, and at most this share of them is
# named. Tuned with `benchmarks.open_set`, so that under a fifth of real strangers are.
_STRANGER_LEAN, _MOST_NAMED = 0.45, 0.13
# The middle of few authors says little of where other writers are, so the share is at least this over their number.
_LEAN_OF_FEW = 1.2
# Tuned values. A genre weighs as its writers to this power, and a label of this few writers gets half of its share.
_GENRE_POWER, FEW_WRITERS = 0.75, 15


def _by_classes(scorer: Scorer) -> Iterator[Scorer]:
    """Scorers of a few classes each, in order. Unpacked, the weights of thousands would take gigabytes."""
    if not isinstance(scorer, LinearScorer) or len(scorer.intercepts) <= _CLASSES_AT_ONCE:
        yield scorer
        return
    parts = -(-len(scorer.intercepts) // _CLASSES_AT_ONCE)
    for levels, intercepts in zip(
        np.array_split(scorer.levels, parts, axis=1), np.array_split(scorer.intercepts, parts), strict=True
    ):
        yield replace(scorer, levels=levels, intercepts=intercepts)


def features_used(scorer: Scorer) -> int:
    return int(np.any([each.strengths()[1].any(axis=0) for each in _by_classes(scorer)], axis=0).sum())


def _contenders(features: Ints, strengths: Floats, most: int) -> Iterator[tuple[Ints, Floats]]:
    """For each class, some of the features that speak for it, the `most` strongest among them, and their strengths."""
    # The least of `most` maxima is a bar that this many reach, and is found for all classes in one pass.
    bars = np.min([strengths[:, first::most].max(axis=1, initial=0) for first in range(most)], axis=0)
    is_strong = np.nextafter(bars, np.inf, out=bars.copy(), where=bars == 0) <= strengths.T
    places, classes = np.divmod(np.flatnonzero(is_strong), len(strengths))
    for label, own in enumerate(strengths):
        strong = places[classes == label]
        yield features[strong], own[strong]


def top_features(extractor: Extractor, labels: Sequence[str], scorer: Scorer, most: int) -> Strongest:
    by_class = (own for each in _by_classes(scorer) for own in _contenders(*each.strengths(), most))
    top: Strongest = {}
    for label, (features, strengths) in zip(labels, by_class, strict=False):
        top[label] = []
        for index in np.argsort(-strengths, kind="stable")[:most]:
            block, position = extractor.block_of(features.item(index))
            name, weight = block.names[position], round(strengths.item(index), 4)
            top[label].append(TopFeature(family=block.spec.family, feature=name, weight=weight))
    return top


def stable_features(tops: Sequence[Strongest]) -> dict[str, list[str]]:
    """Those among a label's strongest in more than half of the fits."""
    stable = {}
    for label in tops[0]:
        seen = Counter(name for top in tops for name in dict.fromkeys(each.feature for each in top[label]))
        stable[label] = [name for name, fits in seen.most_common() if 2 * fits > len(tops)]
    return stable


@dataclass(frozen=True)
class Outcomes:
    """One row for each validation text, in the order of `documents`, which are positions in the task."""

    documents: Ints
    crop_words: Ints
    words: Ints
    folds: Ints
    probabilities: Floats  # (texts, classes)


@dataclass(frozen=True)
class OutOfFold:
    """Held-out scores, and for each its document's position in the task and the length that it was cropped to."""

    held_out: HeldOutScores
    documents: Ints
    crop_words: Ints
    strongest: list[Strongest]

    def joined(self, other: "OutOfFold") -> "OutOfFold":
        """With further texts, and its own strongest features."""
        documents, crop_words = np.append(self.documents, other.documents), np.append(self.crop_words, other.crop_words)
        return OutOfFold(self.held_out.joined(other.held_out), documents, crop_words, self.strongest)


@dataclass(frozen=True)
class Fit:
    extractor: Extractor
    classifier: Classifier
    outcomes: Outcomes
    stable_features: dict[str, list[str]]


class _Validated(NamedTuple):
    stacking: Floats | None
    calibration: Calibration
    outcomes: Outcomes
    strongest: list[Strongest]


def fit_classifier(recipe: Recipe, sample: Sample, task: Task, progress: Progress = silent) -> Fit:
    """As `CalibratedClassifierCV(ensemble=False)`: one scorer on everything, calibrated on out-of-fold scores.

    Folds are stratified and never split a group.
    """
    folds = np.full(len(task.rows), _NO_FOLD)
    groups_seen = np.unique(task.groups[task.is_original], return_inverse=True)[1]
    folds[task.is_original] = assign_folds(task.truth[task.is_original], groups_seen, recipe.folds)
    splits = fold_splits(task, folds)
    progress(0, "fitting on all documents")
    whole = sample.without([])
    gram: list[Floats] = []
    scorer = fit_scorer(recipe, whole, task, np.ones(len(task.rows), bool), gram)
    stacking, calibration, outcomes, strongest = _validate(
        recipe, sample, task, folds, splits, gram, part(progress, 0.15, 1)
    )
    if stacking is not None and isinstance(scorer, LinearScorer):
        scorer = scorer.stacked(stacking)
    classifier = Classifier(scorer, calibration, votes=recipe.combine == "vote")
    return Fit(whole.extractor, classifier, outcomes, stable_features(strongest))


def _validate(
    recipe: Recipe, sample: Sample, task: Task, folds: Ints, splits: Splits, gram: list[Floats], progress: Progress
) -> _Validated:
    priors = priors_of(recipe, task)
    none = len(task.labels)
    simulates = task.open_set and none not in task.truth and (recipe.target == "author" or none == 2)
    leaves_out = task.open_set and not simulates
    scored = score_splits(recipe, sample, task, splits, part(progress, 0, 0.4 if leaves_out else 0.7), gram)
    validated = len(scored.documents)
    if task.open_set:
        scored = scored.joined(
            simulated_strangers(scored, none)
            if simulates
            else as_strangers(recipe, sample, task, part(progress, 0.4, 0.7))
        )
    held_out, documents, is_whole = scored.held_out, scored.documents, scored.crop_words == WHOLE
    if recipe.target == "author" or recipe.equal_priors or task.open_set:
        # Reweight to the priors. The strata are the classes, and one more for known authors posing as strangers.
        strata = np.append(held_out.truth[:validated], np.full(len(documents) - validated, task.classes))
        posing_share = _NEAR_STRANGER_SHARE if none in task.truth else 1
        shares = np.append(priors, priors[-1] * posing_share)
        shares[-2] *= 1 - posing_share * task.open_set
        held_out = replace(held_out, weights=_reweighted(held_out.weights, strata, shares))
    groups = len(np.unique(task.groups[documents]))

    def calibrate(seen: Flags, near: Calibration | None = None) -> tuple[Floats | None, Calibration, Calibration]:
        """The stacking, and the calibration before and after its limit on false alarms."""
        stacking = _stacking_matrix(held_out.select(seen & is_whole), task.classes) if recipe.learner.stack else None

        def stacked(which: Flags) -> HeldOutScores:
            return _stacked(held_out if which.all() else held_out.select(which), stacking)

        fitted = calibration = fit_calibration(stacked(seen), priors, groups, task.open_set, near)
        if simulates:
            calibration = limit_false_alarms(calibration, stacked(seen & (held_out.truth == none)), _MOST_NAMED)
        return stacking, fitted, calibration

    progress(0.7, "calibrating")
    final_stacking, near, final = calibrate(np.ones(len(documents), bool))

    # The figures in the card come from calibrations that did not see their fold either.
    probabilities = np.zeros((validated, task.classes))
    for fold in tracked(np.unique(folds[documents]).tolist(), part(progress, 0.8, 1), "calibrating"):
        held = folds[documents] == fold
        stacking, _, calibration = calibrate(~held, near)
        held[validated:] = False
        tested = _stacked(held_out.select(held), stacking)
        for row, scores, words in zip(
            np.flatnonzero(held), tested.scores.astype(float), tested.words.tolist(), strict=True
        ):
            probabilities[row] = calibration.probabilities(scores, words)

    columns: tuple[Array, ...] = (documents, scored.crop_words, held_out.words, folds[documents], probabilities)
    outcomes = Outcomes(*(column[:validated] for column in columns))
    return _Validated(final_stacking, final, outcomes, scored.strongest)


def out_of_fold(recipe: Recipe, sample: Sample, task: Task, folds: Ints, progress: Progress) -> OutOfFold:
    return score_splits(recipe, sample, task, fold_splits(task, folds), progress)


def fold_splits(task: Task, folds: Ints) -> Splits:
    splits = [((folds != f) & task.is_original, folds == f) for f in np.unique(folds[task.is_original])]
    # A label with a single group cannot be validated on another.
    splits = [(seen, held & np.isin(task.truth, task.truth[seen])) for seen, held in splits]
    splits = [(seen, held) for seen, held in splits if held.any()]
    if len(splits) < 2 or len({label for _, held in splits for label in task.truth[held].tolist()}) < 2:
        raise InvalidInputError(
            "A model cannot be validated on this corpus: at least two labels need two independent "
            "documents each (different authors, or for attribution different works).",
            "documents",
        )
    return splits


def as_strangers(recipe: Recipe, sample: Sample, task: Task, progress: Progress) -> OutOfFold:
    """Each known author, scored by a model without them.

    The corpus's own strangers may differ from its known authors in period or genre. A calibration on them
    alone learns that difference, and firmly names any outsider from the known authors' circle.
    """
    is_known, turns = task.truth < len(task.labels), min(recipe.folds, len(task.labels))
    absent = [is_known & (task.truth % turns == turn) for turn in range(turns)]
    scored = score_splits(
        recipe, sample, task, [(~held & task.is_original, held & task.is_original) for held in absent], progress
    )
    truth = np.full_like(scored.held_out.truth, len(task.labels))
    # Every author stands in for a stranger equally, however many works they have.
    weights = _reweighted(scored.held_out.weights, scored.held_out.truth, np.ones(task.classes))
    return replace(scored, held_out=replace(scored.held_out, truth=truth, weights=weights))


def simulated_strangers(scored: OutOfFold, none: int) -> OutOfFold:
    """The held-out scores, with each label's mean moved part of the way to the mean of all labels.

    Strangers do not score midway. They lean to one author or another, and further where the authors are further
    apart. Leaving an author out does not show how far: of two it leaves no contest, and of three a model whose scores
    are on another scale.
    """
    held_out, scores = scored.held_out, scored.held_out.scores.copy()
    authors = [held_out.truth == label for label in np.unique(held_out.truth)]
    lean = max(_STRANGER_LEAN, _LEAN_OF_FEW / len(authors))
    for words in np.unique(scored.crop_words):
        crops = [own & (scored.crop_words == words) for own in authors]
        # An author with no text this long still counts towards the middle, with their whole texts.
        means = [
            held_out.scores[crop if crop.any() else own & (scored.crop_words == WHOLE)].mean(axis=0, dtype=float)
            for own, crop in zip(authors, crops, strict=True)
        ]
        middle = np.mean(means, axis=0)
        for crop, mean in zip(crops, means, strict=True):
            scores[crop] -= (1 - lean) * (mean - middle)
    # Strangers lean to every author equally, however many works they have.
    weights = _reweighted(held_out.weights, held_out.truth, np.ones(none))
    return replace(scored, held_out=HeldOutScores(scores, held_out.words, np.full_like(held_out.truth, none), weights))


def score_splits(
    recipe: Recipe, sample: Sample, task: Task, splits: Splits, progress: Progress, gram: Sequence[Floats] = ()
) -> OutOfFold:
    """For each split, fit on its first documents and score its second."""
    rows, strongest = [], []
    for seen, held in tracked(splits, progress, "validating"):
        fold = sample.without(task.rows[~seen].tolist())
        scorer = fit_scorer(recipe, fold, task, seen, list(gram) or None)
        strongest.append(top_features(fold.extractor, task.labels, scorer, TOP_A_FOLD))
        texts = [(document, text) for document in np.flatnonzero(held) for text in sample.texts[task.rows[document]]]
        # Single precision is ample, and with many labels these are the largest arrays of a training.
        scored = score_texts(recipe, fold, scorer, [text for _, text in texts]).astype(np.float32)
        rows += [
            (row, max(text.words, 1), document, text.crop_words)
            for row, (document, text) in zip(scored, texts, strict=True)
        ]
        del scorer  # Or its weights would still be held while the next are fitted.
    rows.sort(key=lambda row: row[2])
    scores, words, documents, crop_words = map(np.array, zip(*rows, strict=True))
    # Crops of one length from one document share its weight.
    _, kind, copies = np.unique([documents, crop_words], axis=1, return_inverse=True, return_counts=True)
    held_out = HeldOutScores(scores, words, task.truth[documents], task.weights[documents] / copies[kind])
    return OutOfFold(held_out, documents, crop_words, strongest)


def score_texts(recipe: Recipe, sample: Sample, scorer: Scorer, texts: Sequence[ValidationText]) -> Floats:
    """The scores that `Classifier.classify` would give, many texts at a time."""
    batches = [
        Counts.join([sample.counts(text) for text in texts[first : first + _TEXTS_AT_ONCE]])
        for first in range(0, len(texts), _TEXTS_AT_ONCE)
    ]
    scores = np.hstack([np.vstack([each.segment_scores(b) for b in batches]) for each in _by_classes(scorer)])
    sizes = np.array([text.counts.segments for text in texts])
    totals = np.add.reduceat(ballots(scores) if recipe.combine == "vote" else scores, sizes.cumsum() - sizes)
    means: Floats = totals / sizes[:, None]
    return means


def fit_scorer(recipe: Recipe, sample: Sample, task: Task, seen: Flags, gram: list[Floats] | None = None) -> Scorer:
    """A fit on all documents may put their Gram matrix in an empty `gram`, which then speeds up fits on some."""
    wholes = [sample.texts[row][0] for row in task.rows[seen]]
    counts = Counts.join([sample.counts(whole) for whole in wholes])
    documents = np.flatnonzero(seen).repeat([whole.counts.segments for whole in wholes])
    truth, groups, weights = task.truth[documents], task.groups[documents], task.weights[documents]
    if recipe.target != "author":
        # A trait is learnt from people, so each has one voice however much they wrote.
        weights = weights / np.bincount(groups)[groups]
    if recipe.learner.balance:
        weights = _reweighted(weights, truth, np.ones(task.classes))
    if (genres := None if task.genres is None else task.genres[documents]) is not None:
        weights = balanced_in_genres(weights, truth, genres, _GENRE_POWER)
    is_count = sample.extractor.is_count
    is_allowed = np.ones_like(is_count) if sample.is_allowed is None else sample.is_allowed
    examples = Examples(counts, truth, groups, weights, task.classes, is_count, is_allowed, genres)
    if gram is not None:
        segments = np.flatnonzero(seen.repeat([sample.texts[row][0].counts.segments for row in task.rows]))
        examples = replace(examples, shared_gram=SharedGram(gram, segments))
    if recipe.selector:
        examples = replace(examples, is_allowed=select(recipe.selector, examples))
    return LEARNERS[recipe.learner.kind].fit(recipe.learner, sample.extractor, examples)


def priors_of(recipe: Recipe, task: Task) -> Floats:
    """By default a trait's are its shares in the corpus. An author is no likelier for having written more of it."""
    shares: Array = np.ones(len(task.labels))
    if not (recipe.target == "author" or recipe.equal_priors or recipe.genres):
        shares = np.bincount(task.truth, task.weights)[: len(task.labels)]
    none = (recipe.none_prior or _STRANGER_PRIOR) * task.open_set
    shares = shares / float(shares.sum()) * (1 - none)
    return np.append(shares, none) if task.open_set else shares


def balanced_in_genres(weights: Floats, truth: Ints, genres: Ints, power: float) -> Floats:
    """The same total weight, with the labels of each genre about level, and each genre's total raised to `power`."""
    cells = genres * (truth.max() + 1) + truth
    level = weights / (np.bincount(cells, weights)[cells] + FEW_WRITERS)
    level *= np.bincount(genres, weights)[genres] ** power / np.bincount(genres, level)[genres]
    result: Floats = level * weights.sum() / level.sum()
    return result


def _reweighted(weights: Floats, truth: Ints, shares: Floats) -> Floats:
    """The same total weight, split between the classes in proportion to `shares`."""
    shifted = weights * shares[truth] / np.bincount(truth, weights)[truth]
    result: Floats = shifted * weights.sum() / shifted.sum()
    return result


def _stacked(held_out: HeldOutScores, stacking: Floats | None) -> HeldOutScores:
    return held_out if stacking is None else replace(held_out, scores=held_out.scores @ stacking)


def _stacking_matrix(wholes: HeldOutScores, classes: int) -> Floats:
    """Stacked generalisation: (classes, classes) weights of a logistic regression on the out-of-fold scores."""
    if classes == 2 or len(np.unique(wholes.truth)) < classes:
        return np.eye(classes)
    from sklearn.linear_model import LogisticRegression

    stacker = LogisticRegression(C=10, max_iter=500).fit(wholes.scores.astype(float), wholes.truth, wholes.weights)
    stacking: Floats = stacker.coef_.T
    return stacking
