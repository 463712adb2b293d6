"""The compiled kernels against their numpy definitions, bit for bit."""

import os
import re
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whowrote import kernels
from whowrote.kernels import loops, portable
from whowrote.learning.calibration.by_length import BREAKPOINTS
from whowrote.text.characters import KIND, LOWER, decode, encode
from whowrote.text.hashing import KeyIndex
from whowrote.text.tokens import tokenise

pytestmark = pytest.mark.skipif(not kernels.ARE_COMPILED and not os.environ.get("CI"), reason="no C compiler")

TEXTS = st.text(st.sampled_from("ab1 '’.É中😀\u0301") | st.characters(), max_size=60)
KEYS = st.lists(st.sampled_from([0, 1, 2, 2**63, 2**64 - 1]) | st.integers(0, 2**64 - 1), max_size=40)
SEEDS = st.integers(0, 2**32)


def bits(result):
    if isinstance(result, tuple):
        return [bits(each) for each in result]
    return (result.dtype, result.shape, result.tobytes()) if isinstance(result, np.ndarray) else result


def agreed(name, *arguments):
    result = getattr(loops, name)(*arguments)
    assert bits(result) == bits(getattr(portable, name)(*arguments))
    return result


def test_the_install_compiled_them():
    assert loops is not portable
    assert [name for name in dir(loops) if not name.startswith("_")] == portable.__all__


@given(st.text("a -", max_size=12))
def test_spacing(text):
    codes = encode(text)
    assert decode(codes[agreed("single_spaces", codes)]) == " ".join(text.split())
    assert decode(codes[agreed("unwrapped", codes)]) == re.sub(r"(?<=[^ ]-) | (?=--)", "", text)


@given(TEXTS, st.integers(1, 4), st.integers(0, 4))
def test_tokens_and_their_keys(text, shortest, more):
    codes = encode(text)
    _, starts, _ = agreed("token_edges", codes, KIND)
    keys = agreed("run_keys", codes, LOWER, starts, np.array([3, 2**64 - 5, 7, 11], np.uint64))
    for units in (codes, keys, keys[::-1]):
        agreed("ngram_keys", units, shortest, shortest + more)


@given(st.text("a1 =(/_é中", max_size=12))
def test_oddities(text):
    tokens = tokenise(encode(text))
    _, numbers = agreed("count_oddities", tokens.codes, tokens.kinds, tokens.starts, tokens.ends)
    assert numbers == len(re.findall(r"(?<![a1é])1", text))


@given(KEYS, KEYS, st.integers(1, 13))
def test_finding_and_counting_keys(known, others, length):
    index, keys = KeyIndex(np.unique(np.array(known, np.uint64))), np.array(others + known, np.uint64)
    found, _ = agreed("find_keys", keys, index._keys, index._positions, index._bucket_starts)
    assert found.tolist() == [place for place, key in enumerate(others + known) if key in known]
    distinct, counts = agreed("count_keys", keys, index._keys, index._positions, index._bucket_starts)
    named = [sorted(set(known))[position] for position in distinct]
    assert dict(zip(named, counts.tolist(), strict=True)) == Counter(key for key in others + known if key in known)
    assert agreed("distinct_keys", keys) == len(set(others + known))
    assert len(agreed("window_keys", keys, length)) == max(len(keys) - length + 1, 0)


@given(SEEDS, st.lists(st.sampled_from([0, 1, 7, 900]), min_size=1, max_size=5), st.integers(0, 10))
def test_scoring(seed, sizes, classes):
    random = np.random.default_rng(seed)
    rows = (random.normal(size=(50, classes + 1)) * random.integers(0, 2, (50, 1))).astype(np.float32)
    features, damped = random.integers(0, 50, sum(sizes), np.int32), random.random(sum(sizes), np.float32)
    values, sums = agreed("weigh", features, damped, np.array(sizes, np.int32), rows)
    for column, total in enumerate(sums, 1):
        assert agreed("terms", features, values, rows, column, -1)[0].sum() == pytest.approx(-total, abs=1e-9)
    flags = random.integers(0, 2, 50, np.uint8)
    parts = [agreed("flagged_sums", features, values, rows, own) for own in (flags, 1 - flags)]
    assert sum(parts) == pytest.approx(sums, abs=1e-9)


