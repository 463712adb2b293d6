"""Descriptions of the models in a registry."""

from contextlib import suppress
from datetime import datetime
from typing import IO, Literal, get_args

from pydantic import BaseModel, Field

from whowrote.analysis.answers import Method
from whowrote.analysis.kinds import check_files
from whowrote.analysis.registry import Registry
from whowrote.errors import DamagedModelError, ModelNotFoundError
from whowrote.learning.card import ModelId, Source, TopFeature, Validation, VerifierValidation
from whowrote.learning.model import Model
from whowrote.learning.recipe import Recipe
from whowrote.storage.model_archive import read_archive
from whowrote.storage.model_files import Manifest, damaged
from whowrote.storage.model_folder import DEFAULT


class StoredVersion(BaseModel):
    version: str = Field(examples=["3f9c2a71b0de"])
    saved_at: datetime | None = Field(description="When it was trained. Bundled models may not say.")
    aliases: list[str] = Field(examples=[["default"]])
    accuracy: float | None = None
    majority_baseline: float | None = None
    cllr: float | None = None


class ModelSummary(ModelId):
    task: Literal["classification", "verification"]
    target: str = Field(examples=["nationality"])
    languages: list[str]
    labels: list[str]
    open_set: bool = Field(description="Whether it can answer that the writer is none of its labels.")
    bundled: bool
    accuracy: float | None = Field(default=None, description="Out of fold, on whole texts. Null for a verifier.")
    balanced_accuracy: float | None = None
    majority_baseline: float | None = None
    cllr: float | None = Field(default=None, description="A verifier's cost on new authors. 1 is as good as silence.")
    is_default: bool = Field(description="Whether the bare name means this version. If not, ask for `name@version`.")
    aliases: dict[str, str] = Field(description="Each alias of the name, with its version.")
    versions: list[StoredVersion] = Field(description="Every version of the name, newest first.")


class DamagedVersion(ModelId):
    detail: str


class ModelList(BaseModel):
    models: list[ModelSummary] = Field(description="The default version of each name, or else its newest.")
    damaged: list[DamagedVersion] = Field(default=[], description="Versions whose manifest is missing or damaged.")


class ModelCard(ModelSummary):
    data: list[Source]
    population: str | None = Field(default=None, description="The writers that a verifier's ratios hold for.")
    validation: Validation | VerifierValidation = Field(description="The first for a classifier.")
    limits: list[str]
    features_used: int | None
    top_features: dict[str, list[TopFeature]] = Field(default={}, description="The strongest features for each label.")
    priors: dict[str, float] = Field(description="The label shares that the probabilities assume.")
    min_words: int
    recipe: Recipe
    siblings: list[ModelSummary] = Field(description="The bundled models for the same task by other methods.")


class Alias(ModelId):
    alias: str = Field(examples=["default"])


class Imported(ModelId):
    is_default: bool = Field(description="Whether the bare name now means this version.")


def list_models(registry: Registry) -> ModelList:
    return _listing(registry, registry.names())


def describe_model(registry: Registry, reference: str) -> ModelCard:
    model = registry.get_any(reference)
    name, aliases = model.name, registry.aliases(model.name)
    manifests, _ = _manifests(registry, name, aliases)
    if model.version not in manifests:
        manifests[model.version] = registry.manifest(name, model.version)
    stem = name.rpartition("-")[0]
    family = [f"{stem}-{method}" for method in get_args(Method)] if name in registry.bundled_names else []
    siblings = [other for other in family if other != name and other in registry.bundled_names]
    return ModelCard(
        **dict(_summary(registry, name, model.version, manifests, aliases)) | dict(model.card),
        priors=dict(zip(model.labels, model.priors.tolist(), strict=True)) if isinstance(model, Model) else {},
        min_words=model.min_words,
        recipe=model.recipe,
        siblings=_listing(registry, siblings).models,
    )


def import_model(registry: Registry, file: IO[bytes], name: str | None, make_default: bool, max_bytes: int) -> Imported:
    """As after training, a name's first version becomes its default unless it is no better than its baseline."""
    if name is not None:
        registry.check_name(name)
    files = read_archive(file, name, max_bytes, check_files)
    registry.store(files, make_default or (False if files.manifest.card.fault else None))
    is_default = registry.aliases(files.name).get(DEFAULT) == files.version
    return Imported(name=files.name, version=files.version, is_default=is_default)


def _listing(registry: Registry, names: list[str]) -> ModelList:
    listing = ModelList(models=[])
    for name in names:
        aliases = registry.aliases(name)
        manifests, faults = _manifests(registry, name, aliases)
        listing.damaged += faults
        if manifests:
            version = aliases[DEFAULT] if aliases.get(DEFAULT) in manifests else next(iter(manifests))
            listing.models.append(_summary(registry, name, version, manifests, aliases))
    return listing


def _manifests(
    registry: Registry, name: str, aliases: dict[str, str]
) -> tuple[dict[str, Manifest], list[DamagedVersion]]:
    """The readable versions, newest first, and the others."""
    manifests, faults = {}, {}
    for version in registry.versions(name):
        try:
            with suppress(ModelNotFoundError):
                manifests[version] = registry.manifest(name, version)
        except DamagedModelError as error:
            faults[version] = error
    for version in set(aliases.values()) - manifests.keys() - faults.keys():
        faults[version] = damaged(name, version, "an alias names it, but its manifest is missing")
    newest_first = sorted(manifests.items(), key=lambda each: -each[1].saved_at.timestamp() if each[1].saved_at else 0)
    return dict(newest_first), [DamagedVersion(name=name, version=v, detail=str(e)) for v, e in faults.items()]


def _summary(
    registry: Registry, name: str, version: str, manifests: dict[str, Manifest], aliases: dict[str, str]
) -> ModelSummary:
    behaviour, card = manifests[version].behaviour, manifests[version].card
    return ModelSummary(
        name=name,
        version=version,
        task=behaviour.recipe.task,
        target=behaviour.recipe.target,
        languages=behaviour.languages,
        labels=behaviour.labels,
        open_set=behaviour.open_set,
        bundled=name in registry.bundled_names,
        **card.headline,
        is_default=aliases.get(DEFAULT) == version,
        aliases=aliases,
        versions=[
            StoredVersion(
                version=each,
                saved_at=manifest.saved_at,
                aliases=[alias for alias, named in aliases.items() if named == each],
                **manifest.card.headline,
            )
            for each, manifest in manifests.items()
        ],
    )
