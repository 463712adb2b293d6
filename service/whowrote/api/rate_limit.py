"""Requests a minute for each caller. A caller's minute begins with its first request."""

import math
import mmap
import threading
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING

from flask import Flask, g
from werkzeug.exceptions import TooManyRequests

from whowrote.settings import Settings

if TYPE_CHECKING:
    from whowrote.storage.redis_store import RedisLink

_LEASES_A_WINDOW = 1000


class RateLimit:
    """One caller's. Make it before the workers fork, so that they share the count that stands in for Redis."""

    def __init__(self, caller: str, limit: int, redis: "RedisLink | None", window_seconds: float = 60) -> None:
        self._key, self._limit, self._redis, self._window = f"whowrote:rate:{caller}", limit, redis, window_seconds
        # Requests are taken from Redis some at a time, which saves most of them a round trip. A low limit is exact.
        self._lease_size = max(1, limit // _LEASES_A_WINDOW)
        self._leased, self._lease_ends, self._is_used_up = 0, 0.0, False
        self._lock = threading.Lock()
        # The window's end and its count. A lock could die with a worker, and a race only lets one more request in.
        self._shared = memoryview(mmap.mmap(-1, 16)).cast("d")

    def take(self) -> None:
        with self._lock:
            now, shared = time.monotonic(), self._shared
            if now >= shared[0]:
                shared[0], shared[1] = now + self._window, 0
            if self._has_lease(now):
                is_allowed, ends = self._leased > 0, self._lease_ends
                self._leased -= is_allowed
            else:
                is_allowed, ends = shared[1] < self._limit, shared[0]
            shared[1] += is_allowed
        if not is_allowed:
            seconds = math.ceil(ends - now)
            raise TooManyRequests(
                f"The limit is {self._limit:,} requests a minute. Try again in {seconds} s, send batches, or raise "
                "WHOWROTE_REQUESTS_PER_MINUTE.",
                retry_after=seconds,
            )

    def _has_lease(self, now: float) -> bool:
        """Whether Redis has decided on this request, either way."""
        if now < self._lease_ends and (self._leased or self._is_used_up):
            return True
        counted = self._redis and self._redis.count(self._key, self._lease_size, self._window)
        if not counted:
            return False
        total, seconds_left = counted
        self._leased = max(0, min(self._lease_size, self._limit - total + self._lease_size))
        self._lease_ends, self._is_used_up = now + seconds_left, total >= self._limit
        return True


def install(app: Flask, callers: Iterable[str], settings: Settings, redis: "RedisLink | None") -> None:
    """Call it after the step that admits a caller. The owner is limited only if the limit was set."""
    limit, was_set = settings.requests_per_minute, "requests_per_minute" in settings.model_fields_set
    limits = {each: RateLimit(each, limit, redis) for each in callers if limit and (was_set or each != "local")}

    def take() -> None:
        if not g.is_exempt and g.caller in limits:
            limits[g.caller].take()

    if limits:
        app.before_request(take)
