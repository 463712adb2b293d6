"""Failures whose message is meant for the user. None of them quotes a text."""

import re
from collections.abc import Iterable

from pydantic import ValidationError

MOST_FAULTS = 20
# A key that is more than one short word may be a text that was sent in the wrong place.
_NAME = re.compile(r"[\w+@.\[\]-]{1,40}", re.ASCII)


class WhowroteError(Exception):
    """`field` names the request field or option at fault, where there is one. `status` is the HTTP status."""

    status = 422

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class InvalidInputError(WhowroteError):
    """A request, recipe or corpus that cannot be used as it is."""


class LimitError(WhowroteError):
    """Input past a limit. `limit` is its size and unit, if the advice is for whoever runs the service."""

    status = 413

    def __init__(self, message: str, field: str | None = None, limit: tuple[int, str] | None = None) -> None:
        super().__init__(message, field)
        self.limit = limit


class ModelNotFoundError(WhowroteError):
    """A model reference that names nothing in the registry."""

    status = 404


class JobNotFoundError(WhowroteError):
    """An id that names no job, or a result that has expired."""

    status = 404


class ConflictError(WhowroteError):
    """A change that the present state does not allow."""

    status = 409


class DamagedModelError(WhowroteError):
    """A stored model that cannot be trusted to give the answers that it was saved with."""

    status = 409


class StorageError(WhowroteError, OSError):
    """The folder or bucket that holds models and jobs cannot be reached, read or written."""

    status = 503


class StorageFullError(StorageError):
    """There is no room for a write."""

    status = 507


class KeyNeededError(WhowroteError):
    """A request that only a caller with an API key may make."""

    status = 401


def invalid_input(error: ValidationError, within: str = "") -> InvalidInputError:
    """`within` names the field whose value was validated."""
    faults = [(f"{within}.{field}".strip("."), cause) for field, cause in invalid_fields(error)]
    return InvalidInputError(_describe(faults), faults[0][0] or None)


def invalid_fields(error: ValidationError) -> list[tuple[str, str]]:
    """Each field at fault and the cause, without the input that pydantic would quote."""
    return [
        (_path(fault["loc"]), fault["msg"].removeprefix("Value error, "))
        for fault in error.errors(include_input=False, include_url=False)[:MOST_FAULTS]
    ]


def _path(steps: Iterable[str | int]) -> str:
    """Without the validators that pydantic names for a member of a union."""
    keys = (key for key in map(str, steps) if not key.startswith(("function-before[", "function-after[")))
    return ".".join(map(shown_key, keys))


def shown_key(key: str) -> str:
    return key if _NAME.fullmatch(key) else "*"


def describe_invalid(error: ValidationError) -> str:
    return _describe(invalid_fields(error))


def _describe(faults: Iterable[tuple[str, str]]) -> str:
    return " ".join(f"{field}: {cause}." if field else f"{cause}." for field, cause in faults)
