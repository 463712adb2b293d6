"""Takes tasks from the queue, has a runner do them, and keeps their records true."""

import logging
import os
import signal
import time
from collections import deque
from contextlib import suppress
from typing import Literal

from cachetools import LRUCache

from whowrote.analysis.registry import Registry
from whowrote.errors import JobNotFoundError, StorageFullError
from whowrote.jobs.job_folder import FIRST, LAST, POSTPONED, End, JobFolder
from whowrote.jobs.queue import Queue, QueuedTask
from whowrote.jobs.records import Heartbeat
from whowrote.jobs.runner import Runner
from whowrote.jobs.store import JobStore, make_scratch, remove_scratch, sweep_scratch
from whowrote.storage.folder import full_disk

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.25
_IDLE_RUNNER_SECONDS = 10
_LONGEST_PAUSE_SECONDS = 120
_BEATS_BEFORE_STALE, _SWEEPS_BEFORE_STALE = 10, 3


class Worker:
    """Runs until SIGTERM or SIGINT, or until the process `parent` is gone, and then hands its task back."""

    def __init__(self, store: JobStore, registry: Registry, parent: int | None = None) -> None:
        self._store, self._registry, self._parent = store, registry, parent
        self._queue, self._stale_seconds = Queue(store.settings), store.settings.job_stale_seconds
        self._unqueued: deque[QueuedTask] = deque()
        self._runner: Runner | None = None
        self._next_sweep = self._last_busy = 0.0
        self._was_signalled = False
        # By job, when to try it again and how long that pause is. In memory, because the disk may be full.
        self._postponed: LRUCache[str, tuple[float, float]] = LRUCache(10_000)

    def run(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: setattr(self, "_was_signalled", True))
        last_fault = None
        while not self._is_stopping():
            try:
                was_busy = self._step()
            except Exception as error:
                # The storage may be away for a while, and each kind of it has errors of its own.
                if type(error) is not last_fault:
                    log.error("The job worker met a %s, and will keep trying.", type(error).__name__)
                was_busy, last_fault = False, type(error)
            if not was_busy:
                time.sleep(_TICK_SECONDS)
        self._end_runner()

    def _is_stopping(self) -> bool:
        return self._was_signalled or self._parent not in (None, os.getppid())

    def _step(self) -> bool:
        if time.monotonic() > self._next_sweep:
            try:
                self._offer(self._store.sweep())
                sweep_scratch(self._store)
                self._store.call_back()
            finally:
                self._next_sweep = time.monotonic() + self._stale_seconds / _SWEEPS_BEFORE_STALE
        ticket = self._queue.take() or (self._unqueued.popleft() if self._unqueued else None)
        if ticket is None:
            if time.monotonic() - self._last_busy > _IDLE_RUNNER_SECONDS:
                self._end_runner()
            return False
        with suppress(JobNotFoundError):
            job, task = self._store.folder(ticket[0]), ticket[1]
            is_due = time.monotonic() >= self._postponed.get(job.id, (0, 0))[0]  # If not, a sweep offers it again.
            if is_due and (claim := job.claim(task)):
                self._attempt(job, task, claim)
        return True

    def _offer(self, tickets: list[QueuedTask]) -> None:
        """What the queue will not take, this worker keeps for itself."""
        if tickets:
            self._unqueued = deque(() if self._queue.restore(tickets) else tickets)

    def _attempt(self, job: JobFolder, task: str, claim: str) -> None:
        log.info("Job %s: starting its task %r.", job.id, task)
        try:
            end = self._run(job, task, claim)
        except OSError as error:
            if not (isinstance(error, StorageFullError) or full_disk(error)):
                raise
            log.warning("Job %s has to wait, because the disk is full.", job.id)
            end = "postponed"
        if end == "postponed":
            pause = min(2 * self._postponed.get(job.id, (0, 1))[1], _LONGEST_PAUSE_SECONDS)
            self._postponed[job.id] = time.monotonic() + pause, pause
        if end == "died":
            log.warning("Job %s: task %s died.", job.id, task)
            job.beat(claim, Heartbeat(at=0))
        else:
            job.release(claim)
        self._store.tidy(job)
        if job.exists() and (activity := job.settle()):
            opened_more = task == FIRST or activity.waiting == [LAST]
            self._offer([(job.id, name) for name in activity.waiting if opened_more or name == task])
        else:
            self._store.call_back([job.id])

    def _run(self, job: JobFolder, task: str, claim: str) -> End | Literal["stopped"]:
        if job.postponement():
            job.files.remove(POSTPONED)
        scratch = make_scratch(self._store, job)
        end: End | Literal["stopped"] = "died"
        try:
            self._runner = self._runner or Runner(self._store, self._registry)
            self._runner.start(job, task, scratch)
            end = self._watch(self._runner, job, claim)
        finally:
            if end != "done":
                self._end_runner()
            remove_scratch(scratch)
            self._last_busy = time.monotonic()
        return end

    def _watch(self, runner: Runner, job: JobFolder, claim: str) -> End | Literal["stopped"]:
        last_beat, last_step = time.time(), runner.step
        while (state := runner.wait(_TICK_SECONDS)) == "busy":
            if self._is_stopping():
                return "stopped"
            now = time.time()
            if now - last_beat > self._stale_seconds:
                # This worker was frozen or cut off from the storage, and another may have the task by now.
                return "died"
            if now - last_beat > self._stale_seconds / _BEATS_BEFORE_STALE or runner.step != last_step:
                try:
                    if job.is_over():
                        return "stopped"
                    job.beat(claim, Heartbeat(at=now, share=runner.share, step=runner.step))
                    last_beat, last_step = now, runner.step
                except StorageFullError:
                    raise  # The claim is handed back before it goes stale and counts as a death.
                except OSError:
                    pass
        return state

    def _end_runner(self) -> None:
        if runner := self._runner:
            self._runner = None
            runner.kill()
