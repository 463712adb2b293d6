"""The learners, by the name that recipes use."""

from collections.abc import Callable

from whowrote.features.extractor import Extractor
from whowrote.learning.delta import fit_delta
from whowrote.learning.examples import Examples
from whowrote.learning.recipe import LearnerSpec
from whowrote.learning.scoring import Scorer
from whowrote.learning.svm import fit_svm
from whowrote.learning.tree_scorer import TreeScorer
from whowrote.learning.trees.c45 import fit_c45
from whowrote.learning.trees.ensemble import Trees
from whowrote.learning.trees.forest import fit_forest
from whowrote.learning.trees.ladtree import fit_ladtree

Learner = Callable[[LearnerSpec, Extractor, Examples], Scorer]


def _on_table(fit: Callable[..., Trees], *options: str) -> Learner:
    def learn(spec: LearnerSpec, extractor: Extractor, examples: Examples) -> Scorer:
        columns = examples.columns(spec.max_columns)
        table, weights = columns.table(examples.counts), examples.weights / examples.weights.mean()
        settings = spec.model_dump(include=set(options))
        return TreeScorer(columns, fit(table, examples.truth, weights, examples.classes, **settings))

    return learn


LEARNERS: dict[str, Learner] = {
    "svm": fit_svm,
    "c45": _on_table(fit_c45, "min_leaf", "confidence"),
    "forest": _on_table(fit_forest, "min_leaf", "trees"),
    "ladtree": _on_table(fit_ladtree, "rounds"),
    "delta": fit_delta,
    "cosine_delta": fit_delta,
}
