import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from tests.samples import LETTER, NOVEL, SPANISH, synthetic_rows
from whowrote.features.extractor import Extractor, FeatureSpec
from whowrote.features.family import FamilySpec
from whowrote.learning.learners.linear import tf_idf
from whowrote.text.hashing import KeyIndex
from whowrote.text.passage import Passage
from whowrote.text.text import Text

TEXTS = [LETTER, NOVEL, SPANISH, LETTER[:200] + " 😀 señor 😀", *(row["text"] for row in synthetic_rows(2))]
PASSAGES = [Text(text).normal for text in TEXTS]
ORACLES = {
    "word": {"token_pattern": r"[^\W_]+(?:'[^\W_]+)*|\S"},
    "char": {"analyzer": "char", "lowercase": False},
}


def learn(by_author, min_authors=1, **family):
    return Extractor.learn(FeatureSpec(families=[FamilySpec(**family)], min_authors=min_authors), by_author)


@pytest.mark.parametrize(
    ("family", "shortest", "longest"), [("word", 1, 2), ("word", 2, 4), ("char", 1, 4), ("char", 3, 5)]
)
def test_vectors_equal_scikit_learns(family, shortest, longest):
    oracle = TfidfVectorizer(ngram_range=(shortest, longest), min_df=2, sublinear_tf=True, **ORACLES[family])
    expected = oracle.fit_transform([passage.string for passage in PASSAGES]).toarray()
    extractor = learn([[p] for p in PASSAGES], family=family, shortest=shortest, longest=longest)
    names = list(extractor.blocks[0].names)
    assert sorted(names) == list(oracle.get_feature_names_out())
    columns = [oracle.vocabulary_[name] for name in names]

    counts = extractor.count(PASSAGES)
    actual = np.zeros_like(expected)
    rows = np.arange(counts.segments).repeat(counts.sizes[:, 0])
    actual[rows, counts.features] = tf_idf(counts, oracle.idf_[columns, None].astype(np.float32))
    np.testing.assert_allclose(actual, expected[:, columns], atol=3e-7)


@given(st.text("abAB '.😀", max_size=60), st.sampled_from(["word", "char"]))
def test_a_feature_is_located_as_often_as_it_is_counted(string, family):
    passage = Text(string).normal
    (block,) = learn([[passage, passage]], family=family, longest=3).blocks
    features, counts = block.count(passage)
    assert len(features) == len(block.names)
    for feature, count in zip(features.tolist(), counts.tolist(), strict=True):
        found = [passage.string[start:end] for start, end in block.locate(feature, passage, 99)]
        assert len(found) == count
        assert {f.lower().replace(" ", "") for f in found} == {block.names[feature].lower().replace(" ", "")}


def test_features_of_few_authors_are_left_out():
    prolific = [Passage.of("shared private")] * 50
    others = [[Passage.of("shared")]] * 4
    assert list(learn([prolific, *others], min_authors=5, family="word").blocks[0].names) == ["shared"]


def test_the_most_widespread_features_are_kept():
    passages = [Passage.of(string) for string in ("a a a a a b c", "a b c", "b c", "c")]
    assert list(learn([passages], family="word", max_features=2).blocks[0].names) == ["c", "b"]


@given(st.sets(st.integers(0, 2**64 - 2) | st.integers(0, 40)), st.lists(st.integers(0, 40)))
def test_the_key_index_agrees_with_a_list(members, others):
    keys, queries = list(members), [*others, *members]
    found, positions = KeyIndex(np.array(keys, np.uint64)).find(np.array(queries, np.uint64))
    expected = [(at, keys.index(query)) for at, query in enumerate(queries) if query in members]
    assert list(zip(found.tolist(), positions.tolist(), strict=True)) == expected
