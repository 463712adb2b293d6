"""The stored models, by kind."""

from whowrote.analysis.verification.model import Verifier
from whowrote.errors import InvalidInputError
from whowrote.learning.model import Model
from whowrote.storage.registry import VersionStore


class Registry(VersionStore):
    def get(self, reference: str) -> Model:
        """The classifier for `name`, `name@alias` or `name@version`."""
        if isinstance(model := self.get_any(reference), Verifier):
            raise InvalidInputError(
                f"{reference} is a verifier, which compares two texts and predicts no label. Use it with /v1/verify "
                "or `whowrote verify`. Its card has its validation.",
                "model",
            )
        return model

    def get_verifier(self, reference: str) -> Verifier:
        if isinstance(model := self.get_any(reference), Model):
            raise InvalidInputError(
                f"{reference} predicts {model.recipe.target}, and is no verifier. Name a model whose task is "
                "verification, or train one.",
                "model",
            )
        return model
