import numpy as np
import pytest

from whowrote.learning.calibration.fitting import HeldOutScores, fit_calibration, limit_false_alarms
from whowrote.learning.data.corpus import STRANGER
from whowrote.learning.model import adjusted
from whowrote.learning.validation.metrics import Answers, calibration_error


def simulate(seed, words, rows=3000):
    """Scores of one size at every length, which say more the longer the text is."""
    random = np.random.default_rng(seed)
    words, truth = np.repeat(words, rows), random.integers(3, size=rows * len(words))
    scores = np.eye(3)[truth] + random.normal(size=(len(truth), 3)) * 12 / np.sqrt(words)[:, None]
    return HeldOutScores(scores / scores.std(axis=1).mean() + [0, 0.5, 0], words, truth, np.ones(len(truth)))


@pytest.fixture(scope="module")
def calibration():
    return fit_calibration(simulate(0, [20, 50, 300]), np.full(3, 1 / 3), groups=3000, open_set=False)


def answers(calibration, scores, words):
    return np.array([calibration.probabilities(row, words) for row in scores])


def test_false_alarms_are_limited_at_every_length_and_never_added():
    fitted = fit_calibration(simulate(0, [20, 300], 500), np.array([0.25, 0.25, 0.5]), groups=500, open_set=True)
    strangers = simulate(1, [20, 300], 500)
    limited = limit_false_alarms(fitted, strangers, 0.1)
    for words in (20, 300):
        scores = strangers.scores[strangers.words == words]
        before, after = ((answers(each, scores, words).argmax(axis=1) < 2).mean() for each in (fitted, limited))
        assert before > 0.2
        assert after == pytest.approx(0.1, abs=0.005)
    assert (limit_false_alarms(fitted, strangers, 0.95).offsets == fitted.offsets).all()


def test_probabilities_hold_at_every_length(calibration):
    fresh = simulate(1, [20, 50, 300])
    for words in (20, 50, 300):
        part = fresh.select(fresh.words == words)
        probabilities = answers(calibration, part.scores, words)
        assert calibration_error(probabilities.max(axis=1), probabilities.argmax(axis=1) == part.truth) < 0.03


def test_length_adds_trust_only_as_far_as_it_was_validated(calibration):
    short, longest, beyond = (calibration.probabilities(np.array([1, 0, 0]), n)[0] for n in (20, 300, 10**6))
    assert short < longest == beyond


def test_a_few_right_answers_do_not_give_certainty():
    truth = np.arange(6) % 2
    trials = HeldOutScores(np.eye(2)[truth], np.full(6, 100), truth, np.ones(6))
    fitted = fit_calibration(trials, np.full(2, 0.5), groups=6, open_set=False)
    assert 0.7 < fitted.probabilities(np.array([1, 0]), 100)[0] < 0.95


def test_calibration_error_by_hand():
    confidence, is_right = np.array([0.95, 0.95, 0.55, 0.55]), np.array([True, False, True, True])
    assert calibration_error(confidence, is_right) == pytest.approx(0.45)


def test_another_genre_takes_the_root_of_firm_odds_only():
    firm, open_ = np.array([0.9, 0.06, 0.04]), np.array([0.4, 0.35, 0.25])
    assert adjusted(firm, 1, np.ones(2), 0.5) == pytest.approx([0.75, 0.15, 0.1])
    assert adjusted(firm, 0, np.ones(2), 0.5) == pytest.approx(firm)
    assert adjusted(open_, 1, np.ones(2), 0.5) == pytest.approx(open_)


def test_declining_everything_scores_one_half_however_many_strangers_there_are():
    scores = Answers(
        ["Ash", STRANGER], np.array([0] + [1] * 9), np.ones(10, int), np.full(10, 0.5), np.arange(10)
    ).scores()
    assert (scores.accuracy, scores.majority_baseline, scores.calibration_error) == (0.5, 0.5, 0)
