"""The huey queue. It carries only ids and may lose or repeat them, because the records say what is to be done."""

import logging
import sqlite3
import time
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from huey import Huey
from huey.api import Task
from huey.exceptions import RetryTask
from huey.serializer import JSONSerializer
from huey.storage import RedisStorage, SqliteStorage
from redis import ConnectionPool, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from whowrote.settings import Settings

log = logging.getLogger(__name__)

# A job's id and the name of one of its tasks.
QueuedTask = tuple[str, str]
_Result = TypeVar("_Result")
_FAULT_PAUSE_SECONDS, _LONGEST_RETRY_SECONDS = 3.0, 120


class Queue(Huey):  # type: ignore[misc]
    """No method fails. After a fault the storage is left alone for a pause, so that callers do not each wait.

    A worker gives `perform`, which does a task, or returns false to have it tried again later.
    """

    def __init__(self, settings: Settings, perform: Callable[[str, str], bool] | None = None) -> None:
        self._home, self._paused_until, self._is_failing = settings.home.expanduser(), 0.0, False
        self._needs_tables = not settings.redis_url
        # The default serializer would unpickle whatever is in Redis.
        super().__init__("whowrote", results=False, serializer=JSONSerializer(), **self._storage_of(settings))

        def run(job_id: str, name: str, task: Task) -> None:
            if perform and not perform(job_id, name):
                task.retry_delay = min(2 * (task.retry_delay or 1), _LONGEST_RETRY_SECONDS)
                raise RetryTask(delay=task.retry_delay)

        self.job_task = self.task(name="job", context=True)(run)

    def _storage_of(self, settings: Settings) -> dict[str, Any]:
        if not settings.redis_url:
            options = {"timeout": 1, "cache_mb": 1, "fsync": False, "create_tables": False}
            return {"storage_class": SqliteStorage, "filename": str(self._home / "queue.db"), **options}
        timeout = settings.redis_timeout_seconds
        pool = ConnectionPool.from_url(
            str(settings.redis_url), socket_timeout=timeout, socket_connect_timeout=timeout, retry=Retry(NoBackoff(), 0)
        )
        return {"storage_class": RedisStorage, "connection_pool": pool, "blocking": False}

    def offer(self, tasks: Sequence[QueuedTask]) -> bool:
        return all(self._tried(self._stored, self.job_task.s(*each)) for each in tasks)

    def restore(self, tasks: Sequence[QueuedTask]) -> Sequence[QueuedTask]:
        """Offer those that are neither queued nor waiting for a retry. If the storage fails, all are returned."""
        held = self._tried(lambda: {task.args for task in (*self.pending(), *self.scheduled())}) if tasks else None
        return () if self.offer([each for each in tasks if each not in (held or ())]) else tasks

    # What follows is called by huey's consumer.
    def enqueue(self, task: Task) -> None:
        self._tried(self._stored, task)

    def dequeue(self) -> Task | None:
        return self._tried(super().dequeue)

    def deserialize_task(self, data: bytes) -> Task:
        try:
            task = super().deserialize_task(data)
            job_id, name = task.args
            task.args = str(job_id), str(name)
        except Exception:
            # Such as an earlier release's message. huey would log it and pause, but a task of no job is just dropped.
            return self.job_task.s("", "")
        return task

    def add_schedule(self, task: Task) -> None:
        self._tried(super().add_schedule, task)

    def read_schedule(self, timestamp: datetime | None = None) -> list[Task]:
        return self._tried(super().read_schedule, timestamp) or []

    def delete(self, key: str) -> None:
        """It only ever clears a revocation."""

    def is_revoked(self, *_: object) -> bool:
        """A cancellation is in the job's record, where it outlasts Redis."""
        return False

    def _stored(self, task: Task) -> bool:
        super().enqueue(task)
        return True

    def _tried(self, command: Callable[..., _Result], *arguments: object) -> _Result | None:
        if time.monotonic() < self._paused_until:
            return None
        try:
            if self._needs_tables:
                self._home.mkdir(0o700, parents=True, exist_ok=True)
                # A job's id is enough to ask for it. SQLite's other files take this one's mode.
                Path(self.storage.filename).touch(0o600)
                Path(self.storage.filename).chmod(0o600)
                self.storage.initialize_schema()
                self._needs_tables = False
            result = command(*arguments)
        except (RedisError, sqlite3.Error, OSError) as error:
            if not self._is_failing:
                log.warning("The job queue failed (%s). Workers will find jobs by their records.", type(error).__name__)
            self._paused_until, self._is_failing = time.monotonic() + _FAULT_PAUSE_SECONDS, True
            self._needs_tables = isinstance(self.storage, SqliteStorage)
            return None
        self._is_failing = False
        return result
