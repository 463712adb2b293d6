"""Long and odd texts through a real server: `uv run python -m benchmarks.scaling [longest] [growth]`."""

import json
import random
import re
import sys
from pathlib import Path
from time import perf_counter

import httpx
import psutil

from benchmarks.papers.common import table
from models import corpora
from tests.processes import running_service
from whowrote.features.families import FAMILIES
from whowrote.settings import Settings

LONGEST, MOST_SECONDS, MOST_BYTES = 10_000_000, 30, 1.5e9
# About 500,000 words. From a tenth as many, linear growth is tenfold, and quadratic a hundredfold.
LONG, MOST_GROWTH = 2_800_000, 20
METHODS = ("svm", "tree", "rd")
LONGEST_LISTED = Settings.model_fields["max_features_characters"].default


def texts():
    def joined(corpus):
        return "\n\n".join(document.text[:400_000] for document in corpora.load(corpus)[:4000])[: 2 * LONGEST]

    def drawn(alphabet):
        return "".join(random.Random(0).choices(alphabet, k=LONGEST))

    novels = joined("novels-dickens")
    return {
        "Novels": novels,
        "Blogs": joined("blogs"),
        "Spanish novels": joined("novels-es"),
        "No sentence end": re.sub(r"[.!?\n]", " ", novels),
        "One endless word": drawn("abcdefghijklmnopqrstuvwxyz"),
        "Punctuation": drawn(".,;:!?-'\"()"),
        "One sign": "!" * LONGEST,
        "Chinese characters": drawn([chr(code) for code in range(0x4E00, 0x5E00)]),
    }


def measure(server, path, body):
    """Seconds, and the most memory that the worker has held."""
    content, headers = json.dumps(body).encode(), {"Content-Type": "application/json"}
    started = perf_counter()
    response = httpx.post(server.url + path, content=content, headers=headers, timeout=600, trust_env=False)
    seconds = perf_counter() - started
    assert response.status_code == 200, response.text[:500]
    (worker,) = psutil.Process(server.process.pid).children()
    return seconds, 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{worker.pid}/status").read_text())[1])


def longest(by_kind):
    rows = []
    for kind, text in by_kind.items():
        with running_service(workers=1) as server:
            bodies = ({"text": text[:LONGEST], "method": method, "cache": False} for method in METHODS)
            seconds, peaks = zip(*(measure(server, "/v1/profile", body) for body in bodies), strict=True)
        rows.append([kind, *(f"{each:.1f}" for each in seconds), f"{max(peaks) / 1e9:.2f}"])
        yield max(seconds) < MOST_SECONDS and max(peaks) < MOST_BYTES
    print(table([f"{LONGEST:,} characters", *(f"{method}, s" for method in METHODS), "Peak, GB"], rows), flush=True)


def growth(by_kind):
    known = {name: [by_kind[name][-30_000:]] for name in ("Novels", "Blogs")}
    requests = {
        **{m: ("/v1/profile", lambda text, m=m: {"text": text, "method": m, "cache": False}) for m in METHODS},
        "features": ("/v1/features", lambda text: {"text": text, "families": list(FAMILIES), "language": "en"}),
        "attribute": ("/v1/attribute", lambda text: {"candidates": known, "documents": [{"id": "q", "text": text}]}),
        "verify": ("/v1/verify", lambda text: {"known": known["Blogs"], "questioned": text}),
    }
    rows = []
    with running_service(workers=1) as server:
        for kind, text in by_kind.items():
            rows.append([kind])
            for name, (path, body) in requests.items():
                size = LONGEST_LISTED if name == "features" else LONG
                short = min(measure(server, path, body(text[: size // 10]))[0] for _ in range(2))
                long = measure(server, path, body(text[:size]))[0]
                rows[-1].append(f"{long:.1f} s, {long / short:.0f} times")
                yield long / short < MOST_GROWTH
    heading = f"{LONG:,} characters ({LONGEST_LISTED:,} for features), and over a tenth as many"
    print(table([heading, *requests], rows), flush=True)


if __name__ == "__main__":
    every = texts()
    parts = [part for part in (longest, growth) if part.__name__ in sys.argv or len(sys.argv) == 1]
    if missed := [is_kept for part in parts for is_kept in part(every)].count(False):
        sys.exit(f"{missed} measurements are past their limit.")
