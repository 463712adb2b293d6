"""The tests of a tree model, by the names of their features."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from pydantic import BaseModel, Field

from whowrote.arrays import Floats
from whowrote.errors import InvalidInputError
from whowrote.learning.card import ModelId
from whowrote.learning.learners.trees.ensemble import Node, Trees, TreeScorer
from whowrote.learning.model import Model


class TreeCondition(BaseModel):
    family: str = Field(examples=["word"])
    feature: str = Field(examples=["whilst"])
    is_rate: bool = Field(description="Whether the threshold is a count per 100 words, and not a measure's own value.")
    threshold: float
    is_above: bool = Field(description="True for more than the threshold, and false for at most that.")


class TreeNode(BaseModel):
    parent: int | None = Field(description="A position in `nodes`, before this one. Null for the root.")
    condition: TreeCondition | None = Field(description="What takes a segment from the parent to here.")
    share: float = Field(description="How much of the training weight came here.")
    values: list[float] = Field(description="By label. An open-set model has one more, for none of them.")


class ModelTree(BaseModel):
    model: ModelId
    is_additive: bool = Field(
        description="True for a LADTree: a segment follows every condition that it meets, and its scores are the sum "
        "of those nodes' `values`. Otherwise it reaches one leaf, whose `values` are the labels' shares there."
    )
    trees: int = Field(description="More than 1 for a forest, whose scores are the mean of its trees'.")
    labels: list[str]
    nodes: list[TreeNode] = Field(description="The root, then the two sides of each test.")
    is_complete: bool = Field(description="False if nodes were left out for `max_nodes`.")


def describe_tree(model: Model, index: int, max_nodes: int) -> ModelTree:
    scorer = model.classifier.scorer
    if not isinstance(scorer, TreeScorer):
        raise InvalidInputError(f"{model.name} has no tree: its learner is {model.recipe.learner.kind}.", "ref")
    trees = scorer.trees
    count = 1 if trees.is_additive else int(trees.shape[0])
    if index >= count:
        raise InvalidInputError(f"The last tree of {model.name} has the index {count - 1}.", "index")
    every = _additive_branches(trees) if trees.is_additive else _voting_branches(trees, index)
    # An odd number, so that no test loses one of its sides.
    branches = list(islice(every, (max_nodes - 1) | 1))

    def condition(branch: _Branch) -> TreeCondition | None:
        if branch.test is None:
            return None
        block, position = model.extractor.block_of(scorer.columns.features.item(branch.test.column))
        return TreeCondition(
            family=block.spec.family,
            feature=block.names[position],
            is_rate=block.is_count,
            threshold=branch.test.threshold,
            is_above=branch.is_above,
        )

    return ModelTree(
        model=model.identity,
        is_additive=trees.is_additive,
        trees=count,
        labels=model.labels,
        nodes=[
            TreeNode(
                parent=branch.parent,
                condition=condition(branch),
                share=branch.weight / branches[0].weight,
                values=branch.values.tolist(),
            )
            for branch in branches
        ],
        is_complete=next(every, None) is None,
    )


class _Branch(NamedTuple):
    """The side of `test` that is taken. The root comes first, and has no parent and no test."""

    parent: int | None
    test: Node | None
    is_above: bool
    weight: float
    values: Floats


def _voting_branches(trees: Trees, index: int) -> Iterator[_Branch]:
    """One tree, level by level. Its values are the classes' shares, as if it voted alone."""
    count, root = int(trees.shape[0]), trees.node(index)
    yield _Branch(None, None, False, root.weight, root.values * count)
    waiting, listed = deque([(0, root)]), 1
    while waiting:
        parent, test = waiting.popleft()
        for is_above, child in enumerate(map(trees.node, test.children)):
            yield _Branch(parent, test, bool(is_above), child.weight, child.values * count)
            waiting.append((listed, child))
            listed += 1


def _additive_branches(trees: Trees) -> Iterator[_Branch]:
    """The one alternating tree, in the order that it grew. Each test is stored under its preconditions."""
    yield _Branch(None, None, False, trees.node(0).weight, trees.base)
    places: dict[tuple[int, int, float, int], int] = {}
    for number in range(int(trees.shape[0])):
        parent, test = 0, trees.node(number)
        sides = [*map(trees.node, test.children)]
        while onward := [is_above for is_above, side in enumerate(sides) if side.children]:
            parent, test = places[parent, test.column, test.threshold, onward[0]], sides[onward[0]]
            sides = [*map(trees.node, test.children)]
        for is_above, side in enumerate(sides):
            places.setdefault((parent, test.column, test.threshold, is_above), 1 + 2 * number + is_above)
            yield _Branch(parent, test, bool(is_above), side.weight, side.values)
