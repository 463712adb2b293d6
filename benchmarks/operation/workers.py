"""A scoring job with one worker and with two: `uv run python -m benchmarks.operation.workers`."""

import tempfile
import time
from contextlib import ExitStack

import httpx

from benchmarks.operation.load import Verdict, text_of
from tests.jobs.watching import ENDED, accepted
from tests.processes import free_port, running_redis, running_service, running_worker

DOCUMENTS, WORDS, LEAST_GAIN = 10_000, 200, 1.5


def seconds_for(api, documents):
    location = accepted(api.post("/v1/jobs/score", json={"documents": documents}))
    started = time.perf_counter()
    # Seldom, because the service shares the cores.
    while (job := api.get(location).json())["status"] not in ENDED:
        time.sleep(0.25)
    assert (job["result"]["documents"], job["result"]["failed"]) == (len(documents), 0), job
    return time.perf_counter() - started


def main():
    documents, seconds = [{"id": n, "text": text_of(WORDS, n)} for n in range(DOCUMENTS)], []
    with ExitStack() as stack:
        enter = stack.enter_context
        redis = enter(running_redis(free_port()))
        settings = {"home": enter(tempfile.TemporaryDirectory()), "redis_url": f"redis://127.0.0.1:{redis.port}"}
        service = enter(running_service(1, requests_per_minute=10**6, **settings))
        api = enter(httpx.Client(base_url=service.url, trust_env=False, timeout=60))
        for workers in (1, 2):
            enter(running_worker(**settings))
            seconds_for(api, documents[: DOCUMENTS // 2])  # So that every worker has loaded the models.
            seconds.append(seconds_for(api, documents))
            print(f"{workers} of them: {DOCUMENTS / seconds[-1]:.0f} documents a second", flush=True)
    gain, verdict = seconds[0] / seconds[1], Verdict()
    verdict.check(gain >= LEAST_GAIN, f"Two workers are {gain:.2f} times as fast as one")
    verdict.exit()


if __name__ == "__main__":
    main()
