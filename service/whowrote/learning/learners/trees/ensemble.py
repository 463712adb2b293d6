"""The tree scorer: binary trees in flat arrays, whose score is the sum of the values of the leaves reached."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from whowrote.arrays import Array, Flags, Floats, Ints
from whowrote.features.counts import Counts
from whowrote.learning.checks import require, require_indices, require_numbers
from whowrote.learning.learners.scorer import Columns, Examples, ExplainedScores, PathTest, Terms

# These two trade memory and wasted steps against numpy calls, and change no answer.
_ROWS_AT_ONCE = 256
_LEVELS_BETWEEN_CHECKS = 4
# The most tests that an explanation lists.
_LONGEST_PATH = 200


class Step(NamedTuple):
    """A test, its outcome (`row[column] > threshold`), and what that adds to the label's score."""

    column: int
    threshold: float
    is_above: bool
    change: float


class Node(NamedTuple):
    """`children` are below and above the threshold, and a leaf has none. `values` are by class."""

    column: int
    threshold: float
    children: tuple[int, ...]
    weight: float
    values: Floats


class _Links(NamedTuple):
    """By node. A leaf leads to itself, so that all trees can be walked in step."""

    columns: Ints
    thresholds: Floats
    below: Ints


class _Values(NamedTuple):
    """A node's value for a class is its floor plus its entry, if it has one. Keys are `node * classes + class`."""

    keys: Ints
    entries: Floats
    starts: Ints
    floors: Floats
    weights: Floats


