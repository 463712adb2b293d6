"""The service's and the workers' log: JSON lines on standard error, which never quote a text."""

import logging
import os
import sys
import threading
import traceback
import warnings
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

from pydantic_core import to_json

log = logging.getLogger(__name__)

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)
_OWN_LOGGERS = ("whowrote", "gunicorn")


def write_line(level: str, message: str, facts: dict[str, Any]) -> None:
    """One system call, so that processes do not mix their lines. It takes a third of the time that `logging` does."""
    line = {"time": datetime.now(UTC), "level": level, "message": message, "pid": os.getpid()}
    if current := request_id.get():
        line["request_id"] = current
    with suppress(OSError):
        os.write(2, to_json(line | facts) + b"\n")


def log_failure(logger: logging.Logger, what: str, error: BaseException) -> None:
    """Unlike `logger.exception`, this is safe under any handler."""
    logger.error("%s (%s).", what, type(error).__name__, extra={"facts": _facts_of(error)})


def log_as_json() -> None:
    logging.basicConfig(handlers=[_JsonLines()], force=True)
    for name in _OWN_LOGGERS:
        logging.getLogger(name).setLevel(logging.INFO)
    # Python would print each of these as it is.
    warnings.showwarning = lambda _, kind, file, line, *__: log.warning("A %s from %s:%s", kind.__name__, file, line)
    sys.excepthook = lambda _, error, __: log.critical("The process failed.", exc_info=error)
    threading.excepthook = lambda fault: log.error("A thread failed.", exc_info=fault.exc_value)
    sys.unraisablehook = lambda fault: log.error("A clean-up failed.", exc_info=fault.exc_value)


class _JsonLines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        """Leaves out the messages of exceptions and of other libraries, which may quote a text or a password."""
        is_own = record.name.startswith(_OWN_LOGGERS)
        message = record.getMessage() if is_own else f"A message from {record.pathname}:{record.lineno}"
        facts = {"logger": record.name} | getattr(record, "facts", {})
        if record.exc_info and (error := record.exc_info[1]):
            facts |= _facts_of(error)
        write_line(record.levelname.lower(), message.encode(errors="replace").decode(), facts)


def _facts_of(error: BaseException) -> dict[str, Any]:
    frames = traceback.walk_tb(error.__traceback__)
    places = [f"{frame.f_code.co_filename}:{line} in {frame.f_code.co_name}" for frame, line in frames]
    return {"error": type(error).__name__, "traceback": places}
