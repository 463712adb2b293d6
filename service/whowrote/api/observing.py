"""Gives each request an id, a line in the log and its share of the metrics."""

import logging
import random
import re
import time
from functools import partial

from flask import Flask, Response, g, request

from whowrote.api.metrics import Metrics
from whowrote.logs import request_id, write_line
from whowrote.server.web_worker import NOTE_INVALID_HTTP

log = logging.getLogger(__name__)

_SANE_ID = re.compile(r"[A-Za-z0-9_.:=/+@-]{1,128}")
_METHODS = {"GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS", "PATCH"}


def install(app: Flask, metrics: Metrics) -> None:
    """Call it before any other step is added, so that it sees every request first and every response last."""
    app.extensions[NOTE_INVALID_HTTP] = partial(_note_invalid_http, metrics)

    @app.before_request
    def begin() -> None:
        g.began = time.perf_counter()
        sent = request.environ.get("HTTP_X_REQUEST_ID", "")
        request_id.set(sent if _SANE_ID.fullmatch(sent) else _new_id())

    @app.after_request
    def finish(response: Response) -> Response:
        state, rule, method, status = vars(g), request.url_rule, request.method, response.status_code
        seconds = time.perf_counter() - state["began"]
        operation = state.get("operation_id") or ("page" if rule else "unknown")
        response.headers.add("X-Request-ID", request_id.get())
        metrics.note_request(operation, status, seconds)
        # The route and not the path, in which a caller may put anything.
        _log_request(method, rule.rule if rule else None, operation, status, seconds, state.get("caller"))
        return response


def _note_invalid_http(metrics: Metrics, status: int, error: str) -> str:
    """Counts and logs a request that never reached the application, and gives its id."""
    request_id.set(given := _new_id())
    metrics.note_request("unknown", status, 0)
    _log_request("other", None, "unknown", status, 0, None, error=error)
    return given


def _new_id() -> str:
    return f"{random.getrandbits(128):032x}"


def _log_request(
    method: str, route: str | None, operation: str, status: int, seconds: float, caller: str | None, **more: str
) -> None:
    """The last line under the request's id."""
    facts = {
        "method": method if method in _METHODS else "other",
        "route": route,
        "operation": operation,
        "status": status,
        "milliseconds": round(1000 * seconds, 2),
        "caller": caller,
    }
    if log.isEnabledFor(logging.INFO):
        write_line("info", "request", facts | more)
    request_id.set(None)
