"""A Redis that answers, but with errors, and an address that its client cannot use."""

import pytest
import redis

from tests.processes import free_port, wait_until
from whowrote.api.app import create_app
from whowrote.errors import InvalidInputError
from whowrote.settings import Settings, read_settings
from whowrote.storage.redis_store import RedisLink, RedisStore


@pytest.mark.parametrize(
    ("fault", "cure"),
    [
        ("ACL SETUSER default -incrby", "ACL SETUSER default +incrby"),
        ("REPLICAOF 127.0.0.1 {port}", "REPLICAOF NO ONE"),
        ("CONFIG SET maxmemory 1", "CONFIG SET maxmemory 0"),
    ],
)
def test_a_refusal_is_a_logged_outage_until_it_ends(redis_server, caplog, fault, cure):
    link = RedisLink(f"redis://127.0.0.1:{redis_server.port}", 5, probe_seconds=0.05)
    store = RedisStore(link, 60)
    with redis.Redis("127.0.0.1", redis_server.port) as operator:
        operator.execute_command(*fault.format(port=free_port()).split())
        assert [link.count("whowrote:rate:a", 1, 60) for _ in range(2)] == [None, None]
        assert (link.probe(), store.is_healthy(), caplog.text.count("Redis failed")) == (False, False, 1)
        operator.execute_command(*cure.split())
    wait_until(store.is_healthy)
    assert link.count("whowrote:rate:a", 1, 60)[0] == 1


@pytest.mark.parametrize(
    ("fault", "allowed"),
    [("PING", 5), ("ACL SETUSER default -incrby", 15), ("CONFIG SET maxmemory 1", 15), ("SHUTDOWN", 15)],
)
def test_replicas_that_count_apart_say_so(redis_server, caplog, monkeypatch, fault, allowed):
    monkeypatch.setattr("whowrote.api.app._warm_up", lambda _: None)
    url = f"redis://127.0.0.1:{redis_server.port}"
    settings = Settings(redis_url=url, redis_timeout_seconds=5, requests_per_minute=5)
    replicas = [create_app(settings).test_client() for _ in range(3)]
    with redis.Redis.from_url(url) as operator:
        operator.shutdown() if fault == "SHUTDOWN" else operator.execute_command(*fault.split())

    def statuses(replicas):
        return {replica.get("/health/ready").json["status"] for replica in replicas}

    status, logged = ("ok", 0) if allowed == 5 else ("degraded", 3)
    assert statuses(replicas[:1]) == {status}  # Before it has counted anything.
    assert sum(replica.get("/nowhere").status_code != 429 for replica in replicas * 8) == allowed
    assert (statuses(replicas), caplog.text.count("Redis failed")) == ({status}, logged)


@pytest.mark.parametrize(
    "option", ["ssl=true", "unknown=1", "socket_timeout=soon", "decode_responses=true", "encoding=x", "retry=1"]
)
def test_an_option_that_cannot_be_used_is_refused_at_start(monkeypatch, option):
    monkeypatch.setenv("WHOWROTE_REDIS_URL", f"redis://:secret@127.0.0.1:1?{option}")
    with pytest.raises(InvalidInputError, match=r"WHOWROTE_REDIS_URL.*rediss://") as caught:
        read_settings()
    assert "secret" not in str(caught.value)
    monkeypatch.setenv(
        "WHOWROTE_REDIS_URL", "rediss://127.0.0.1:1?ssl_cert_reqs=required&db=2&client_name=a&protocol=3"
    )
    assert read_settings().redis_url.scheme == "rediss"
