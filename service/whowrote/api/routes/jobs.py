"""`/v1/jobs`, and the requests that start a job."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from flask import Response, current_app, g, url_for
from flask_openapi import APIBlueprint
from pydantic import ValidationError

from whowrote.analysis.linking.question import LinkQuestion
from whowrote.analysis.training import TrainingOptions
from whowrote.api.context import reads_own_body, reply, service
from whowrote.api.job_orders import (
    Ordered,
    order_evaluation,
    order_linking,
    order_scoring,
    order_training,
    request_sha256,
    takes_corpus,
)
from whowrote.api.problems import documented, respond_to
from whowrote.api.schemas import jobs as schemas
from whowrote.api.schemas.casework import LinkRequest
from whowrote.api.schemas.common import ModelPath
from whowrote.errors import ConflictError, InvalidInputError, JobNotFoundError, ModelNotFoundError
from whowrote.jobs.callbacks import is_allowed
from whowrote.jobs.job_folder import FIRST
from whowrote.jobs.records import Job, JobList, LinkingWork, Scoring, Training
from whowrote.jobs.scoring import header as csv_header
from whowrote.jobs.store import JobStore
from whowrote.wiring import open_shared

MEDIA_TYPES = {"jsonl": "application/x-ndjson", "csv": "text/csv", "html": "text/html", "json": "application/json"}


@dataclass(frozen=True)
class Download:
    format: str
    chunks: Iterator[bytes]


def download(store: JobStore, job_id: str) -> Download:
    status, job = store.get(job_id).status, store.folder(job_id)
    work = job.submission().work
    if isinstance(work, Training):
        raise JobNotFoundError("A training leaves no file. The job's `result` names the model.")
    if status != "succeeded":
        raise ConflictError(f"The job has no result, as its status is `{status}`.")
    if not job.has_whole_result():
        raise ConflictError("A part of the result is missing from the storage. Submit the job again.")
    results = job.files / "results"
    parts = (results.read(f"{part}.{failed}") for part, failed in sorted(job.parts_done().items()))
    if isinstance(work, Scoring):
        first = next(parts)
        return Download(work.format, chain([csv_header(work, first), first], parts))
    return Download("json" if isinstance(work, LinkingWork) else "html", parts)


if TYPE_CHECKING:
    from whowrote.jobs.queue import Queue


_ACCEPTED = {202: Job} | documented(400, 413, 415, 507)
_FILES = {
    "description": "The file.",
    "content": {kind: {"schema": {"type": "string"}} for kind in MEDIA_TYPES.values()}
    | {MEDIA_TYPES["json"]: {"schema": {"$ref": "#/components/schemas/LinkResponse"}}},
}

# The length keeps `/v1/jobs/score` from being taken for a job.
_JOB = "/v1/jobs/<string(length=32):id>"

routes = APIBlueprint("jobs", __name__, abp_tags=[{"name": "jobs"}], abp_responses=documented(404, 422))
routes.register_error_handler(ValidationError, respond_to)


@takes_corpus(routes, schemas.TrainingRequest, TrainingOptions)
@routes.post("/v1/models/<name>/versions", operation_id="train_model", responses=_ACCEPTED)
@reads_own_body
def train_model(path: schemas.NewModelPath, header: schemas.JobHeaders) -> Response:
    """Train a new version of a model"""
    return _submit(partial(order_training, path.name), header)


@takes_corpus(routes, schemas.EvaluationRequest, schemas.EvaluationOptions)
@routes.post("/v1/models/<ref>/evaluations", operation_id="evaluate_model", responses=_ACCEPTED | documented(409))
@reads_own_body
def evaluate_model(path: ModelPath, header: schemas.JobHeaders) -> Response:
    """Score a model on a labelled corpus"""
    return _submit(partial(order_evaluation, path.ref), header)


@takes_corpus(routes, schemas.ScoringRequest, schemas.ScoringOptions)
@routes.post("/v1/jobs/score", operation_id="score_corpus", responses=_ACCEPTED | documented(409))
@reads_own_body
def score_corpus(header: schemas.JobHeaders) -> Response:
    """Profile, or apply one model to, every document of a corpus"""
    return _submit(order_scoring, header)


@takes_corpus(routes, LinkRequest, LinkQuestion)
@routes.post("/v1/jobs/link", operation_id="link_corpus", responses=_ACCEPTED)
@reads_own_body
def link_corpus(header: schemas.JobHeaders) -> Response:
    """Say which of many accounts are probably one writer"""
    return _submit(order_linking, header)


@routes.get("/v1/jobs", operation_id="list_jobs", responses={200: JobList})
def list_jobs(query: schemas.JobQuery) -> Response:
    """List the jobs"""
    return reply(JobList(jobs=job_store().newest(query.limit, query.before, query.status)))


@routes.get(_JOB, operation_id="get_job", responses={200: Job})
def get_job(path: schemas.JobPath) -> Response:
    """Read a job's status, progress and result"""
    return reply(job_store().get(path.id))


