"""Runs a WSGI application under gunicorn."""

import ctypes
import gc
import os
import signal
import socket
import struct
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.glogging import Logger
from gunicorn.util import parse_address
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from whowrote.errors import InvalidInputError
from whowrote.server.processes import fork
from whowrote.server.web_worker import WebWorker
from whowrote.settings import Settings

# More than the API admits requests, so that there is always a thread for a health check or a refusal.
CONNECTIONS = 384
_WORKER_TIMEOUT_SECONDS = 120
_JOB_NICENESS = 10
_JOB_RESTART_SECONDS, _JOB_STOP_SECONDS = 1, 10
# A thread that only does I/O, as a health check does, waits this long for the interpreter after each call.
_SWITCH_SECONDS = 0.002
_SO_ATTACH_FILTER = 26
# Classic BPF: load a TCP header's flags, drop the packet if SYN is set, and otherwise keep it.
_DROP_SYN = ((0x30, 0, 0, 13), (0x45, 0, 1, 2), (0x06, 0, 0, 0), (0x06, 0, 0, 0xFFFFFFFF))

# Takes the master's process id, and returns when that process is gone or on SIGTERM.
JobWorker = Callable[[int], None]


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: Flask, options: dict[str, Any]) -> None:
        self._app, self._options = app, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._app


class _Log(Logger):  # type: ignore[misc]
    def setup(self, _: object) -> None:
        """gunicorn's lines go where everyone else's do."""
        self.error_log.propagate, self._access_log_enabled = True, False


class _Master(Arbiter):  # type: ignore[misc]
    def start(self) -> None:
        try:
            super().start()
        except SystemExit:
            if sys.stdout.isatty():
                print("whowrote cannot listen there. If another server has the port, choose one with --bind.")
            raise
        if sys.stdout.isatty():
            print(f"whowrote is listening at {self.LISTENERS[0]}", flush=True)

    def init_signals(self) -> None:
        is_under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        super().init_signals()
        if is_under_nohup:
            signal.signal(signal.SIGHUP, signal.SIG_IGN)

    def handle_hup(self) -> None:
        """The terminal has gone. gunicorn would reload, and serve on unseen."""
        self.handle_term()

    def stop(self, graceful: bool = True) -> None:
        # A socket that was inherited, or has been handed on, must go on listening for the next process.
        is_shared = self.systemd or self.master_pid or self.reexec_pid or isinstance(self.address[0], int)
        for listener in () if is_shared else self.LISTENERS:
            _stop_handshakes(listener.sock)
        super().stop(graceful)


def _stop_handshakes(listener: socket.socket) -> None:
    """Otherwise a client could connect between the workers' last `accept` and their `close`, and be reset."""
    if sys.platform == "linux" and listener.family != socket.AF_UNIX:
        program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in _DROP_SYN))
        with suppress(OSError):
            where = struct.pack("HP", len(_DROP_SYN), ctypes.addressof(program))
            listener.setsockopt(socket.SOL_SOCKET, _SO_ATTACH_FILTER, where)


class _MasterWithJobs(_Master):
    """Also keeps one job worker alive. Being a fork, it starts at once and shares the loaded models."""

    def __init__(self, server: _Server, job_worker: JobWorker) -> None:
        super().__init__(server)
        self._job_worker, self._job_pid, self._next_start = job_worker, 0, 0.0

    def manage_workers(self) -> None:
        super().manage_workers()
        if not self._has_job_worker() and time.monotonic() > self._next_start:
            self._next_start = time.monotonic() + _JOB_RESTART_SECONDS
            try:
                self._job_pid = fork(self._become_job_worker)
                self.log.info("Booting job worker with pid: %s", self._job_pid)
            except OSError as error:
                self.log.error("The job worker cannot be started: %s", error.strerror)

    def stop(self, graceful: bool = True) -> None:
        self._signal_job_worker(signal.SIGTERM)
        deadline = time.monotonic() + _JOB_STOP_SECONDS
        super().stop(graceful)
        while self._has_job_worker() and time.monotonic() < deadline:
            time.sleep(0.05)
        self._signal_job_worker(signal.SIGKILL)

    def _become_job_worker(self) -> None:
        for number in (*self.SIGNALS, signal.SIGCHLD):
            # A hang-up is the master's to act on.
            signal.signal(number, signal.SIG_IGN if number == signal.SIGHUP else signal.SIG_DFL)
        for listener in self.LISTENERS:
            listener.sock.close()
        os.nice(_JOB_NICENESS)
        self._job_worker(self.pid)

    def _has_job_worker(self) -> bool:
        with suppress(ChildProcessError):  # gunicorn reaps every child.
            if self._job_pid and os.waitpid(self._job_pid, os.WNOHANG)[0] == 0:
                return True
        self._job_pid = 0
        return False

    def _signal_job_worker(self, number: int) -> None:
        if self._has_job_worker():
            os.kill(self._job_pid, number)


def bound_host(bind: str) -> str | None:
    """`localhost` for a unix socket, and None for an inherited socket, which may listen anywhere."""
    try:
        address = parse_address(bind)
    except RuntimeError as error:
        raise InvalidInputError(f"--bind takes HOST:PORT or unix:PATH. {error}") from None
    return "localhost" if isinstance(address, str) else address[0] if isinstance(address, tuple) else None


def serve(
    app: Flask, bind: str, workers: int | None, job_worker: JobWorker | None = None, settings: Settings | None = None
) -> None:
    settings = settings or Settings()
    sys.setswitchinterval(_SWITCH_SECONDS)
    # There is a worker for each CPU already, and idle BLAS threads spin.
    threadpool_limits(1)
    # The collector would otherwise write to, and so copy, the pages that the workers share.
    gc.freeze()
    options = {
        "bind": bind,
        "workers": workers or cpu_count(),  # joblib's count heeds a container's CPU limit.
        "worker_class": WebWorker,
        "worker_connections": CONNECTIONS,
        "keepalive": settings.slow_client_seconds,
        "graceful_timeout": settings.drain_seconds,
        "logger_class": _Log,
        "timeout": _WORKER_TIMEOUT_SECONDS,
        "preload_app": True,
        "control_socket_disable": True,
    }
    server = _Server(app, options)
    (_MasterWithJobs(server, job_worker) if job_worker else _Master(server)).run()
