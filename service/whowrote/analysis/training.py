"""From a corpus to a stored model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from pydantic import Field

from whowrote.analysis.kinds import KINDS
from whowrote.analysis.question import Options, recipe_of
from whowrote.analysis.registry import Registry
from whowrote.errors import InvalidInputError
from whowrote.formats.reading import key_name
from whowrote.learning.card import ModelId, Source
from whowrote.learning.data.corpus import CorpusDocument
from whowrote.learning.progress import Progress, silent
from whowrote.learning.recipe import Recipe


class Trained(ModelId):
    is_default: bool = Field(description="Whether the bare name now means this version.")
    accuracy: float | None = Field(default=None, description="Out of fold, on whole texts. Null for a verifier.")
    majority_baseline: float | None = None
    cllr: float | None = Field(default=None, description="A verifier's cost on new authors. 1 is as good as silence.")
    warnings: list[str]


class TrainingOptions(Options):
    target: str | None = Field(None, description="The key to predict. For a verifier, `author` by default.")
    task: Literal["classification", "verification"] | None = None
    group_by: str | None = Field(
        None, description="Documents that share this key stay in one fold. `id` says that none are related."
    )
    open_set: bool | None = Field(
        None, description="Allow for a writer who has none of the labels. True by default for `author`."
    )
    recipe: dict[str, Any] = Field(
        default_factory=dict, description="Any keys of the `Recipe` schema. The rest are chosen for the task."
    )
    make_default: bool = Field(False, description="Serve this version, even in place of another or if it is weak.")

    def whole_recipe(self) -> Recipe:
        given = dict(self.recipe)
        for key in ("target", "task", "group_by"):
            values = {key_name(value) for value in (getattr(self, key), given.get(key)) if isinstance(value, str)}
            if len(values) > 1:
                raise InvalidInputError(f"The request and its recipe differ in `{key}`.", key)
            if values:
                given[key] = values.pop()
        if self.open_set is not None and given.setdefault("open_set", self.open_set) != self.open_set:
            raise InvalidInputError("The request and its recipe differ in `open_set`.", "open_set")
        if given.get("target") is None and given.get("task") == "verification":
            given["target"] = "author"
        if not given.get("target"):
            raise InvalidInputError("Name the key to predict, such as `author`, in `target`.", "target")
        return recipe_of(given)


@dataclass(frozen=True)
class Order:
    """`source` names the corpus in the card."""

    name: str
    recipe: Recipe
    source: str
    make_default: bool = False


def _names_the_author(target: str, documents: Sequence[CorpusDocument]) -> bool:
    """Whether the target is the column that the author was taken from, and so needs authorship's folds."""
    labelled = [document.keys for document in documents if target in document.keys]
    return bool(labelled) and all(keys[target] == keys.get("author") for keys in labelled)


def train_and_store(
    registry: Registry,
    order: Order,
    documents: Sequence[CorpusDocument],
    progress: Progress = silent,
    before_storing: Callable[[], None] = lambda: None,
) -> Trained:
    """`before_storing` is the last chance to stop, which it takes by raising."""
    registry.check_name(order.name)
    if _names_the_author(order.recipe.target, documents):
        order = replace(order, recipe=order.recipe.model_copy(update={"target": "author"}))
    model = KINDS[order.recipe.task].fit(order.recipe, documents, order.source, progress)
    labelled = sum(order.recipe.target in document.keys for document in documents)
    card = model.card
    card.data = [Source(name=order.source, documents=labelled)]
    warnings = list(card.limits)
    if labelled < len(documents):
        warnings.append(f"Documents with no '{order.recipe.target}' to learn from: {len(documents) - labelled}.")
    if fault := card.fault:
        card.limits.insert(0, fault)
        warnings.insert(0, f"{fault} It becomes the default only on request.")
    before_storing()
    progress(1, "storing")
    make_default = order.make_default or (False if fault else None)
    stored = registry.save(order.name, model, make_default)
    return Trained(
        name=order.name,
        version=stored.version,
        is_default=registry.aliases(order.name).get("default") == stored.version,
        warnings=warnings,
        **card.headline,
    )
