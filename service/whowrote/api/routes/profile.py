"""`/v1/profile` and its batch form."""

import functools
from collections.abc import Callable

from flask import Response
from flask_openapi import APIBlueprint

from whowrote.analysis.answers import Profile, ProfileResponse
from whowrote.analysis.profile.senders import profile_senders
from whowrote.analysis.profile.staging import Staged, Stages
from whowrote.analysis.question import characters_of
from whowrote.api.context import USE_A_JOB, answer_each, if_too_large, reply, service
from whowrote.api.evidence import evidence_reply, exhibits_of, gives_evidence, questioned
from whowrote.api.problems import documented
from whowrote.api.schemas.common import (
    BatchDocument,
    BatchRequest,
    BatchResponse,
    ProfileRequest,
    ProfileResult,
    with_metadata,
)
from whowrote.api.uploads import Batch, BySender, extraction, takes_files, uploads
from whowrote.errors import InvalidInputError
from whowrote.formats.corpora.chats import who_is_in
from whowrote.formats.documents import Extracted

routes = APIBlueprint(
    "profile",
    __name__,
    abp_tags=[{"name": "profile"}],
    abp_responses=documented(400, 404, 409, 413, 415, 422),
)


@gives_evidence(routes)
@takes_files(routes, BySender("file", "text"))
@routes.post("/v1/profile", operation_id="profile", responses={200: ProfileResponse})
def profile(body: ProfileRequest) -> Response:
    """Profile the writer of one text"""
    own = service()
    question = body.pinned(own.registry) if body.evidence else body
    answer = question.answerer(own.registry, own.cache if body.cache else None)
    if len({file.sender for file in uploads()} - {None}) > 1:
        return reply(_profile_chat(body, answer))
    with own.turn(body.content):
        own.metrics.note_answer(found := answer(body.content))
        if body.evidence:
            exhibits = exhibits_of(questioned("text", body.content, body.name))
            return evidence_reply(body.evidence, question, exhibits, found)
        read = extraction("text")
        return reply(ProfileResponse.model_construct(**dict(found), **read) if read else found)


def _profile_chat(body: ProfileRequest, answer: Callable[[str], Profile]) -> ProfileResponse:
    pieces: dict[str, list[str]] = {}
    removed: dict[str, list[str]] = {}
    for file in uploads():
        if isinstance(file.outcome, Extracted):
            if file.sender is None:
                raise InvalidInputError(f"{file.name} names no sender, so it cannot be pooled with a chat.", "file")
            pieces.setdefault(file.sender, []).append(file.outcome.text)
            removed[file.sha256] = file.outcome.removed
    about = who_is_in(pieces)
    if body.evidence:
        advice = "Use `whowrote profile --sender`, or send one sender's `text`."
        raise InvalidInputError(f"Evidence is of one writer, and this is {about}. {advice}", "evidence")

    def answer_in_turn(text: str) -> Profile:
        with service().turn(text):
            service().metrics.note_answer(found := answer(text))
        return found

    texts = {sender: "\n".join(own) for sender, own in pieces.items()}
    chat = profile_senders(texts, answer_in_turn, body.traits, about, [w for own in removed.values() for w in own])
    return chat.model_copy(update={"skipped": extraction()["skipped"]})


@takes_files(routes, Batch("file", "documents"))
@routes.post("/v1/profile/batch", operation_id="profile_batch", responses={200: BatchResponse})
@if_too_large(USE_A_JOB)
def profile_batch(body: BatchRequest) -> Response:
    """Profile the writer of each document"""
    registry, cache = service().registry, service().cache if body.cache else None
    question = body.pinned(registry)
    stager = functools.cache(lambda language: question.in_language(language).stager(registry, cache))

    def stages(document: BatchDocument) -> Stages[ProfileResult]:
        found = yield from stager(document.language)(document.content)
        return ProfileResult.model_validate(vars(found) | {"id": document.id}, by_alias=False, by_name=True)

    limit = service().settings.max_text_characters
    taken = [
        each for each in body.documents if isinstance(each, BatchDocument) and characters_of(each.content) <= limit
    ]
    answer = Staged(taken, lambda document: characters_of(document.content), stages)
    return reply(BatchResponse(results=with_metadata(answer_each(body.documents, answer), body.documents)))
