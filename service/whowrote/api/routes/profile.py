"""`/v1/profile` and its batch form."""

from flask import Response
from flask_openapi import APIBlueprint

from whowrote.analysis.answers import ProfileResponse
from whowrote.api.context import answer_each, reply, service
from whowrote.api.evidence import evidence_reply, exhibits_of, gives_evidence, questioned
from whowrote.api.problems import documented
from whowrote.api.schemas.common import (
    BatchRequest,
    BatchResponse,
    Document,
    ProfileRequest,
    ProfileResult,
)
from whowrote.api.uploads import Batch, Pooled, extraction, takes_files

routes = APIBlueprint(
    "profile",
    __name__,
    abp_tags=[{"name": "profile"}],
    abp_responses=documented(400, 404, 409, 413, 415, 422),
)


@gives_evidence(routes)
@takes_files(routes, Pooled("file", "text"))
@routes.post("/v1/profile", operation_id="profile", responses={200: ProfileResponse})
def profile(body: ProfileRequest) -> Response:
    """Profile the writer of one text"""
    own = service()
    question = body.pinned(own.registry) if body.evidence else body
    answer = question.answerer(own.registry, own.cache if body.cache else None)
    with own.turn(body.content):
        own.metrics.note_answer(found := answer(body.content))
        if body.evidence:
            return evidence_reply(body.evidence, question, exhibits_of(questioned("text", body.content)), found)
        read = extraction("text")
        return reply(ProfileResponse.model_construct(**dict(found), **read) if read else found)


@takes_files(routes, Batch("file", "documents"))
@routes.post("/v1/profile/batch", operation_id="profile_batch", responses={200: BatchResponse})
def profile_batch(body: BatchRequest) -> Response:
    """Profile the writer of each document"""
    profile_one = body.answerer(service().registry, service().cache if body.cache else None)

    def answer(document: Document) -> ProfileResult:
        return ProfileResult.model_construct(id=document.id, **dict(profile_one(document.content)))

    return reply(BatchResponse(results=answer_each(body.documents, answer)))
