"""`whowrote score` against the batch route, on short messages: `uv run python -m benchmarks.bulk`."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage

import psutil

from benchmarks.speed import served_a_second
from models import corpora
from tests.processes import running_service

MESSAGES, WORDS, A_ROUND = 100_000, 30, 1000


def score(folder, texts, between):
    """Its CPU seconds, wall seconds and peak memory. It is paused now and then while `between` measures the peer."""
    (corpus := folder / "messages.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    before, seconds, peak = sum(getrusage(RUSAGE_CHILDREN)[:2]), 0, 0
    process = psutil.Popen([sys.executable, "-m", "whowrote", "score", corpus, "--out=-"], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        time.sleep(2)
        seconds += 2
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children()]
            peak = max(peak, sum(each.memory_full_info().pss for each in family))
            for each in family:
                each.suspend()
            between()
        for each in family:
            with suppress(psutil.NoSuchProcess):
                each.resume()
    assert process.returncode == 0
    return sum(getrusage(RUSAGE_CHILDREN)[:2]) - before, seconds, peak


def main():
    words = [word for document in corpora.load("blogs")[:5000] for word in document.text.split()]
    texts, rates = [" ".join(words[n * WORDS : (n + 1) * WORDS]) for n in range(MESSAGES)], []
    with tempfile.TemporaryDirectory() as folder, running_service(workers=1) as service:

        def batches():
            some = texts[len(rates) * A_ROUND % MESSAGES :][:A_ROUND]
            rates.append(served_a_second(service, some, 100, top_features=0))

        *_, least = score(Path(folder), texts[: MESSAGES // 5], lambda: None)
        cpu, seconds, peak = score(Path(folder), texts, batches)
    rate, peer = MESSAGES / cpu, len(rates) / sum(1 / each for each in rates)
    print(f"{rate:.0f} messages a CPU second, against {peer:.0f} in batches: {rate / peer:.2f} times")
    print(f"Cores kept busy: {cpu / seconds:.1f}. Peak: {peak / 1e6:.0f} MB, and {least / 1e6:.0f} MB for a fifth")


if __name__ == "__main__":
    main()
