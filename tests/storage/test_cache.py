import signal
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
import redis

from tests.processes import running_redis, running_service, wait_until
from tests.samples import LETTER, synthetic_text
from whowrote.api.app import create_app
from whowrote.settings import Settings
from whowrote.storage.cache import FeatureCache, MemoryStore
from whowrote.storage.redis_store import RedisLink, RedisStore
from whowrote.text.text import Text

LONG = synthetic_text(["whilst"], 0, words=1600)


class Watched:
    """A real extractor that counts its calls."""

    def __init__(self, extractor, fingerprint=None):
        self._extractor, self.fingerprint, self.calls = extractor, fingerprint or extractor.fingerprint, 0

    def extract(self, text):
        self.calls += 1
        return self._extractor.extract(text)

    def check(self, cache, string=LONG):
        actual, expected = cache.counts(self, Text(string)), self._extractor.extract(Text(string))
        for part in ("features", "values", "sizes", "words"):
            assert getattr(actual, part).tolist() == getattr(expected, part).tolist()
        return self.calls


@pytest.fixture
def extractor(small_model):
    return Watched(small_model.extractor)


@pytest.fixture
def inspector(redis_server):
    with redis.Redis("127.0.0.1", redis_server.port) as client:
        yield client


def redis_cache(server, seconds=60, timeout=2, pause=0.2):
    return FeatureCache(RedisStore(RedisLink(f"redis://127.0.0.1:{server.port}", timeout, pause), seconds))


@pytest.fixture(params=["memory", "redis"])
def brief_cache(request):
    if request.param == "memory":
        return FeatureCache(MemoryStore(1, 2**20))
    return redis_cache(request.getfixturevalue("redis_server"), seconds=1)


def test_miss_hit_and_expiry(brief_cache, extractor):
    assert [extractor.check(brief_cache) for _ in range(2)] == [1, 1]
    assert extractor.check(brief_cache, LETTER) == 2
    time.sleep(1.1)
    assert extractor.check(brief_cache) == 3


def test_extractors_do_not_share_entries(brief_cache, extractor, small_model):
    extractor.check(brief_cache)
    assert Watched(small_model.extractor, "another").check(brief_cache) == 1


def test_the_memory_store_is_bounded():
    store = MemoryStore(60, 10_000)
    for key, size in (("old", 6000), ("new", 6000), ("huge", 20_000)):
        store.put(key, bytes(size))
    assert [store.get(key) for key in ("old", "new", "huge")] == [None, bytes(6000), None]


def traced_under_eviction(capacity, entry_bytes):
    """The memory that a store holds when it is first full, and the most that it takes while 20,000 entries pass."""
    tracemalloc.start()
    try:
        store, when_full = MemoryStore(3600, capacity), None
        for number in range(20_000):
            store.put(f"{number:0113}", bytes(entry_bytes))
            # A hit would save the first entry from eviction.
            if when_full is None and len(store._entries) <= number:
                when_full = tracemalloc.get_traced_memory()[0]
        return when_full, tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("entry_bytes", [100, 1000, 3400, 10_000])
def test_a_full_memory_store_stays_within_its_size_and_hardly_grows(entry_bytes):
    when_full, peak = traced_under_eviction(capacity := 4 * 2**20, entry_bytes)
    assert peak <= capacity
    assert peak - when_full < capacity / 20


@pytest.mark.parametrize("fault", ["garbage", "cut", "bit", "another text's", "another type"])
def test_a_corrupt_entry_is_replaced(redis_server, inspector, extractor, fault):
    cache = redis_cache(redis_server)
    extractor.check(cache, LETTER)
    other = inspector.getdel(inspector.keys()[0])
    extractor.check(cache)
    (key,) = inspector.keys()
    entry = inspector.getdel(key)
    if fault == "another type":
        inspector.lpush(key, "x")
    else:
        flipped = entry[:-2] + bytes([entry[-2] ^ 1]) + entry[-1:]
        inspector.set(key, {"garbage": b"x", "cut": entry[:-8], "bit": flipped, "another text's": other}[fault])
    assert [extractor.check(cache) for _ in range(2)] == [3, 3]


