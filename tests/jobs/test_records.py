"""The rules by which writers share a job's files, with no worker about."""

import errno
import os
import pickle
import stat
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest

from tests.jobs.watching import files_holding
from whowrote.errors import ConflictError, JobNotFoundError, StorageError
from whowrote.jobs.job_folder import FIRST, MOST_ATTEMPTS
from whowrote.jobs.queue import Queue
from whowrote.jobs.records import Heartbeat, Outcome, Scoring, Submission, Upload
from whowrote.jobs.store import JobStore
from whowrote.jobs.worker import Jobs
from whowrote.settings import Settings
from whowrote.storage.folder import Folder


@pytest.fixture
def store(tmp_path):
    return JobStore(Folder(str(tmp_path / "jobs")), Settings(home=tmp_path, job_keep_seconds=100))


@pytest.fixture
def later(monkeypatch):
    now = time.time
    return lambda seconds: monkeypatch.setattr(time, "time", lambda: now() + seconds)


def add(store):
    job = store.add(Submission(work=Scoring(), upload=Upload(file_name="a.txt")), lambda file: file.write(b"secret"))
    return store.folder(job.id)


def test_only_the_owner_can_read_an_upload(store, tmp_path):
    add(store)
    (upload,) = files_holding(tmp_path, "secret")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (upload, tmp_path / "jobs")] == [0o600, 0o700]


def test_a_task_delivered_many_times_has_one_worker_at_most(store):
    with ThreadPoolExecutor(4) as pool:
        for _ in range(10):
            job = add(store)
            claims = [claim for claim in pool.map(job.claim, [FIRST] * 4) if claim]
            assert len(claims) == 1 or (not claims and job.claim(FIRST))
            assert job.claim(FIRST) is None


def test_a_job_whose_workers_die_is_queued_again_and_then_fails(store, later, tmp_path):
    job = add(store)
    for attempt in range(MOST_ATTEMPTS):
        assert store.sweep() == [(job.id, FIRST)]
        assert store.get(job.id).status == "queued"
        assert job.claim(FIRST)
        assert (store.get(job.id).status, store.sweep()) == ("running", [])
        later(11 * (attempt + 1))
    assert "died" in store.get(job.id).error.detail
    assert not files_holding(tmp_path, "secret")


def test_a_job_that_was_handed_back_has_used_no_attempt(store):
    job = add(store)
    for _ in range(MOST_ATTEMPTS + 1):
        job.release(job.claim(FIRST))
    assert store.get(job.id).status == "queued"


def test_progress_and_success_cannot_undo_a_cancellation(store):
    job = add(store)
    claim = job.claim(FIRST)
    store.cancel(job.id)
    job.beat(claim, Heartbeat(at=time.time(), share=0.9))
    assert not job.seal()
    job.end(Outcome(status="succeeded"))
    assert store.cancel(job.id).status == "cancelled"


def test_a_cancellation_and_a_seal_never_both_go_ahead(store):
    with ThreadPoolExecutor(2) as pool:
        for _ in range(30):
            job = add(store)
            cancelled, sealed = pool.map(lambda step: step(), (job.cancel, job.seal))
            assert not (cancelled and sealed)
            assert (store.get(job.id).status == "cancelled") == (not sealed)


def test_it_is_too_late_to_cancel_a_sealed_job(store):
    job = add(store)
    assert job.seal()
    with pytest.raises(ConflictError, match="already storing"):
        store.cancel(job.id)


def test_jobs_are_listed_counted_and_expired(store, later, tmp_path):
    ended, waiting = add(store), add(store)
    store.cancel(ended.id)
    for seconds in (0, 20):
        later(seconds)
        store.sweep()
        assert store.counts() == {"queued": 1, "running": 0, "succeeded": 0, "failed": 0, "cancelled": 1}
        assert [job.id for job in store.newest(10, status="cancelled")] == [ended.id]
    newer, older = store.newest(10)
    assert (store.newest(1), store.newest(10, before=newer.id)) == ([newer], [older])
    later(110)
    assert store.sweep() == [(waiting.id, FIRST)]
    assert not [*tmp_path.rglob(f"{ended.id}*")]
    with pytest.raises(JobNotFoundError):
        store.get(ended.id)


def test_an_upload_that_was_never_submitted_is_swept_away(store, later, tmp_path):
    add(store).files.remove("submission")
    later(3600)
    assert store.sweep() == []
    assert not files_holding(tmp_path, "secret")


