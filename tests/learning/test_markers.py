import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from benchmarks.rd import pairwise_rd
from whowrote.errors import InvalidInputError
from whowrote.learning.learners import markers


def first(targets, rows):
    return np.arange(rows) < targets


def test_rd_of_a_worked_example():
    # The differences are 1 (within), 4 and 3 (across): their mean is 8/3 and their variance 7/3.
    representativeness, distinctiveness = markers.rd(np.array([[1], [2], [5]]), first(2, 3))
    assert representativeness == pytest.approx([(8 / 3 - 1) / (7 / 3) ** 0.5])
    assert distinctiveness == pytest.approx([(3.5 - 8 / 3) / (7 / 3) ** 0.5])


@given(arrays(np.int64, st.tuples(st.integers(3, 12), st.integers(1, 4)), elements=st.integers(0, 9)), st.data())
def test_rd_equals_the_pairwise_definition(counts, data):
    targets = data.draw(st.integers(2, len(counts) - 1))
    is_target = np.array(data.draw(st.permutations(list(first(targets, len(counts))))))
    np.testing.assert_allclose(markers.rd(counts / 7, is_target), pairwise_rd(counts / 7, is_target), atol=1e-10)


def test_blocks_change_nothing_and_leave_the_table_alone(monkeypatch):
    table = np.asfortranarray(np.random.default_rng(0).random((20, 11)))
    before = table.copy()
    monkeypatch.setattr(markers, "_BLOCK_CELLS", 60)
    np.testing.assert_allclose(markers.rd(table, first(8, 20)), pairwise_rd(before, first(8, 20)), atol=1e-12)
    np.testing.assert_allclose(markers.cov(table), before.std(axis=0, ddof=1) / before.mean(axis=0))
    np.testing.assert_array_equal(table, before)


@pytest.mark.parametrize("value", [0.0, 0.1, 1e9 / 7])
def test_a_feature_that_never_varies_scores_zero(value):
    table, is_target = np.full((7, 1), value), first(3, 7)
    scores = [*markers.rd(table, is_target), markers.cov(table)]
    scores += [markers.zeta(table, is_target), markers.iota(table, is_target)]
    assert np.concatenate(scores).tolist() == [0] * 5


def test_zeta_and_iota_count_segments_not_uses():
    table = np.array([[9, 1, 0, 1], [1, 5, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 1, 1], [0, 0, 7, 0]])
    assert markers.zeta(table, first(4, 6)).tolist() == [0.75, 0.5, -0.75, -0.25]
    # The first is too common to be rare, and the reference has the last two.
    assert markers.iota(table, first(4, 6)).tolist() == [0, 0.5, 0, 0]


def test_iota_of_one_segment_is_what_only_it_holds():
    assert markers.iota(np.array([[1, 1, 0], [0, 1, 1]]), first(1, 2)).tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    ("score", "targets", "field"),
    [
        (markers.rd, 1, "target"),
        (markers.rd, 3, "reference"),
        (markers.zeta, 0, "target"),
        (markers.iota, 3, "reference"),
    ],
)
def test_a_side_that_is_too_small_is_named(score, targets, field):
    with pytest.raises(InvalidInputError, match=field) as raised:
        score(np.eye(3), first(targets, 3))
    assert raised.value.field == field


def test_cov_needs_two_documents():
    with pytest.raises(InvalidInputError, match="at least 2"):
        markers.cov(np.ones((1, 3)))
