"""A corpus in a request: JSON `documents`, or a form with one `file` that never passes through memory."""

import os
import re
from collections.abc import Callable
from typing import Any, TypeVar

from flask import request
from flask_openapi import APIBlueprint
from flask_openapi.utils import parse_body
from pydantic import BaseModel
from werkzeug.datastructures import FileStorage
from werkzeug.exceptions import RequestEntityTooLarge

from whowrote.api.context import past_limit, service
from whowrote.api.job_schemas import ReadingOptions
from whowrote.api.uploads import MULTIPART, UploadForm, json_or_form, not_null
from whowrote.errors import InvalidInputError
from whowrote.jobs.records import Upload

_View = TypeVar("_View")
_MOST_PARTS, _MOST_FIELD_BYTES = 30, 2**20
_LONGEST_NAME_BYTES = 200
_FILE = {"type": "string", "format": "binary", "description": "A zip, table, mbox or JSON Lines file, named as such."}


def takes_corpus(routes: APIBlueprint, body: type[BaseModel], options: type[BaseModel]) -> Callable[[_View], _View]:
    """Put above `@routes.post`, to describe both kinds of body in OpenAPI. The view reads its own."""

    def mark(view: _View) -> _View:
        content, schemas = parse_body(body)
        routes.components_schemas.update(schemas)
        form = {
            "type": "object",
            "properties": {"file": _FILE} | _form_fields(options),
            "required": ["file"],
            "additionalProperties": False,
        }
        # The operation that was registered last is this view's.
        next(reversed(routes.paths.values())).post.requestBody = json_or_form(content, form)
        return view

    return mark


def is_form() -> bool:
    return request.mimetype == MULTIPART


def form_body(options: type[BaseModel]) -> tuple[dict[str, Any], Upload, FileStorage]:
    """The fields of `options`, how to read the file, and the file, which is on disk without a name."""
    file = _corpus_file()
    form = UploadForm((), _form_fields(options))
    fields = {key: form.option(key, values) for key, values in request.form.lists()}
    reading = ReadingOptions.model_validate({key: fields.pop(key, None) for key in ReadingOptions.model_fields})
    return fields, Upload(file_name=_safe_name(file.filename or ""), **dict(reading)), file


def _corpus_file() -> FileStorage:
    limit = service().settings.max_upload_bytes
    too_large = past_limit("The upload is too large", limit, "upload_bytes", "file")
    request.max_content_length = limit + _MOST_FIELD_BYTES
    request.max_form_memory_size, request.max_form_parts = _MOST_FIELD_BYTES, _MOST_PARTS
    try:
        files = list(request.files.items(multi=True))
    except RequestEntityTooLarge:
        if (request.content_length or limit + 1) > limit:
            raise too_large from None
        raise RequestEntityTooLarge(
            f"A form has at most {_MOST_PARTS} parts, and a field {_MOST_FIELD_BYTES:,} bytes. Zip many files into one."
        ) from None
    if option := next((part for part, _ in files if part in ("people", "recipe")), None):
        raise InvalidInputError(f"Send `{option}` as a field that holds a JSON object, and not as a file.", option)
    if [part for part, _ in files] != ["file"]:
        raise InvalidInputError("Send one file, as `file=@PATH`, and no other. Zip many files into one.", "file")
    file = files[0][1]
    size = file.stream.seek(0, os.SEEK_END)
    if size > limit:
        raise too_large
    if not size:
        raise InvalidInputError("The file is empty.", "file")
    file.stream.seek(0)
    return file


def _form_fields(options: type[BaseModel]) -> dict[str, dict[str, Any]]:
    schemas = (model.model_json_schema()["properties"] for model in (options, ReadingOptions))
    return {key: not_null(field) for schema in schemas for key, field in schema.items()}


def _safe_name(sent: str) -> str:
    """The end of the name, which has its suffixes, as one visible file in a folder."""
    name = "".join(filter(str.isprintable, re.split(r"[/\\]", sent)[-1]))
    name = name.encode()[-_LONGEST_NAME_BYTES:].decode(errors="ignore").strip()
    return f"corpus{name}" if name.startswith(".") or not name else name
