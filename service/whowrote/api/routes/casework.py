"""`/v1/attribute` and `/v1/verify`. Neither uses the cache or stores anything."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from flask import Response
from flask_openapi import APIBlueprint

from whowrote.analysis.attribution.answer import Attribution
from whowrote.analysis.attribution.attributor import MOST_KNOWN_TEXTS
from whowrote.analysis.attribution.rolling import stretches
from whowrote.analysis.question import characters_of
from whowrote.analysis.verification.question import Reference
from whowrote.api.context import answer_each, past_limit, reply, service
from whowrote.api.evidence import evidence_reply, exhibits_of, gives_evidence, questioned, sent
from whowrote.api.problems import documented
from whowrote.api.schemas.casework import (
    AttributeRequest,
    AttributeResponse,
    AttributionResult,
    VerifyRequest,
    VerifyResponse,
    grouped,
)
from whowrote.api.schemas.common import Document, FailedResult
from whowrote.api.uploads import Batch, ByName, Files, Pooled, extraction, takes_files, uploads
from whowrote.errors import InvalidInputError, LimitError
from whowrote.evidence.audit_trail import note_model
from whowrote.evidence.exhibits import Attributions, DocumentAttribution, Exhibit
from whowrote.evidence.record import Role
from whowrote.text.text import Text

_MOST_REQUEST_WINDOWS = 10_000
_CANDIDATES, _REFERENCE = ByName("candidate", "candidates"), ByName("reference", "reference", is_required=False)

routes = APIBlueprint(
    "casework", __name__, abp_tags=[{"name": "casework"}], abp_responses=documented(400, 413, 415, 422)
)


@gives_evidence(routes)
@takes_files(routes, _CANDIDATES, Batch("file", "documents"))
@routes.post("/v1/attribute", operation_id="attribute", responses={200: AttributeResponse})
def attribute(body: AttributeRequest) -> Response:
    """Say which of some candidates, if any, wrote each document"""
    known = body.known
    _known_characters([each.text for texts in known.values() for each in texts], "candidates")
    if body.window_words:
        _check_windows(body, body.window_words)
    # It may fit a model for any document's language, which takes as long as reading a novel.
    with service().long_lane():
        attribute_one = body.answerer(service().registry, known)

    def answer(document: Document) -> AttributionResult:
        found = attribute_one(document.content)
        if found.model:
            note_model(found.model.name, found.model.version)
        return AttributionResult.model_construct(id=document.id, **dict(found))

    results = answer_each(body.documents, answer, service().long_lane())
    if not body.evidence:
        read = extraction()
        return reply(AttributeResponse(results=results, removed=read.get("removed"), skipped=read.get("skipped")))
    failed = [f"Document {r.id}: {r.error.detail}" for r in results if isinstance(r, FailedResult)]
    answered = [
        DocumentAttribution.model_construct(id=r.id, **{key: getattr(r, key) for key in Attribution.model_fields})
        for r in results
        if isinstance(r, AttributionResult)
    ]
    if not answered:
        raise InvalidInputError(" ".join(["There is no answer to give evidence of.", *failed[:5]]), "documents")
    exhibits = exhibits_of(
        [*_documents(body, results), *_named("known", _CANDIDATES, grouped(body.candidates))], failed
    )
    return evidence_reply(body.evidence, body, exhibits, Attributions(results=answered))


@gives_evidence(routes)
@takes_files(routes, Files("known", "known"), Pooled("questioned", "questioned"), _REFERENCE)
@routes.post("/v1/verify", operation_id="verify", responses={200: VerifyResponse} | documented(404, 409))
def verify_writer(body: VerifyRequest) -> Response:
    """Weigh whether the writer of some known texts also wrote a questioned one"""
    question = body.pinned(service().registry)
    service().check_size(size := characters_of(body.content), "questioned")
    size += _known_characters(body.known, "known")
    if (reference := None if body.reference is None else grouped(body.reference)) is not None:
        _known_characters([text for texts in reference.values() for text, _ in texts], "reference", "reference")
    # A reference's population is fitted, however short the texts are.
    with service().long_lane() if reference else service().lane(size):
        found = question.answerer(service().registry, body.known, reference)(body.content)
    service().metrics.note_answer(found)
    if not body.evidence:
        return reply(VerifyResponse.model_construct(**dict(found), **extraction("questioned")))
    known = sent("known", body.known, uploads("known"), candidate=body.known_writer or None)
    compared = [*questioned("questioned", body.content, body.name), *known]
    exhibits = exhibits_of([*compared, *_named("reference", _REFERENCE, reference or {})])
    return evidence_reply(body.evidence, question, exhibits, found)


def _check_windows(body: AttributeRequest, words: int) -> None:
    """Before any is answered. A document that cannot be cut into windows gets its own error later."""
    windows = 0
    for document in body.documents:
        if isinstance(document, Document):
            with suppress(InvalidInputError, LimitError), service().turn(document.content):
                windows += len(stretches(Text(document.content), words))
        if windows > _MOST_REQUEST_WINDOWS:
            fact = f"The documents give more than {_MOST_REQUEST_WINDOWS:,} windows, the limit for one request."
            raise LimitError(f"{fact} Use longer windows, or send fewer documents.", "window_words")


def _known_characters(texts: Sequence[str], field: str, role: Role = "known") -> int:
    """The limit on characters is for all the texts of one role together."""
    if len(texts) > MOST_KNOWN_TEXTS:
        raise LimitError(
            f"There are {len(texts):,} {role} texts, and the limit is {MOST_KNOWN_TEXTS:,}. Send fewer.", field
        )
    if (size := sum(map(len, texts))) > (limit := service().settings.max_text_characters):
        raise past_limit(f"The {role} texts have {size:,} characters", limit, "text_characters", field)
    return size


def _documents(body: AttributeRequest, results: Sequence[AttributionResult | FailedResult]) -> Iterator[Exhibit]:
    answered = [at for at, result in enumerate(results) if isinstance(result, AttributionResult)]
    for number, at in enumerate(answered):
        document = body.documents[at]
        assert isinstance(document, Document)
        if files := uploads("documents")[at : at + 1]:
            yield from sent("questioned", [], files, document=number)
        else:
            facts = {"name": document.id, "document": number, "is_piece": bool(document.texts)}
            yield from sent("questioned", document.texts or [document.text or ""], [], **facts)


def _named(role: Role, shape: ByName, writers: Reference) -> Iterator[Exhibit]:
    for name, texts in writers.items():
        if files := [file for file in uploads(shape.field) if file.part == f"{shape.part}.{name}"]:
            yield from sent(role, [], files, candidate=name)
        else:
            yield from (Exhibit.of_text(role, text, candidate=name, group=group) for text, group in texts)
