"""From a corpus to a stored model."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from whowrote.analysis.catalogue import headline
from whowrote.analysis.registry import Registry
from whowrote.learning.card import ModelId, Source, VerifierCard
from whowrote.learning.data.corpus import CorpusDocument
from whowrote.learning.progress import Progress, silent
from whowrote.learning.recipe import Recipe
from whowrote.storage.model_kinds import AnyModel

_USELESS = "It is no better than always giving the commonest label, beyond chance."
_SILENT = "On authors that it had not met, its ratios were no better than saying nothing."


class Trained(ModelId):
    is_default: bool = Field(description="Whether the bare name now means this version.")
    accuracy: float | None = Field(default=None, description="Out of fold, on whole texts. Null for a verifier.")
    majority_baseline: float | None = None
    cllr: float | None = Field(default=None, description="A verifier's cost on new authors. 1 is as good as silence.")
    warnings: list[str]


@dataclass(frozen=True)
class Order:
    """`source` names the corpus in the card."""

    name: str
    recipe: Recipe
    source: str
    make_default: bool = False


def train_and_store(
    registry: Registry, order: Order, documents: Sequence[CorpusDocument], progress: Progress = silent
) -> Trained:
    registry.check_name(order.name)
    model = _train(order, documents, progress)
    labelled = sum(order.recipe.target in document.keys for document in documents)
    card = model.card
    card.data = [Source(name=order.source, documents=labelled)]
    warnings = list(card.limits)
    if labelled < len(documents):
        warnings.append(f"Documents with no '{order.recipe.target}' to learn from: {len(documents) - labelled}.")
    if isinstance(card, VerifierCard):
        fault = None if card.validation.beats_silence else _SILENT
    else:
        fault = None if card.validation.breakdown.beats_baseline else _USELESS
    if fault:
        card.limits.insert(0, fault)
        warnings.insert(0, f"{fault} It becomes the default only on request.")
    progress(1, "storing")
    make_default = order.make_default or (False if fault else None)
    stored = registry.save(order.name, model, make_default)
    return Trained(
        name=order.name,
        version=stored.version,
        is_default=registry.aliases(order.name).get("default") == stored.version,
        warnings=warnings,
        **headline(card),
    )


def _train(order: Order, documents: Sequence[CorpusDocument], progress: Progress) -> AnyModel:
    # scikit-learn takes seconds to import.
    if order.recipe.task == "verification":
        from whowrote.analysis.verification.fitting.training import train_verifier

        return train_verifier(order.recipe, documents, order.source, progress)
    from whowrote.learning.training import train

    return train(order.recipe, documents, progress)
