"""Local folders for copies of a job's texts, which must not outlast the job even if its worker is killed."""

import hashlib
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from whowrote.errors import JobNotFoundError
from whowrote.jobs.job_folder import JobFolder, local_path
from whowrote.jobs.store import JobStore


def make_scratch(store: JobStore, job: JobFolder) -> Path:
    """Among the job's texts if they are on disk, so that whoever ends the job removes it too."""
    if texts := local_path(job.files / "texts"):
        texts.mkdir(parents=True, exist_ok=True)
        return Path(tempfile.mkdtemp(prefix=".scratch-", dir=texts))
    return Path(tempfile.mkdtemp(prefix=f"{_prefix(store)}{job.id}-"))


def remove_scratch(scratch: Path) -> None:
    shutil.rmtree(scratch, ignore_errors=True)


def sweep_scratch(store: JobStore) -> None:
    """Remove what killed workers on this machine left of jobs that have ended."""
    if local_path(store.root):
        return
    for scratch in Path(tempfile.gettempdir()).glob(f"{_prefix(store)}*"):
        with suppress(JobNotFoundError):
            if store.folder(scratch.name.split("-")[2]).is_over():
                remove_scratch(scratch)


def _prefix(store: JobStore) -> str:
    return f"whowrote-{hashlib.sha256(store.root.url.encode()).hexdigest()[:12]}-"
