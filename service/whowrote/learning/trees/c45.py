"""C4.5 release 8 for numeric columns (Quinlan, "C4.5: Programs for Machine Learning", 1993), as in Weka's J48.

Trees on word rates are deep and thin, so nothing here recurses.
"""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

import numpy as np

from whowrote.arrays import Floats, Ints
from whowrote.learning.trees.ensemble import Trees
from whowrote.learning.trees.gain_ratio import TOLERANCE, Cells, best_cut
from whowrote.learning.trees.packing import LEAF, Grown, pack

_COLLAPSE_SLACK = 1e-3
_PRUNING_SLACK = 0.1


@dataclass(eq=False)
class _Node:
    rows: Ints
    totals: Floats
    column: int = 0
    threshold: float = 0.0
    children: tuple["_Node", ...] = ()
    errors: float = 0.0  # of the subtree: on the training rows while collapsing, then as estimated


def fit_c45(
    table: Floats, truth: Ints, weights: Floats, classes: int, *, min_leaf: int = 2, confidence: float = 0.25
) -> Trees:
    """Grow by gain ratio, collapse, and prune: the lower `confidence`, the harder. Leaves are Laplace-smoothed."""
    if min_leaf < 1:
        raise ValueError(f"min_leaf must be at least 1, not {min_leaf}")
    if not 0 < confidence <= 0.5:
        raise ValueError(f"confidence must be above 0 and at most 0.5, not {confidence}")
    learner = _Learner(np.asfortranarray(table, np.float32), truth, weights.astype(np.float64), classes, confidence)
    root = learner.grow(min_leaf)
    _collapse(root)
    learner.prune(root)
    return pack([_grown(root)], smoothing=1.0)


def pessimistic_errors(weight: float, errors: float, confidence: float) -> float:
    """`weight` times the upper confidence limit of the error rate.

    The limit is `1 - confidence ** (1 / weight)` with no errors, Wilson's with a continuity correction from one error
    up, and linear in between.
    """
    if errors < 1:
        faultless: float = weight * (1 - confidence ** (1 / weight))
        return errors + faultless + errors * (pessimistic_errors(weight, 1, confidence) - 1 - faultless)
    if errors + 0.5 >= weight:
        return max(weight, errors)
    z, observed = NormalDist().inv_cdf(1 - confidence), errors + 0.5
    spread = z * sqrt(observed * (1 - observed / weight) + z * z / 4)
    return (observed + z * z / 2 + spread) / (1 + z * z / weight)


@dataclass(frozen=True)
class _Learner:
    table: Floats
    truth: Ints
    weights: Floats
    classes: int
    confidence: float

    def grow(self, min_leaf: int) -> _Node:
        root = self._node(np.arange(len(self.table)))
        row_weights = np.append(self.weights, 0.0)
        pending = [(root, Cells.of(self.table, self.truth))] if self.table.shape[1] else []
        while pending:
            node, cells = pending.pop()
            cut = best_cut(cells, row_weights, node.totals, min_leaf)
            if cut is None:
                continue
            # C4.5's thresholds are values that occur in the training table.
            values = self.table[:, cut.column]
            node.column, node.threshold = cut.column, float(values[values <= np.float64(cut.midpoint)].max())
            node.children = tuple(map(self._node, self._divide(node, node.rows)))
            for child in node.children:
                if np.count_nonzero(child.totals) > 1 and child.totals.sum() >= 2 * min_leaf - TOLERANCE:
                    is_member = np.zeros(len(row_weights), bool)
                    is_member[child.rows] = is_member[-1] = True
                    kept = is_member.take(cells.rows)
                    if np.count_nonzero(child.totals) < np.count_nonzero(node.totals):
                        kept &= (child.totals > 0).take(cells.labels)
                    pending.append((child, cells.take(np.flatnonzero(kept))))
        return root

    def prune(self, root: _Node) -> None:
        """From the leaves up, replace a subtree by a leaf or by its larger branch, if that is estimated no worse."""
        pending = _top_down(root)
        while pending:
            node = pending.pop()
            node.errors = as_leaf = self._estimate(node.totals)
            if not node.children:
                continue
            below, above = node.children
            is_above_larger = above.totals.sum() >= below.totals.sum() - TOLERANCE
            larger, smaller = (above, below) if is_above_larger else (below, above)
            as_tree, as_branch = below.errors + above.errors, self._estimate_with(larger, smaller.rows)
            if as_leaf <= min(as_tree, as_branch) + _PRUNING_SLACK + TOLERANCE:
                node.children = ()
            elif as_branch <= as_tree + _PRUNING_SLACK + TOLERANCE:
                node.column, node.threshold, node.children = larger.column, larger.threshold, larger.children
                pending.append(node)
                # Only the nodes that gain rows can be judged differently the second time.
                for heir, rows in self._descend(node, smaller.rows)[1:]:
                    heir.rows, heir.totals = np.concatenate([heir.rows, rows]), heir.totals + self._totals(rows)
                    pending.append(heir)
            else:
                node.errors = as_tree

    def _estimate(self, totals: Floats) -> float:
        return pessimistic_errors(float(totals.sum()), _mistaken(totals), self.confidence)

    def _estimate_with(self, branch: _Node, extra_rows: Ints) -> float:
        """The estimated errors of a pruned branch, were it given these rows too."""
        return branch.errors + sum(
            self._estimate(node.totals + self._totals(rows)) - node.errors
            for node, rows in self._descend(branch, extra_rows)
            if not node.children
        )

    def _descend(self, start: _Node, rows: Ints) -> list[tuple[_Node, Ints]]:
        """The nodes that any of the rows reach, parents first, each with those rows."""
        reached = [(start, rows)]
        for node, arrived in reached:
            if node.children:
                sides = zip(node.children, self._divide(node, arrived), strict=True)
                reached.extend(side for side in sides if len(side[1]))
        return reached

    def _divide(self, node: _Node, rows: Ints) -> tuple[Ints, Ints]:
        is_above = self.table[:, node.column][rows] > node.threshold
        return rows[~is_above], rows[is_above]

    def _node(self, rows: Ints) -> _Node:
        return _Node(rows, self._totals(rows))

    def _totals(self, rows: Ints) -> Floats:
        return np.bincount(self.truth[rows], self.weights[rows], self.classes).astype(np.float64, copy=False)


def _mistaken(totals: Floats) -> float:
    return float(totals.sum() - totals.max())


def _top_down(root: _Node) -> list[_Node]:
    nodes = [root]
    for node in nodes:
        nodes.extend(node.children)
    return nodes


def _collapse(root: _Node) -> None:
    """Make a leaf of every subtree that gets no more training rows right than a leaf would."""
    for node in reversed(_top_down(root)):
        as_leaf = _mistaken(node.totals)
        node.errors = sum(child.errors for child in node.children) if node.children else as_leaf
        if node.errors >= as_leaf - _COLLAPSE_SLACK:
            node.children = ()


def _grown(root: _Node) -> Grown:
    nodes = _top_down(root)
    numbers = {node: number for number, node in enumerate(nodes)}
    return Grown(
        np.array([[numbers[child] for child in node.children] or [LEAF, LEAF] for node in nodes]),
        np.array([node.column for node in nodes]),
        np.array([node.threshold for node in nodes]),
        np.array([node.totals for node in nodes]),
    )
