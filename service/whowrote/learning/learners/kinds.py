"""The learners, by the name that recipes use."""

from collections.abc import Callable

from whowrote.features.extractor import Extractor
from whowrote.learning.learners.delta import fit_delta
from whowrote.learning.learners.scorer import Examples, Scorer
from whowrote.learning.learners.svm import fit_svm
from whowrote.learning.learners.trees.c45 import fit_c45
from whowrote.learning.learners.trees.ensemble import Trees, TreeScorer
from whowrote.learning.learners.trees.forest import fit_forest
from whowrote.learning.learners.trees.ladtree import fit_ladtree
from whowrote.learning.recipe import LearnerSpec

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
