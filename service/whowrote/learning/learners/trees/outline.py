"""A tree as a person reads it: branches that each hang under an earlier one."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from whowrote.arrays import Floats
from whowrote.learning.learners.trees.ensemble import Node, Trees


class Branch(NamedTuple):
    """The side of `test` that is taken. The root comes first, and has no parent and no test."""

    parent: int | None
    test: Node | None
    is_above: bool
    weight: float
    values: Floats


def voting_branches(trees: Trees, index: int) -> Iterator[Branch]:
    """One tree, level by level. Its values are the classes' shares, as if it voted alone."""
    count, root = int(trees.shape[0]), trees.node(index)
    yield Branch(None, None, False, root.weight, root.values * count)
    waiting, listed = deque([(0, root)]), 1
    while waiting:
        parent, test = waiting.popleft()
        for is_above, child in enumerate(map(trees.node, test.children)):
            yield Branch(parent, test, bool(is_above), child.weight, child.values * count)
            waiting.append((listed, child))
            listed += 1


def additive_branches(trees: Trees) -> Iterator[Branch]:
    """The one alternating tree, in the order that it grew. It is stored as a chain of guards for each test."""
    yield Branch(None, None, False, trees.node(0).weight, trees.base)
    places: dict[tuple[int, int, float, int], int] = {}
    for number in range(int(trees.shape[0])):
        parent, test = 0, trees.node(number)
        sides = [*map(trees.node, test.children)]
        while onward := [is_above for is_above, side in enumerate(sides) if side.children]:
            parent, test = places[parent, test.column, test.threshold, onward[0]], sides[onward[0]]
            sides = [*map(trees.node, test.children)]
        for is_above, side in enumerate(sides):
            places.setdefault((parent, test.column, test.threshold, is_above), 1 + 2 * number + is_above)
            yield Branch(parent, test, bool(is_above), side.weight, side.values)
