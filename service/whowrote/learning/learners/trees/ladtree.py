"""LADTree: an alternating decision tree grown by multiclass LogitBoost, as in Weka.

Holmes, Pfahringer, Kirkby, Frank and Hall, "Multiclass alternating decision trees" (2002). With p the softmax of a
row's scores and y its class as zeros and a one, the response is z = (y - p) / (p (1 - p)), kept within 4 of zero, and
its weight is w = (y - p) / z. A round adds, under any node, the test that most lessens the weighted squared error of z.
Each side then adds `(K - 1) / K * (m - mean(m))` to the K scores, where m is its weighted mean of z by class.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from whowrote.arrays import Floats, Ints
from whowrote.features.extractor import Extractor
from whowrote.learning.learners.scorer import Examples
from whowrote.learning.learners.trees.ensemble import Trees, TreeScorer
from whowrote.learning.learners.trees.packing import LEAF, Grown, pack
from whowrote.learning.recipe import LearnerSpec

_MAX_RESPONSE = 4.0
# Added to sums of weights: those found by subtraction are rounding noise where they should be zero.
_WEIGHT_FLOOR = 1e-8
_TIE = 1e-7
# Scanning a node costs bins x columns x classes, and the scans grow in number as the square of the rounds. Within this
# budget for their product, small tables and short runs get a bin for every value, which makes the search exact.
_SCAN_BUDGET = 150_000_000
_MIN_BINS = 16


class Histograms:
    """A column with at most `most_bins` values has a bin for each; any other is cut at quantiles."""

    def __init__(self, table: Floats, most_bins: int) -> None:
        self._columns = table.shape[1]
        self._bins = 1
        # A column's fullest bin (for word rates, the zeros) is left out of the product and found by subtraction.
        self._fullest = np.zeros(self._columns, np.intp)
        rows, slots = [], []
        for column, values in enumerate(table.T):
            bins = _bin(values, most_bins)
            counts = np.bincount(bins)
            self._bins, self._fullest[column] = max(self._bins, len(counts)), counts.argmax()
            rows.append(np.flatnonzero(bins != self._fullest[column]).astype(np.int32))
            slots.append((bins[rows[-1]] * self._columns + column).astype(np.int32))
        places = np.concatenate(rows), np.concatenate(slots)
        self._members = csr_array((np.ones(len(places[0])), places), shape=(len(table), self._bins * self._columns))

    def cumulative(self, rows: Ints, statistics: Floats) -> Floats:
        """By statistic, bin and column: the sum over those of the rows that are in that bin or a lower one."""
        members = self._members if len(rows) == len(statistics) else self._members[rows]
        chosen = statistics[rows]
        sums = (members.T @ chosen).reshape(self._bins, self._columns, -1)
        sums[self._fullest, np.arange(self._columns)] = chosen.sum(axis=0) - sums.sum(axis=0)
        for upper in range(1, self._bins):  # several times faster than cumsum along the first axis
            sums[upper] += sums[upper - 1]
        return np.ascontiguousarray(sums.transpose(2, 0, 1))


def _bin(values: Floats, most_bins: int) -> Ints:
    distinct, ranks, counts = np.unique(values, return_inverse=True, return_counts=True)
    if len(distinct) <= most_bins:
        return ranks
    # The commonest value gets a bin to itself, and does not use up the quantiles of the others.
    commonest = counts.argmax()
    counts[commonest] = 0
    bins = (counts.cumsum() - counts) * (most_bins - 2) // (counts.sum() + 1)
    bins[commonest:] += 1
    bins[commonest + 1 :] += 1
    return np.unique(bins, return_inverse=True)[1].take(ranks)


@dataclass(eq=False)
class _PredictionNode:
    """Any number of tests may hang under it. `preconditions` are the tests and outcomes that lead to it."""

    rows: Ints
    logits: Floats
    preconditions: tuple[tuple["_Test", bool], ...] = ()
    tests: list["_Test"] = field(default_factory=list)
    best_gain: float = 0.0
    best_column: int = 0


@dataclass(eq=False)
class _Test:
    column: int
    threshold: float
    sides: list[_PredictionNode] = field(default_factory=list)  # below, above


def learn(spec: LearnerSpec, extractor: Extractor, examples: Examples) -> TreeScorer:
    return TreeScorer.fit(examples, spec.max_columns, partial(fit_ladtree, rounds=spec.rounds))


def fit_ladtree(table: Floats, truth: Ints, weights: Floats, classes: int, *, rounds: int = 10) -> Trees:
    """Scores are logits. Histograms choose each test's node and column, and an exact scan its threshold."""
    table = np.asfortranarray(table, np.float32)
    root = _PredictionNode(np.arange(len(table)), np.zeros(classes))
    tests = _boost(root, table, np.eye(classes)[truth], weights, rounds) if table.shape[1] else []
    if not tests:
        # Nothing tells the rows apart, so only the classes' shares are left to learn.
        shares = np.log(np.bincount(truth, weights, classes) + 1)
        return pack([_leaf(shares - shares.mean(), float(weights.sum()))])
    return pack(_as_tree(test, weights) for test in tests)


