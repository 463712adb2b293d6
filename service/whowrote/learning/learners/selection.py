"""Chooses features inside a training fold: each label's best against the rest, in turns."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from whowrote.arrays import Flags, Floats, Ints
from whowrote.learning.learners import markers
from whowrote.learning.learners.scorer import Examples
from whowrote.learning.recipe import SelectorSpec

# Bounds the dense table that the markers are scored on.
_MOST_CANDIDATES = 20_000

SELECTORS: dict[str, Callable[[Floats, Flags], Floats]] = {
    "rd": lambda table, is_target: np.add(*markers.rd(table, is_target)),
    "zeta": lambda table, is_target: np.abs(markers.zeta(table, is_target)),
    "iota": markers.iota,
    "cov": lambda table, _: markers.cov(table),
}


def select(spec: SelectorSpec, examples: Examples) -> Flags:
    """Which features may be used. Measures always may, and count towards `top`."""
    columns = examples.columns(_MOST_CANDIDATES)
    candidates = columns.features[columns.is_count]
    table, truth = _pooled(examples, candidates, spec.chunks)
    sizes = np.bincount(truth)
    best_rank = np.arange(len(candidates)) + len(candidates)
    for label in np.flatnonzero((sizes >= 2) & (len(truth) - sizes >= 2)):
        order = np.argsort(-SELECTORS[spec.method](table, truth == label), kind="stable")
        best_rank[order] = np.minimum(best_rank[order], np.arange(len(order)))
    is_allowed = ~examples.is_count
    room = max(spec.top - int(is_allowed.sum()), 1)
    is_allowed[candidates[np.argsort(best_rank, kind="stable")[:room]]] = True
    return is_allowed


def _pooled(examples: Examples, candidates: Ints, chunks: int) -> tuple[Floats, Ints]:
    """Rates in up to `chunks` pools a label, because one short text has no stable rates.

    A group's segments are neighbours, so that pools differ as writers do.
    """
    counts, truth = examples.counts, examples.truth
    order = np.lexsort((examples.groups, truth))
    sizes = np.bincount(truth)
    rank = np.arange(len(truth)) - (sizes.cumsum() - sizes)[truth[order]]
    pool = np.empty(len(truth), np.intp)
    pool[order] = truth[order] * chunks + rank * np.minimum(chunks, sizes[truth[order]]) // sizes[truth[order]]
    pools, pool = np.unique(pool, return_inverse=True)
    members = sparse.csr_matrix((np.ones(len(pool), np.float32), (pool, np.arange(len(pool)))))
    matrix = sparse.csr_matrix(
        (counts.values, counts.features, counts.segment_edges), shape=(counts.segments, len(examples.is_count))
    )
    words = np.maximum(np.bincount(pool, counts.words), 1)
    return (members @ matrix)[:, candidates].toarray() * 100 / words[:, None], pools // chunks
