import tracemalloc

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from benchmarks.rd import pairwise_rd
from whowrote.analysis import characteristic, word_counts
from whowrote.analysis.characteristic import characteristic_features
from whowrote.analysis.word_counts import count_words
from whowrote.errors import InvalidInputError, LimitError

TARGET = ["Upon upon the sea.", "upon, the hill upon", "the upon upon on"]
REFERENCE = ["on the sea, on", "On on on the the the the upon"]
# Uses in 100 words, in the five texts above.
RATES = {"upon": [50, 50, 50, 0, 12.5], "the": [25, 25, 25, 25, 50], "on": [0, 0, 25, 50, 37.5]}


def by_word(*arguments, **options):
    return {feature.feature: feature for feature in characteristic_features(*arguments, **options).features}


def test_rd_scores_rates_and_directions(monkeypatch):
    monkeypatch.setattr(word_counts, "_BLOCK_CELLS", 10)
    found = by_word(TARGET, REFERENCE, min_document_share=0.6)
    assert [(word, f.direction) for word, f in found.items()] == [
        ("upon", "preferred"),
        ("on", "avoided"),
        ("the", "avoided"),
    ]
    for word, rates in RATES.items():
        expected = pairwise_rd(np.array([rates]).T, np.arange(5) < 3).ravel()
        f = found[word]
        assert [f.representativeness, f.distinctiveness, f.score] == pytest.approx([*expected, expected.sum()])
        assert [f.target_rate, f.reference_rate] == pytest.approx([np.mean(rates[:3]), np.mean(rates[3:])])


def test_culling():
    assert set(by_word(TARGET, REFERENCE)) == {"upon", "the"}
    assert set(by_word(TARGET, REFERENCE, max_features=1)) == {"the"}
    assert len(by_word(TARGET, REFERENCE, min_document_share=0)) == 5
    assert list(by_word(TARGET, REFERENCE, top=1)) == ["upon"]
    # Exactly two thirds is enough.
    assert set(by_word(["a b", "a c"], ["b a"])) == {"a", "b"}


def test_cov_keeps_the_words_that_nearly_every_text_has():
    [(word, feature)] = by_word(TARGET, REFERENCE, "cov").items()
    assert (word, feature.score) == ("the", pytest.approx(125**0.5 / 30))


def test_zeta_lists_both_directions_by_size():
    found = [(word, round(f.score * 6), f.direction) for word, f in by_word(TARGET, REFERENCE, "zeta").items()]
    assert found == [("on", 4, "avoided"), ("upon", 3, "preferred"), ("hill", 2, "preferred"), ("sea", 1, "avoided")]


def test_iota_lists_only_what_the_reference_lacks():
    [(word, feature)] = by_word(TARGET, REFERENCE, "iota").items()
    assert (word, feature.score, feature.reference_share) == ("hill", pytest.approx(1 / 3), 0)


def test_zeta_cuts_long_texts_unasked():
    result = characteristic_features(["a " * 5999 + "b"], ["a"], "zeta")
    assert (result.target_segments, result.features[0].score) == (3, pytest.approx(1 / 3))


def test_segments_are_equal_and_stay_inside_their_text():
    counts = count_words(["a a a b b b b", "...", "a"], segment_words=3)
    assert counts.sources.tolist() == [0, 0, 2]
    assert counts.counts.toarray().tolist() == [[3, 0], [0, 4], [1, 0]]


def test_masked_names_count_as_words_but_are_never_listed():
    sides = ["Pip ran to Pip", "they saw Pip go"], ["they ran to sea"]
    assert "pip" in by_word(*sides, "zeta")
    masked = by_word(*sides, "zeta", mask_names=True)
    assert set(masked) == {"ran", "to", "they", "saw", "go", "sea"}
    assert masked["ran"].target_rate == 12.5


@pytest.mark.parametrize("method", ["rd", "cov"])
def test_a_rate_that_never_varies_scores_zero_whatever_the_lengths(method):
    found = by_word(["a b c " * 7, "a b c " * 11], ["a b c " * 13], method)
    assert [f.score for f in found.values()] == [0, 0, 0]


@pytest.mark.parametrize(
    ("target", "reference", "field", "message"),
    [
        (["a b"], ["a b"], "target", "segment_words"),
        (["", "?"], ["a"], "target", "no words"),
        ([""], [""], "target", "no words"),
        (["a", "a"], [], "reference", "no words"),
        (["a", "b"], ["c"], "min_document_share", "67% of the 3"),
        ("a text", ["a"], None, "lists of texts"),
    ],
)
def test_what_cannot_be_compared_says_why(target, reference, field, message):
    with pytest.raises(InvalidInputError, match=message) as raised:
        characteristic_features(target, reference)
    assert raised.value.field == field


@pytest.mark.parametrize(("module", "limit"), [(characteristic, "_MAX_CELLS"), (word_counts, "_MAX_DISTINCT_WORDS")])
def test_limits(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 4)
    with pytest.raises(LimitError, match=" 4 "):
        characteristic_features(TARGET, REFERENCE)


@pytest.mark.parametrize("method", ["rd", "zeta"])
def test_tiny_segments_never_make_the_dense_table(method):
    text = " ".join(f"w{number % 1000}" for number in range(20_000))
    characteristic_features(TARGET, REFERENCE)
    tracemalloc.start()
    result = characteristic_features([text], [text], method, segment_words=1, min_document_share=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (result.target_segments, result.features_compared) == (20_000, 1000)
    assert peak < 40_000 * 1000 * 8 / 3


def test_keyness_is_the_g_test_of_pooled_counts():
    found = by_word(TARGET, REFERENCE, "keyness")
    for word, direction, ours, theirs in [
        ("upon", "preferred", 6, 1),
        ("on", "avoided", 1, 5),
        ("hill", "preferred", 1, 0),
    ]:
        table = [[ours, 12 - ours], [theirs, 12 - theirs]]
        assert found[word].score == pytest.approx(chi2_contingency(table, False, "log-likelihood").statistic)
        assert (found[word].direction, found[word].reference_rate) == (direction, pytest.approx(100 * theirs / 12))
    assert "sea" not in found


def test_phrases_stay_inside_a_text_and_leave_out_masked_names():
    found = by_word(["we saw Mary go", "so we saw"], ["they ran"], "keyness", phrase_words=2, mask_names=True)
    assert list(found) == ["they ran", "we saw", "so we"]
    with pytest.raises(InvalidInputError, match="reference has no text of 3 words"):
        characteristic_features(TARGET, ["they ran"], phrase_words=3)


def test_each_direction_gets_its_own_top():
    sides = ["a a a b b b c c c"], ["a b c d e f g h i j k l m n o p q r s t"]
    assert list(by_word(*sides, "keyness", top=2)) == ["a", "b"]
    assert list(by_word(*sides, "keyness", top=2, each_direction=True)) == ["a", "b", "d", "e"]
