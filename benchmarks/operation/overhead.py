"""CPU time a request outside the analysis: `uv run python -m benchmarks.operation.overhead`.

The analysis is replaced by a stored answer. The peer is a bare Flask route that parses the same body and returns the
same bytes, under gunicorn's own threaded worker.
"""

import statistics
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from benchmarks.operation.load import Client, Verdict, body_of, text_of, web_workers
from tests.processes import free_port, serving

ROUNDS, REQUESTS = 11, 400
VARIANTS = ("whowrote", "unobserved", "peer")


def serve(variant, bind):
    from whowrote.logs import log_as_json
    from whowrote.server.processes import sharing_metrics, use_one_heap

    if variant != "peer":
        use_one_heap()
    log_as_json()
    with sharing_metrics():
        from whowrote.analysis.profile.question import ProfileQuestion
        from whowrote.api import app, observing
        from whowrote.api.metrics import Metrics
        from whowrote.server import master
        from whowrote.settings import Settings

        if variant == "unobserved":
            observing.install = Metrics.note_answer = lambda *_: None
        service = app.create_app(Settings(requests_per_minute=0 if variant == "unobserved" else 10**9), bind=bind)
        answer = ProfileQuestion().answerer(service.extensions["whowrote"].registry)(text_of(500, 0))
        ProfileQuestion.answerer = lambda *_: lambda _: answer
        if variant == "peer":
            options = {"bind": bind, "worker_class": "gthread", "threads": 4, "control_socket_disable": True}
            master._Server(bare_flask(answer.model_dump_json()), options).run()
        master.serve(service, bind, workers=1)


def bare_flask(answer):
    from flask import Flask, request

    app = Flask(__name__)
    app.post("/v1/profile", endpoint="profile")(lambda: request.get_json() and answer)
    app.get("/health/ready", endpoint="ready")(lambda: "")
    return app


def cpu_milliseconds(server):
    """Of the worker's threads, from the scheduler's own count, which is finer than the clock ticks of `times`."""
    (worker,) = web_workers(server)
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{worker.pid}/task").glob("*/schedstat")) / 1e6


def main():
    body, rounds = body_of(500, 0), {variant: [] for variant in VARIANTS}
    with ExitStack() as stack:
        servers = {}
        for variant in VARIANTS:
            port = free_port()
            command = [sys.executable, "-m", __spec__.name, variant, f"127.0.0.1:{port}"]
            servers[variant] = stack.enter_context(serving(command, port, stderr=subprocess.DEVNULL))
        for _ in range(ROUNDS):
            for variant, server in servers.items():
                client, before = Client(server.port), cpu_milliseconds(server)
                assert all(client.ask("/v1/profile", body).status == 200 for _ in range(REQUESTS))
                rounds[variant].append((cpu_milliseconds(server) - before) / REQUESTS)
                client.close()
    ours, unobserved, peer = (statistics.median(rounds[variant]) for variant in VARIANTS)
    verdict = Verdict()
    verdict.check(ours < 1.5 * peer, f"CPU a request: {ours:.2f} ms, against the peer's {peer:.2f} ms")
    verdict.check(ours - unobserved < peer / 3, f"Of that, metrics, log and rate limit: {ours - unobserved:.2f} ms")
    verdict.exit()


if __name__ == "__main__":
    serve(*sys.argv[1:]) if sys.argv[1:] else main()
