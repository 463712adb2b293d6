"""The huey queue. It carries only ids and may lose or repeat them, because the records say what is to be done."""

import json
import logging
import sqlite3
import time
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from huey import Huey, RedisHuey, SqliteHuey
from huey.exceptions import HueyException
from huey.registry import Message
from huey.serializer import Serializer
from redis import ConnectionPool, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from whowrote.settings import Settings

log = logging.getLogger(__name__)

# A job's id and the name of one of its tasks.
QueuedTask = tuple[str, str]
_Result = TypeVar("_Result")
_NAME = "whowrote"
_PAUSE_SECONDS = 3.0


class _JsonSerializer(Serializer):  # type: ignore[misc]
    """huey's own would unpickle whatever is in Redis."""

    def _serialize(self, data: Message) -> bytes:
        return json.dumps({"id": data.id, "name": data.name, "args": data.args}).encode()

    def _deserialize(self, data: bytes) -> Message:
        try:
            fields = json.loads(bytes(data))
            job_id, task = fields["args"]
            return Message(str(fields["id"]), str(fields["name"]), args=(str(job_id), str(task)), kwargs={})
        except (ValueError, KeyError, TypeError):
            raise HueyException("The queue holds something that is not a ticket.") from None


def _ticket(job_id: str, task: str) -> QueuedTask:
    return job_id, task


class Queue:
    """No method fails. After a fault the queue is left alone for a pause, so that callers do not each wait."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._paused_until = 0.0
        self._is_failing = False

    def put(self, tickets: Sequence[QueuedTask]) -> bool:
        def put_all(huey: Huey, task: Any) -> bool:
            for ticket in tickets:
                huey.enqueue(task.s(*ticket))
            return True

        return bool(self._call(put_all))

    def restore(self, tickets: Sequence[QueuedTask]) -> bool:
        """Put back those that are missing."""
        held = self._call(lambda huey, _: {tuple(message.args) for message in huey.pending()})
        return held is not None and self.put([ticket for ticket in tickets if ticket not in held])

    def take(self) -> QueuedTask | None:
        message = self._call(lambda huey, _: huey.dequeue())
        return _ticket(*message.args) if message else None

    @cached_property
    def _connection(self) -> tuple[Huey, Any]:
        options = {"results": False, "serializer": _JsonSerializer()}
        if url := self._settings.redis_url:
            timeout = self._settings.redis_timeout_seconds
            pool = ConnectionPool.from_url(
                str(url), socket_timeout=timeout, socket_connect_timeout=timeout, retry=Retry(NoBackoff(), 0)
            )
            huey = RedisHuey(_NAME, connection_pool=pool, blocking=False, **options)
        else:
            home = self._settings.home.expanduser()
            home.mkdir(parents=True, exist_ok=True)
            huey = SqliteHuey(_NAME, filename=str(home / "queue.db"), timeout=1, cache_mb=1, fsync=False, **options)
        return huey, huey.task(name="ticket")(_ticket)

    def _call(self, command: Callable[[Huey, Any], _Result]) -> _Result | None:
        if time.monotonic() < self._paused_until:
            return None
        try:
            result = command(*self._connection)
        except HueyException:
            return None
        except (RedisError, sqlite3.Error, OSError) as error:
            if not self._is_failing:
                log.warning("The job queue failed (%s). Workers will find jobs by their records.", type(error).__name__)
            self._paused_until, self._is_failing = time.monotonic() + _PAUSE_SECONDS, True
            vars(self).pop("_connection", None)
            return None
        self._is_failing = False
        return result