def test_what_killed_writers_left_is_swept_away_every_ten_minutes(store, later, tmp_path):
    partial = tmp_path / "jobs" / "records" / add(store).id / "texts" / ".killed.partial"
    partial.touch()
    kept = []
    for seconds in (3500, 3700, 4200):
        later(seconds)
        store.sweep()
        kept.append(partial.exists())
    assert (kept, len(files_holding(tmp_path, "secret"))) == ([True, True, False], 1)


def refuse_to_unlink(patch, name):
    """Permissions would not stop root."""

    def unlink(path, *, real=os.unlink, **options):
        if os.path.basename(path) == name:
            raise PermissionError(errno.EACCES, "refused")
        real(path, **options)

    patch.setattr(os, "unlink", unlink)


def add_scored(store):
    job = add(store)
    job.files.write("results/0.0", b"secret")
    job.end(Outcome(status="succeeded"))
    return job


def test_a_failed_delete_is_reported_and_can_be_repeated(store, tmp_path):
    job = add_scored(store)
    with pytest.MonkeyPatch.context() as patch:
        refuse_to_unlink(patch, "0.0")
        with pytest.raises(StorageError, match="Permission denied"):
            store.delete(job.id)
    store.delete(job.id)
    assert not files_holding(tmp_path, "secret")


def test_an_expired_job_that_cannot_be_removed_holds_up_no_other(store, later, tmp_path, caplog):
    stuck, waiting = add_scored(store), add(store)
    later(20)
    store.sweep()
    later(110)
    with pytest.MonkeyPatch.context() as patch:
        refuse_to_unlink(patch, "0.0")
        assert (store.sweep(), [job.id for job in store.newest(10)]) == ([(waiting.id, FIRST)], [waiting.id])
    assert f"{stuck.id} are still stored" in caplog.text
    store.sweep()
    assert not [*tmp_path.rglob(f"{stuck.id}*")]


@pytest.mark.parametrize("other", ["removes", "writes"])
def test_a_folder_is_removed_while_another_process_uses_it(tmp_path, monkeypatch, other):
    folder, real = Folder(str(tmp_path)), os.unlink
    folder.write("job/texts/first", b"")

    def unlink(path, **options):
        if path == "first":
            real(path, **options) if other == "removes" else (tmp_path / "job/texts/second").touch()
        real(path, **options)

    monkeypatch.setattr(os, "unlink", unlink)
    folder.remove("job")
    assert folder.names() == []


def test_only_the_owner_can_read_the_queue(store, tmp_path):
    (tmp_path / "queue.db").touch(0o644)
    assert (queue := Queue(store.settings)).offer([("a", "first")])
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.glob("queue.db*")} == {0o600}
    assert len(queue) == 1


def test_the_queue_is_restored_without_repeats(store):
    queue = Queue(store.settings)
    queue.offer([("a", "first")])
    queue.restore([("a", "first"), ("b", "0")])
    assert [task.args for task in iter(queue.dequeue, None)] == [("a", "first"), ("b", "0")]


def test_a_message_that_is_not_a_task_is_dropped_quietly(store, caplog):
    queue = Jobs(store, None).queue
    assert queue.offer([(["a"], {}), ("a", "first", "more")])
    ticket = queue._registry.create_message(queue.job_task.s("pickled", "first"))
    for message in (pickle.dumps(ticket), b"[]", b'{"id": "1", "name": "job", "args": ["earlier", "first"]}'):
        queue.storage.enqueue(message)
    assert not queue.restore([("b", "first")])
    tasks = [*iter(queue.dequeue, None)]
    assert [task.args for task in tasks[1:]] == [("", "")] * 4 + [("b", "first")]
    for task in tasks:
        queue.execute(task)
    assert (queue.pending(), queue.scheduled(), caplog.text) == ([], [], "")


def test_a_task_that_has_to_wait_is_retried_after_growing_pauses(store):
    queue, pauses = Queue(store.settings, lambda *_: False), []
    queue.offer([("a", "first")])
    for _ in range(8):
        queue.execute(queue.dequeue())
        queue.restore([("a", "first")])
        assert (queue.pending(), queue.read_schedule()) == ([], [])
        (task,) = queue.read_schedule(datetime.now() + timedelta(days=2))
        pauses.append(task.retry_delay)
        task.eta = None
        queue.enqueue(task)
    assert pauses == [2, 4, 8, 16, 32, 64, 120, 120]
