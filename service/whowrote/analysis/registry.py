"""The stored models, by kind."""

from typing import TYPE_CHECKING, TypeVar, cast

from whowrote.analysis.kinds import KINDS, AnyModel
from whowrote.errors import InvalidInputError
from whowrote.learning.model import Model
from whowrote.storage.model_files import ModelFiles
from whowrote.storage.registry import VersionStore

if TYPE_CHECKING:
    from whowrote.analysis.verification.model import Verifier

_Model = TypeVar("_Model", bound=AnyModel)


class Registry(VersionStore[AnyModel]):
    def _load(self, files: ModelFiles) -> AnyModel:
        model: AnyModel = KINDS[files.manifest.behaviour.recipe.task].from_files(files)
        return model

    def save(self, name: str, model: _Model, make_default: bool | None = None) -> _Model:
        """`store` a model, and return it as it is served."""
        self.check_name(name)
        files = KINDS[model.recipe.task].to_files(name, model)
        self._load(files)  # What cannot be loaded is not stored.
        self.store(files, make_default)
        return cast(_Model, self.get_any(f"{name}@{files.version}"))

    def get(self, reference: str) -> Model:
        """The classifier for `name`, `name@alias` or `name@version`."""
        if not isinstance(model := self.get_any(reference), Model):
            raise InvalidInputError(
                f"{reference} is a verifier, which compares two texts and predicts no label. Use it with /v1/verify "
                "or `whowrote verify`. Its card has its validation.",
                "model",
            )
        return model

    def get_verifier(self, reference: str) -> "Verifier":
        if isinstance(model := self.get_any(reference), Model):
            raise InvalidInputError(
                f"{reference} predicts {model.recipe.target}, and is no verifier. Name a model whose task is "
                "verification, or train one.",
                "model",
            )
        return model