def _boost(root: _PredictionNode, table: Floats, targets: Floats, weights: Floats, rounds: int) -> list[_Test]:
    classes = targets.shape[1]
    histograms = Histograms(table, max(_MIN_BINS, _SCAN_BUDGET // (table.shape[1] * classes * max(rounds, 10) ** 2)))
    scores, tests, parent = np.zeros(targets.shape), [], root
    for _ in range(rounds):
        statistics = _statistics(scores, targets, weights)
        parent = _search(root, histograms, statistics, changed_rows=parent.rows)
        if parent.best_gain <= _TIE:
            break
        values = table[parent.rows, parent.best_column]
        if values.min() == values.max():  # the gain was rounding noise
            break
        test = _Test(parent.best_column, _best_threshold(values, statistics[parent.rows]))
        for is_above in (False, True):
            rows = parent.rows[(values > np.float64(test.threshold)) == is_above]
            residuals, hessians = np.split(statistics[rows].sum(axis=0), 2)
            means = residuals / (hessians + _WEIGHT_FLOOR)
            logits = (classes - 1) / classes * (means - means.mean())
            scores[rows] += logits
            test.sides.append(_PredictionNode(rows, logits, (*parent.preconditions, (test, is_above))))
        parent.tests.append(test)
        tests.append(test)
    return tests


def _statistics(scores: Floats, targets: Floats, weights: Floats) -> Floats:
    """By row: w z for each class, then w for each class."""
    probabilities = softmax(scores, axis=1)
    residuals = targets - probabilities
    hessians = np.maximum(probabilities * (1 - probabilities), np.abs(residuals) / _MAX_RESPONSE)
    statistics: Floats = np.hstack([residuals, hessians]) * weights[:, None]
    return statistics


def _search(root: _PredictionNode, histograms: Histograms, statistics: Floats, changed_rows: Ints) -> _PredictionNode:
    """Bring each node's best column up to date, and return the first node whose gain is highest."""
    is_changed = np.zeros(len(statistics), bool)
    is_changed[changed_rows] = True

    def changed_children(node: _PredictionNode, sums: Floats) -> Iterator[tuple[_PredictionNode, Floats]]:
        for test in node.tests:
            smaller, larger = sorted(test.sides, key=lambda side: len(side.rows))
            smaller_sums = histograms.cumulative(smaller.rows, statistics)
            if is_changed[smaller.rows].any():
                yield smaller, smaller_sums
            if is_changed[larger.rows].any():
                yield larger, sums - smaller_sums

    # Lazily, so that only the histograms along one branch are in memory.
    branch: list[Iterator[tuple[_PredictionNode, Floats]]] = [
        iter([(root, histograms.cumulative(root.rows, statistics))])
    ]
    while branch:
        if visit := next(branch[-1], None):
            node, sums = visit
            gains = _gains(sums).max(axis=0)
            node.best_gain, node.best_column = float(gains.max()), _first_best(gains)
            branch.append(changed_children(node, sums))
        else:
            branch.pop()

    nodes, unlisted = [], [root]
    while unlisted:
        nodes.append(unlisted.pop())
        unlisted.extend(reversed([side for test in nodes[-1].tests for side in test.sides]))
    return nodes[_first_best(np.array([node.best_gain for node in nodes]))]


def _gains(sums: Floats) -> Floats:
    """From running sums by statistic, cut and column, each cut's fall in squared error: (sum w z)² / sum w a side."""
    gains = np.zeros(sums.shape[1:])
    # A class at a time, to stay in the processor's cache.
    for residuals, hessians in zip(*np.split(sums, 2), strict=True):
        gains += residuals**2 / (hessians + _WEIGHT_FLOOR)
        gains += (residuals[-1] - residuals) ** 2 / (hessians[-1] + _WEIGHT_FLOOR - hessians)
    unsplit: Floats = gains[-1]
    return gains - unsplit


def _best_threshold(values: Floats, statistics: Floats) -> float:
    order = values.argsort(kind="stable")
    values = values[order].astype(np.float64)
    cuts = np.flatnonzero(values[:-1] != values[1:])
    gains = _gains(statistics[order].cumsum(axis=0).T[:, :, None])
    cut = cuts[_first_best(gains[cuts, 0])]
    return float(values[cut] + values[cut + 1]) / 2


def _first_best(gains: Floats) -> int:
    """Ties go to the first, whatever the rounding."""
    return int(np.argmax(gains >= gains.max() - _TIE * abs(gains.max())))


def _leaf(logits: Floats, weight: float) -> Grown:
    return Grown(np.full((1, 2), LEAF), np.zeros(1, np.intp), np.zeros(1), logits[None], np.array([weight]))


def _as_tree(test: _Test, weights: Floats) -> Grown:
    """A test under the chain of its preconditions, where failing one leads to a leaf that adds nothing."""
    chain = test.sides[0].preconditions
    nodes, at = 2 * len(chain) + 1, 0
    children, columns, thresholds = np.full((nodes, 2), LEAF), np.zeros(nodes, np.intp), np.zeros(nodes)
    amounts, node_weights = np.zeros((nodes, len(test.sides[0].logits))), np.zeros(nodes)
    for depth, (precondition, is_above) in enumerate(chain):
        sides = [2 * depth + 1, 2 * depth + 2]
        children[at], columns[at], thresholds[at] = sides, precondition.column, precondition.threshold
        node_weights[sides] = [weights[side.rows].sum() for side in precondition.sides]
        at = sides[is_above]
    amounts[-2:] = [side.logits for side in test.sides]
    return Grown(children, columns, thresholds, amounts, node_weights)
