"""Every failure as an RFC 9457 problem."""

import json
import logging
from http import HTTPStatus
from typing import Any

from flask import Flask, Response
from pydantic import BaseModel, Field, ValidationError
from werkzeug.exceptions import HTTPException

from whowrote.errors import (
    ConflictError,
    DamagedModelError,
    JobNotFoundError,
    KeyNeededError,
    LimitError,
    ModelNotFoundError,
    StorageError,
    StorageFullError,
    WhowroteError,
    describe_invalid,
    invalid_fields,
)
from whowrote.logs import log_failure
from whowrote.storage.folder import full_disk

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
_STATUSES: dict[type[Exception], int] = {
    KeyNeededError: 401,
    ModelNotFoundError: 404,
    JobNotFoundError: 404,
    ConflictError: 409,
    DamagedModelError: 409,
    LimitError: 413,
    StorageError: 503,
    StorageFullError: 507,
}
_MEANINGS = {
    400: "The body is not JSON.",
    401: "An API key is needed, or the one sent is wrong.",
    403: "The service has no API key, and the caller is not local.",
    404: "There is no such model or job.",
    409: "The stored model is damaged, or the present state does not allow the change.",
    413: "The body, a text or the batch is past its limit.",
    415: "The Content-Type is not application/json.",
    422: "A field is missing, unknown or wrong.",
    429: "The caller is past its rate limit. `Retry-After` says for how many seconds.",
    503: "The service is overloaded (with `Retry-After`), or its storage cannot be reached.",
    507: "The disk is full.",
}


class Fault(BaseModel):
    field: str = Field(examples=["traits.0"])
    cause: str = Field(examples=["Input should be 'author', 'nationality', 'gender' or 'age'"])


class Problem(BaseModel):
    """RFC 9457."""

    type: str = "about:blank"
    title: str = Field(examples=["Unprocessable Entity"])
    status: int = Field(examples=[422])
    detail: str
    errors: list[Fault] = []


def documented(*statuses: int) -> dict[Any, Any]:
    """The OpenAPI description of problem responses."""
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {status: {"description": _MEANINGS[status], "content": content} for status in statuses}


def problem_of(error: WhowroteError | ValidationError) -> Problem:
    if isinstance(error, ValidationError):
        return _problem(422, describe_invalid(error), invalid_fields(error))
    faults = [(error.field, str(error))] if error.field else []
    status = next((_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES), 422)
    return _problem(status, str(error), faults)


def respond_to(error: WhowroteError | ValidationError) -> Response:
    return _response(problem_of(error))


def install(app: Flask) -> None:
    app.register_error_handler(WhowroteError, respond_to)
    app.register_error_handler(HTTPException, _respond_to_http_error)
    app.register_error_handler(Exception, _respond_to_bug)


def _problem(status: int, detail: str, faults: list[tuple[str, str]]) -> Problem:
    errors = [Fault(field=field, cause=cause) for field, cause in faults]
    return Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, errors=errors)


def _response(problem: Problem) -> Response:
    challenge = {"WWW-Authenticate": 'Bearer realm="whowrote"'} if problem.status == 401 else {}
    return Response(json.dumps(problem.model_dump()), problem.status, challenge, content_type=MEDIA_TYPE)


def _respond_to_http_error(error: HTTPException) -> Response:
    response = _response(_problem(error.code or 500, error.description or "", []))
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    return response


def _respond_to_bug(error: Exception) -> Response:
    if full := full_disk(error):
        return respond_to(full)
    log_failure(log, "A request failed", error)
    return _response(_problem(500, "The service failed. Its log says where.", []))
