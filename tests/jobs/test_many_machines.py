"""Separate workers with a Redis that fails, and a service with nowhere to write."""

import json
import signal

import httpx
import psutil
import pytest
import redis

from tests.buckets import running_bucket
from tests.jobs.watching import LONG_TRAINING, accepted, files_holding, finished, is_gone, task_process, wait_for
from tests.processes import running_service, running_worker, wait_until
from tests.samples import LETTER
from whowrote.api.app import create_app
from whowrote.settings import Settings
from whowrote.storage.folder import Folder

SCORING = {"documents": [{"id": n, "text": "Hi."} for n in range(1200)], "model": "gender-en-modern-svm"}


def test_jobs_outlive_redis_and_a_stopped_worker(redis_server, tmp_path):
    settings = {"home": tmp_path, "redis_url": f"redis://127.0.0.1:{redis_server.port}", "job_stale_seconds": 3}
    settings["redis_timeout_seconds"] = 0.5
    transport = httpx.WSGITransport(create_app(Settings(**settings)))
    with httpx.Client(transport=transport, base_url="http://127.0.0.1:8000") as api:

        def score():
            return accepted(api.post("/v1/jobs/score", json=SCORING))

        def assert_scored(location):
            finished(api, location)
            lines = api.get(f"{location}/result").text.splitlines()
            assert [json.loads(line)["id"] for line in lines] == list(range(1200))

        emptied = score()
        with redis.Redis("127.0.0.1", redis_server.port) as client:
            (key,) = client.keys()
            assert json.loads(client.lindex(key, 0))["value"]["args"] == [emptied.split("/")[-1], "first"]
            client.flushall()
            client.lpush(key, b"\x80 not a ticket")

        with running_worker(**settings) as first:
            assert_scored(emptied)
            handed_back = accepted(api.post("/v1/models/trio/versions", json=LONG_TRAINING))
            assert wait_for(api, handed_back, lambda job: job["step"] not in (None, "starting"))["status"] == "running"
            runner = task_process(psutil.Process(first.pid))
        assert (first.returncode, is_gone(runner), api.get(handed_back).json()["status"]) == (0, True, "queued")
        api.delete(handed_back)

        with running_worker(**settings), running_worker(**settings):
            redis_server.process.send_signal(signal.SIGSTOP)
            try:
                assert_scored(score())
            finally:
                redis_server.process.kill()
            assert_scored(score())


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGINT])
def test_a_worker_stops_cleanly_on_a_signal(tmp_path, number):
    with running_worker(home=tmp_path) as worker:
        wait_until((tmp_path / "queue.db").exists)
        runner = task_process(psutil.Process(worker.pid))
        worker.send_signal(number)
        assert (worker.wait(30), is_gone(runner)) == (0, True)


def test_a_service_with_nowhere_to_write_still_analyses(tmp_path):
    (tmp_path / "file").touch()
    with (tmp_path / "log").open("w") as log, running_service(1, log, True, home=tmp_path / "file" / "home") as server:
        wait_until(lambda: "The job queue failed" in (tmp_path / "log").read_text())
        with httpx.Client(base_url=server.url, trust_env=False) as api:
            assert api.post("/v1/profile", json={"text": LETTER}).status_code == 200
            refusal = api.post("/v1/jobs/score", json=SCORING)
        assert (refusal.status_code, "WHOWROTE_HOME" in refusal.json()["detail"]) == (503, True)
        family = psutil.Process(server.process.pid).children(recursive=True)
    assert (len(family), all(map(is_gone, family))) == (4, True)


def test_jobs_run_from_a_bucket_and_leave_no_text(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with running_bucket() as url, running_worker(registry_url=url, home=tmp_path):
        transport = httpx.WSGITransport(create_app(Settings(registry_url=url, home=tmp_path)))
        with httpx.Client(transport=transport, base_url="http://127.0.0.1:8000") as api:
            file = {"file": ("letters.jsonl", json.dumps({"id": "a", "text": LETTER}).encode())}
            location = accepted(api.post("/v1/jobs/score", files=file, data={"model": "gender-en-modern-svm"}))
            job = finished(api, location)
            assert api.get(f"{location}/result").json()["label"] == "female"
            assert (Folder(url) / f"jobs/records/{job['id']}/texts").names() == []
            assert not files_holding(tmp_path, LETTER[:40])
            assert api.delete(location).status_code == 204
            assert api.get("/v1/jobs").json() == {"jobs": []}
