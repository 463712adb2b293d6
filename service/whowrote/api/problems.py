"""Every failure as an RFC 9457 problem."""

import json
import logging
from typing import Any

from flask import Flask, Response
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from whowrote.errors import WhowroteError
from whowrote.logs import log_failure
from whowrote.server.problem_details import PROBLEM_MEDIA_TYPE, Problem, problem, problem_of
from whowrote.storage.folder import full_disk

log = logging.getLogger(__name__)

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


def documented(*statuses: int) -> dict[Any, Any]:
    """The OpenAPI description of problem responses."""
    content = {PROBLEM_MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {status: {"description": _MEANINGS[status], "content": content} for status in statuses}


def respond_to(error: WhowroteError | ValidationError) -> Response:
    return _response(problem_of(error))


def install(app: Flask) -> None:
    app.register_error_handler(WhowroteError, respond_to)
    app.register_error_handler(HTTPException, _respond_to_http_error)
    app.register_error_handler(Exception, _respond_to_bug)


def _response(failure: Problem) -> Response:
    challenge = {"WWW-Authenticate": 'Bearer realm="whowrote"'} if failure.status == 401 else {}
    return Response(json.dumps(failure.model_dump()), failure.status, challenge, content_type=PROBLEM_MEDIA_TYPE)


def _respond_to_http_error(error: HTTPException) -> Response:
    response = _response(problem(error.code or 500, error.description or ""))
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    return response


def _respond_to_bug(error: Exception) -> Response:
    if full := full_disk(error):
        return respond_to(full)
    log_failure(log, "A request failed", error)
    return _response(problem(500, "The service failed. Its log says where."))
