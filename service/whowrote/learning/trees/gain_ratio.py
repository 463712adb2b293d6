"""C4.5's choice of a split, exact, in time proportional to the number of cells that are not zero."""

from typing import NamedTuple, Self

import numpy as np

from whowrote.arrays import Floats, Ints

TOLERANCE = 1e-6
_GAIN_SLACK = 1e-3
_NO_WEIGHT = 1e-9
_MIN_SIDE_SHARE = 0.1
_MIN_SIDE_CAP = 25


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
    weights, mixing = _weigh(cells, row_weights, totals)
    below = weights.cumsum() - cells.columns * total
    min_side = _min_side(total / len(totals), min_leaf) - TOLERANCE
    # Cells of no weight stand for zeros that this node lacks, and a cut beside them would be counted twice.
    real = np.flatnonzero(weights)
    values, below = cells.values.take(real), below.take(real)
    # The last cell of a column has nothing above it, so no cut spans two columns.
    cuts = np.flatnonzero(((below >= min_side) & (below <= total - min_side))[:-1] & (values[:-1] != values[1:]))
    if not len(cuts):
        return None

    places, below = real.take(cuts), below.take(cuts)
    split_information = _information(below, total)
    gains = (split_information - mixing.take(places)) / total
    columns = cells.columns.take(places)
    starts = np.concatenate([[0], np.flatnonzero(columns[1:] != columns[:-1]) + 1])
    counts = np.diff(starts, append=len(cuts))
    near_best = np.flatnonzero(gains >= np.maximum.reduceat(gains, starts).repeat(counts) - TOLERANCE)
    best = near_best[near_best.searchsorted(starts)]
    corrected = gains[best] - np.log2(counts) / total
    best, corrected = best[corrected > TOLERANCE], corrected[corrected > TOLERANCE]
    if not len(best):
        return None

    ratios = np.where(corrected >= corrected.mean() - _GAIN_SLACK, corrected * total / split_information[best], 0.0)
    winner = best[np.argmax(ratios >= ratios.max() - min(TOLERANCE, ratios.max() / 2))]
    return Cut(int(columns[winner]), (float(values[cuts[winner]]) + float(values[cuts[winner] + 1])) / 2)


def _min_side(weight_per_class: float, min_leaf: int) -> float:
    """C4.5 applies the cap last, so in a large node it overrides a `min_leaf` above 25."""
    share = _MIN_SIDE_SHARE * weight_per_class
    return min_leaf if share <= min_leaf + TOLERANCE else min(share, _MIN_SIDE_CAP)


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
