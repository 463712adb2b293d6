"""whowrote against the scikit-learn service, in one run: `uv run python -m benchmarks.speed`."""

import http.client
import json
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil

from benchmarks import ngram_baseline
from models import corpora
from tests.processes import free_port, running_redis, running_service, serving
from whowrote.kernels import ARE_COMPILED
from whowrote.learning.learners.linear import tf_idf
from whowrote.settings import Settings
from whowrote.text.text import Text
from whowrote.wiring import open_registry

WORDS, ROUNDS, TEXTS_A_ROUND = 500, 5, 300


def distinct_texts():
    words = (document.text.split() for document in reversed(corpora.load("blogs")))
    return (" ".join(each[:WORDS]) for each in words if len(each) >= WORDS)


def requests_a_second(port, texts, clients, **options):
    bodies = [json.dumps({"text": text, **options}).encode() for text in texts]

    def send(share):
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
        for body in share:
            connection.request("POST", "/v1/profile", body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            response.read()
            assert response.status == 200
        connection.close()

    started = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(send, [bodies[first::clients] for first in range(clients)]))
    return len(bodies) / (time.perf_counter() - started)


def texts_a_second(vectorise, texts):
    started = time.perf_counter()
    vectorise(texts)
    return len(texts) / (time.perf_counter() - started)


def compare(title, ours, theirs, texts):
    """Rounds alternate between the two and never reuse a text, so the cache stays cold."""
    rounds = []
    for _ in range(ROUNDS):
        batch = [next(texts) for _ in range(TEXTS_A_ROUND)]
        rounds.append((ours(batch), theirs(batch)))
    report(title, rounds)


def report(title, rounds):
    mine, other = map(statistics.median, zip(*rounds, strict=True))
    ratios = sorted(a / b for a, b in rounds)
    print(
        f"{title}: {mine:.0f} against {other:.0f} a second, "
        f"{statistics.median(ratios):.1f} times ({ratios[0]:.1f} to {ratios[-1]:.1f})",
        flush=True,
    )


def compare_features(texts):
    model = open_registry(Settings()).get("gender-en-modern-svm")
    rarity = model.classifier.scorer.rarity.astype("float32")[:, None]
    vectoriser = ngram_baseline.make_vectoriser().fit([d.text for d in ngram_baseline.training_documents()])

    def vectorise(batch):
        for text in batch:
            counts = model.extractor.extract(Text(text))
            tf_idf(counts, rarity)

    compare(
        "Text to tf-idf vector",
        lambda batch: texts_a_second(vectorise, batch),
        lambda batch: texts_a_second(vectoriser.transform, batch),
        texts,
    )


def compare_cache(title, port, texts):
    for method in ("svm", "tree", "rd"):

        def miss_then_hit(batch, method=method):
            return [requests_a_second(port, batch, 1, method=method) for _ in range(2)]

        rounds = [miss_then_hit([next(texts) for _ in range(TEXTS_A_ROUND)])[::-1] for _ in range(ROUNDS)]
        report(f"{title}, {method}, hits against misses", rounds)


def main():
    print("Kernels:", "compiled" if ARE_COMPILED else "numpy")
    texts = distinct_texts()
    started = time.perf_counter()
    with running_service(workers=1) as ours:
        print(f"Ready after {time.perf_counter() - started:.1f} s")
        (worker,) = psutil.Process(ours.process.pid).children()
        memory = worker.memory_full_info()
        print(f"Idle worker: {memory.pss / 1e6:.0f} MB PSS, {memory.rss / 1e6:.0f} MB RSS")
        for method in ("tree", "rd"):
            compare(
                f"Method {method}, against svm",
                lambda batch, method=method: requests_a_second(ours.port, batch, 1, method=method, cache=False),
                lambda batch: requests_a_second(ours.port, batch, 1, cache=False),
                texts,
            )
        port = free_port()
        command = [sys.executable, "-m", ngram_baseline.__name__, f"127.0.0.1:{port}"]
        with serving(command, port, patience=600):
            for clients in (1, 4):
                compare(
                    f"Requests, {clients} at a time",
                    lambda batch, clients=clients: requests_a_second(ours.port, batch, clients),
                    lambda batch, clients=clients: requests_a_second(port, batch, clients),
                    texts,
                )
        compare_cache("Cache in the process", ours.port, texts)
    with (
        running_redis(free_port()) as redis,
        running_service(workers=1, redis_url=f"redis://127.0.0.1:{redis.port}") as ours,
    ):
        compare_cache("Cache in Redis", ours.port, distinct_texts())
    compare_features(distinct_texts())


if __name__ == "__main__":
    main()
