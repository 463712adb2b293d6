"""Redis, which may be down, slow or wrong at any time."""

import logging
import threading
import time
import weakref
from collections.abc import Callable
from typing import Any

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

log = logging.getLogger(__name__)

PROBE_SECONDS = 1.0
_PROBE_KEY = "whowrote:probe"


class RedisLink:
    """The one circuit breaker. After a failure no request waits for Redis again, until a thread has seen it answer."""

    def __init__(self, url: str, timeout: float, probe_seconds: float = PROBE_SECONDS) -> None:
        self._client = Redis.from_url(
            url, socket_timeout=timeout, socket_connect_timeout=timeout, retry=Retry(NoBackoff(), 0)
        )
        self._probe_seconds = probe_seconds
        self._outage = threading.Lock()

    @property
    def is_down(self) -> bool:
        return self._outage.locked()

    def call(self, command: Callable[[Redis], Any]) -> Any:
        """None if Redis gave no answer, or refused: it may be read-only, full, a cluster, or closed to this user."""
        if self.is_down:
            return None
        try:
            return command(self._client)
        except (RedisError, OSError) as error:
            if self._outage.acquire(blocking=False):
                log.warning("Redis failed (%s). Going on without it.", type(error).__name__)
                threading.Thread(target=_watch, args=(weakref.ref(self), self._probe_seconds), daemon=True).start()
            return None

    def count(self, key: str, amount: int, seconds: float) -> tuple[int, float] | None:
        """Add to a counter that lives `seconds` from its first use. Its total, and the seconds that it has left."""

        def add(redis: Redis) -> list[Any]:
            together = redis.pipeline()
            together.set(key, 0, px=round(1000 * seconds), nx=True)
            together.incrby(key, amount)
            together.pttl(key)
            return together.execute()

        answers = self.call(add)
        return (answers[1], answers[2] / 1000) if answers and answers[2] > 0 else None

    def probe(self) -> bool:
        """End the outage if Redis takes every command that is used. A paused or read-only one still answers reads."""
        try:
            together = self._client.pipeline()
            together.set(_PROBE_KEY, 0, px=1000)
            together.incrby(_PROBE_KEY, 1)
            together.pttl(_PROBE_KEY)
            together.mget(_PROBE_KEY)
            together.delete(_PROBE_KEY)
            together.execute()
        except (RedisError, OSError):
            return False
        log.info("Redis answers again.")
        self._outage.release()
        return True


def _watch(held: "weakref.ref[RedisLink]", seconds: float) -> None:
    while True:
        time.sleep(seconds)
        if (link := held()) is None or link.probe():
            return
        del link


class RedisStore:
    is_shared = True

    def __init__(self, link: RedisLink, seconds: int) -> None:
        self._link, self._seconds = link, seconds

    def get(self, key: str) -> bytes | None:
        # To MGET a key of another type is a miss, and to GET an error.
        values: list[bytes | None] | None = self._link.call(lambda redis: redis.mget(key))
        return values[0] if values else None

    def put(self, key: str, value: bytes) -> None:
        self._link.call(lambda redis: redis.set(key, value, ex=self._seconds))

    def is_healthy(self) -> bool:
        """It counts too, since a user may be allowed to cache but not to count. Reads would skew Redis's hit rate."""

        def write(redis: Redis) -> list[Any]:
            together = redis.pipeline()
            together.incrby(_PROBE_KEY, 1)
            together.set(_PROBE_KEY, 0, px=1)
            return together.execute()

        return bool(self._link.call(write))
