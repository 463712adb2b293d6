"""Faults under a sustained load: `uv run python -m benchmarks.operation.faults [folder|s3]`."""

import itertools
import json
import signal
import sys
import time
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress

import psutil

from benchmarks.operation.cluster import STORAGES, running_cluster, train
from benchmarks.operation.load import Client, Verdict, ask_once, body_of, milliseconds, repeating, text_of, web_workers
from tests.jobs.watching import accepted, finished
from tests.processes import running_redis, wait_until
from tests.samples import synthetic_rows
from whowrote.settings import Settings

CLIENTS, TEXTS, FREEZES, PHASE_SECONDS = 4, 100, 3, 5
STALE_SECONDS = Settings().job_stale_seconds
PREDICT = "/v1/models/trio/predict"


class Trial:
    def __init__(self, storage, cluster, verdict):
        self.storage, self.cluster, self.verdict = storage, cluster, verdict
        self.versions = [train(*cluster.apis, seed) for seed in (0, 1)]
        self.requests = [self._profile(seed) for seed in range(TEXTS)]
        self.requests[::5] = map(self._prediction, synthetic_rows(TEXTS, seed=2)[:: 3 * 5])
        self.replies = []

    def _answer(self, path, body):
        reply = ask_once(self.cluster.replicas[0].port, path, json.dumps(json.loads(body) | {"cache": False}).encode())
        assert reply.status == 200
        return reply.content

    def _profile(self, seed):
        """A path, a body, and each right answer with the version that gives it."""
        body = body_of(300, seed)
        return "/v1/profile", body, {self._answer("/v1/profile", body): "bundled"}

    def _prediction(self, row):
        body = json.dumps({"documents": [{"id": 1, "text": row["text"]}]}).encode()
        return PREDICT, body, {self._answer(f"/v1/models/trio@{each}/predict", body): each for each in self.versions}

    def client(self, number):
        """Half of the clients reconnect for each request. Like a load balancer, each leaves a replica that refuses."""
        replicas = itertools.islice(itertools.cycle(self.cluster.replicas), number, None)
        requests = itertools.islice(itertools.cycle(self.requests), number * TEXTS // CLIENTS, None)
        client = Client(next(replicas).port)

        def step():
            nonlocal client
            path, body, answers = next(requests)
            reply = client.ask(path, body)
            if reply.status == "refused":
                client = Client(next(replicas).port)
            elif number >= CLIENTS // 2:
                client.close()
            if reply.status == 200 and reply.content not in answers:
                reply.status = "another answer"
            reply.content = answers.get(reply.content)
            return reply

        return step

    @contextmanager
    def phase(self, name, seconds=PHASE_SECONDS, allowed=None):
        """Gives the list that will hold the phase's replies. `allowed` says how many may have each other status."""
        first, own = len(self.replies), []
        yield own
        time.sleep(seconds)
        own += self.replies[first:]
        statuses = Counter(reply.status for reply in own)
        answered = statuses.pop(200, 0)
        self.verdict.check(
            answered and not statuses - Counter(allowed),
            f"{self.storage}: {name}: {answered} right answers, others {dict(statuses) or 'none'}, "
            f"p99 {milliseconds(own, 99):.0f} ms, longest {milliseconds(own, 100):.0f} ms",
        )

    def await_readiness(self, status):
        for api in self.cluster.apis:
            assert api.get("/health/live").status_code == 200
            wait_until(lambda api=api: api.get("/health/ready").raise_for_status().json()["status"] == status)

    def freeze_redis(self):
        redis, steady, frozen = self.cluster.redis.process, [], []
        for _ in range(FREEZES):
            with self.phase("no fault") as replies:
                pass
            steady += replies
            try:
                with self.phase("Redis frozen") as replies:
                    redis.send_signal(signal.SIGSTOP)
                self.await_readiness("degraded")
            finally:
                redis.send_signal(signal.SIGCONT)
            frozen += replies
            with self.phase("Redis thawed", 2):
                self.await_readiness("ok")
        before, after = milliseconds(steady, 99), milliseconds(frozen, 99)
        self.verdict.check(
            after <= 2 * before,
            f"{self.storage}: p99 is {after:.1f} ms with Redis frozen and {before:.1f} ms otherwise, "
            f"{after / before:.2f} times",
        )

    def restart_redis(self, stack):
        with self.phase("Redis killed", 3):
            self.cluster.redis.process.kill()
            self.await_readiness("degraded")
        with self.phase("Redis restarted", 3):
            stack.enter_context(running_redis(self.cluster.redis.port))
            self.await_readiness("ok")

    def kill_job_worker(self):
        api, documents = self.cluster.apis[0], [{"id": n, "text": text_of(60, n)} for n in range(1500)]
        order = {"documents": documents, "model": "gender-en-modern-svm", "top_features": 3}
        with self.phase("a job worker killed", 0):
            location = accepted(api.post("/v1/jobs/score", json=order))
            wait_until(lambda: api.get(location).json()["step"] == "scoring")
            wait_until(self._kill_busy_job_worker)
            killed = time.perf_counter()
            finished(api, location)
            seconds = time.perf_counter() - killed
        lines = [json.loads(line) for line in api.get(f"{location}/result").text.splitlines()]
        sample = {"documents": documents[::10], "top_features": 3}
        expected = api.post(f"/v1/models/{order['model']}/predict", json=sample).json()["results"]
        # A quick end means that the kill hit no task, and so nothing was recovered.
        self.verdict.check(seconds > STALE_SECONDS / 2, f"{self.storage}: the job waited for the killed worker's task")
        self.verdict.check(
            [line["id"] for line in lines] == list(range(len(documents))) and lines[::10] == expected,
            f"{self.storage}: the job ended {seconds:.0f} s after the kill, with {len(lines)} answers in order",
        )

    def _kill_busy_job_worker(self):
        for worker in self.cluster.job_workers:
            with suppress(psutil.NoSuchProcess):
                children = psutil.Process(worker.pid).children()
                if any(child.status() == psutil.STATUS_RUNNING and child.num_threads() > 1 for child in children):
                    # All of it, as when a machine is lost, so that nothing can hand the task back.
                    for process in (*children, worker):
                        process.kill()
                    return True
        return False

    def switch_alias(self):
        old, new = self.versions
        with self.phase("an alias switched") as replies:
            self.cluster.apis[0].put("/v1/models/trio/aliases/default", json={"version": new}).raise_for_status()
            switched = time.perf_counter()
        delay = max([0, *(reply.began - switched for reply in replies if reply.content == old)])
        self.verdict.check(
            delay < 2 and any(reply.content == new for reply in replies),
            f"{self.storage}: the old version last answered {delay:.1f} s after the switch",
        )

    def kill_web_worker(self):
        replica = self.cluster.replicas[0]
        # The replica has half of the clients, each with one request in flight.
        with self.phase("a web worker killed", allowed={"lost": CLIENTS // 2}):
            victim = max(web_workers(replica), key=lambda worker: worker.cpu_percent(0.3))
            victim.kill()
            wait_until(lambda: len(workers := web_workers(replica)) == 2 and victim not in workers)

    def stop_replica(self):
        process = self.cluster.replicas[0].process
        with self.phase("SIGTERM to a replica", 3, allowed={"refused": CLIENTS // 2}):
            began = time.perf_counter()
            process.terminate()
            status, seconds = process.wait(60), time.perf_counter() - began
        self.verdict.check(status == 0, f"{self.storage}: it exited with status {status} after {seconds:.1f} s")


def main():
    verdict = Verdict()
    for storage in sys.argv[1:] or STORAGES:
        with running_cluster(storage, web_workers=2) as cluster, ExitStack() as stack:
            trial = Trial(storage, cluster, verdict)
            with repeating(map(trial.client, range(CLIENTS))) as trial.replies:
                with trial.phase("warming up", 3):
                    pass
                trial.freeze_redis()
                trial.restart_redis(stack)
                trial.kill_job_worker()
                trial.switch_alias()
                trial.kill_web_worker()
                trial.stop_replica()
    verdict.exit()


if __name__ == "__main__":
    main()
