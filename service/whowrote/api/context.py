"""What the routes share: the registry, the limits, and JSON in and out."""

import io
import json
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from flask import Response, abort, current_app, g, request
from pydantic import BaseModel
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge, UnsupportedMediaType
from werkzeug.formparser import FormDataParser

from whowrote.analysis.answers import Extraction
from whowrote.analysis.question import characters_of
from whowrote.analysis.registry import Registry
from whowrote.api.admission import LONG_CHARACTERS, Admission, Ticket, Turns
from whowrote.api.metrics import Metrics
from whowrote.api.schemas.common import Document, FailedResult, Rejected
from whowrote.api.uploads import MULTIPART, UploadForm, form_of, uploads
from whowrote.errors import InvalidInputError, LimitError, WhowroteError
from whowrote.server.flask_internals import observe_body, replace_json_body
from whowrote.server.problem_details import problem_of
from whowrote.server.web_worker import HAS_CLIENT_GONE
from whowrote.settings import Settings
from whowrote.storage.cache import FeatureCache
from whowrote.storage.watch import FolderWatch
from whowrote.wiring import open_shared

if TYPE_CHECKING:
    from whowrote.storage.redis_store import RedisLink

_MOST_OPTION_PARTS = 100
# However short a document is, it takes about as long as this much more text.
_DOCUMENT_CHARACTERS = 1000
# A client that only closes its sending side looks gone, so a quick request is answered regardless.
_UNWATCHED_SECONDS = 1
# As nginx logs it.
_CLIENT_CLOSED_REQUEST = 499
_View = TypeVar("_View")
USE_A_JOB = "POST /v1/jobs/score takes a whole corpus"


class Service:
    def __init__(
        self,
        settings: Settings,
        registry: Registry,
        cache: FeatureCache,
        metrics: Metrics,
        redis: "RedisLink | None" = None,
    ) -> None:
        self.settings, self.registry, self.cache = settings, registry, cache
        self.metrics, self.redis = metrics, redis
        self.admission = Admission(settings.backlog_characters, settings.max_body_bytes)
        self.storage = FolderWatch(open_shared(settings) / "jobs")

    def turn(self, content: str | Sequence[str]) -> "Turn":
        """The lock to hold while analysing a text, if it is within the limit."""
        self.check_size(size := characters_of(content), "text")
        return self.lane(size)

    def check_size(self, characters: int, field: str) -> None:
        if characters > (limit := self.settings.max_text_characters):
            raise past_limit(f"The text has {characters:,} characters", limit, "text_characters", field)

    def lane(self, characters: int) -> "Turn":
        """The lock to hold while analysing this much text, or a 503 if too much is waiting for it."""
        self.admission.admit(_ticket(), characters)
        return Turn(self.admission.turns(characters))

    def long_lane(self) -> "Turn":
        return self.lane(LONG_CHARACTERS + 1)

    def hold_place(self) -> None:
        """For a request that analyses nothing, once it no longer waits for its client."""
        self.admission.admit_other(_ticket())

    def is_cache_up(self) -> bool:
        return self.cache.store.is_healthy()


class Turn:
    """A request's use of a lane. The request ends here if nobody is left to answer."""

    def __init__(self, turns: Turns) -> None:
        self._turns = turns

    def __enter__(self) -> None:
        has_gone, began = request.environ.get(HAS_CLIENT_GONE), g.get("began")
        self._turns.__enter__()
        if has_gone and began and time.perf_counter() - began > _UNWATCHED_SECONDS and has_gone():
            self._turns.__exit__()
            abort(Response(status=_CLIENT_CLOSED_REQUEST))

    def __exit__(self, *_: object) -> None:
        self._turns.__exit__()


def _ticket() -> Ticket:
    ticket: Ticket = g.get("ticket") or g.setdefault("ticket", Ticket())
    return ticket


def leave_place(_: BaseException | None) -> None:
    """Before the answer is sent, so that a slow reader keeps nobody waiting."""
    if ticket := g.get("ticket"):
        service().admission.release(ticket)


def service() -> Service:
    found: Service = g.get("service") or current_app.extensions["whowrote"]
    return found


def reply(result: BaseModel) -> Response:
    return Response(result.__pydantic_serializer__.to_json(result), content_type="application/json")


def reads_own_body(view: _View) -> _View:
    """Marks a route that streams its body, so that `read_body` leaves it alone."""
    view.reads_own_body = True  # type: ignore[attr-defined]
    return view


def limits_own_documents(view: _View) -> _View:
    """Marks a route whose JSON `documents` are not a batch, and whose schema says how many it takes."""
    view.limits_own_documents = True  # type: ignore[attr-defined]
    return view


def if_too_large(advice: str) -> Callable[[_View], _View]:
    """Marks a route that has another way to take a body past the limit."""

    def mark(view: _View) -> _View:
        view.if_too_large = f" ({advice})"  # type: ignore[attr-defined]
        return view

    return mark


def read_body() -> None:
    """Refuse, with the cause, what schema validation would misreport or take long over."""
    if (endpoint := request.endpoint) is None:
        return
    view = current_app.view_functions[endpoint]
    if request.method not in ("POST", "PUT"):
        if not g.get("is_exempt"):
            service().hold_place()
        return
    if getattr(view, "reads_own_body", False):
        return
    settings, form = service().settings, form_of(view)
    _check_length(f"The body is too large{getattr(view, 'if_too_large', '')}")
    if form and request.mimetype == MULTIPART:
        with service().lane(len(request.get_data())):
            _read_form(form, settings, getattr(view, "if_too_large", ""))
        service().lane(sum(len(file.shown().get("text", "")) + _DOCUMENT_CHARACTERS for file in uploads()))
        return
    _admit_batch(_json_object(takes_files=form is not None))


