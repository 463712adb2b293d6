"""Two replicas and two job workers that share one Redis and one registry."""

import tempfile
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import httpx

from tests.buckets import running_bucket
from tests.jobs.watching import accepted, finished
from tests.processes import Server, free_port, running_redis, running_service, running_worker
from tests.samples import synthetic_rows

STORAGES = ("folder", "s3")


@dataclass
class Cluster:
    redis: Server
    replicas: list[Server]
    apis: list[httpx.Client]
    job_workers: list


@contextmanager
def running_cluster(storage, web_workers):
    with ExitStack() as stack:
        enter = stack.enter_context
        registry = enter(running_bucket() if storage == "s3" else tempfile.TemporaryDirectory())
        redis = enter(running_redis(free_port()))

        def settings():
            """Each has a home of its own, as it would on a machine of its own."""
            home = enter(tempfile.TemporaryDirectory())
            return {"home": home, "registry_url": registry, "redis_url": f"redis://127.0.0.1:{redis.port}"}

        job_workers = [enter(running_worker(**settings())) for _ in range(2)]
        replicas = [enter(running_service(web_workers, requests_per_minute=10**6, **settings())) for _ in range(2)]
        apis = [enter(httpx.Client(base_url=replica.url, trust_env=False, timeout=60)) for replica in replicas]
        yield Cluster(redis, replicas, apis, job_workers)


def train(through, watched_through, seed=0):
    """A version of the model `trio`."""
    order = {"documents": synthetic_rows(seed=seed), "target": "author", "recipe": {"folds": 2}}
    job = finished(watched_through, accepted(through.post("/v1/models/trio/versions", json=order)))
    return job["result"]["version"]
