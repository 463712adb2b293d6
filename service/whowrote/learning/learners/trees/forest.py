"""Random forests (Breiman, 2001), trained by scikit-learn."""

import warnings
from functools import partial
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from whowrote.arrays import Floats, Ints
from whowrote.features.extractor import Extractor
from whowrote.learning.learners.scorer import Examples
from whowrote.learning.learners.trees.ensemble import Trees, TreeScorer
from whowrote.learning.learners.trees.packing import Grown, pack
from whowrote.learning.recipe import LearnerSpec

SEED = 0


def learn(spec: LearnerSpec, extractor: Extractor, examples: Examples) -> TreeScorer:
    return TreeScorer.fit(examples, spec.max_columns, partial(fit_forest, trees=spec.trees, min_leaf=spec.min_leaf))


def fit_forest(
    table: Floats, truth: Ints, weights: Floats, classes: int, *, trees: int = 100, min_leaf: int = 1
) -> Trees:
    """Scores are the mean over trees of the class shares in the leaf reached."""
    if not table.shape[1]:
        table = np.zeros((len(table), 1), np.float32)  # scikit-learn refuses a table without columns
    forest = RandomForestClassifier(trees, min_samples_leaf=min_leaf, random_state=SEED)
    with warnings.catch_warnings():
        # Many authors with a text or two each look to scikit-learn like a regression target.
        warnings.filterwarnings("ignore", "The number of unique classes", UserWarning)
        forest.fit(table, truth, sample_weight=weights)
    return pack((_grown(member.tree_, forest.classes_, classes) for member in forest.estimators_), half_precision=True)


def _grown(tree: Any, present: Ints, classes: int) -> Grown:
    amounts = np.zeros((tree.node_count, classes))
    amounts[:, present] = tree.value[:, 0] * tree.weighted_n_node_samples[:, None]
    return Grown(np.column_stack([tree.children_left, tree.children_right]), tree.feature, tree.threshold, amounts)
