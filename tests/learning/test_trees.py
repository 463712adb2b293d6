"""The three tree learners and the scorer that they share."""

import inspect
import sys
from dataclasses import asdict
from functools import partial

import numpy as np
import pytest
from safetensors.numpy import load, save
from scipy.stats import entropy
from sklearn.ensemble import RandomForestClassifier

from whowrote.learning.learners.trees.c45 import Cells, best_cut, fit_c45, pessimistic_errors
from whowrote.learning.learners.trees.ensemble import Trees
from whowrote.learning.learners.trees.forest import SEED, fit_forest
from whowrote.learning.learners.trees.ladtree import Histograms, fit_ladtree

LEARNERS = {"c45": fit_c45, "forest": partial(fit_forest, trees=8), "ladtree": fit_ladtree}
every_learner = pytest.mark.parametrize("fit", LEARNERS.values(), ids=LEARNERS)


def sample(seed, rows=300, columns=8, classes=4):
    """Half zeros, both signs, repeated values and uneven weights. Column c is raised in class c."""
    rng = np.random.default_rng(seed)
    truth, weights = rng.integers(classes, size=rows), rng.uniform(0.2, 2, rows)
    table = (rng.normal(size=(rows, columns)) + 2 * np.eye(classes, columns)[truth]).round(1)
    return (table * (rng.random(table.shape) < 0.5)).astype(np.float32), truth, weights / weights.mean()


def fit_unweighted(fit, table, truth, classes=2, **options):
    return fit(np.array(table, np.float32), np.array(truth), np.ones(len(truth)), classes, **options)


@every_learner
@pytest.mark.parametrize("seed", range(4))
def test_contributions_add_up_to_the_mean_score(fit, seed):
    trees, unseen = fit(*sample(seed), 5), sample(seed + 100)[0]
    for table in (unseen[:1], unseen):
        for label, score in enumerate(trees.scores(table).mean(axis=0)):
            assert trees.base[label] + trees.contributions(table, label).sum() == pytest.approx(score, abs=1e-12)


@every_learner
def test_a_row_scores_the_same_alone_in_a_batch_and_after_storage(fit):
    trees, table = fit(*sample(0), 4), sample(1)[0]
    stored = Trees(**load(save(asdict(trees))))
    assert all(array.ndim == 1 for array in asdict(trees).values())
    assert np.array_equal(trees.scores(table), [stored.scores(row[None])[0] for row in table])
    assert trees.scores(table[:0]).shape == (0, 4)


@every_learner
def test_training_twice_gives_the_same_arrays(fit):
    assert save(asdict(fit(*sample(0), 4))) == save(asdict(fit(*sample(0), 4)))


@every_learner
def test_a_path_is_true_of_its_row_and_keeps_its_strongest_steps(fit):
    trees = fit(*sample(0), 4)
    for row in sample(1, rows=30)[0]:
        steps = trees.path(row, 1, 1000)
        assert all((row[step.column] > step.threshold) == step.is_above for step in steps)
        assert trees.path(row, 1, 1) == [max(steps, key=lambda step: abs(step.change))]


@pytest.mark.parametrize("fit", [fit_c45, partial(fit_ladtree, rounds=25)], ids=["c45", "ladtree"])
def test_a_whole_path_accounts_for_the_contributions(fit):
    trees = fit(*sample(0), 4)
    for row in sample(1, rows=30)[0]:
        columns, _, _, changes = zip(*trees.path(row, 2, 1000), strict=True)
        assert np.bincount(columns, changes, 8) == pytest.approx(trees.contributions(row[None], 2))


@every_learner
def test_importances_find_each_class_its_column(fit):
    assert fit(*sample(0, rows=600), 4).importances(8).argmax(axis=1).tolist() == [0, 1, 2, 3]


@every_learner
def test_neighbouring_floats_are_told_apart(fit):
    low = np.nextafter(np.float32(1000), np.float32(2000))  # odd, so that the midpoint rounds up
    table = np.repeat([[low], [np.nextafter(low, np.float32(2000))]], 20, axis=0)
    truth = [0] * 20 + [1] * 20
    assert fit_unweighted(fit, table, truth).scores(table).argmax(axis=1).tolist() == truth


@every_learner
def test_weights_outvote_numbers(fit):
    table = np.repeat(np.float32([[0], [1]]), 40, axis=0)
    truth = np.array([0] * 30 + [1] * 10 + [2] * 40)
    weights = np.array([0.1] * 30 + [3.7] * 10 + [1] * 40)
    assert fit(table, truth, weights, 3).scores(table[:1]).argmax() == 1


@every_learner
@pytest.mark.parametrize(
    ("table", "truth", "likeliest"),
    [
        ([[0, 1], [2, 3], [4, 5], [6, 7]], [1] * 4, {1}),
        ([[3, 0]] * 12, [0] + [2] * 11, {2}),
        ([[]] * 12, [0] + [2] * 11, {2}),
        ([[0], [1]], [0, 2], {0, 2}),
        ([[5]], [2], {2}),
    ],
    ids=["one class", "constant columns", "no columns", "two rows", "one row"],
)
def test_degenerate_tables_give_a_defined_model(fit, table, truth, likeliest):
    trees, table = fit_unweighted(fit, table, truth, 3), np.array(table, np.float32)
    scores = trees.scores(table)
    assert set(scores.argmax(axis=1)) <= likeliest
    assert np.isfinite(trees.importances(table.shape[1])).all()
    assert trees.base[0] + trees.contributions(table, 0).sum() == pytest.approx(scores[:, 0].mean())
    assert all(np.isfinite(step.change) for step in trees.path(table[0], 0, 9))


