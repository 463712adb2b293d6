"""Time and memory of RD on a large table, and its gain over the pairwise definition: `python -m benchmarks.rd`."""

import resource
import sys
import time

import numpy as np

from whowrote.learning.learners.markers import rd


def pairwise_rd(table: np.ndarray, is_target: np.ndarray) -> np.ndarray:
    """The paper's equations 1 to 4 as written, over every pair of documents. The tests use it as their oracle."""
    one, other = np.triu_indices(len(table), 1)
    within, across = is_target[one] & is_target[other], is_target[one] != is_target[other]
    scores = np.zeros((2, table.shape[1]))
    for column, rates in enumerate(table.T):
        differences = np.abs(rates[one] - rates[other])
        mean, sd = differences.mean(), differences.std(ddof=1)
        if sd > 0:
            scores[:, column] = (mean - differences[within].mean()) / sd, (differences[across].mean() - mean) / sd
    return scores


def _timed(score, table: np.ndarray) -> tuple[float, np.ndarray]:
    start = time.process_time()
    scores = score(table, np.arange(len(table)) % 2 == 0)
    return time.process_time() - start, np.array(scores)


def main() -> None:
    random = np.random.default_rng(0)
    seconds, _ = _timed(rd, random.random((10_000, 5_000)))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"10,000 documents by 5,000 features: {seconds:.1f} CPU s, {peak / 1e6:.0f} MB at peak (400 are the table)")

    small = random.random((400, 1_000))
    (fast, ours), (slow, defined) = _timed(rd, small), _timed(pairwise_rd, small)
    print(
        f"400 by 1,000: {fast * 1e3:.0f} ms against {slow * 1e3:.0f} ms pairwise, {slow / fast:.0f} times faster; "
        f"largest difference {np.abs(ours - defined).max():.0e}"
    )


if __name__ == "__main__":
    main()
