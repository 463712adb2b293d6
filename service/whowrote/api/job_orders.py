"""From a request to the work that it asks for. What can be known to be wrong now is refused now."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import IO, Any, TypeVar

from flask import request
from flask_openapi import APIBlueprint
from flask_openapi.utils import parse_body
from pydantic import BaseModel
from werkzeug.datastructures import FileStorage
from werkzeug.exceptions import RequestEntityTooLarge

from whowrote.analysis.linking.question import LinkQuestion, check_accounts
from whowrote.analysis.training import TrainingOptions
from whowrote.api.context import json_body, past_limit, service
from whowrote.api.schemas.casework import LinkRequest, grouped
from whowrote.api.schemas.common import Rejected
from whowrote.api.schemas.jobs import (
    EvaluationOptions,
    EvaluationRequest,
    LabelledDocument,
    ReadingOptions,
    ScoringDocument,
    ScoringOptions,
    ScoringRequest,
    TrainingRequest,
)
from whowrote.api.uploads import MULTIPART, UploadForm, json_or_form, not_null
from whowrote.errors import InvalidInputError, shown_key
from whowrote.formats.files import stream_sha256
from whowrote.formats.reading import key_name
from whowrote.formats.records import MISSING_VALUES, as_label
from whowrote.jobs.records import Evaluating, LinkingWork, Scoring, Submission, Training, Upload
from whowrote.jobs.scoring import Entry
from whowrote.learning.data.corpus import check_labels
from whowrote.learning.recipe import Recipe
from whowrote.server.flask_internals import last_post
from whowrote.server.problem_details import problem_of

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
        last_post(routes).requestBody = json_or_form(content, form)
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


# A submission, and what writes its corpus to a file.
Ordered = tuple[Submission, Callable[[IO[bytes]], object]]
_DOCUMENTS = "documents.jsonl"
_KEYS_SHOWN = 20


def order_training(name: str) -> Ordered:
    service().registry.check_name(name)
    if is_form():
        fields, upload, file = form_body(TrainingOptions)
        options = TrainingOptions.model_validate(fields)
        recipe, write = options.whole_recipe(), partial(shutil.copyfileobj, file.stream)
    else:
        options = body = TrainingRequest.model_validate(json_body())
        recipe, upload, write = body.whole_recipe(), Upload(file_name=_DOCUMENTS), partial(_write, body.documents)
        _check_keys(body.documents, recipe)
    work = Training(name=name, recipe=recipe.model_dump(exclude_unset=True), make_default=options.make_default)
    return Submission(work=work, upload=upload), write


def order_evaluation(reference: str) -> Ordered:
    model = service().registry.get(reference)
    if is_form():
        fields, upload, file = form_body(EvaluationOptions)
        target = key_name(EvaluationOptions.model_validate(fields).target or model.recipe.target)
        write = partial(shutil.copyfileobj, file.stream)
    else:
        body = EvaluationRequest.model_validate(json_body())
        target = key_name(body.target or model.recipe.target)
        _require(target, _keys(body.documents), "target")
        upload, write = Upload(file_name=_DOCUMENTS), partial(_write, body.documents)
    return Submission(work=Evaluating(model=f"{model.name}@{model.version}", target=target), upload=upload), write


def order_scoring() -> Ordered:
    has_metadata = False
    if is_form():
        fields, upload, file = form_body(ScoringOptions)
        options, write = ScoringOptions.model_validate(fields), partial(shutil.copyfileobj, file.stream)
    else:
        options = body = ScoringRequest.model_validate(json_body())
        upload, write = Upload(file_name=_DOCUMENTS, is_entries=True), partial(_write_entries, body.documents)
        has_metadata = any(document.metadata is not None for document in body.documents)
        if body.pool_by and not any(getattr(document, "author", None) for document in body.documents):
            raise InvalidInputError("No document has an `author` to pool by.", "pool_by")
    # A job never uses the cache, so it meets either wish.
    chosen = {key: getattr(options, key) for key in ScoringOptions.model_fields if key != "cache"}
    work = Scoring.model_validate(chosen | {"has_metadata": has_metadata}, by_name=True)
    return Submission(work=work.pinned(service().registry), upload=upload), write


def order_linking() -> Ordered:
    if is_form():
        fields, upload, file = form_body(LinkQuestion)
        LinkQuestion.model_validate(fields)
        return Submission(work=LinkingWork(), upload=upload), partial(shutil.copyfileobj, file.stream)
    accounts = grouped(LinkRequest.model_validate(json_body()).accounts)
    check_accounts(len(accounts))
    submission = Submission(work=LinkingWork(), upload=Upload(file_name="accounts.json", is_entries=True))
    return submission, lambda out: out.write(json.dumps(accounts).encode())


def request_sha256() -> str:
    """Of what was sent, whatever a form's boundary is and whichever version an alias names by now."""
    if is_form():
        file = _corpus_file()
        sent = [sorted(request.form.lists()), file.filename, stream_sha256(file.stream)]
        file.stream.seek(0)
    else:
        json_body()  # For its limits, since nothing may have read the body yet.
        sent = [hashlib.sha256(request.get_data()).hexdigest()]
    return hashlib.sha256(
        json.dumps([request.path, request.headers.get("Callback-Url", ""), sent]).encode()
    ).hexdigest()


def _check_keys(documents: Sequence[LabelledDocument], recipe: Recipe) -> None:
    keys = _keys(documents)
    _require(recipe.target, keys, "target")
    if recipe.group_by not in (None, "id"):
        _require(recipe.group_by or "", keys, "group_by")
    if recipe.group_by is None and recipe.task == "classification" and "author" not in keys:
        raise InvalidInputError(
            "No document has an 'author', which keeps one writer's documents in one fold. If every document has a "
            "writer of its own, set `group_by` to 'id'.",
            "group_by",
        )
    if recipe.task == "classification":
        # A stranger's name may be no label. The job counts again, with those that are.
        rows = ({key_name(key): as_label(value) for key, value in (d.model_extra or {}).items()} for d in documents)
        labels = {row.get(recipe.target, "") for row in rows if row.get("stranger", "") in ("", "false")}
        check_labels(recipe.target, len(labels - MISSING_VALUES - {""}))


def _keys(documents: Iterable[LabelledDocument]) -> set[str]:
    labels = (label for document in documents for label in (document.model_extra or {}).items())
    return set(map(key_name, {key for key, value in labels if as_label(value)}))


def _require(key: str, keys: set[str], field: str) -> None:
    if key not in keys:
        known = ", ".join(repr(shown_key(known)) for known in sorted(keys)[:_KEYS_SHOWN]) or "none"
        raise InvalidInputError(f"No document has a value for {key[:40]!r}. Their keys: {known}.", field)


def _write(documents: Iterable[LabelledDocument], file: IO[bytes]) -> None:
    for document in documents:
        fields: dict[str, Any] = {"id": document.id, **(document.model_extra or {})}
        file.write(json.dumps(fields | {"text": document.text}).encode() + b"\n")


def _write_entries(documents: Iterable[ScoringDocument | Rejected], file: IO[bytes]) -> None:
    for document in documents:
        if isinstance(document, Rejected):
            file.write(
                Entry(document.id, "", problem_of(document.error).model_dump(), metadata=document.metadata).line()
            )
        else:
            entry = Entry(document.id, document.content, None, document.language, document.metadata, document.author)
            file.write(entry.line())
