"""Real workers that are frozen, stopped or replaced, and jobs that end under them."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
import pytest

from tests.jobs.watching import files_holding, is_gone, task_process
from tests.processes import wait_until
from whowrote.errors import JobNotFoundError
from whowrote.jobs.queue import Queue
from whowrote.jobs.records import Scoring, Submission, Upload
from whowrote.jobs.scoring import Entry
from whowrote.jobs.store import JobStore
from whowrote.settings import Settings
from whowrote.storage.folder import Folder

# A real worker, but that a part waits for the file `go`, a claim is slow to release, and the idle time is short.
WORKER = """
import os, pathlib, time
from whowrote.cli import main
from whowrote.jobs import job_folder, scoring, worker

home, write, release = pathlib.Path(os.environ["WHOWROTE_HOME"]), scoring.BulkScorer.write, job_folder.JobFolder.release

def held(*arguments):
    (home / f"scoring-{os.getpgrp()}").touch()
    while not (home / "go").exists():
        time.sleep(0.02)
    return write(*arguments)

scoring.BulkScorer.write, worker._IDLE_SECONDS = held, 1
job_folder.JobFolder.release = lambda *arguments: (time.sleep(0.3), release(*arguments))
main(["worker"])
"""


@pytest.fixture
def store(tmp_path):
    return JobStore(Folder(str(tmp_path / "jobs")), Settings(home=tmp_path, job_stale_seconds=2))


@contextmanager
def worker_group(home):
    environment = os.environ | {"WHOWROTE_HOME": str(home), "WHOWROTE_JOB_STALE_SECONDS": "2"}
    with (home / "log").open("a") as log:
        worker = subprocess.Popen([sys.executable, "-c", WORKER], env=environment, stderr=log, start_new_session=True)
    try:
        yield worker
    finally:
        with suppress(ProcessLookupError):
            os.killpg(worker.pid, signal.SIGKILL)
        worker.wait()
    assert {json.loads(line)["level"] for line in (home / "log").read_text().splitlines()} == {"info"}


def submit(store):
    upload = Upload(file_name="a.jsonl", is_entries=True)
    submission = Submission(work=Scoring(model="gender-en-modern-svm"), upload=upload)
    job = store.add(submission, lambda file: file.write(Entry("a", "My secret.").line()))
    Queue(store.settings).offer([(job.id, "first")])
    return job.id


def in_hand(home, worker):
    wait_until((mark := home / f"scoring-{worker.pid}").exists)
    mark.unlink()


def claims(store, job_id):
    return (store.folder(job_id).files / "claims").names()


def succeeded(store, job_id):
    wait_until(lambda: store.get(job_id).ended_at)
    return store.get(job_id).status == "succeeded" and store.folder(job_id).has_whole_result()


def test_a_frozen_worker_that_wakes_leaves_the_job_as_another_ended_it(store, tmp_path):
    job_id = submit(store)
    with worker_group(tmp_path) as frozen:
        in_hand(tmp_path, frozen)
        os.killpg(frozen.pid, signal.SIGSTOP)
        (stale,) = claims(store, job_id)
        wait_until(lambda: store.get(job_id).status == "queued")
        (tmp_path / "go").touch()
        with worker_group(tmp_path):
            assert succeeded(store, job_id)
        ended = store.get(job_id)
        os.killpg(frozen.pid, signal.SIGCONT)
        wait_until(lambda: stale not in claims(store, job_id))
        assert (succeeded(store, submit(store)), succeeded(store, job_id), store.get(job_id)) == (True, True, ended)
    assert not files_holding(tmp_path, "My secret")


def test_a_worker_goes_on_after_a_cancel_a_delete_and_an_idle_time(store, tmp_path):
    with worker_group(tmp_path) as worker:
        cancelled = submit(store)
        in_hand(tmp_path, worker)
        store.cancel(cancelled)
        deleted = submit(store)
        in_hand(tmp_path, worker)
        store.delete(deleted)
        (tmp_path / "go").touch()  # Its part is written after the delete.
        assert succeeded(store, submit(store))
        idle = task_process(psutil.Process(worker.pid))
        wait_until(lambda: is_gone(idle))
        assert succeeded(store, submit(store))
    assert (store.get(cancelled).status, claims(store, cancelled)) == ("cancelled", [])
    with pytest.raises(JobNotFoundError):
        store.get(deleted)
    assert not [*tmp_path.rglob(deleted), *files_holding(tmp_path, "My secret")]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_to_the_whole_group_hands_the_task_back(store, tmp_path, number):
    job_id = submit(store)
    with worker_group(tmp_path) as worker:
        in_hand(tmp_path, worker)
        family = psutil.Process(worker.pid).children()
        os.killpg(worker.pid, number)
        assert (worker.wait(30), all(map(is_gone, family))) == (0, True)
    assert (claims(store, job_id), store.get(job_id).status) == ([], "queued")