@routes.delete(_JOB, operation_id="delete_job", responses={204: None})
def delete_job(path: schemas.JobPath) -> Response:
    """Cancel a job, and delete its record, upload and result"""
    job_store().delete(path.id)
    return Response(status=204)


@routes.post(f"{_JOB}/cancel", operation_id="cancel_job", responses={200: Job} | documented(409))
@reads_own_body
def cancel_job(path: schemas.JobPath) -> Response:
    """Cancel a job"""
    service().hold_place()
    return reply(job_store().cancel(path.id))


@routes.get(f"{_JOB}/result", operation_id="get_job_result", responses={200: _FILES} | documented(409))
def get_job_result(path: schemas.JobPath) -> Response:
    """Download a scoring's lines, an evaluation's page or a linking's answer"""
    file = download(job_store(), path.id)
    disposition = "inline" if file.format == "html" else "attachment"
    headers = {
        "Content-Disposition": f'{disposition}; filename="{path.id}.{file.format}"',
        "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",
    }
    return Response(file.chunks, mimetype=MEDIA_TYPES[file.format], headers=headers)


def job_store() -> JobStore:
    settings = service().settings
    return JobStore(open_shared(settings) / "jobs", settings)


def _submit(order: Callable[[], Ordered], header: schemas.JobHeaders) -> Response:
    key = f"{g.caller}\n{header.idempotency_key}" if header.idempotency_key else None
    try:
        job = _start(order, header, key)
    except ModelNotFoundError:
        # The first request's job is the answer, even if its model or alias has been deleted since.
        if not (earlier := job_store().earlier(key, request_sha256) if key else None):
            raise
        job = earlier
    response = reply(job)
    response.status_code, response.location = 202, url_for(".get_job", id=job.id)
    return response


def _start(order: Callable[[], Ordered], header: schemas.JobHeaders, key: str | None) -> Job:
    if header.callback_url and not is_allowed(header.callback_url, service().settings):
        raise InvalidInputError(
            "The address must be one of WHOWROTE_CALLBACK_URLS, with a plain query.", "Callback-Url"
        )
    submission, write_upload = order()
    service().hold_place()
    submission.callback_url = header.callback_url or None
    submission.request_sha256 = request_sha256() if key else None
    store = job_store()
    job = store.add(submission, write_upload, key)
    # From now on the job keeps its models from being deleted, but one may have gone since it was looked up.
    for model in [] if job.ended_at else store.folder(job.id).submission().models:
        name, _, version = model.partition("@")
        if version not in service().registry.versions(name):
            store.delete(job.id)
            raise ModelNotFoundError(f"{model} has just been deleted.")
    if not ((redis := service().redis) and redis.is_down):  # Workers find a job by its record too.
        _queue().offer([(job.id, FIRST)])
    return job


def _queue() -> "Queue":
    """Opened at the first submission, so that start-up does not wait for huey and no connection crosses a fork."""
    from whowrote.jobs.queue import Queue

    if "whowrote.queue" not in current_app.extensions:
        current_app.extensions["whowrote.queue"] = Queue(service().settings)
    queue: Queue = current_app.extensions["whowrote.queue"]
    return queue
