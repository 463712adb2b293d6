"""Gives each request an id, a line in the log and its share of the metrics."""

import logging
import random
import re
import time

from flask import Flask, Response, g, request

from whowrote.api.metrics import Metrics
from whowrote.logs import request_id, write_line

log = logging.getLogger(__name__)

_SANE_ID = re.compile(r"[A-Za-z0-9_.:=/+@-]{1,128}")
_METHODS = {"GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS", "PATCH"}


def install(app: Flask, metrics: Metrics) -> None:
    """Call it before any other step is added, so that it sees every request first and every response last."""

    @app.before_request
    def begin() -> None:
        g.began = time.perf_counter()
        sent = request.environ.get("HTTP_X_REQUEST_ID", "")
        request_id.set(sent if _SANE_ID.fullmatch(sent) else f"{random.getrandbits(128):032x}")

    @app.after_request
    def finish(response: Response) -> Response:
        state, rule, method, status = vars(g), request.url_rule, request.method, response.status_code
        seconds = time.perf_counter() - state["began"]
        operation = state.get("operation_id") or ("page" if rule else "unknown")
        response.headers.add("X-Request-ID", request_id.get())
        metrics.note_request(operation, status, seconds)
        # The route and not the path, in which a caller may put anything.
        facts = {
            "method": method if method in _METHODS else "other",
            "route": rule and rule.rule,
            "operation": operation,
            "status": status,
            "milliseconds": round(1000 * seconds, 2),
            "caller": state.get("caller"),
        }
        if log.isEnabledFor(logging.INFO):
            write_line("info", "request", facts)
        request_id.set(None)
        return response
