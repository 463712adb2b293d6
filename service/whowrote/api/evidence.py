"""A request's texts as exhibits, and its answer as evidence."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from flask import Response
from flask_openapi import APIBlueprint
from flask_openapi.models import MediaType
from flask_openapi.utils import parse_body
from pydantic import BaseModel

from whowrote.analysis.question import Question
from whowrote.api.context import service
from whowrote.api.uploads import UploadedFile, uploads
from whowrote.errors import WhowroteError
from whowrote.evidence.exhibits import Exhibit, Exhibits
from whowrote.evidence.record import EvidenceRecord, Role
from whowrote.evidence.recording import MEDIA_TYPES, EvidenceForm, make_record, render
from whowrote.formats.documents import Extracted
from whowrote.server.flask_internals import last_post

_View = TypeVar("_View")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def gives_evidence(routes: APIBlueprint) -> Callable[[_View], _View]:
    """Put above `@routes.post`, to describe the forms of evidence in OpenAPI."""

    def mark(view: _View) -> _View:
        record, schemas = parse_body(EvidenceRecord)
        routes.components_schemas.update(schemas)
        last_post(routes).responses["200"].content |= {
            MEDIA_TYPES["record"]: record["application/json"],
            MEDIA_TYPES["report"]: MediaType.model_validate({"schema": {"type": "string"}}),
            MEDIA_TYPES["case"]: MediaType.model_validate({"schema": {"type": "object"}}),
        }
        return view

    return mark


def evidence_reply(form: EvidenceForm, question: Question, exhibits: Exhibits, result: BaseModel) -> Response:
    record = make_record(question, exhibits, result, service().registry)
    return Response(render(form, record, exhibits), mimetype=MEDIA_TYPES[form], headers=_HEADERS)


def exhibits_of(items: Sequence[Exhibit], failed: Iterable[str] = ()) -> Exhibits:
    """`failed` tells of a batch's documents, and so of the files that they came in."""
    others = (file for file in uploads() if file not in uploads("documents"))
    return Exhibits(items, skipped=[*(str(f.outcome) for f in others if isinstance(f.outcome, WhowroteError)), *failed])


def questioned(field: str, content: str | Sequence[str], name: str | None = None) -> list[Exhibit]:
    """The one questioned document of a request, which `field` holds. A file keeps its own name."""
    texts = [content] if isinstance(content, str) else content
    named = {"name": name} if name and not uploads(field) else {}
    return sent("questioned", texts, uploads(field), document=0, is_piece=texts is content, **named)


def sent(role: Role, texts: Sequence[str], files: Sequence[UploadedFile], **facts: Any) -> list[Exhibit]:
    """The files that the texts were read from or, if there were none, the texts themselves."""
    read = [(file, file.outcome) for file in files if isinstance(file.outcome, Extracted)]
    of_files = [Exhibit.of_file(role, file.name, file.sha256, outcome, **facts) for file, outcome in read]
    return of_files or [Exhibit.of_text(role, text, **facts) for text in texts]
