"""The child process in which a worker runs tasks.

The worker itself only watches, so its heartbeat goes on while a fit holds the interpreter's lock, a task can be
stopped at any moment, and the memory of a training goes back to the system.
"""

import json
import os
import signal
import tempfile
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Literal, cast

from whowrote.analysis.registry import Registry
from whowrote.jobs.job_folder import End, JobFolder
from whowrote.jobs.store import JobStore, remove_scratch
from whowrote.server.processes import fork

_REPORT_SECONDS = 0.2


class Runner:
    def __init__(self, store: JobStore, registry: Registry) -> None:
        self.share, self.step = 0.0, "starting"
        self._pipe, far_end = Pipe()
        parent = os.getpid()

        def main() -> None:
            self._pipe.close()
            _Child(far_end, store, registry).serve(parent)

        self._pid = fork(main)
        far_end.close()

    def start(self, job: JobFolder, task: str, scratch: Path) -> None:
        self.share, self.step = 0.0, "starting"
        with suppress(OSError):  # If the child has died, `wait` says so.
            self._pipe.send_bytes(json.dumps([job.id, task, str(scratch)]).encode())

    def wait(self, seconds: float) -> End | Literal["busy"]:
        try:
            while self._pipe.poll(seconds):
                report, seconds = json.loads(self._pipe.recv_bytes()), 0
                if isinstance(report, str):
                    return cast(End, report)
                self.share, self.step = report
        except (EOFError, OSError):
            return "died"
        return "busy"

    def kill(self) -> None:
        for send in (os.kill, os.killpg):
            with suppress(ProcessLookupError, PermissionError):
                send(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)
        self._pipe.close()


class _Child:
    def __init__(self, pipe: Connection, store: JobStore, registry: Registry) -> None:
        self._pipe, self._store, self._registry = pipe, store, registry
        self._scratch: Path | None = None
        self._reported = (0.0, "")

    def serve(self, parent: int) -> None:
        # The worker decides when a task stops, and ends whatever the task has started with it.
        os.setpgid(0, 0)
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, signal.SIG_IGN)
        threading.Thread(target=self._die_with, args=(parent,), daemon=True).start()
        from whowrote.jobs.tasks import JobTask

        try:
            with suppress(EOFError, ConnectionError):
                while True:
                    job_id, name, scratch = json.loads(self._pipe.recv_bytes())
                    # What the readers unpack goes there too.
                    tempfile.tempdir, self._scratch = scratch, Path(scratch)
                    job, settings = self._store.folder(job_id), self._store.settings
                    end = JobTask(job, name, self._registry, settings, self._scratch, self._report).run()
                    self._pipe.send_bytes(json.dumps(end).encode())
        finally:
            self._clean_up()

    def _report(self, share: float, step: str) -> None:
        now, (then, last_step) = time.monotonic(), self._reported
        if step != last_step or now - then > _REPORT_SECONDS:
            self._reported = now, step
            try:
                self._pipe.send_bytes(json.dumps([float(share), step]).encode())
            except ConnectionError:
                self._die()

    def _die_with(self, parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(0.25)
        self._die()

    def _die(self) -> None:
        self._clean_up()
        os.killpg(0, signal.SIGKILL)

    def _clean_up(self) -> None:
        if self._scratch:
            remove_scratch(self._scratch)
