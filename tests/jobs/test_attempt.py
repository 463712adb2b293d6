"""A task that reports no progress, as a long fit in compiled code does."""

import multiprocessing
import time

import pytest

from tests.jobs.watching import files_holding
from tests.processes import wait_until
from whowrote.jobs.job_folder import FIRST
from whowrote.jobs.records import Scoring, Submission, Upload
from whowrote.jobs.store import JobStore
from whowrote.jobs.tasks import JobTask
from whowrote.jobs.worker import Jobs
from whowrote.settings import Settings
from whowrote.storage.folder import Folder


@pytest.mark.parametrize("is_cancelled", [True, False])
def test_it_stays_running_until_it_is_cancelled_or_its_worker_stops(tmp_path, monkeypatch, is_cancelled):
    monkeypatch.setattr(JobTask, "_run", lambda task: (task.job.copy_upload(task.scratch / "a"), time.sleep(600)))
    store, stop = (
        JobStore(Folder(str(tmp_path / "jobs")), Settings(home=tmp_path, job_stale_seconds=2)),
        tmp_path / "stop",
    )
    job = store.add(Submission(work=Scoring(), upload=Upload(file_name="a.txt")), lambda file: file.write(b"secret"))
    process = multiprocessing.get_context("fork").Process(
        target=Jobs(store, None, stop.exists).perform, args=(job.id, FIRST), daemon=True
    )
    process.start()
    wait_until(lambda: len(files_holding(tmp_path, "secret")) == 2)
    time.sleep(3)
    assert store.get(job.id).status == "running"
    store.cancel(job.id) if is_cancelled else stop.touch()
    process.join(60)
    assert (process.exitcode, store.get(job.id).status) == (0, "cancelled" if is_cancelled else "queued")
    assert len(files_holding(tmp_path, "secret")) == (not is_cancelled)
