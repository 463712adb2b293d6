"""What the present request or command has touched, gathered for the audit log."""

import getpass
import os
import secrets
from collections.abc import Iterable
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from whowrote.storage import audit_log

_MOST_INPUTS = 2000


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

    def write(self, stage: str, **facts: Any) -> None:
        fields = {"caller": self.caller, "request": self.request, "stage": stage, **self.facts, **facts}
        fields |= {"inputs": [*self.inputs][:_MOST_INPUTS], "models": [*self.models]}
        if len(self.inputs) > _MOST_INPUTS:
            fields["more_inputs"] = len(self.inputs) - _MOST_INPUTS
        self.stage = stage
        audit_log.append(self.path, self.action, fields)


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


def local_user() -> str:
    try:
        return f"user:{getpass.getuser()}"
    except (KeyError, OSError):
        return f"user:{os.getuid()}"
