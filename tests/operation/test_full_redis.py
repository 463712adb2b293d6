"""A cache that has filled Redis, and the jobs that share it."""

import os
from pathlib import Path

import pytest
import redis
import yaml

from tests.jobs.watching import drain
from tests.processes import free_port, running_redis, wait_until
from tests.samples import LETTER
from whowrote.api.app import create_app
from whowrote.jobs.queue import Queue
from whowrote.jobs.store import JobStore
from whowrote.jobs.worker import Jobs
from whowrote.settings import Settings
from whowrote.wiring import open_shared

COMPOSE = yaml.safe_load((Path(__file__).parents[2] / "deploy" / "compose.yaml").read_text())
DEPLOYED = COMPOSE["services"]["redis"]["command"][1:]
ORDER = {"documents": [{"id": 1, "text": LETTER}], "model": "gender-en-modern-svm"}


def submit_around_a_flood(port, settings):
    """Two jobs, from before and after four times as many cache entries as fit."""
    app = create_app(settings)
    client, cache = app.test_client(), app.extensions["whowrote"].cache.store
    responses = [client.post("/v1/jobs/score", json=ORDER)]
    for number in range(3000):
        cache.put(f"whowrote:counts:{number}", os.urandom(4000))
    responses.append(client.post("/v1/jobs/score", json=ORDER))
    assert [response.status_code for response in responses] == [202, 202]
    assert client.post("/v1/profile", json={"text": LETTER}).status_code == 200
    with redis.Redis("127.0.0.1", port) as inspector:
        assert 0 < inspector.dbsize() < 1000
    return [(response.json["id"], "first") for response in responses]


def settings_for(server, home):
    return Settings(home=home, redis_url=f"redis://127.0.0.1:{server.port}", redis_timeout_seconds=5)


def test_as_deployed_the_queue_stays_whole(tmp_path):
    with running_redis(free_port(), *DEPLOYED, "--maxmemory", "3mb") as server:
        settings = settings_for(server, tmp_path)
        tickets = submit_around_a_flood(server.port, settings)
        assert [task.args for task in iter(Queue(settings).dequeue, None)] == tickets


@pytest.mark.parametrize("policy", ["noeviction", "allkeys-random"])
def test_under_another_policy_a_worker_still_gets_every_job(tmp_path, monkeypatch, policy):
    attempted = set()
    monkeypatch.setattr(Jobs, "perform", lambda _, *task: not attempted.add(task))
    with running_redis(free_port(), "--maxmemory", "3mb", "--maxmemory-policy", policy) as server:
        settings = settings_for(server, tmp_path)
        tickets = submit_around_a_flood(server.port, settings)
        store = JobStore(open_shared(settings) / "jobs", settings)
        # Redis may also evict the queue that a sweep has just filled, and then it takes the next sweep.
        wait_until(lambda: drain(Jobs(store, None)) or attempted == set(tickets))
