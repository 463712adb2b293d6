"""`/v1/profile` and its batch form."""

from flask import Response
from flask_openapi import APIBlueprint

from whowrote.analysis.answers import ProfileResponse
from whowrote.analysis.profile.question import Options
from whowrote.api.context import answer_each, reply, service
from whowrote.api.evidence import evidence_reply, exhibits_of, gives_evidence, questioned
from whowrote.api.problems import documented
from whowrote.api.schemas.common import (
    BatchRequest,
    BatchResponse,
    Document,
    ProfileOptions,
    ProfileRequest,
    ProfileResult,
)
from whowrote.api.uploads import Batch, Pooled, extraction, takes_files
from whowrote.evidence.exhibits import ProfileQuestion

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
    own, options = service(), _options(body)
    with own.turn(body.content):
        found = own.profiler.profile(body.content, options)
        own.metrics.note_answer(found)
        if body.evidence:
            exhibits = exhibits_of(questioned("text", body.content))
            return evidence_reply(body.evidence, ProfileQuestion.of(options), exhibits, found)
        read = extraction("text")
        return reply(ProfileResponse.model_construct(**dict(found), **read) if read else found)


@takes_files(routes, Batch("file", "documents"))
@routes.post("/v1/profile/batch", operation_id="profile_batch", responses={200: BatchResponse})
def profile_batch(body: BatchRequest) -> Response:
    """Profile the writer of each document"""
    options = _options(body)

    def answer(document: Document) -> ProfileResult:
        fields = dict(service().profiler.profile(document.content, options))
        return ProfileResult.model_construct(id=document.id, **fields)

    return reply(BatchResponse(results=answer_each(body.documents, answer)))


def _options(body: ProfileOptions) -> Options:
    registry = service().profiler.registry
    return Options(
        traits=body.traits,
        language=body.language,
        register=body.register_,
        method=body.method,
        models={trait: registry.get(reference) for trait, reference in body.models.items()},
        top_features=body.top_features,
        priors=body.priors,
        cache=body.cache,
    )