def test_a_frozen_redis_is_left_alone(redis_server, inspector, extractor):
    cache = redis_cache(redis_server, timeout=0.1, pause=60)
    redis_server.process.send_signal(signal.SIGSTOP)
    try:
        assert extractor.check(cache) == 1
    finally:
        redis_server.process.send_signal(signal.SIGCONT)
    assert extractor.check(cache) == 2
    assert inspector.keys() == []


def test_a_request_shares_one_entry_and_can_opt_out(redis_server, inspector):
    with running_service(1, redis_url=f"redis://127.0.0.1:{redis_server.port}", redis_timeout_seconds=2) as service:

        def ask(**options):
            return httpx.post(f"{service.url}/v1/profile", json={"text": LETTER, **options}).content

        uncached = ask(cache=False)
        assert inspector.keys() == []
        assert ask() == ask() == uncached
    statistics = inspector.info("stats")
    assert (statistics["keyspace_misses"], statistics["keyspace_hits"]) == (1, 1)
    (key,) = inspector.keys()
    assert 3500 < inspector.ttl(key) <= 3600
    assert b"kitchen" not in inspector.get(key)


def test_answers_do_not_change_when_redis_is_killed_mid_run(redis_server):
    with (
        running_service(redis_url=f"redis://127.0.0.1:{redis_server.port}") as service,
        httpx.Client(base_url=service.url) as http,
    ):

        def ask(number):
            if number == 40:
                redis_server.process.kill()
            return http.post("/v1/profile", json={"text": LETTER}).raise_for_status().content

        def readiness():
            return http.get("/health/ready").raise_for_status().json()["status"]

        with ThreadPoolExecutor(4) as pool:
            assert len(set(pool.map(ask, range(120)))) == 1
        assert readiness() == "degraded"
        with running_redis(redis_server.port):
            wait_until(lambda: readiness() == "ok")


def test_pieces_and_a_string_with_the_same_digest_have_their_own_counts(extractor):
    cache, pieces = FeatureCache(MemoryStore(60, 2**20)), [LETTER, "and so on", "and so on"]
    joined = "\n".join(sorted(pieces))
    assert Text(pieces).sha256 == Text(joined).sha256
    assert (extractor.check(cache, pieces), extractor.check(cache, joined)) == (1, 2)


def test_redis_keeps_an_unexplained_profile_whole(redis_server, tmp_path, monkeypatch):
    url = f"redis://127.0.0.1:{redis_server.port}"
    http = create_app(Settings(home=tmp_path, redis_url=url, redis_timeout_seconds=5)).test_client()
    bodies = [{"text": LETTER}, {"text": LETTER, "traits": ["age"]}, {"texts": [LETTER]}, {"text": "Too short."}]
    bodies += [{"text": LETTER, "priors": {"gender": {"female": 1, "male": 9}}}, {"text": LETTER, "method": "rd"}]

    def answers(**options):
        return [http.post("/v1/profile", json=body | {"top_features": 0} | options).data for body in bodies]

    afresh = answers(cache=False)
    assert answers() == afresh
    with monkeypatch.context() as patch:
        patch.delattr("whowrote.analysis.profile.question.Case")
        assert answers() == afresh
    with redis.Redis.from_url(url) as client:
        for key in client.keys("whowrote:counts:*"):
            client.setrange(key, 40, "!")
    assert answers() == afresh


def test_every_entry_of_a_text_ends_in_the_hash_that_its_answer_gives(redis_server, tmp_path):
    url = f"redis://127.0.0.1:{redis_server.port}"
    http = create_app(Settings(home=tmp_path, redis_url=url, redis_timeout_seconds=5)).test_client()
    with redis.Redis.from_url(url) as client:
        client.flushall()
        digest = http.post("/v1/profile", json={"texts": [LETTER, " Zoo.", LETTER], "top_features": 0}).json[
            "text_sha256"
        ]
        assert len(client.keys(f"whowrote:counts:*:{digest}")) == len(client.keys("whowrote:counts:*")) == 2
