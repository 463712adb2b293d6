"""C4.5 release 8 for numeric columns (Quinlan, "C4.5: Programs for Machine Learning", 1993), as in Weka's J48.

Trees on word rates are deep and thin, so nothing here recurses.
"""

from dataclasses import dataclass
from functools import partial
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np

from whowrote.arrays import Floats, Ints
from whowrote.features.extractor import Extractor
from whowrote.learning.learners.scorer import Examples
from whowrote.learning.learners.trees.ensemble import Trees, TreeScorer
from whowrote.learning.learners.trees.packing import LEAF, Grown, pack
from whowrote.learning.recipe import LearnerSpec

# These follow J48, so that both grow the same trees.
_TOLERANCE = 1e-6
_GAIN_SLACK = 1e-3
_MIN_SIDE_SHARE, _MIN_SIDE_CAP = 0.1, 25
_COLLAPSE_SLACK = 1e-3
_PRUNING_SLACK = 0.1
# A weight found by subtraction is rounding noise below this.
_NO_WEIGHT = 1e-9


class Cells(NamedTuple):
    """A node's cells, sorted by column and value. A column's zeros are one cell a class, in the row after the last."""

    columns: Ints
    values: Floats
    rows: Ints
    labels: Ints

    @classmethod
    def of(cls, table: Floats, truth: Ints) -> Self:
        labels = truth.astype(np.min_scalar_type(truth.max()))  # numpy sorts narrow integers by radix
        present = np.unique(labels)
        zeros, zero_rows = np.zeros(len(present), np.float32), np.full(len(present), len(table))
        parts = []
        for column, cells in enumerate(table.T):
            rows = np.flatnonzero(cells)
            values = np.concatenate([cells[rows], zeros])
            order = values.argsort(kind="stable")
            row_labels, rows = np.concatenate([labels[rows], present]), np.concatenate([rows, zero_rows])
            parts.append((np.full(len(order), column, np.int32), values[order], rows[order], row_labels[order]))
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, places: Ints) -> "Cells":
        return Cells._make(field.take(places) for field in self)


class Cut(NamedTuple):
    column: int
    midpoint: float


def best_cut(cells: Cells, row_weights: Floats, totals: Floats, min_leaf: int) -> Cut | None:
    """Of each column's cut of highest gain, and among those of at least average gain, the one of highest gain ratio.

    A column's gain is lessened by `log2(its possible cuts) / weight` (Quinlan, "Improved use of continuous attributes
    in C4.5", 1996). `row_weights` ends with a zero for the row of zeros; `totals` is the node's weight by class.
    """
    total = float(totals.sum())
    weights, class_information = _weigh(cells, row_weights, totals)
    below = weights.cumsum() - cells.columns * total
    min_side = _min_side(total / len(totals), min_leaf) - _TOLERANCE
    # Cells of no weight stand for zeros that this node lacks, and a cut beside them would be counted twice.
    real = np.flatnonzero(weights)
    values, below = cells.values.take(real), below.take(real)
    # The last cell of a column has nothing above it, so no cut spans two columns.
    cuts = np.flatnonzero(((below >= min_side) & (below <= total - min_side))[:-1] & (values[:-1] != values[1:]))
    if not len(cuts):
        return None

    places, below = real.take(cuts), below.take(cuts)
    split_information = _information(below, total)
    gains = (split_information - class_information.take(places)) / total
    columns = cells.columns.take(places)
    starts = np.concatenate([[0], np.flatnonzero(columns[1:] != columns[:-1]) + 1])
    counts = np.diff(starts, append=len(cuts))
    near_best = np.flatnonzero(gains >= np.maximum.reduceat(gains, starts).repeat(counts) - _TOLERANCE)
    best = near_best[near_best.searchsorted(starts)]
    corrected = gains[best] - np.log2(counts) / total
    best, corrected = best[corrected > _TOLERANCE], corrected[corrected > _TOLERANCE]
    if not len(best):
        return None

    ratios = np.where(corrected >= corrected.mean() - _GAIN_SLACK, corrected * total / split_information[best], 0.0)
    winner = best[np.argmax(ratios >= ratios.max() - min(_TOLERANCE, ratios.max() / 2))]
    return Cut(int(columns[winner]), (float(values[cuts[winner]]) + float(values[cuts[winner] + 1])) / 2)


