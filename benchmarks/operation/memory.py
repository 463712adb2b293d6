"""A worker's memory over 100,000 distinct requests: `uv run python -m benchmarks.operation.memory`."""

import json
import random
import string
import tempfile
from concurrent.futures import ThreadPoolExecutor

from benchmarks.operation.load import Client, Verdict, body_of, text_of, web_workers
from tests.processes import running_service

STEPS, REQUESTS_A_STEP, CLIENTS, NOVELS = 10, 10_000, 2, 10
# By then the feature cache is full.
WARM_STEPS = 2


def send(port, numbers):
    """Every text has words that no other has, and every 50th request is for a new path, on a new connection."""
    client = Client(port)
    for number in numbers:
        rng = random.Random(number)
        made_up = " ".join("".join(rng.choices(string.ascii_lowercase, k=7)) for _ in range(2))
        trait, method = rng.choice(["nationality", "gender", "age"]), rng.choice(["svm"] * 8 + ["tree", "rd"])
        body = {"text": f"{text_of(50, number)} {made_up}", "traits": [trait], "method": method}
        reply = client.ask("/v1/profile", json.dumps(body).encode())
        assert reply.status == 200
        if number % 50 == 0:
            client.close()
            assert client.ask(f"/v1/models/missing-{number}").status == 404
    client.close()


def memory_after_novels(port, worker):
    clients, novel = [Client(port) for _ in range(NOVELS)], body_of(500_000, 0)
    for client in clients:
        assert client.ask("/v1/profile", novel).status == 200
        yield worker.memory_info().rss / 1e6
    for client in clients:
        client.close()


def main():
    megabytes = []
    with (
        tempfile.TemporaryDirectory() as home,
        running_service(1, home=home) as server,
        ThreadPoolExecutor(CLIENTS) as pool,
    ):
        (worker,) = web_workers(server)
        for step in range(STEPS):
            numbers = range(step * REQUESTS_A_STEP, (step + 1) * REQUESTS_A_STEP)
            list(pool.map(send, [server.port] * CLIENTS, (numbers[first::CLIENTS] for first in range(CLIENTS))))
            megabytes.append(worker.memory_info().rss / 1e6)
            print(f"{numbers.stop:7,} requests: {megabytes[-1]:.1f} MB, {worker.num_fds()} files open", flush=True)
        after_novels = [*memory_after_novels(server.port, worker)]
    growth, verdict = megabytes[-1] - megabytes[WARM_STEPS - 1], Verdict()
    verdict.check(growth < 5, f"Growth after the first {WARM_STEPS * REQUESTS_A_STEP:,}: {growth:.1f} MB")
    verdict.check(
        after_novels[-1] - after_novels[1] < 50,
        f"{NOVELS} novels on as many threads: {after_novels[1]:.0f} MB after two, then {after_novels[-1]:.0f} MB",
    )
    verdict.exit()


if __name__ == "__main__":
    main()
