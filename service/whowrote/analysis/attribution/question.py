"""The options of an attribution."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pydantic import Field

from whowrote.analysis.attribution.answer import Attribution
from whowrote.analysis.attribution.attributor import Attributor
from whowrote.analysis.attribution.known import Known
from whowrote.analysis.question import TOP_FEATURES, Question, TopFeatures, Writing, recipe_of
from whowrote.analysis.registry import Registry
from whowrote.errors import InvalidInputError
from whowrote.learning.recipe import Recipe

SHORTEST_WINDOW = 50


class AttributionQuestion(Question):
    record_kind = "attribution"

    open_set: bool = Field(True, description="False assumes that one of the candidates wrote each document.")
    recipe: dict[str, Any] | None = Field(None, description="Any keys of the `Recipe` schema but `target` and `task`.")
    window_words: int | None = Field(
        None, ge=SHORTEST_WINDOW, le=10**7, description="Also answer for each stretch of this many words."
    )
    top_features: TopFeatures = TOP_FEATURES

    @property
    def wording(self) -> str:
        if self.open_set:
            return "Which of the candidates, if any, wrote each questioned text?"
        return "Given that one of the candidates wrote each questioned text, which?"

    def answerer(
        self, registry: Registry, candidates: Mapping[str, Sequence[Known]]
    ) -> Callable[[Writing], Attribution]:
        """Keep it for all the texts of a case: it fits a model of the candidates once for each language."""
        attributor = Attributor(candidates, registry, self.open_set, self._recipe())
        return lambda content: attributor.attribute(content, self.top_features, self.window_words)

    def _recipe(self) -> Recipe | None:
        if not (given := {key: value for key, value in (self.recipe or {}).items() if value is not None}):
            return None
        recipe = recipe_of({"target": "author"} | given)
        if (recipe.target, recipe.task) != ("author", "classification"):
            raise InvalidInputError("Attribution classifies by author. Leave `target` and `task` out.", "recipe")
        return recipe
