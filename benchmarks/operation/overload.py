"""Busy workers, overload and slow clients: `uv run python -m benchmarks.operation.overload`."""

import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks.operation.load import Client, Verdict, ask_once, body_of, milliseconds, repeating
from tests.operation.slow_clients import KINDS, slow_clients
from tests.processes import running_service
from whowrote.server.master import CONNECTIONS

WORKERS, SECONDS = 2, 12
NOVEL_WORDS, NOVEL_CLIENTS = 200_000, 6
BURST, FLOOD_CLIENTS = 64, {"novels": 48, "messages": 400}
SLOW_CLIENTS = WORKERS * CONNECTIONS + 200
PROFILE = "/v1/profile"
MESSAGE = body_of(500, 0, cache=False)


def probe(port, path, body=None):
    """On a new connection each time, as a health check comes."""
    time.sleep(0.05)
    return ask_once(port, path, body)


def check_probes(verdict, name, replies, most_seconds=1):
    longest = milliseconds(replies, 100)
    verdict.check(
        {reply.status for reply in replies} == {200} and longest < 1000 * most_seconds,
        f"{name}: {dict(Counter(reply.status for reply in replies))}, median {milliseconds(replies, 50):.0f} ms, "
        f"longest {longest:.0f} ms",
    )


def burst(port, verdict):
    with ThreadPoolExecutor(BURST) as pool:
        replies = list(pool.map(lambda _: ask_once(port, PROFILE, MESSAGE), range(10 * BURST)))
    check_probes(verdict, f"{BURST} messages at a time", replies, most_seconds=5)


def busy(port, novel, verdict):
    with (
        repeating([partial(ask_once, port, PROFILE, novel)] * NOVEL_CLIENTS) as novels,
        repeating([partial(probe, port, "/health/live")]) as checks,
        repeating([partial(probe, port, PROFILE, MESSAGE)]) as messages,
    ):
        time.sleep(SECONDS)
    check_probes(verdict, f"{NOVEL_CLIENTS} novels at a time", novels, most_seconds=60)
    check_probes(verdict, "  /health/live meanwhile", checks)
    check_probes(verdict, "  messages meanwhile", messages, most_seconds=2)


def flood(port, name, body, verdict):
    """More clients than there are places arrive within 2 s. One that is refused comes back after a second."""

    def step(client):
        time.sleep(delays.pop(client, 0))
        if (reply := client.ask(PROFILE, body)).status != 200:
            time.sleep(1)
        return reply

    clients = [Client(port) for _ in range(FLOOD_CLIENTS[name])]
    delays = {client: 2 * number / len(clients) for number, client in enumerate(clients)}
    with (
        repeating([partial(probe, port, "/health/live")]) as checks,
        repeating([partial(step, client) for client in clients]) as replies,
    ):
        began = time.perf_counter()
        time.sleep(2 * SECONDS)
    for client in clients:
        client.close()
    served = [reply for reply in replies if reply.status == 200]
    refused = [reply for reply in replies if reply.status == 503 and reply.retry_after]
    verdict.check(
        refused and len(served) + len(refused) == len(replies),
        f"{len(clients)} clients with {name}: {dict(Counter(reply.status for reply in replies))}",
    )
    if refused:
        median, longest = milliseconds(refused, 50), milliseconds(refused, 100)
        verdict.check(longest < 1000, f"  a refusal: median {median:.0f} ms, longest {longest:.0f} ms")
    early, late = (
        milliseconds([reply for reply in served if (reply.began > began + SECONDS) == is_late], 95)
        for is_late in (False, True)
    )
    verdict.check(late < 1.5 * early, f"  p95 of those served: {early:.0f} ms in the first half, then {late:.0f} ms")
    check_probes(verdict, "  /health/live meanwhile", checks)


def dawdle(port, kind, verdict):
    with slow_clients(port, kind, SLOW_CLIENTS) as trickle:
        # This one comes behind them all, while the service does the work that they have asked for.
        first = ask_once(port, PROFILE, MESSAGE)
        check_probes(verdict, f"a message as {SLOW_CLIENTS} slow {kind} arrive", [first], most_seconds=10)
        time.sleep(2)
        with repeating([trickle]), repeating([partial(probe, port, PROFILE, MESSAGE)] * 2) as messages:
            time.sleep(SECONDS / 2)
    check_probes(verdict, "  messages while they stay", messages)


def main():
    verdict, novel = Verdict(), body_of(NOVEL_WORDS, 0, cache=False)
    with tempfile.TemporaryDirectory() as home, running_service(WORKERS, home=home) as server:
        burst(server.port, verdict)
        busy(server.port, novel, verdict)
        flood(server.port, "novels", novel, verdict)
        flood(server.port, "messages", MESSAGE, verdict)
        for kind in KINDS:
            dawdle(server.port, kind, verdict)
    verdict.exit()


if __name__ == "__main__":
    main()
