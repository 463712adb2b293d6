"""From trees as the learners grow them to the compact arrays of `Trees`."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from whowrote.arrays import Flags, Floats, Ints
from whowrote.learning.learners.trees.ensemble import Trees

LEAF = -1


class Grown(NamedTuple):
    """One tree by node, the root first. A leaf's children are `LEAF`, and only leaves' amounts and weights are read."""

    children: Ints  # by node: below, above
    columns: Ints
    thresholds: Floats
    amounts: Floats  # by node and class
    weights: Floats | None = None  # of additive trees


def pack(trees: Iterable[Grown], *, smoothing: float = 0.0, half_precision: bool = False) -> Trees:
    """Trees are made sparse one at a time, because a forest's dense amounts may not fit in memory."""
    roots, children, columns, thresholds, owners, labels, amounts, weights = [], [], [], [], [], [], [], []
    nodes = classes = 0
    for tree in trees:
        is_leaf = tree.children[:, :1] == LEAF
        owner, label = np.nonzero((tree.amounts != 0) & is_leaf)
        roots.append(nodes)
        children.append(np.where(is_leaf, LEAF, tree.children + nodes))
        columns.append(tree.columns)
        thresholds.append(tree.thresholds)
        owners.append(owner + nodes)
        labels.append(label)
        amounts.append(tree.amounts[owner, label])
        if tree.weights is not None:
            weights.append(tree.weights)
        nodes, classes = nodes + len(is_leaf), tree.amounts.shape[1]

    order, is_split = _level_order(np.array(roots), np.concatenate(children))
    splits, leaves, all_owners = order[is_split], order[~is_split], np.concatenate(owners)
    entry_order = np.argsort(np.argsort(order)[all_owners], kind="stable")
    return Trees(
        shape=np.array([len(roots), classes], dtype=np.int32),
        smoothing=np.array([smoothing], dtype=np.float32),
        split_bits=np.packbits(is_split),
        split_columns=_narrowed(np.concatenate(columns)[splits]),
        split_thresholds=_rounded_down(np.concatenate(thresholds)[splits]),
        leaf_sizes=_narrowed(np.bincount(all_owners, minlength=nodes)[leaves]),
        leaf_classes=_narrowed(np.concatenate(labels)[entry_order]),
        leaf_amounts=_shortened(np.concatenate(amounts)[entry_order], half_precision),
        leaf_weights=(np.concatenate(weights)[leaves] if weights else np.empty(0)).astype(np.float32),
    )


def _level_order(roots: Ints, children: Ints) -> tuple[Ints, Flags]:
    levels = [roots]
    while len(levels[-1]):
        following = children[levels[-1]].ravel()
        levels.append(following[following != LEAF])
    order = np.concatenate(levels)
    return order, children[order, 0] != LEAF


def _narrowed(counts: Ints) -> Ints:
    return counts.astype(np.min_scalar_type(counts.max(initial=0)))


def _shortened(amounts: Floats, half_precision: bool) -> Floats:
    half = np.finfo(np.float16)
    if half_precision and half.smallest_normal <= amounts.min() and amounts.max() <= half.max:
        return amounts.astype(np.float16)
    return amounts.astype(np.float32)


def _rounded_down(thresholds: Floats) -> Floats:
    """A float32 is above a threshold exactly when it is above the largest float32 that does not exceed it."""
    nearest = thresholds.astype(np.float32)
    return np.where(nearest > thresholds, np.nextafter(nearest, np.float32(-np.inf)), nearest)
