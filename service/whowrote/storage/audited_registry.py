"""A registry that tells the audit log which models are used, and makes no change that the log does not hold."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from whowrote.learning.model import Model
from whowrote.learning.verification.verifier import Verifier
from whowrote.storage.audit_trail import Trail, current, note_model
from whowrote.storage.folder import Folder
from whowrote.storage.model_files import ModelFiles
from whowrote.storage.registry import Registry
from whowrote.storage.shelf import DEFAULT, NAME


class AuditedRegistry(Registry):
    def __init__(self, own: Path | Folder, bundled: Path, log: Path) -> None:
        super().__init__(own, bundled)
        self._log = log

    def get(self, reference: str) -> Model:
        model = super().get(reference)
        note_model(model.name, model.version)
        return model

    def get_verifier(self, reference: str) -> Verifier:
        verifier = super().get_verifier(reference)
        note_model(verifier.name, verifier.version)
        return verifier

    def files(self, reference: str) -> ModelFiles:
        files = super().files(reference)
        note_model(files.name, files.version)
        return files

    def store(self, files: ModelFiles, make_default: bool | None = None) -> None:
        with self._change("store", f"{files.name}@{files.version}", make_default=make_default):
            super().store(files, make_default)

    def set_alias(self, name: str, alias: str, version: str) -> None:
        with self._change("alias", f"{name}@{version}", alias=_if_valid(alias)):
            super().set_alias(name, alias, version)

    def roll_back(self, name: str, alias: str = DEFAULT) -> str:
        with self._change("roll_back", name, alias=_if_valid(alias)) as trail:
            version = super().roll_back(name, alias)
            trail.models = {f"{name}@{version}": None}
        return version

    def delete(self, reference: str, everything: bool = False) -> None:
        with self._change("delete", reference):
            super().delete(reference, everything)

    @contextmanager
    def _change(self, action: str, reference: str, **facts: Any) -> Iterator[Trail]:
        trail = Trail(self._log, "worker", f"registry.{action}", models={_if_valid(reference): None}, facts=facts)
        if asking := current.get():
            trail.caller, trail.request = asking.caller, asking.request
        trail.write("asked")
        try:
            yield trail
        except Exception:
            trail.write("failed")
            raise
        trail.write("done")


def _if_valid(reference: str) -> str:
    """Anything else is the caller's own text."""
    return reference if all(map(NAME.fullmatch, reference.split("@", 1))) else "(invalid)"