def _admit_batch(body: dict[str, Any]) -> None:
    documents, limit = body.get("documents"), service().settings.max_batch_documents
    if isinstance(documents, list):
        view = current_app.view_functions[request.endpoint or ""]
        if len(documents) > limit and not getattr(view, "limits_own_documents", False):
            fact = f"The batch has {len(documents):,} documents{getattr(view, 'if_too_large', '')}"
            raise past_limit(fact, limit, "batch_documents", "documents")
        service().lane(len(request.get_data()) + _DOCUMENT_CHARACTERS * len(documents))


def json_body() -> dict[str, Any]:
    """For a route that reads its own body, which may have any number of documents."""
    _check_length("The body is too large for JSON (a file upload may be larger)")
    return _json_object(takes_files=True)


def limit_body(limit: int) -> None:
    """A stated length past the limit is refused unread. The caller must check the length of what it reads."""
    # One byte more, because a chunked body is cut off at the maximum without an error.
    request.max_content_length = limit if (request.content_length or 0) > limit else limit + 1


def _check_length(fault: str) -> None:
    """Read the body, and take a place for as many characters as it has bytes, before any work is done on it."""
    own, stated = service(), request.content_length
    limit = own.settings.max_body_bytes
    limit_body(limit)
    if stated is None or stated > LONG_CHARACTERS:
        observe_body(lambda block: own.admission.receive(_ticket(), len(block)))
        if stated and stated <= limit:
            own.admission.expect_long()
    with suppress(RequestEntityTooLarge):
        if (size := len(request.get_data())) <= limit:
            own.lane(size)
            return
    raise past_limit(fault, limit, "body_bytes")


def _json_object(takes_files: bool) -> dict[str, Any]:
    if takes_files and not request.mimetype and not request.get_data():
        raise InvalidInputError("The body is missing. Send JSON, or a form with files.")
    if not request.is_json:
        files = f", or files as `{MULTIPART}`" if takes_files else ""
        raise UnsupportedMediaType(f"Send JSON, with the header `Content-Type: application/json`{files}.")
    try:
        body = request.get_json()
    except BadRequest as error:
        raise BadRequest(f"The body is not valid JSON: {_json_fault(error)}.") from None
    except RecursionError:
        raise BadRequest("The body is nested too deeply.") from None
    if not isinstance(body, dict):
        raise InvalidInputError("The body must be a JSON object.")
    return body


def _read_form(form: UploadForm, settings: Settings, advice: str) -> None:
    limit = settings.max_batch_documents
    too_many = past_limit(f"The form has too many parts{advice}", limit, "batch_documents")
    # In memory, where the body already is, so that no text is written to disk.
    parser = FormDataParser(lambda *_, **__: io.BytesIO(), max_form_parts=limit + _MOST_OPTION_PARTS)
    try:
        _, fields, files = parser.parse(io.BytesIO(request.get_data()), MULTIPART, None, request.mimetype_params)
    except RequestEntityTooLarge:
        raise too_many from None
    if sum(map(len, files.listvalues())) > limit:
        raise too_many
    replace_json_body(body := form.read(fields, files, most_characters=settings.max_body_bytes))
    if len(uploads()) > limit:
        raise past_limit("The chats have too many senders", limit, "batch_documents")
    _admit_batch(body)


def _json_fault(error: BaseException) -> str:
    while not isinstance(error, ValueError) and (earlier := error.__cause__ or error.__context__):
        error = earlier
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg} (line {error.lineno}, column {error.colno})"
    return "it is not UTF-8" if isinstance(error, UnicodeError) else "a number is too long"


def past_limit(fact: str, limit: int, unit: str, field: str | None = None) -> LimitError:
    return LimitError(
        f"{fact}, and the limit is {limit:,} {unit.split('_')[1]}. Split it, raise "
        f"WHOWROTE_MAX_{unit.upper()}, or use the command line, which has no limit.",
        field,
        (limit, unit.split("_")[1]),
    )


_Result = TypeVar("_Result", bound=Extraction)
_Document = TypeVar("_Document", bound=Document)


def answer_each(
    documents: Sequence[_Document | Rejected], answer: Callable[[_Document], _Result], lane: Turn | None = None
) -> list[_Result | FailedResult]:
    """`lane` is the lock to hold, if the length of a document does not tell how long it takes."""

    own = service()

    def attempt(document: _Document | Rejected) -> _Result | FailedResult:
        if isinstance(document, Rejected):
            return FailedResult(id=document.id, error=problem_of(document.error))
        try:
            by_length = own.turn(document.content)
            with lane or by_length:
                result = answer(document)
        except WhowroteError as error:
            return FailedResult(id=document.id, error=problem_of(error))
        own.metrics.note_answer(result)
        return result

    results = [attempt(document) for document in documents]
    for at, upload in enumerate(uploads("documents")):
        if not isinstance(results[at], FailedResult):
            results[at] = results[at].model_copy(update=upload.shown())
    return results
