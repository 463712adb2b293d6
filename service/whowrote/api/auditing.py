"""Puts requests in the audit log. A change is logged before it is made, and an answer before it is sent."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from flask import Flask, Response, g, request

from whowrote.api.problems import respond_to
from whowrote.api.uploads import uploads
from whowrote.errors import StorageError
from whowrote.evidence.audit_log import check_writable
from whowrote.evidence.audit_trail import Trail, current, note_inputs
from whowrote.formats.files import stream_sha256
from whowrote.server.flask_internals import observe_body, parsed_files
from whowrote.text.text import text_sha256

_CHANGE_NOTHING = {
    "profile",
    "profile_batch",
    "features",
    "characteristic_features",
    "predict",
    "attribute",
    "verify",
    "link",
    "read_corpus",
    "cluster",
}
_DOWNLOADS = {"export_model", "get_job_result"}
_TEXT_FIELDS = ("text", "texts", "questioned", "documents", "known", "target", "reference")
_NAMED_FIELDS = ("candidates", "reference", "accounts")


def install(app: Flask, path: Path) -> None:
    """Call it after the step that admits a caller, and before any that reads the body."""

    @app.before_request
    def begin() -> None:
        operation = g.operation_id
        if operation == "ready":
            check_writable(path)
        if operation is None or (request.method in ("GET", "HEAD") and operation not in _DOWNLOADS):
            return
        trail = Trail(path, g.caller, operation)
        if operation not in _CHANGE_NOTHING | _DOWNLOADS:
            trail.write("asked")
        # A corpus is streamed and not kept, so the body is hashed as it passes.
        g.body_hash = hashlib.sha256()
        observe_body(g.body_hash.update)
        current.set(trail)

    @app.teardown_request
    def forget(_: BaseException | None) -> None:
        current.set(None)

    app.after_request(_finish)


def _finish(response: Response) -> Response:
    if (trail := current.get()) is None:
        return response
    facts: dict[str, Any] = {"status": response.status_code, "body_sha256": g.body_hash.hexdigest()}
    if is_answered := response.status_code < 400:
        trail.has_taken_effect = trail.stage == "asked"
        note_inputs(_input_hashes(trail.action))
        facts |= _subject(trail, response)
        if not response.is_streamed:
            facts["answer_sha256"] = hashlib.sha256(response.get_data()).hexdigest()
    try:
        trail.write("done" if is_answered else "failed", **facts)
    except StorageError as error:
        response.close()
        return respond_to(error)
    return response


def _subject(trail: Trail, response: Response) -> dict[str, str]:
    """The request succeeded, so what its path names is valid."""
    named = request.view_args or {}
    if trail.action == "train_model":
        trail.models[named["name"]] = None
    job = named.get("id") or (response.location or "").rpartition("/")[2]
    return {"job": job} if job else {}


def _input_hashes(operation: str) -> Iterator[str]:
    if files := uploads():
        yield from (file.sha256 for file in files)
        yield from _text_hashes(g.inline_texts)
    elif operation in _CHANGE_NOTHING:
        yield from _text_hashes(request.get_json())
    else:
        for file in parsed_files():
            file.stream.seek(0)
            yield stream_sha256(file.stream)


def _text_hashes(body: dict[str, Any]) -> Iterator[str]:
    named = (own for key in _NAMED_FIELDS if isinstance(body.get(key), dict) for own in body[key].values())
    return map(text_sha256, _texts([body, *named]))


def _texts(value: Any, depth: int = 6) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif depth and isinstance(value, list | dict):
        for inner in value if isinstance(value, list) else map(value.get, _TEXT_FIELDS):
            yield from _texts(inner, depth - 1)