@given(SEEDS, st.integers(2, 12), st.sampled_from([0.1, 3, 200]))
def test_calibrating(seed, classes, scale):
    random = np.random.default_rng(seed)
    tables = random.normal(size=(3, 4, 1 + 2 * (2 * classes + len(BREAKPOINTS))))
    tables[..., 0] = np.arange(4)
    parts = [(random.random(), table[: 1 + seed % 4]) for table in tables[: 1 + seed % 3]]
    scores, priors = scale * random.normal(size=classes), random.random(classes)
    probabilities = agreed("calibrate", scores, random.integers(-2, 9) / 2, parts, BREAKPOINTS, priors.sum(), priors)
    assert probabilities.sum() == pytest.approx(1)


@pytest.mark.parametrize("score", [np.nan, np.inf])
def test_calibrating_hides_no_broken_score(score):
    parts = [(1.0, np.ones((1, 1 + 2 * (4 + len(BREAKPOINTS)))))]
    assert np.isnan(loops.calibrate(np.array([score, 0]), 0, parts, BREAKPOINTS, 0, np.zeros(2))).all()


@pytest.mark.parametrize("known", [0, 3, 2000])
def test_counting_very_many_keys(known):
    keys = loops.ngram_keys(np.random.default_rng(0).integers(0, 50_000, 300_000), 1, 1)
    index = KeyIndex(np.unique(keys[:known]))
    _, counts = agreed("count_keys", keys, index._keys, index._positions, index._bucket_starts)
    assert counts.sum() == np.isin(keys, keys[:known]).sum()


@given(st.text("ab .", min_size=1, max_size=30), st.integers(0, 4), st.integers(0, 1), st.data())
def test_spans(text, most, further, data):
    tokens, offsets = tokenise(encode(text)), np.arange(len(text) + 1, dtype=np.int32)
    keys = tokens.ngram_keys(further + 1)
    found = agreed("find_spans", keys, keys.item(0) if len(keys) else 0, most, tokens.starts, tokens.ends, further)
    assert len(found) == min(most, np.count_nonzero(keys == keys[:1]))
    assert agreed("map_spans", found, offsets[:-1], offsets[1:]) == [list(span) for span in found]
    places = st.integers(0, len(text) - 1)
    ours, theirs = np.zeros((2, len(tokens) + 2), np.uint8)
    for pairs in data.draw(st.lists(st.lists(st.tuples(places, places), max_size=4), max_size=4)):
        arguments = [(min(pair), max(pair) + 1) for pair in pairs], tokens.codes, tokens.starts
        assert loops.claim_tokens(*arguments, ours) is portable.claim_tokens(*arguments, theirs)
        assert ours.tolist() == theirs.tolist()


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
        ("count_keys", ([5], [1], [], [0, 0])),
        ("weigh", ([-1], [1], [1], ROWS)),
        ("weigh", ([0], [1], [2], ROWS)),
        ("weigh", ([0], [], [1], ROWS)),
        ("weigh", ([0], [1], [1], ROWS[0])),
        ("terms", ([3], [1], ROWS, 1, 1)),
        ("terms", ([0], [1], ROWS, 2, 1)),
        ("flagged_sums", ([3], [1], ROWS, [1, 1, 1])),
        ("flagged_sums", ([2], [1], ROWS, [1])),
        ("count_oddities", ([97], [3], [1], [2])),
        ("calibrate", ([0, 0], 0, [(1.0, [[1]])], BREAKPOINTS, 0, [0, 0])),
        ("calibrate", ([0, 0], 0, [(1.0,)], BREAKPOINTS, 0, [0, 0])),
        ("calibrate", ([0, 0], 0, [], BREAKPOINTS, 0, [0])),
        ("find_spans", ([5], 5, 1, [0], [1], 1)),
        ("map_spans", ([(0, 2)], [0], [1])),
        ("map_spans", ([(0,)], [0], [1])),
        ("claim_tokens", ([(0, 1)], [97], [0], np.zeros(1, np.uint8))),
        ("claim_tokens", ([(0, 1)], [97], [0], [0, 0, 0])),
    ],
)
def test_nothing_is_read_outside_an_array(name, arguments):
    with pytest.raises((IndexError, ValueError)):
        getattr(loops, name)(*arguments)


def test_no_reference_is_kept():
    features = np.zeros(3, np.int32)
    before = sys.getrefcount(features)
    values, _ = loops.weigh(features, [1, 1, 1], [3], ROWS)
    with pytest.raises(IndexError):
        loops.weigh(features, [1, 1, 1], [4], ROWS)
    assert (sys.getrefcount(features), sys.getrefcount(values)) == (before, 2)
