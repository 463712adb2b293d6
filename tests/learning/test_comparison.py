from benchmarks.comparison import cross_validate, train_and_test, with_families
from tests.samples import HABITS, synthetic_documents, synthetic_rows
from whowrote.features.extractor import FeatureSpec
from whowrote.learning.data.sample import prepare
from whowrote.learning.recipe import Recipe

RECIPE = Recipe(target="author", folds=3, features=FeatureSpec(families=[{"family": "char"}, {"family": "word"}]))
DOCUMENTS = synthetic_documents(synthetic_rows(strength=0.2))


def test_a_narrowed_sample_equals_one_counted_alone():
    narrowed = with_families(prepare(RECIPE, DOCUMENTS), "word")
    alone = prepare(Recipe(target="author", features=FeatureSpec(families=[{"family": "word"}])), DOCUMENTS)
    assert narrowed.extractor.fingerprint == alone.extractor.fingerprint
    for part in ("features", "values", "sizes"):
        ours, theirs = (getattr(sample.counts(sample.texts[5][0]), part).tolist() for sample in (narrowed, alone))
        assert ours == theirs


def test_comparisons_answer_in_order_and_find_the_habits():
    sample = with_families(prepare(RECIPE, DOCUMENTS, with_crops=False), "word")
    fresh = prepare(RECIPE, synthetic_documents(synthetic_rows(2, seed=1, strength=0.2)), sample.extractor)
    for result, each in ((cross_validate(RECIPE, sample), 12), (train_and_test(RECIPE, sample, fresh), 2)):
        assert result.answers == result.truth == [author for author in HABITS for _ in range(each)]
        assert (result.accuracy, result.majority_baseline) == (1, 1 / 3)
        assert set(HABITS["Ash"]) <= set(result.stable_features["Ash"])
