"""Scores a stream of documents on every core, in order and in flat memory."""

import io
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from typing import IO

from joblib import cpu_count
from threadpoolctl import threadpool_limits

from whowrote.analysis.question import characters_of
from whowrote.errors import WhowroteError
from whowrote.jobs.scoring import BulkScorer, Entry, in_parts

_PART_DOCUMENTS, _PART_CHARACTERS, _PARTS_A_PROCESS = 250, 500_000, 2
_scorer: BulkScorer


def write_scores(scorer: BulkScorer, entries: Iterator[Entry], out: IO[bytes]) -> int:
    """One line for each entry. Returns how many of them are errors."""
    parts = in_parts(entries, lambda entry: characters_of(entry.content), _PART_DOCUMENTS, _PART_CHARACTERS)
    cores = cpu_count()
    # As in the service, so that sums are added up in the same order and give the same answers.
    with threadpool_limits(1):
        # The first part loads the models, which the forked processes then share.
        failed = scorer.write(next(parts, []), out)
        if cores == 1 or not (second := [*islice(parts, 1)]):
            return failed + sum(scorer.write(part, out) for part in parts)
        # Or each process would write what is still in the buffer as it ends.
        out.flush()
        pool = ProcessPoolExecutor(cores, multiprocessing.get_context("fork"), _begin, (scorer,))
        try:
            for lines, errors in _in_order(pool, chain(second, parts), cores * _PARTS_A_PROCESS):
                out.write(lines)
                failed += errors
        except BrokenProcessPool:
            raise WhowroteError("A scoring process died. It may have run out of memory.") from None
        finally:
            pool.shutdown(cancel_futures=True)
    return failed


def _in_order(pool: ProcessPoolExecutor, parts: Iterator[list[Entry]], ahead: int) -> Iterator[tuple[bytes, int]]:
    """`pool.map` would read the whole corpus first."""
    pending: deque[Future[tuple[bytes, int]]] = deque()
    for part in parts:
        pending.append(pool.submit(_score, part))
        if len(pending) > ahead:
            yield pending.popleft().result()
    yield from (each.result() for each in pending)


def _begin(scorer: BulkScorer) -> None:
    global _scorer
    _scorer = scorer
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _score(part: list[Entry]) -> tuple[bytes, int]:
    failed = _scorer.write(part, lines := io.BytesIO())
    return lines.getvalue(), failed
