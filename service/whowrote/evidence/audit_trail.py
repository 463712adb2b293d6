"""What the present request or command has touched, gathered for the audit log."""

import getpass
import hashlib
import logging
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from whowrote.analysis.registry import Registry
from whowrote.errors import StorageError
from whowrote.evidence import audit_log
from whowrote.learning.model import Model
from whowrote.storage.folder import Folder
from whowrote.storage.model_files import ModelFiles
from whowrote.storage.model_folder import DEFAULT, NAME

if TYPE_CHECKING:
    from whowrote.analysis.verification.model import Verifier

_MOST_INPUTS = 2000
_log = logging.getLogger(__name__)


@dataclass
class Trail:
    """Only hashes, model references and the program's own words may be put in one."""

    path: Path
    caller: str
    action: str
    request: str = field(default_factory=lambda: secrets.token_hex(8))
    inputs: dict[str, None] = field(default_factory=dict)
    models: dict[str, None] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)
    stage: str | None = None
    has_taken_effect: bool = False

    def write(self, stage: str, **facts: Any) -> None:
        fields = {"caller": self.caller, "request": self.request, "stage": stage, **self.facts, **facts}
        fields |= {"inputs": [*self.inputs][:_MOST_INPUTS], "models": [*self.models]}
        if len(self.inputs) > _MOST_INPUTS:
            fields["more_inputs"] = len(self.inputs) - _MOST_INPUTS
        was_asked, self.stage = self.stage == "asked", stage
        try:
            audit_log.append(self.path, self.action, fields, may_use_reserve=was_asked)
        except StorageError:
            if not self.has_taken_effect:
                raise
            # A refusal would tell the caller that nothing has changed.
            _log.error("%s took effect, but the audit log has only `asked` for request %s.", self.action, self.request)


current: ContextVar[Trail | None] = ContextVar("trail", default=None)


def note_inputs(hashes: Iterable[str]) -> None:
    if trail := current.get():
        trail.inputs |= dict.fromkeys(hashes)


def note_model(name: str, version: str) -> None:
    if trail := current.get():
        trail.models[f"{name}@{version}"] = None


def note(**facts: Any) -> None:
    if trail := current.get():
        trail.facts |= facts


@contextmanager
def audited_action(path: Path | None, action: str, input_hashes: Iterable[str]) -> Iterator[None]:
    """With a log set, a local user's action is logged before it starts, and again when it ends."""
    if path is None:
        yield
        return
    token = current.set(trail := Trail(path, _local_user(), action))
    try:
        note_inputs(input_hashes)
        trail.write("asked")
        yield
    except BaseException:
        if trail.stage == "asked":
            trail.write("failed")
        raise
    finally:
        current.reset(token)
    if trail.stage == "asked":
        trail.write("done")


def log_answer(result: BaseModel) -> None:
    """Call it before any of the answer is given."""
    if (trail := current.get()) and trail.stage == "asked":
        trail.write("done", answer_sha256=hashlib.sha256(result.model_dump_json().encode()).hexdigest())


def _local_user() -> str:
    try:
        return f"user:{getpass.getuser()}"
    except (KeyError, OSError):
        return f"user:{os.getuid()}"


class AuditedRegistry(Registry):
    def __init__(self, own: Path | Folder, bundled: Path, log: Path) -> None:
        super().__init__(own, bundled)
        self._log = log

    def get(self, reference: str) -> Model:
        model = super().get(reference)
        note_model(model.name, model.version)
        return model

    def get_verifier(self, reference: str) -> "Verifier":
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
        trail.has_taken_effect = True
        if asking:
            asking.has_taken_effect = True
        trail.write("done")


def _if_valid(reference: str) -> str:
    """Anything else is the caller's own text."""
    return reference if all(map(NAME.fullmatch, reference.split("@", 1))) else "(invalid)"
