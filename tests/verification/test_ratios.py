"""The measures, the calibration and the bound, on trials whose true ratios are known."""

import math

import numpy as np
import pytest
from scipy.stats import norm

from whowrote.analysis.verification.calibration import Pairs
from whowrote.analysis.verification.comparison import in_words
from whowrote.analysis.verification.fitting.calibration import fit_calibrator
from whowrote.analysis.verification.fitting.trials import Trials
from whowrote.analysis.verification.fitting.validation import cllr, score_trials, tippett


def trials(gap, authors=100, texts=50, size=6000, signs=2):
    """Scores are normal, and `gap` higher for one writer."""
    rng, is_same = np.random.default_rng(0), np.arange(size) % 2 == 0
    asked = rng.integers(authors, size=size)
    known = np.where(is_same, asked, (asked + rng.integers(1, authors, size)) % authors)
    values = (rng.normal(size=size) + gap * is_same)[:, None]
    pairs = Pairs(values, np.full((size, 2), 300), rng.normal(size=(size, 2, signs)))
    return Trials(pairs, np.column_stack([known, asked]), np.column_stack([asked, rng.integers(texts, size=size)]))


def pairs(values, atypicality=(0, 0)):
    return Pairs(
        np.array(values, float)[:, None], np.full((len(values), 2), 300), np.tile(atypicality, (len(values), 2, 1))
    )


def test_cllr_by_hand():
    is_same = np.array([True, False, False, False])
    assert cllr(np.zeros(4), is_same) == pytest.approx(1)
    expected = (math.log2(1.1) + (math.log2(1.01) + 1 + math.log2(11)) / 3) / 2
    assert cllr(np.array([1, -2, 0, 1]), is_same) == pytest.approx(expected)
    assert cllr(np.array([-400, -400, -400, -400]), is_same) == pytest.approx(200 * math.log2(10))


def test_the_measures_of_two_normal_distributions():
    is_same = np.arange(40_000) < 10_000
    true = (2 * (np.random.default_rng(0).normal(size=40_000) + 2 * is_same) - 2) / math.log(10)
    honest, boastful = score_trials(true, is_same), score_trials(4 * true + 1, is_same)
    assert (honest.equal_error_rate, honest.auc) == pytest.approx((norm.cdf(-1), norm.cdf(math.sqrt(2))), abs=0.006)
    assert honest.cllr - 0.01 < honest.cllr_min == boastful.cllr_min < honest.cllr < boastful.cllr - 0.3
    assert (honest.same_author_trials, honest.different_author_trials) == (10_000, 30_000)
    first, *_, last = points = tippett(true, is_same)
    assert (first.same, first.different, last.same, last.different) == (1, 1, 0, 0)
    assert (points[20].same, points[20].different) == pytest.approx((norm.cdf(1), norm.cdf(-1)), abs=0.01)


def test_silence_scores_one():
    silent = score_trials(np.zeros(9), np.arange(9) < 3)
    assert (silent.cllr, silent.cllr_min, silent.equal_error_rate, silent.auc) == (1, 1, 0.5, 0.5)


def test_calibration_finds_the_true_ratio():
    scores = np.array([0, 1, 2])
    found = fit_calibrator(trials(gap=2)).ratios(pairs(scores)).log10_lrs
    assert found == pytest.approx((2 * scores - 2) / math.log(10), abs=0.06)


@pytest.mark.parametrize(("authors", "texts", "most"), [(5, 50, 20), (30, 1, 30), (100, 50, 3000)])
def test_no_ratio_passes_the_number_of_author_pairs_or_texts(authors, texts, most):
    calibrator = fit_calibrator(trials(20, authors, texts))
    low, high = calibrator.ratios(pairs([-1000, 1000])).log10_lrs
    assert most / 2 < 10**high <= most
    assert low == -high


def test_scores_that_tell_nothing_support_nothing():
    assert np.abs(fit_calibrator(trials(gap=0)).ratios(pairs([-50, 50])).log10_lrs).max() < 0.1


def test_support_for_one_writer_fades_towards_another_genre_and_then_nothing_is_said():
    calibrator = fit_calibrator(trials(gap=3, signs=5))
    results = [calibrator.ratios(pairs([0, 1000], (0, 0, 0, 0, lean))) for lean in (0, 1, 2.5, 9)]
    against, support = np.array([each.log10_lrs for each in results]).T
    assert support[0] > support[1] > support[2] == support[3] == 0
    assert against[0] == against[1] == against[2] < against[3] == 0
    assert [each.is_answered.tolist() for each in results[1:]] == [[True, True], [True, False], [False, False]]


@pytest.mark.parametrize(
    ("log10_lr", "words"),
    [
        (0.3, "no support for either proposition"),
        (0.31, "weak support for the same writer"),
        (-1, "moderate support for a different writer"),
        (2, "moderately strong support for the same writer"),
        (-3.5, "strong support for a different writer"),
    ],
)
def test_the_verbal_scale(log10_lr, words):
    assert in_words(log10_lr) == words


def test_ratios_that_differ_in_the_last_digit_have_a_cllr_min():
    ratios = np.array([-0.1, -0.1, 0.1, np.nextafter(0.1, 1)])
    assert score_trials(ratios, np.array([False, False, True, True])).cllr_min == 0