def _min_side(weight_per_class: float, min_leaf: int) -> float:
    """C4.5 applies the cap last, so in a large node it overrides a `min_leaf` above 25."""
    share = _MIN_SIDE_SHARE * weight_per_class
    return min_leaf if share <= min_leaf + _TOLERANCE else min(share, _MIN_SIDE_CAP)


def _weigh(cells: Cells, row_weights: Floats, totals: Floats) -> tuple[Floats, Floats]:
    """Each cell's weight and, for a cut after it, the sum over classes of the information in how it divides them.

    A cell moves only its own class across the cut, so that sum is a running total of one change a cell, whatever the
    number of classes. It is back at zero at the end of each column.
    """
    by_class = cells.labels.argsort(kind="stable")
    rows, columns, labels = cells.rows.take(by_class), cells.columns.take(by_class), cells.labels.take(by_class)
    weights = row_weights.take(rows)
    starts = np.concatenate([[0], np.flatnonzero((columns[1:] != columns[:-1]) | (labels[1:] != labels[:-1])) + 1])
    sizes, class_totals = np.diff(starts, append=len(rows)), totals[labels[starts]]
    zero_weights = class_totals - np.add.reduceat(weights, starts)
    weights[rows == len(row_weights) - 1] = np.where(zero_weights > _NO_WEIGHT, zero_weights, 0.0)

    running = weights.cumsum()
    running -= (running[starts] - weights[starts]).repeat(sizes)
    information = _information(running, class_totals.repeat(sizes))
    cell_weights, changes = np.empty(len(rows)), np.empty(len(rows))
    cell_weights[by_class], changes[by_class] = weights, np.diff(information, prepend=0.0)
    return cell_weights, changes.cumsum()


def _information(part: Floats, whole: Floats | float) -> Floats:
    """`whole` times the entropy, in bits, of dividing it into `part` and the rest."""
    share = (part / whole).clip(1e-16, 1 - 1e-16)
    rest = 1 - share
    share *= np.log2(share)
    rest *= np.log2(rest)
    share += rest
    share *= -whole
    return share


@dataclass(eq=False)
class _Node:
    rows: Ints
    totals: Floats
    column: int = 0
    threshold: float = 0.0
    children: tuple["_Node", ...] = ()
    errors: float = 0.0  # of the subtree: on the training rows while collapsing, then as estimated


def learn(spec: LearnerSpec, extractor: Extractor, examples: Examples) -> TreeScorer:
    return TreeScorer.fit(
        examples, spec.max_columns, partial(fit_c45, min_leaf=spec.min_leaf, confidence=spec.confidence)
    )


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
                if np.count_nonzero(child.totals) > 1 and child.totals.sum() >= 2 * min_leaf - _TOLERANCE:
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
            is_above_larger = above.totals.sum() >= below.totals.sum() - _TOLERANCE
            larger, smaller = (above, below) if is_above_larger else (below, above)
            as_tree, as_branch = below.errors + above.errors, self._estimate_with(larger, smaller.rows)
            if as_leaf <= min(as_tree, as_branch) + _PRUNING_SLACK + _TOLERANCE:
                node.children = ()
            elif as_branch <= as_tree + _PRUNING_SLACK + _TOLERANCE:
                node.column, node.threshold, node.children = larger.column, larger.threshold, larger.children
                pending.append(node)
                # Only the nodes that gain rows can be judged differently the second time.
                for descendant, rows in self._descend(node, smaller.rows)[1:]:
                    descendant.rows, descendant.totals = (
                        np.concatenate([descendant.rows, rows]),
                        descendant.totals + self._totals(rows),
                    )
                    pending.append(descendant)
            else:
                node.errors = as_tree

    def _estimate(self, totals: Floats) -> float:
        return pessimistic_errors(float(totals.sum()), _leaf_errors(totals), self.confidence)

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


def _leaf_errors(totals: Floats) -> float:
    return float(totals.sum() - totals.max())


def _top_down(root: _Node) -> list[_Node]:
    nodes = [root]
    for node in nodes:
        nodes.extend(node.children)
    return nodes


def _collapse(root: _Node) -> None:
    """Make a leaf of every subtree that gets no more training rows right than a leaf would."""
    for node in reversed(_top_down(root)):
        as_leaf = _leaf_errors(node.totals)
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
