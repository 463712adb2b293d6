"""The tests of a tree model, by the names of their features."""

from itertools import islice

from pydantic import BaseModel, Field

from whowrote.errors import InvalidInputError
from whowrote.learning.card import ModelId
from whowrote.learning.learners.trees.ensemble import TreeScorer
from whowrote.learning.learners.trees.outline import Branch, additive_branches, voting_branches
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
    every = additive_branches(trees) if trees.is_additive else voting_branches(trees, index)
    # An odd number, so that no test loses one of its sides.
    branches = list(islice(every, (max_nodes - 1) | 1))

    def condition(branch: Branch) -> TreeCondition | None:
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
