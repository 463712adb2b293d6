import numpy as np
import pytest

from whowrote.analysis.verification.calibration import Limits, Pairs, PopulationFit

LIMITS = Limits(full_support=1, no_support=3, together=99, alone=99, allowance=0)
FIT = PopulationFit(np.log([20, 2000]), np.zeros((2, 2)), np.ones((2, 2)), np.array(LIMITS))


def weight(known, questioned):
    """Each side is its words and its genre shift."""
    words, shifts = zip(known, questioned, strict=True)
    pairs = Pairs(np.zeros((1, 1)), np.array([words]), np.array([[[genre_shift, 0] for genre_shift in shifts]]))
    return FIT.support_weights(pairs)[0].item()


def test_a_few_bland_lines_do_not_vouch_for_a_long_text_of_another_genre():
    assert weight((800, 4), (800, 0)) == pytest.approx(0.25)
    assert weight((800, 4), (25, 0)) == weight((25, 0), (800, 4)) == 0


def test_a_few_odd_lines_do_not_silence_a_long_text_of_the_population():
    assert weight((800, 0), (25, 4)) == 1


@pytest.mark.parametrize(("genre_shift", "kept"), [(1, 1), (1.5, 0.5625), (2, 0.25), (2.2, 0), (5, 0)])
def test_support_is_discounted_and_its_last_fifth_is_dropped(genre_shift, kept):
    assert weight((300, genre_shift), (300, genre_shift)) == pytest.approx(kept)
