"""One version as two files, `manifest.json` and `arrays.safetensors`, and the checksums that cover them.

What the arrays mean is not known here. Nothing is pickled.
To change this format: raise `FORMAT_VERSION`, keep reading every earlier one, and add a stored fixture.
"""

import hashlib
import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self

import numpy as np
import safetensors.numpy
from pydantic import AwareDatetime, BaseModel, Field, model_validator

from whowrote.arrays import Array
from whowrote.errors import DamagedModelError
from whowrote.learning.card import AnyCard
from whowrote.learning.recipe import Recipe

FORMAT_VERSION = 2
MANIFEST, ARRAYS = "manifest.json", "arrays.safetensors"
VERSION_LENGTH = 12
_CHECKSUM = "manifest_sha256"


class Behaviour(BaseModel):
    """What decides a model's answers, and so what its version is a hash of."""

    recipe: Recipe
    labels: list[str]
    open_set: bool
    languages: list[str]
    min_words: int
    extractor: str
    arrays_sha256: str = ""


class Manifest(BaseModel):
    format_version: int
    saved_at: AwareDatetime | None = None
    behaviour: Behaviour
    card: AnyCard = Field(union_mode="left_to_right")

    @model_validator(mode="after")
    def _card_is_of_its_kind(self) -> Self:
        if self.card.task != self.behaviour.recipe.task:
            raise ValueError("the card is that of another kind of model")
        return self


@dataclass(frozen=True)
class ModelFiles:
    """The bytes of a version, which have passed their checksums."""

    name: str
    version: str
    manifest: Manifest
    manifest_bytes: bytes
    array_bytes: bytes

    @classmethod
    def pack(cls, name: str, behaviour: Behaviour, card: AnyCard, arrays: dict[str, Array]) -> Self:
        # safetensors silently scrambles an array that is not in C order.
        arrays = {key: np.ascontiguousarray(array) for key, array in arrays.items()}
        content = safetensors.numpy.save(arrays)
        stored = safetensors.numpy.load(content)
        if not all(np.array_equal(stored[key], array) for key, array in arrays.items()):
            raise DamagedModelError("The arrays that were read back differ from those that were written.")
        manifest = Manifest(
            format_version=FORMAT_VERSION,
            saved_at=datetime.now(UTC),
            behaviour=behaviour.model_copy(update={"arrays_sha256": hashlib.sha256(content).hexdigest()}),
            card=card,
        )
        return cls.checked(name, None, sealed(json.loads(manifest.model_dump_json())), content)

    @classmethod
    def checked(cls, name: str, version: str | None, manifest_bytes: bytes, array_bytes: bytes) -> Self:
        version, manifest = read_manifest(name, version, manifest_bytes)
        if hashlib.sha256(array_bytes).hexdigest() != manifest.behaviour.arrays_sha256:
            raise damaged(name, version, "its arrays do not match their checksum")
        return cls(name, version, manifest, manifest_bytes, array_bytes)

    def arrays(self) -> dict[str, Array]:
        return safetensors.numpy.load(self.array_bytes)


def sealed(stored: dict[str, Any]) -> bytes:
    """A manifest's bytes, with a checksum of all that it says."""
    rest = {key: value for key, value in stored.items() if key != _CHECKSUM}
    return (json.dumps(rest | {_CHECKSUM: _digest(rest)}, indent=1, ensure_ascii=False) + "\n").encode()


def read_manifest(name: str, version: str | None, content: bytes) -> tuple[str, Manifest]:
    """The version that a manifest names, which must be `version` if that is known, and the manifest."""
    try:
        stored = json.loads(content)
        if stored["format_version"] > FORMAT_VERSION:
            raise damaged(name, version, "it was saved by a newer release of whowrote")
        # Hashed as stored, so that a field added to recipes or cards later leaves old versions as they are.
        found = _digest(stored["behaviour"])[:VERSION_LENGTH]
        if version not in (None, found):
            raise damaged(name, version, "its manifest does not match its version")
        if stored.pop(_CHECKSUM, None) != _digest(stored):
            raise damaged(name, version, "its manifest does not match its checksum")
        manifest = Manifest.model_validate(stored)
        manifest.model_dump_json()  # JSON can hold half a surrogate pair, which no response could.
        return found, manifest
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise damaged(name, version, "its manifest is unreadable") from error


def damaged(name: str, version: str | None, cause: str) -> DamagedModelError:
    return DamagedModelError(f"Model {name}{f'@{version}' if version else ''} cannot be used: {cause}.")


def _digest(stored: Any) -> str:
    return hashlib.sha256(json.dumps(stored, sort_keys=True).encode()).hexdigest()
