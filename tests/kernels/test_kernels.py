"""The compiled kernels against their numpy definitions, bit for bit."""

import os
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whowrote import kernels
from whowrote.kernels import loops, portable
from whowrote.text.characters import KIND, LOWER, encode
from whowrote.text.hashing import KeyIndex

pytestmark = pytest.mark.skipif(not kernels.ARE_COMPILED and not os.environ.get("CI"), reason="no C compiler")

TEXTS = st.text(st.sampled_from("ab1 '’.É中😀\u0301") | st.characters(), max_size=60)
KEYS = st.lists(st.sampled_from([0, 1, 2, 2**63, 2**64 - 1]) | st.integers(0, 2**64 - 1), max_size=40)
SEEDS = st.integers(0, 2**32)


def bits(result):
    if isinstance(result, tuple):
        return [bits(each) for each in result]
    return result if isinstance(result, list) else (result.dtype, result.shape, result.tobytes())


def agreed(name, *arguments):
    result = getattr(loops, name)(*arguments)
    assert bits(result) == bits(getattr(portable, name)(*arguments))
    return result


def test_the_install_compiled_them():
    assert loops is not portable


@given(TEXTS, st.integers(1, 4), st.integers(0, 4))
def test_tokens_and_their_keys(text, shortest, more):
    codes = encode(text)
    _, starts, _ = agreed("token_edges", codes, KIND)
    keys = agreed("run_keys", codes, LOWER, starts, np.array([3, 2**64 - 5, 7, 11], np.uint64))
    for units in (codes, keys, keys[::-1]):
        agreed("ngram_keys", units, shortest, shortest + more)


@given(KEYS, KEYS, st.integers(0, 5))
def test_finding_keys(known, others, most):
    index, keys = KeyIndex(np.unique(np.array(known, np.uint64))), np.array(others + known, np.uint64)
    found, _ = agreed("find_keys", keys, index._keys, index._positions, index._bucket_starts)
    assert found.tolist() == [place for place, key in enumerate(others + known) if key in known]
    agreed("first_places", keys, known[0] if known else 0, most)


@given(st.lists(st.integers(0, 9), max_size=50))
def test_counting(features):
    distinct, counts = agreed("count_distinct", np.array(features, np.int32), 10)
    assert dict(zip(distinct.tolist(), counts.tolist(), strict=True)) == {f: features.count(f) for f in features}


@given(SEEDS, st.lists(st.sampled_from([0, 1, 7, 900]), min_size=1, max_size=5), st.integers(1, 10))
def test_scoring(seed, sizes, classes):
    random = np.random.default_rng(seed)
    rows = (random.normal(size=(50, classes + 1)) * random.integers(0, 2, (50, 1))).astype(np.float32)
    features, damped = random.integers(0, 50, sum(sizes), np.int32), random.random(sum(sizes), np.float32)
    agreed("weighted_sums", features, agreed("tf_idf", features, damped, np.array(sizes, np.int32), rows), rows)


@given(st.lists(st.integers(-5, 5), max_size=80), st.integers(1, 30))
def test_the_strongest(values, most):
    ranked = sorted((place for place, value in enumerate(values) if value), key=lambda place: -abs(values[place]))
    assert agreed("strongest", np.array(values, np.float32), most, 0.5) == ranked[:most]


ROWS = np.ones((3, 2), np.float32)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("token_edges", ([2**21], KIND)),
        ("run_keys", ([97], LOWER, [1], [1])),
        ("run_keys", ([97], LOWER, [0], [])),
        ("ngram_keys", ([97], 0, 1)),
        ("find_keys", ([5], [1], [], [0, 0])),
        ("find_keys", ([5], np.array([2**64 - 1], np.uint64), [], [9, 9])),
        ("count_distinct", ([3], 3)),
        ("tf_idf", ([-1], [1], [1], ROWS)),
        ("tf_idf", ([0], [1], [2], ROWS)),
        ("tf_idf", ([0], [], [1], ROWS)),
        ("weighted_sums", ([3], [1], ROWS)),
        ("weighted_sums", ([0], [1], ROWS[0])),
    ],
)
def test_nothing_is_read_outside_an_array(name, arguments):
    with pytest.raises((IndexError, ValueError)):
        getattr(loops, name)(*arguments)


def test_no_reference_is_kept():
    features = np.zeros(3, np.int32)
    before = sys.getrefcount(features)
    distinct, _ = loops.count_distinct(features, 1)
    with pytest.raises(IndexError):
        loops.count_distinct(features, 0)
    assert (sys.getrefcount(features), sys.getrefcount(distinct)) == (before, 2)
