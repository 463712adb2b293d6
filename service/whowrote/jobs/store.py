"""All jobs: `records/ID/` holds one, and an empty `ended/ID.SECONDS.STATUS` saves looking into it again."""

import hashlib
import logging
import re
import secrets
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import IO, get_args

from pydantic import ValidationError

from whowrote.errors import ConflictError, InvalidInputError, JobNotFoundError, StorageError
from whowrote.jobs import callbacks
from whowrote.jobs.job_folder import UPLOAD, JobFolder
from whowrote.jobs.records import Job, Status, Submission, Training
from whowrote.settings import Settings
from whowrote.storage.folder import Folder

log = logging.getLogger(__name__)

# The time of submission in milliseconds, so that ids sort by age, and 80 bits: random, or an idempotency key's hash.
ID_PATTERN = "[0-9a-f]{32}"
_ABANDONED_UPLOAD_SECONDS = 1800
# Looking for what killed writers left goes through every folder.
_LEFTOVER_SWEEP_SECONDS = 600
_NOT_FOUND = "There is no such job. It may have expired or been deleted."


class JobStore:
    def __init__(self, root: Folder, settings: Settings) -> None:
        self.root, self.settings = root, settings
        self._records, self._ended = root / "records", root / "ended"
        self._next_leftover_sweep = 0.0

    def folder(self, job_id: str) -> JobFolder:
        if not re.fullmatch(ID_PATTERN, job_id):
            raise JobNotFoundError(_NOT_FOUND)
        return JobFolder(job_id, self._records / job_id, self.settings.job_stale_seconds)

    def add(self, submission: Submission, write_upload: Callable[[IO[bytes]], object], key: str | None = None) -> Job:
        """With the idempotency `key` of a job that is still kept, returns that job and adds none."""
        if key is None:
            return self._create(secrets.token_hex(10), submission, write_upload)
        suffix = _suffix_of(key)
        with (self.root / "locks" / suffix[:2]).turn():
            earlier = self.earlier(key, lambda: submission.request_sha256)
            return earlier or self._create(suffix, submission, write_upload)

    def earlier(self, key: str, request_sha256: Callable[[], str | None]) -> Job | None:
        """The job that was started with this idempotency key, if it is still kept."""
        suffix = _suffix_of(key)
        earlier = next(self._readable(job_id for job_id in self._ids() if job_id.endswith(suffix)), None)
        if earlier and self.folder(earlier.id).submission().request_sha256 != request_sha256():
            raise InvalidInputError("This key was sent before with another request. Use a new one.", "Idempotency-Key")
        return earlier

    def _create(self, suffix: str, submission: Submission, write_upload: Callable[[IO[bytes]], object]) -> Job:
        job = self.folder(f"{time.time_ns() // 10**6:012x}{suffix}")
        try:
            with (job.files / "texts").writing(UPLOAD) as file:
                write_upload(file)
            job.files.write("submission", submission.model_dump_json().encode())
        except BaseException:
            with _left_to_the_sweep(job.id):
                self._records.remove(job.id)
            raise
        return self.get(job.id)

    def get(self, job_id: str) -> Job:
        try:
            return self._describe(self.folder(job_id))
        except (FileNotFoundError, NotADirectoryError):
            raise JobNotFoundError(_NOT_FOUND) from None

    def newest(self, limit: int, before: str | None = None, status: Status | None = None) -> list[Job]:
        ids = (job_id for job_id in reversed(self._ids()) if before is None or job_id < before)
        if status:
            ended = self._index()
            ids = (job_id for job_id in ids if job_id not in ended or ended[job_id][1] == status)
        return list(islice((job for job in self._readable(ids) if status in (None, job.status)), limit))

    def counts(self) -> dict[str, int]:
        """Jobs by status, from two listings and the records of those that have not long ended."""
        ended, ids = self._index(), self._ids()
        statuses = [ended[job_id][1] for job_id in ids if job_id in ended]
        statuses += [job.status for job in self._readable(job_id for job_id in ids if job_id not in ended)]
        return {status: statuses.count(status) for status in get_args(Status)}

    def cancel(self, job_id: str) -> Job:
        status = self.get(job_id).status
        if status in ("queued", "running") and not self.folder(job_id).cancel():
            raise ConflictError("The job is already storing its result, and will end in a moment.")
        job = self.get(job_id)
        if job.status != "cancelled":
            raise ConflictError(f"The job has already {job.status}.")
        return job

    def delete(self, job_id: str) -> None:
        if self.get(job_id).status in ("queued", "running"):
            self.folder(job_id).cancel()
        self._remove(job_id)

    def check_unneeded(self, reference: str) -> None:
        """Refuse to let a model's name or version be deleted while a job that has not ended needs it."""
        for job in self._readable(self._recent_ids()):
            with suppress(FileNotFoundError):
                needed = [] if job.ended_at else self.folder(job.id).submission().models
                if any(reference in (model, model.partition("@")[0]) for model in needed):
                    raise ConflictError(f"Job {job.id} still needs {reference}. Wait for it to end, or cancel it.")

    def call_back(self, ids: Sequence[str] | None = None) -> None:
        """Send the callbacks that are due. It stops at a failure, so that a hung receiver does not hold up the jobs."""
        if not self.settings.callback_urls:
            return
        for job in self._readable(iter(ids or self._recent_ids())):
            folder = self.folder(job.id)
            due = callbacks.next_attempt(folder, self.settings) if job.ended_at else None
            if due is not None and due <= time.time() and not callbacks.deliver(folder, job, self.settings):
                return

    def tidy(self, job: JobFolder) -> None:
        """After a worker has let go of a job, which may have ended or been deleted under it."""
        if job.exists():
            job.tidy()
        else:
            self._remove(job.id)

    def sweep(self) -> list[tuple[str, str]]:
        """Delete what has expired or was left behind, and return the tasks that no live worker has, oldest first."""
        ended, ids = self._index(), self._ids()
        if time.time() > self._next_leftover_sweep:
            self._next_leftover_sweep = time.time() + _LEFTOVER_SWEEP_SECONDS
            self.root.sweep()
        for job_id, (seconds, status) in ended.items():
            if self._has_expired(seconds):
                with _left_to_the_sweep(job_id):
                    self._remove(job_id)
                    self._ended.remove(f"{job_id}.{seconds}.{status}")
        waiting = []
        for job_id in ids:
            if job_id not in ended:
                try:
                    waiting += [(job_id, task) for task in self._tend(self.folder(job_id))]
                except (OSError, ValidationError) as error:
                    log.warning("Job %s cannot be read or tidied (%s).", job_id, type(error).__name__)
        return waiting

    def _tend(self, job: JobFolder) -> list[str]:
        if not job.exists():
            if time.time() - job.created_at > _ABANDONED_UPLOAD_SECONDS:
                self._remove(job.id)
            return []
        if activity := job.settle():
            return activity.waiting
        ending, outcome = job.ending(), job.outcome()
        job.tidy()
        # Until then, a worker that has not noticed the end may still write.
        if ending and outcome and time.time() - ending[0] > self.settings.job_stale_seconds:
            is_owed = callbacks.next_attempt(job, self.settings) is not None
            if not is_owed or self._has_expired(ending[0]):
                self._ended.write(f"{job.id}.{int(ending[0]) + 1}.{outcome.status}", b"")
        return []

    def _describe(self, folder: JobFolder) -> Job:
        work = folder.submission().work
        job = Job(
            id=folder.id,
            kind=work.kind,
            status="queued",
            progress=0,
            model=work.name if isinstance(work, Training) else getattr(work, "model", None),
            created_at=_moment(folder.created_at),
        )
        if activity := folder.settle():
            job.progress = round(activity.share, 4)
            if activity.running:
                job.status, job.step = "running", activity.running[0].step
            else:
                job.step = folder.postponement()
            return job
        ending, outcome = folder.ending(), folder.outcome()
        if ending is None or outcome is None or self._has_expired(ending[0]):
            with _left_to_the_sweep(folder.id):
                self._remove(folder.id)
            raise JobNotFoundError(_NOT_FOUND)
        # So that a job never reads as ended while its texts are there, even if its worker died before tidying.
        if folder.files.has("texts"):
            folder.tidy()
        job.status, job.result, job.error = outcome.status, outcome.result, outcome.error
        job.progress = float(outcome.status == "succeeded")
        job.ended_at, job.expires_at = _moment(ending[0]), _moment(ending[0] + self.settings.job_keep_seconds)
        return job

    def _readable(self, ids: Iterator[str]) -> Iterator[Job]:
        for job_id in ids:
            with suppress(JobNotFoundError, ValidationError):
                yield self.get(job_id)

    def _remove(self, job_id: str) -> None:
        # The user's data first, so that the job can be deleted again if that fails. Then the submission, so that a
        # job which has lost its outcome is not taken for a queued one.
        for name in ("texts", "results", "submission"):
            (self._records / job_id).remove(name)
        self._records.remove(job_id)

    def _ids(self) -> list[str]:
        return [name for name in self._records.names() if re.fullmatch(ID_PATTERN, name)]

    def _recent_ids(self) -> Iterator[str]:
        """Of the jobs that have not ended, have not long ended, or owe a callback."""
        ended = self._index()
        return (job_id for job_id in self._ids() if job_id not in ended)

    def _index(self) -> dict[str, tuple[int, str]]:
        marks = (re.fullmatch(rf"({ID_PATTERN})\.(\d+)\.(\w+)", name) for name in self._ended.names())
        return {mark[1]: (int(mark[2]), mark[3]) for mark in marks if mark}

    def _has_expired(self, ended_at: float) -> bool:
        return time.time() - ended_at > self.settings.job_keep_seconds


