import numpy as np
import pytest

from tests.samples import HABITS, synthetic_documents, synthetic_rows, synthetic_text
from whowrote.analysis.profile.tree import describe_tree
from whowrote.learning.recipe import Recipe
from whowrote.learning.training import train
from whowrote.text.text import Text


def followed(tree, rates):
    """The scores that a reader of the nodes would work out."""
    reached = [0]
    for at, node in enumerate(tree.nodes[1:], 1):
        test = node.condition
        if node.parent in reached and (rates[test.family, test.feature] > test.threshold) == test.is_above:
            reached.append(at)
    return np.sum([tree.nodes[at].values for at in (reached if tree.is_additive else reached[-1:])], axis=0)


@pytest.mark.parametrize(
    "learner", [{"kind": "c45"}, {"kind": "forest", "trees": 4}, {"kind": "ladtree", "rounds": 25}]
)
def test_following_the_nodes_gives_the_models_scores(learner):
    recipe = Recipe(target="author", folds=2, learner=learner, features={"families": [{"family": "word"}]})
    model = train(recipe, synthetic_documents(synthetic_rows(20, strength=0.02)))
    trees = [describe_tree(model, index, 10_000) for index in range(learner.get("trees", 1))]
    assert all(tree.is_complete and any(node.parent for node in tree.nodes) for tree in trees)
    scorer = model.classifier.scorer
    names = [
        (block.spec.family, block.names[at]) for block, at in map(model.extractor.block_of, scorer.columns.features)
    ]
    for seed in range(30):
        counts = model.extractor.extract(Text(synthetic_text([*HABITS.values()][seed % 3], seed, strength=0.02)))
        rates = dict(zip(names, scorer.columns.table(counts)[0].tolist(), strict=True))
        assert np.mean([followed(tree, rates) for tree in trees], axis=0) == pytest.approx(scorer.weigh(counts).scores)


@pytest.mark.parametrize(("most", "given"), [(1, 1), (2, 1), (7, 7), (8, 7)])
def test_a_cut_tree_keeps_both_sides_of_each_test(client, most, given):
    tree = client.get(f"/v1/models/author-en-literary-tree/tree?index=3&max_nodes={most}").json
    assert (len(tree["nodes"]), tree["is_complete"]) == (given, False)
    assert len(tree["nodes"][0]["values"]) == len(tree["labels"]) + 1


@pytest.mark.parametrize(("path", "field"), [("svm/tree", "ref"), ("tree/tree?index=1", "index")])
def test_a_tree_that_is_not_there_is_refused(client, path, field):
    response = client.get(f"/v1/models/gender-en-modern-{path}")
    assert (response.status_code, response.json["errors"][0]["field"]) == (422, field)
