"""huey's consumer, which forks the process that runs tasks, replaces it when it ends, and schedules retries."""

import logging
import multiprocessing
import os
import signal
import time
from collections import deque
from collections.abc import Callable
from datetime import datetime
from typing import Any

from huey import consumer

from whowrote.analysis.registry import Registry
from whowrote.errors import JobNotFoundError, StorageFullError
from whowrote.jobs.attempt import Attempt
from whowrote.jobs.job_folder import FIRST, LAST
from whowrote.jobs.queue import Queue, QueuedTask
from whowrote.jobs.store import JobStore, sweep_scratch
from whowrote.storage.folder import full_disk

log = logging.getLogger(__name__)

_POLL_SECONDS, _IDLE_SECONDS, _STOP_SECONDS = 0.25, 10, 2
_SWEEPS_BEFORE_STALE = 3


class Jobs:
    """What a worker does with the job records. Neither step fails, since the storage may be away for a while."""

    def __init__(self, store: JobStore, registry: Registry, is_stopping: Callable[[], bool] = bool) -> None:
        self._store, self._registry, self.is_stopping = store, registry, is_stopping
        self.queue = Queue(store.settings, self.perform)
        self.last_busy = self._next_sweep = 0.0
        self._refused: deque[QueuedTask] = deque()
        self._last_fault: type[Exception] | None = None

    def recover(self) -> bool:
        """Queue the tasks that no worker has. If the queue refuses one, run it here, and return true."""
        if time.monotonic() > self._next_sweep:
            try:
                self._refused = deque(self.queue.restore(self._store.sweep()))
                sweep_scratch(self._store)
                self._store.call_back()
            except Exception as error:
                self._report(error)
            self._next_sweep = time.monotonic() + self._store.settings.job_stale_seconds / _SWEEPS_BEFORE_STALE
        if not self._refused:
            return False
        self.queue.execute(self.queue.job_task.s(*self._refused.popleft()))
        return True

    def perform(self, job_id: str, task: str) -> bool:
        """False if the task has to wait for the storage."""
        try:
            job = self._store.folder(job_id)
            if not (claim := job.claim(task)):
                return True
            try:
                end = Attempt(self._store, job, task, claim, self.is_stopping).run(self._registry)
            finally:
                self.last_busy = time.monotonic()
            if end == "postponed":
                return False
            if job.exists() and (activity := job.settle()):
                opened_more = task == FIRST or activity.waiting == [LAST]
                self._refused += self.queue.restore([(job.id, t) for t in activity.waiting if opened_more or t == task])
            else:
                self._store.call_back([job.id])
        except JobNotFoundError:
            pass
        except Exception as error:
            if isinstance(error, StorageFullError) or full_disk(error):
                log.warning("Job %s has to wait, because the disk is full.", job_id)
            else:
                self._report(error)
            return False
        return True

    def _report(self, error: Exception) -> None:
        if type(error) is not self._last_fault:
            log.error("The job worker met a %s, and will keep trying.", type(error).__name__)
        self._last_fault = type(error)


def consume(store: JobStore, registry: Registry, parent: int | None = None) -> None:
    """Run until a signal to stop, or until the process `parent` is gone. A task in hand is handed back."""
    own = os.getpid()

    def is_stopping() -> bool:
        return os.getppid() != own or running.stop_flag.is_set()

    jobs = Jobs(store, registry, is_stopping)

    class Worker(consumer.Worker):  # type: ignore[misc]
        def initialize(self) -> None:
            # huey would raise KeyboardInterrupt at each SIGTERM, even while the task is being handed back. systemd
            # and the consumer each send one. `Attempt` stops the task once the consumer is stopping.
            signal.signal(signal.SIGTERM, lambda *_: None)

        def loop(self, now: datetime | None = None) -> None:
            # A new process gives a training's memory back to the system.
            if is_stopping() or 0 < jobs.last_busy < time.monotonic() - _IDLE_SECONDS:
                raise consumer.WorkerRecycle
            if not jobs.recover():
                super().loop(now)

    class Scheduler(consumer.Scheduler):  # type: ignore[misc]
        def loop(self, now: datetime | None = None) -> None:
            if is_stopping():
                raise consumer.WorkerRecycle
            super().loop(now)

    class Consumer(consumer.Consumer):  # type: ignore[misc]
        worker_class, scheduler_class = Worker, Scheduler

        def start(self) -> None:
            is_ignored = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
            super().start()
            # huey would run the command line again. A hang-up stops a worker, unless under nohup or the service.
            signal.signal(
                signal.SIGHUP, signal.SIG_IGN if is_ignored else lambda *_: signal.raise_signal(signal.SIGTERM)
            )

        def loop(self, *arguments: Any) -> Any:
            if parent not in (None, os.getppid()):
                signal.raise_signal(signal.SIGTERM)
            return super().loop(*arguments)

    # It warns of every replaced process, and most of those ended on purpose.
    logging.getLogger("huey").setLevel(logging.ERROR)
    timing = {"max_delay": _POLL_SECONDS, "health_check_interval": _POLL_SECONDS, "shutdown_timeout": 0}
    running = Consumer(jobs.queue, periodic=False, worker_type="process", **timing)
    running.run()
    for process in multiprocessing.active_children():
        process.join(_STOP_SECONDS)
        process.kill()
