"""The file that a job leaves to be downloaded."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from whowrote.errors import ConflictError, JobNotFoundError
from whowrote.jobs.records import Scoring, Training
from whowrote.jobs.scoring import header
from whowrote.jobs.store import JobStore

MEDIA_TYPES = {"jsonl": "application/x-ndjson", "csv": "text/csv", "html": "text/html"}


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
    results = job.files / "results"
    parts = (results.read(f"{part}.{failed}") for part, failed in sorted(job.parts_done().items()))
    return Download(work.format, chain([header(work)], parts)) if isinstance(work, Scoring) else Download("html", parts)
