"""Real servers on loopback, for tests and benchmarks."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass

import httpx
import redis


@dataclass
class Server:
    process: subprocess.Popen
    port: int

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, patience=60):
    deadline = time.monotonic() + patience
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)


@contextmanager
def _running(command, port, is_ready, patience, **options):
    process = subprocess.Popen(command, **options)

    def has_started():
        assert process.poll() is None, f"{command} exited"
        try:
            socket.create_connection(("127.0.0.1", port)).close()
        except OSError:
            return False
        return is_ready()

    try:
        wait_until(has_started, patience)
        yield Server(process, port)
    finally:
        process.terminate()
        process.wait(60)


def serving(command, port, patience=60, **options):
    def is_ready():
        return httpx.get(f"http://127.0.0.1:{port}/health/ready", trust_env=False).is_success

    return _running(command, port, is_ready, patience, **options)


def running_service(workers=2, log=subprocess.DEVNULL, jobs=False, **settings):
    port = free_port()
    command = [sys.executable, "-m", "whowrote", "serve", f"--bind=127.0.0.1:{port}", f"--workers={workers}"]
    return serving([*command, "--jobs" if jobs else "--no-jobs"], port, env=_environment(settings), stderr=log)


@contextmanager
def running_worker(log=subprocess.DEVNULL, **settings):
    process = subprocess.Popen([sys.executable, "-m", "whowrote", "worker"], env=_environment(settings), stderr=log)
    try:
        yield process
    finally:
        process.terminate()
        process.wait(60)


def _environment(settings):
    return os.environ | {f"WHOWROTE_{name.upper()}": str(value) for name, value in settings.items()}


def running_redis(port, *options):
    def is_ready():
        with redis.Redis("127.0.0.1", port) as client:
            return client.ping()

    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", "", *options]
    return _running(command, port, is_ready, 60, stdout=subprocess.DEVNULL)
