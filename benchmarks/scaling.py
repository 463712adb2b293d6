"""Long and odd texts through a real server, in its worker's CPU time.

`uv run python -m benchmarks.scaling [longest] [growth] [tenfold] [features] [--old CHECKOUT]`
"""

import argparse
import json
import random
import re
import subprocess
import sys
from pathlib import Path
from statistics import median

import httpx
import psutil

from benchmarks.papers.common import table
from models import corpora
from tests.processes import free_port, running_service, serving
from whowrote.features.families import FAMILIES
from whowrote.settings import Settings

LONGEST, MOST_SECONDS, MOST_BYTES = 10_000_000, 30, 1.5e9
# About 500,000 words. From a tenth as many, linear growth is tenfold, and quadratic a hundredfold.
LONG, MOST_GROWTH = 2_800_000, 20
LEAST_FEATURES_GAIN, MOST_TENFOLD_GROWTH = 3, 13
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
    """The worker's CPU seconds, and the most memory that it has held."""
    content, headers = json.dumps(body).encode(), {"Content-Type": "application/json"}
    (worker,) = psutil.Process(server.process.pid).children()
    started = sum(worker.cpu_times()[:2])
    response = httpx.post(server.url + path, content=content, headers=headers, timeout=600, trust_env=False)
    seconds = max(sum(worker.cpu_times()[:2]) - started, 0.01)  # The clock's step.
    assert response.status_code == 200, response.text[:500]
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


def tenfold(by_kind):
    """The longest text against its own ten parts, so that both sides read the same words."""

    def cost(text):
        return measure(server, "/v1/profile", {"text": text, "cache": False})[0]

    rows, step = [], LONGEST // 10
    with running_service(workers=1) as server:
        for kind in ("Novels", "Blogs", "Spanish novels"):
            text = by_kind[kind][:LONGEST]
            cost(text[:step])
            short = sum(cost(text[at : at + step]) for at in range(0, LONGEST, step)) / 10
            long = median(cost(text) for _ in range(3))
            rows.append([kind, f"{short:.2f}", f"{long:.2f}", f"{long / short:.1f}"])
            yield long / short < MOST_TENFOLD_GROWTH
    print(table(["A profile", f"{step:,} characters, s", f"{LONGEST:,}, s", "Growth"], rows), flush=True)


def features(by_kind, old):
    """Each release lists all the families that it has, after a short text has loaded what they need."""
    python, port = old / ".venv/bin/python", free_port()
    script = "from whowrote.features.families import FAMILIES; print(*FAMILIES)"
    old_families = subprocess.check_output([python, "-c", script], cwd=old, text=True).split()
    command = [python, "-m", "whowrote", "serve", f"--bind=127.0.0.1:{port}", "--workers=1", "--no-jobs"]
    rows = []
    with serving(command, port, cwd=old, stderr=subprocess.DEVNULL) as before, running_service(workers=1) as now:
        for kind, text in by_kind.items():
            language, seconds = "es" if kind.startswith("Spanish") else "en", []
            every = [name for name, family in FAMILIES.items() if family.reads(language)]
            for server, families in ((before, old_families), (now, every)):
                body = {"families": families, "language": language}
                measure(server, "/v1/features", body | {"text": "A short leter."})
                seconds.append(measure(server, "/v1/features", body | {"text": text[:LONGEST_LISTED]})[0])
            rows.append([kind, *(f"{each:.2f}" for each in seconds), f"{seconds[0] / seconds[1]:.1f}"])
            yield seconds[0] / seconds[1] >= LEAST_FEATURES_GAIN
    print(table([f"Features of {LONGEST_LISTED:,} characters", "Old, s", "Now, s", "Times faster"], rows), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="By default, all that can be run.")
    parser.add_argument("--old", type=Path, help="A checkout of an earlier commit, after `uv sync`, for `features`.")
    given = parser.parse_args()
    parts = {part.__name__: part for part in (longest, growth, tenfold)}
    if given.old:
        parts["features"] = lambda by_kind: features(by_kind, given.old.resolve())
    if not set(given.parts) <= set(parts):
        parser.error("The parts are longest, growth, tenfold and, with --old, features.")
    every = texts()
    if missed := [is_kept for name in given.parts or parts for is_kept in parts[name](every)].count(False):
        sys.exit(f"{missed} measurements are past their limit.")