@contextmanager
def _left_to_the_sweep(what: str) -> Iterator[None]:
    """For a removal that no caller asked for. Its failure must not hold up other jobs, and the sweep tries again."""
    try:
        yield
    except StorageError as error:
        log.warning("The job files in %s are still stored. %s", what, error)


def _suffix_of(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:20]


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def make_scratch(store: JobStore, job: JobFolder) -> Path:
    """Among the job's texts if they are on disk, so that whoever ends the job removes it too."""
    if texts := _local_path(job.files / "texts"):
        texts.mkdir(parents=True, exist_ok=True)
        return Path(tempfile.mkdtemp(prefix=".scratch-", dir=texts))
    return Path(tempfile.mkdtemp(prefix=f"{_prefix(store)}{job.id}-"))


def remove_scratch(scratch: Path) -> None:
    with _left_to_the_sweep(str(scratch)):
        Folder(str(scratch.parent)).remove(scratch.name)


def sweep_scratch(store: JobStore) -> None:
    """Remove what killed workers on this machine left of jobs that have ended."""
    if _local_path(store.root):
        return
    for scratch in Path(tempfile.gettempdir()).glob(f"{_prefix(store)}*"):
        with suppress(JobNotFoundError):
            if store.folder(scratch.name.split("-")[2]).is_over():
                remove_scratch(scratch)


def _local_path(folder: Folder) -> Path | None:
    remote, path = folder.locate()
    return None if remote else Path(path)


def _prefix(store: JobStore) -> str:
    return f"whowrote-{hashlib.sha256(store.root.url.encode()).hexdigest()[:12]}-"