@dataclass(frozen=True)
class Trees:
    """Nodes are numbered level by level across all trees: split k has the children `trees + 2k` and the next.

    Only leaves store numbers, and only for the classes where those are not zero. Trees are of two kinds:

    - *Voting* (C4.5, forests): amounts are training weights. A node's are the sums of those under it, and its value is
      `(amount + smoothing) / (total + classes * smoothing) / trees`.
    - *Additive* (LADTree): each tree is one test under its preconditions. Amounts are logits, splits are worth
      zero, and `leaf_weights`, empty for voting trees, holds the training weight of each leaf.

    Crediting a split's change in value to its column is from Saabas, "Interpreting random forests" (2014).
    """

    shape: Ints  # trees, classes
    smoothing: Floats  # one number
    split_bits: Array  # a bit for each node, set unless it is a leaf
    split_columns: Ints
    split_thresholds: Floats
    leaf_sizes: Ints  # how many of the classes and amounts belong to each leaf
    leaf_classes: Ints
    leaf_amounts: Floats
    leaf_weights: Floats

    @cached_property
    def base(self) -> Floats:
        """The scores before any test."""
        return self._sum_values(np.arange(self._trees)[None]).ravel()

    def scores(self, table: Floats) -> Floats:
        """(rows, classes). A row's scores do not depend on the other rows."""
        blocks = [self._sum_values(self._walk(block)[-1]) for block in _blocks(table)]
        return np.concatenate(blocks) if blocks else np.empty((0, self._classes))

    def contributions(self, table: Floats, label: int) -> Floats:
        """By column, such that `base[label] + contributions.sum()` is the rows' mean score for the label."""
        totals = np.zeros(table.shape[1])
        for block in _blocks(table):
            visited = np.stack(self._walk(block))
            moved = visited[:-1] != visited[1:]
            parents, children = visited[:-1][moved], visited[1:][moved]
            changes = self._value(children, label) - self._value(parents, label)
            totals += np.bincount(self._links.columns[parents], changes, len(totals))
        return totals / max(len(table), 1)

    def path(self, row: Floats, label: int, most: int) -> list[Step]:
        """The tests that decide a row, in order. Of more than `most`, those that change the score most are kept.

        Voting trees give the path of the one whose leaf speaks most for the label; additive trees, every test reached.
        """
        visited = np.stack(self._walk(row[None]))[:, 0]
        moved = visited[:-1] != visited[1:]
        if self.is_additive:
            # A leaf without entries is where a failed precondition leads.
            leaves, starts = visited[-1], self._values.starts
            reached = np.flatnonzero((starts[leaves + 1] > starts[leaves]) & moved.any(axis=0))
            parents, children = visited[moved.sum(axis=0)[reached] - 1, reached], leaves[reached]
        else:
            tree = self._value(visited[-1], label).argmax()
            parents, children = visited[:-1, tree][moved[:, tree]], visited[1:, tree][moved[:, tree]]
        changes = self._value(children, label) - self._value(parents, label)
        columns, thresholds, below = (by_node[parents] for by_node in self._links)
        return [
            Step(int(columns[at]), float(thresholds[at]), bool(children[at] > below[at]), float(changes[at]))
            for at in np.sort(np.argsort(-np.abs(changes), kind="stable")[:most])
        ]

    def importances(self, columns: int) -> Floats:
        """(classes, columns): over the column's splits, the sum of `a b / (a + b) * (above - below)`.

        `above` and `below` are the children's values, and `a` and `b` their shares of the training weight.
        """
        weights = self._values.weights
        below = np.arange(self._trees, len(weights), 2)
        reach = weights[below] * weights[below + 1] / (weights[below] + weights[below + 1])
        reach /= weights[: self._trees].mean()
        if self.is_additive:
            # A precondition is counted in its own tree, where both its children are leaves.
            reach[self._is_split[below] | self._is_split[below + 1]] = 0
        gaps = (self._value(below + 1, label) - self._value(below, label) for label in range(self._classes))
        return np.array([np.bincount(self.split_columns, reach * gap, columns) for gap in gaps], dtype=np.float64)

    def node(self, number: int) -> Node:
        """A tree's root has the tree's number."""
        links = self._links
        column, threshold, below = links.columns.item(number), links.thresholds.item(number), links.below.item(number)
        children = (below, below + 1) if self._is_split[number] else ()
        values = self._value(np.array([number]), np.arange(self._classes))
        return Node(column, threshold, children, self._values.weights.item(number), values)

    def check(self, columns: int, classes: int) -> None:
        splits, leaves = len(self.split_columns), len(self.leaf_sizes)
        roots = leaves - splits
        require("trees", roots > 0 and self.shape.tolist() == [roots, classes])
        require_indices("trees", self.split_columns, columns)
        require_indices("trees", self.leaf_sizes, classes + 1)
        require_indices("trees", self.leaf_classes, classes)
        require_numbers("trees", (1,), self.smoothing)
        require_numbers("trees", (splits,), self.split_thresholds)
        require_numbers("trees", (int(self.leaf_sizes.sum()),), self.leaf_classes, self.leaf_amounts)
        require_numbers("trees", (leaves if len(self.leaf_weights) else 0,), self.leaf_weights)
        require_numbers("trees", ((splits + leaves + 7) // 8,), self.split_bits, kinds="u")
        # A split that came after its own children would be walked for ever.
        nodes = np.flatnonzero(np.unpackbits(self.split_bits, count=splits + leaves))
        require("trees", len(nodes) == splits and (nodes < roots + 2 * np.arange(splits)).all())
        if not len(self.leaf_weights):
            totals = np.bincount(np.arange(leaves).repeat(self.leaf_sizes), self.leaf_amounts, leaves)
            require("trees", (self.leaf_amounts >= 0).all() and (totals + self.smoothing > 0).all())

    @property
    def _trees(self) -> int:
        return int(self.shape[0])

    @property
    def _classes(self) -> int:
        return int(self.shape[1])

    @property
    def is_additive(self) -> bool:
        return len(self.leaf_weights) > 0

    @cached_property
    def _is_split(self) -> Flags:
        return np.unpackbits(self.split_bits, count=len(self.split_columns) + len(self.leaf_sizes)).astype(bool)

    @cached_property
    def _links(self) -> _Links:
        nodes, splits = len(self._is_split), np.flatnonzero(self._is_split)
        links = _Links(np.zeros(nodes, np.intp), np.full(nodes, np.inf, np.float32), np.arange(nodes))
        links.columns[splits] = self.split_columns
        links.thresholds[splits] = self.split_thresholds
        links.below[splits] = self._trees + 2 * np.arange(len(splits))
        return links

    @cached_property
    def _values(self) -> _Values:
        nodes, leaves = len(self._is_split), np.flatnonzero(~self._is_split)
        keys: Ints = leaves.repeat(self.leaf_sizes) * self._classes + self.leaf_classes
        entries: Floats = self.leaf_amounts.astype(np.float64)
        if self.is_additive:
            floors: Floats = np.zeros(nodes)
            weights = self._with_ancestors(leaves, self.leaf_weights.astype(np.float64), 1)[1]
        else:
            keys, amounts = self._with_ancestors(keys, entries, self._classes)
            weights = np.bincount(keys // self._classes, amounts, nodes).astype(np.float64)
            smoothing = float(self.smoothing[0])
            scales = 1 / ((weights + smoothing * self._classes) * self._trees)
            entries, floors = amounts * scales[keys // self._classes], smoothing * scales
        starts = keys.searchsorted(np.arange(nodes + 1) * self._classes)
        # A last key beyond all others spares look-ups a bounds check.
        return _Values(np.append(keys, nodes * self._classes), np.append(entries, 0.0), starts, floors, weights)

    def _with_ancestors(self, keys: Ints, amounts: Floats, width: int) -> tuple[Ints, Floats]:
        """From the leaves' amounts, keyed `node * width + slot` in order, those of all nodes."""
        splits = np.flatnonzero(self._is_split)
        level_starts = [0, self._trees]
        while level_starts[-1] < len(self._is_split):
            level_starts.append(self._trees + 2 * int(splits.searchsorted(level_starts[-1])))
        cuts = keys.searchsorted(np.array(level_starts[1:-1], dtype=np.intp) * width)
        levels: list[tuple[Ints, Array]] = list(zip(np.split(keys, cuts), np.split(amounts, cuts), strict=True))
        for depth in range(len(levels) - 1, 0, -1):
            (child_keys, child_amounts), (leaf_keys, leaf_amounts) = levels[depth], levels[depth - 1]
            raised = splits[(child_keys // width - self._trees) // 2] * width + child_keys % width
            merged, places = np.unique(np.concatenate([raised, leaf_keys]), return_inverse=True)
            levels[depth - 1] = merged, np.bincount(places, np.concatenate([child_amounts, leaf_amounts]))
        return np.concatenate([level[0] for level in levels]), np.concatenate([level[1] for level in levels])

    def _walk(self, table: Floats) -> list[Ints]:
        """For each level, the node that each row has reached in each tree."""
        columns, thresholds, below = self._links
        cells, (rows, width) = table.astype(np.float32, copy=False).ravel(), table.shape
        offsets = (np.arange(rows) * width)[:, None]
        visited: list[Ints] = [np.arange(self._trees)[None].repeat(rows, axis=0)]
        while self._is_split.take(visited[-1]).any():
            for _ in range(_LEVELS_BETWEEN_CHECKS):
                nodes = visited[-1]
                places = columns.take(nodes) if rows == 1 else columns.take(nodes) + offsets
                visited.append(below.take(nodes) + (cells.take(places) > thresholds.take(nodes)))
        return visited

    def _value(self, nodes: Ints, label: int | Ints) -> Floats:
        values, wanted = self._values, nodes * self._classes + label
        places = values.keys.searchsorted(wanted)
        return values.floors[nodes] + np.where(values.keys[places] == wanted, values.entries[places], 0.0)

    def _sum_values(self, nodes: Ints) -> Floats:
        """From nodes by row and tree, the sum of their values by row and class."""
        values, rows, flat = self._values, len(nodes), nodes.ravel()
        starts = values.starts[flat]
        sizes = values.starts[flat + 1] - starts
        places = (starts - sizes.cumsum() + sizes).repeat(sizes) + np.arange(sizes.sum())
        row_starts = (np.arange(len(flat)) // self._trees * self._classes).repeat(sizes)
        cells = row_starts + values.keys[places] % self._classes
        sums = np.bincount(cells, values.entries[places], rows * self._classes).reshape(rows, -1)
        floors: Floats = values.floors[nodes].sum(axis=1, keepdims=True)
        return sums + floors


def _blocks(table: Floats) -> list[Floats]:
    return [table[start : start + _ROWS_AT_ONCE] for start in range(0, len(table), _ROWS_AT_ONCE)]


@dataclass(frozen=True)
class TreeScorer:
    columns: Columns
    trees: Trees

    @classmethod
    def fit(cls, examples: Examples, max_columns: int, grow: Callable[[Floats, Ints, Floats, int], Trees]) -> Self:
        """`grow` takes a table (segments, columns), each segment's class and weight, and the number of classes."""
        columns = examples.columns(max_columns)
        # Weights average 1, so that a leaf's least weight can be given in segments.
        weights = examples.weights / examples.weights.mean()
        return cls(columns, grow(columns.table(examples.counts), examples.truth, weights, examples.classes))

    def segment_scores(self, counts: Counts) -> Floats:
        return self.trees.scores(self.columns.table(counts))

    def weigh(self, counts: Counts) -> ExplainedScores:
        table, features = self.columns.table(counts), self.columns.features
        by_segment = self.trees.scores(table)
        scores = by_segment.mean(axis=0)

        def terms(label: int) -> Terms:
            # Each segment takes its own path. The one shown is the segment's that scores nearest the mean.
            typical = table[abs(by_segment[:, label] - scores[label]).argmin()]
            path = [
                PathTest(features.item(step.column), step.threshold, typical.item(step.column), step.change)
                for step in self.trees.path(typical, label, _LONGEST_PATH)
            ]
            contributions = self.trees.contributions(table, label)
            return Terms(self.trees.base.item(label), features, table.mean(axis=0), contributions, path=path)

        return ExplainedScores(scores, terms)

    def strengths(self) -> tuple[Ints, Floats]:
        return self.columns.features, self.trees.importances(len(self.columns.features))

    def check(self, features: int, classes: int) -> None:
        self.columns.check(features)
        self.trees.check(len(self.columns.features), classes)