def test_a_forest_scores_as_scikit_learn_does_with_a_class_absent():
    (table, truth, weights), unseen = sample(0), sample(1)[0]
    theirs = RandomForestClassifier(8, min_samples_leaf=3, random_state=SEED).fit(table, truth, weights)
    ours = fit_forest(table, truth + 1, weights, 5, trees=8, min_leaf=3).scores(unseen)
    assert ours[:, 1:] == pytest.approx(theirs.predict_proba(unseen), abs=1e-3)
    assert ours[:, 1:].sum(axis=1) == pytest.approx(1, abs=1e-12)


def test_a_forest_of_many_classes_takes_about_ten_bytes_a_leaf():
    trees = fit_forest(*sample(0, rows=1000, classes=50), 50, trees=4, min_leaf=1)
    assert sum(array.nbytes for array in asdict(trees).values()) < 11 * len(trees.leaf_sizes)


def cut_by_definition(table, truth, weights, min_side):
    def information(rows):
        return weights[rows].sum() * entropy(np.bincount(truth[rows], weights[rows]), base=2)

    candidates, total = [], weights.sum()
    for column, values in enumerate(table.T):
        cuts = [cut for cut in np.unique(values) if min_side <= weights[values <= cut].sum() <= total - min_side]
        left_over, cut = min((information(values <= cut) + information(values > cut), cut) for cut in cuts)
        gain = (information(slice(None)) - left_over - np.log2(len(cuts))) / total
        if gain > 0:
            candidates.append((gain / entropy(np.bincount(values > cut, weights), base=2), gain, column, cut))
    average = np.mean([candidate[1] for candidate in candidates])
    return max(candidate for candidate in candidates if candidate[1] >= average - 1e-3)[2:]


@pytest.mark.parametrize("seed", range(6))
def test_the_sparse_cut_is_the_one_that_the_definition_gives(seed):
    table, truth, weights = sample(seed, rows=120, columns=5)
    table[:, seed % 5] += 7  # a column without zeros
    cut = best_cut(Cells.of(table, truth), np.append(weights, 0), np.bincount(truth, weights), 4)
    values = table[:, cut.column]
    assert (cut.column, values[values <= cut.midpoint].max()) == cut_by_definition(table, truth, weights, 4)


@pytest.mark.parametrize(("weight", "limit"), [(6, 0.206), (9, 0.143), (1, 0.75)])
def test_the_error_limit_of_a_faultless_leaf_solves_the_binomial(weight, limit):
    assert pessimistic_errors(weight, 0, 0.25) / weight == pytest.approx(limit, abs=5e-4)


def test_c45_smooths_its_leaves_and_cuts_at_a_training_value():
    trees = fit_unweighted(fit_c45, [[1]] * 4 + [[3]] * 8, [0] * 4 + [1] * 8)
    assert trees.scores(np.float32([[1], [1.1]])) == pytest.approx(np.array([[5 / 6, 1 / 6], [0.1, 0.9]]))


def test_c45_prunes_harder_at_lower_confidence():
    lenient, strict = (fit_c45(*sample(0, rows=600), 4, confidence=confidence) for confidence in (0.5, 0.01))
    assert len(strict.split_columns) < len(lenient.split_columns)


@pytest.mark.parametrize("option", [{"confidence": 0}, {"confidence": 0.6}, {"min_leaf": 0}])
def test_c45_names_an_option_that_is_out_of_range(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        fit_c45(*sample(0), 4, **option)


def test_c45_grows_deeper_than_python_may_recurse():
    table, limit = np.eye(120, dtype=np.float32).repeat(3, axis=0), sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack(0)) + 60)
    try:
        trees = fit_unweighted(fit_c45, table, np.arange(120).repeat(3), 120)
    finally:
        sys.setrecursionlimit(limit)
    assert len(trees.path(table[-1], 0, 1000)) == 119


def test_ladtrees_first_round_is_logitboosts():
    # From p = 1/2 the responses are 2 and -2, and (K - 1) / K halves them.
    trees = fit_unweighted(fit_ladtree, [[1], [1], [3], [3]], [0, 0, 1, 1], rounds=1)
    assert trees.scores(np.float32([[1.9], [2.1]])) == pytest.approx(np.array([[1, -1], [-1, 1]]))


def test_ladtree_nests_tests_to_learn_what_no_sum_of_columns_can():
    table = np.random.default_rng(0).integers(2, size=(201, 2)).astype(np.float32)
    truth = (table[:, 0] != table[:, 1]).astype(int)
    assert np.array_equal(fit_unweighted(fit_ladtree, table, truth).scores(table).argmax(axis=1), truth)


def test_histograms_are_exact_for_few_values_and_keep_zero_apart_for_many():
    rng = np.random.default_rng(0)
    table = np.column_stack([rng.integers(-2, 3, 400), rng.normal(size=400) * (rng.random(400) < 0.3)])
    statistics, rows = rng.random((400, 1)), np.arange(0, 400, 3)
    sums = Histograms(table, 8).cumulative(rows, statistics)[0]
    few, many = table[rows].T
    assert sums[:5, 0] == pytest.approx([statistics[rows][few <= value].sum() for value in range(-2, 3)])
    assert len(sums) == 8
    assert all(np.isclose(sums[:, 1], statistics[rows][side].sum()).any() for side in (many < 0, many <= 0))
