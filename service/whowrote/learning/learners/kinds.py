"""The learners, by the name that recipes use. A new one is a module and a line in `LEARNERS`."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Literal

from whowrote.features.extractor import Extractor
from whowrote.learning.learners.delta import CosineDeltaScorer, DeltaScorer
from whowrote.learning.learners.linear import LinearScorer, MeasuredLinearScorer
from whowrote.learning.learners.scorer import Examples, Scorer
from whowrote.learning.learners.trees.ensemble import TreeScorer

if TYPE_CHECKING:
    from whowrote.learning.recipe import LearnerSpec


@dataclass(frozen=True)
class Learner:
    """`function` is `module:name`, and is imported on first use, so that serving never loads scikit-learn or scipy.

    It returns a `scorer`, or a `scorer_with_measures` if there is one and some features are not counts.
    """

    function: str
    scorer: type[Scorer]
    scorer_with_measures: type[Scorer] | None = None

    def fit(self, spec: "LearnerSpec", extractor: Extractor, examples: Examples) -> Scorer:
        scorer: Scorer = resolve_name(self.function)(spec, extractor, examples)
        return scorer

    def scorer_type(self, has_measures: bool) -> type[Scorer]:
        return self.scorer_with_measures if has_measures and self.scorer_with_measures else self.scorer


LEARNERS = {
    "svm": Learner("whowrote.learning.learners.svm:learn", LinearScorer, MeasuredLinearScorer),
    "c45": Learner("whowrote.learning.learners.trees.c45:learn", TreeScorer),
    "forest": Learner("whowrote.learning.learners.trees.forest:learn", TreeScorer),
    "ladtree": Learner("whowrote.learning.learners.trees.ladtree:learn", TreeScorer),
    "delta": Learner("whowrote.learning.learners.delta:DeltaScorer.learn", DeltaScorer),
    "cosine_delta": Learner("whowrote.learning.learners.delta:CosineDeltaScorer.learn", CosineDeltaScorer),
}

if TYPE_CHECKING:
    LearnerName = str
else:
    LearnerName = Literal[tuple(LEARNERS)]
