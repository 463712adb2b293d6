"""One run of a task, with the thread that keeps its progress in the job's record and stops it when it must."""

import logging
import os
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from whowrote.analysis.registry import Registry
from whowrote.errors import StorageFullError
from whowrote.jobs.job_folder import POSTPONED, End, Interrupted, JobFolder
from whowrote.jobs.records import Heartbeat
from whowrote.jobs.store import JobStore, make_scratch, remove_scratch

log = logging.getLogger(__name__)

_TICK_SECONDS, _GRACE_SECONDS = 0.2, 1
_BEATS_BEFORE_STALE = 10


class Attempt:
    def __init__(self, store: JobStore, job: JobFolder, task: str, claim: str, is_stopping: Callable[[], bool]) -> None:
        self._store, self._job, self._task, self._claim, self._is_stopping = store, job, task, claim, is_stopping
        self._share, self._step = 0.0, "starting"
        self._must_stop, self._has_ended = False, threading.Event()
        self._scratch: Path | None = None

    def run(self, registry: Registry) -> End:
        log.info("Job %s: starting its task %r.", self._job.id, self._task)
        watcher, end, usual = threading.Thread(target=self._watch, daemon=True), None, tempfile.tempdir
        watcher.start()
        try:
            from whowrote.jobs.tasks import JobTask  # Slow to import.

            if self._job.postponement():
                self._job.files.remove(POSTPONED)
            self._scratch = make_scratch(self._store, self._job)
            # What the readers unpack goes there too.
            tempfile.tempdir = str(self._scratch)
            end = JobTask(self._job, self._task, registry, self._store.settings, self._scratch, self._report).run()
        finally:
            tempfile.tempdir = usual
            self._has_ended.set()
            watcher.join()
            self._let_go(has_died=end == "died")
        return "postponed" if self._must_stop and not self._job.is_over() else end

    def _report(self, share: float, step: str) -> None:
        if self._must_stop:
            raise Interrupted
        self._share, self._step = float(share), step

    def _watch(self) -> None:
        last_beat, last_step = time.time(), self._step
        while not self._has_ended.wait(_TICK_SECONDS) and not self._is_stopping():
            if time.time() - last_beat > self._job.stale_seconds / _BEATS_BEFORE_STALE or self._step != last_step:
                try:
                    if self._job.is_over():
                        break
                    last_beat, last_step = time.time(), self._step
                    self._job.beat(self._claim, Heartbeat(at=last_beat, share=self._share, step=last_step))
                except StorageFullError:
                    break  # The claim is handed back before it goes stale and counts as a death.
                except OSError:
                    pass
        self._must_stop = not self._has_ended.is_set()
        if not self._has_ended.wait(_GRACE_SECONDS):
            # A fit in compiled code cannot be interrupted. The consumer starts another process.
            with suppress(Exception):
                self._let_go(has_died=False)
            os._exit(0)

    def _let_go(self, has_died: bool) -> None:
        if self._scratch:
            remove_scratch(self._scratch)
        if has_died:
            log.warning("Job %s: task %s died.", self._job.id, self._task)
            self._job.beat(self._claim, Heartbeat(at=0))
        else:
            self._job.release(self._claim)
        self._store.tidy(self._job)
