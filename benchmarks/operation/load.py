"""Clients, texts and the verdict, for the benchmarks in this package."""

import http.client
import json
import random
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import psutil

from tests.samples import LETTER, NOVEL

_WORDS = f"{LETTER} {NOVEL}".split()


def text_of(words, seed):
    """English words in an order of their own, so that no two texts share a cache entry and no passage repeats."""
    return " ".join(random.Random(seed).choices(_WORDS, k=words))


def body_of(words, seed, **options):
    return json.dumps({"text": text_of(words, seed), **options}).encode()


@dataclass
class Reply:
    """`status` is a number, `refused` if there was no connection, or `lost` if one broke."""

    status: int | str
    began: float
    seconds: float
    content: bytes = b""
    retry_after: str | None = None


class Client:
    """Keeps its connection for as long as the service does, and never sends a request twice."""

    def __init__(self, port, patience=120):
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=patience)

    def ask(self, path, body=None):
        began = time.perf_counter()
        try:
            self._connection.request("POST" if body else "GET", path, body, {"Content-Type": "application/json"})
            response = self._connection.getresponse()
            content = response.read()
        except (OSError, http.client.HTTPException) as error:
            self.close()
            status = "refused" if isinstance(error, ConnectionRefusedError) else "lost"
            return Reply(status, began, time.perf_counter() - began)
        return Reply(response.status, began, time.perf_counter() - began, content, response.getheader("Retry-After"))

    def close(self):
        self._connection.close()


def ask_once(port, path, body=None):
    client = Client(port)
    try:
        return client.ask(path, body)
    finally:
        client.close()


@contextmanager
def repeating(steps):
    """Runs each step over and over in a thread of its own, and gathers what the steps return."""
    results, is_over = [], threading.Event()

    def repeat(step):
        while not is_over.is_set():
            results.append(step())

    threads = [threading.Thread(target=repeat, args=(step,)) for step in steps]
    for thread in threads:
        thread.start()
    try:
        yield results
        assert all(thread.is_alive() for thread in threads), "a client failed"
    finally:
        is_over.set()
        for thread in threads:
            thread.join()


def milliseconds(replies, percentile):
    return 1000 * float(np.percentile([reply.seconds for reply in replies], percentile))


def web_workers(server):
    return psutil.Process(server.process.pid).children()


class Verdict:
    def __init__(self):
        self._broken = 0

    def check(self, is_kept, figures):
        self._broken += not is_kept
        print(f"{'ok    ' if is_kept else 'BROKEN'} {figures}", flush=True)

    def exit(self):
        raise SystemExit(f"Promises broken: {self._broken}." if self._broken else 0)
