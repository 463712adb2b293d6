import os
import signal
import time

import pytest
import redis
from werkzeug.exceptions import TooManyRequests

from tests.processes import wait_until
from tests.samples import LETTER
from whowrote.api.app import create_app
from whowrote.api.rate_limit import RateLimit
from whowrote.server.processes import fork
from whowrote.settings import Settings
from whowrote.storage.redis_store import RedisLink, RedisStore


def allowed(limits, attempts):
    count = 0
    for attempt in range(attempts):
        try:
            limits[attempt % len(limits)].take()
            count += 1
        except TooManyRequests:
            pass
    return count


def link_to(server, timeout=5):
    return RedisLink(f"redis://127.0.0.1:{server.port}", timeout, probe_seconds=0.05)


@pytest.mark.parametrize("limit", [1, 7, 5003])
def test_replicas_share_a_limit_and_a_high_one_saves_round_trips(redis_server, limit):
    assert allowed([RateLimit("a", limit, link_to(redis_server)) for _ in range(3)], limit + 50) == limit
    with redis.Redis("127.0.0.1", redis_server.port) as client:
        assert client.info("commandstats")["cmdstat_incrby"]["calls"] <= min(limit, 1001) + 3
        assert 0 < client.ttl("whowrote:rate:a") <= 60


@pytest.mark.parametrize("has_redis", [False, True])
def test_the_count_starts_again_after_its_window(request, has_redis):
    link = link_to(request.getfixturevalue("redis_server")) if has_redis else None
    limit = RateLimit("a", 2, link, window_seconds=1)
    assert allowed([limit], 3) == 2
    time.sleep(1.05)
    assert allowed([limit], 3) == 2


def test_without_redis_the_workers_of_one_server_share_the_count():
    limit = RateLimit("a", 5, None)
    os.waitpid(fork(lambda: allowed([limit], 3)), 0)
    assert allowed([limit], 5) == 2


def test_the_count_goes_on_while_redis_is_frozen_and_the_cache_waits_no_more(redis_server):
    link = link_to(redis_server, timeout=0.5)
    limit, cache = RateLimit("a", 5, link), RedisStore(link, 60)
    assert allowed([limit], 2) == 2
    redis_server.process.send_signal(signal.SIGSTOP)
    try:
        assert allowed([limit], 5) == 3
        assert link.is_down
        cache.put("never sent", b"")
    finally:
        redis_server.process.send_signal(signal.SIGCONT)
    wait_until(lambda: not link.is_down)  # With no call to prompt it.
    assert (cache.is_healthy(), cache.get("never sent")) == (True, None)


def test_each_key_has_its_own_limit_and_checks_have_none():
    client = create_app(Settings(api_keys="one,two", requests_per_minute=2)).test_client()

    def ask(key):
        return client.post("/v1/profile", json={"text": LETTER}, headers={"Authorization": f"Bearer {key}"})

    assert [ask(key).status_code for key in ("wrong", "one", "one", "one", "two")] == [401, 200, 200, 429, 200]
    refusal = ask("one")
    assert (refusal.content_type, 0 < int(refusal.headers["Retry-After"]) <= 60) == ("application/problem+json", True)
    for path in ("/health/live", "/health/ready", "/metrics") * 3:
        assert client.get(path, headers={"Authorization": "Bearer one"}).status_code == 200


@pytest.mark.parametrize(
    ("bind", "settings", "status"),
    [
        ("127.0.0.1:1", Settings.model_construct(set(), requests_per_minute=1), 404),
        ("127.0.0.1:1", Settings(requests_per_minute=1), 429),
        ("0.0.0.0:1", Settings.model_construct(set(), requests_per_minute=1), 429),
        ("0.0.0.0:1", Settings(requests_per_minute=0), 404),
    ],
)
def test_the_default_spares_only_local_callers(monkeypatch, bind, settings, status):
    """No socket is opened: the bind only chooses the rules."""
    monkeypatch.setattr("whowrote.api.app._warm_up", lambda _: None)
    client = create_app(settings, bind=bind).test_client()
    assert [client.get("/nowhere").status_code for _ in range(2)] == [404, status]
