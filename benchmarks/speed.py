"""whowrote against the scikit-learn service, in one run: `uv run python -m benchmarks.speed`."""

import http.client
import json
import statistics
import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path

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
ONE_EXPLAINED = "One text with explanations", {}
BATCHES = "Batches of 100 without explanations", {"batch": 100, "top_features": 0}


def distinct_texts():
    words = (document.text.split() for document in reversed(corpora.load("blogs")))
    return (" ".join(each[:WORDS]) for each in words if len(each) >= WORDS)


def cpu_seconds(server):
    """Of its one worker. The kernel's own count is in nanoseconds, where psutil's is in ticks."""
    (worker,) = psutil.Process(server.process.pid).children()
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{worker.pid}/task").glob("*/schedstat")) / 1e9


def served_a_second(server, texts, batch=None, **options):
    """Texts a CPU second of the server, one to a request or in batches."""
    if batch:
        documents = [{"id": n, "text": text} for n, text in enumerate(texts)]
        bodies = [{"documents": documents[n : n + batch]} for n in range(0, len(texts), batch)]
    else:
        bodies = [{"text": text} for text in texts]
    path, headers = "/v1/profile/batch" if batch else "/v1/profile", {"Content-Type": "application/json"}
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
        # A thread's time is lost when it ends, so both readings are taken while the connection is open.
        connection.request("GET", "/health/ready")
        connection.getresponse().read()
        started = cpu_seconds(server)
        for body in bodies:
            connection.request("POST", path, json.dumps(body | options).encode(), headers)
            response = connection.getresponse()
            response.read()
            assert response.status == 200
        return len(texts) / (cpu_seconds(server) - started)


def texts_a_second(vectorise, texts):
    started = time.process_time()
    vectorise(texts)
    return len(texts) / (time.process_time() - started)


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
        f"{title}: {mine:.0f} against {other:.0f} a CPU second, "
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


def compare_cache(store, server):
    texts = distinct_texts()
    for title, options in (ONE_EXPLAINED, ("One text without explanations", {"top_features": 0}), BATCHES):

        def miss_then_hit(some, options=options):
            return [served_a_second(server, some, **options) for _ in range(2)]

        rounds = [miss_then_hit([next(texts) for _ in range(TEXTS_A_ROUND)])[::-1] for _ in range(ROUNDS)]
        report(f"{title}, hits {store} against misses", rounds)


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
            own, usual = (partial(served_a_second, ours, method=each, cache=False) for each in (method, "svm"))
            compare(f"Method {method}, against svm", own, usual, texts)
        port = free_port()
        with serving([sys.executable, "-m", ngram_baseline.__name__, f"127.0.0.1:{port}"], port, patience=600) as peer:
            for title, options in (ONE_EXPLAINED, BATCHES):
                compare(title, *(partial(served_a_second, server, **options) for server in (ours, peer)), texts)
    with running_service(workers=1) as ours:
        compare_cache("in the process", ours)
    with (
        running_redis(free_port()) as redis,
        running_service(workers=1, redis_url=f"redis://127.0.0.1:{redis.port}") as ours,
    ):
        compare_cache("in Redis", ours)
    compare_features(distinct_texts())


if __name__ == "__main__":
    main()
