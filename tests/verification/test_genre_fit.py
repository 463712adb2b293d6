import numpy as np
import pytest

from whowrote.analysis.verification.calibration import Pairs, PopulationFit

# Support fades from a leaning of 1 to one of 3, and nothing else limits it.
FIT = PopulationFit(np.log([20, 2000]), np.zeros((2, 2)), np.ones((2, 2)), np.array([1, 3, 99, 99, 0]))


def trust(known, questioned):
    """Each side is its words and how far it leans."""
    words, leanings = zip(known, questioned, strict=True)
    pairs = Pairs(np.zeros((1, 1)), np.array([words]), np.array([[[leaning, 0] for leaning in leanings]]))
    return FIT.trust(pairs)[0].item()


def test_a_few_bland_lines_do_not_vouch_for_a_long_text_of_another_genre():
    assert trust((800, 4), (800, 0)) == pytest.approx(0.25)
    assert trust((800, 4), (25, 0)) == trust((25, 0), (800, 4)) == 0


def test_a_few_odd_lines_do_not_silence_a_long_text_of_the_population():
    assert trust((800, 0), (25, 4)) == 1


@pytest.mark.parametrize(("leaning", "kept"), [(1, 1), (1.5, 0.5625), (2, 0.25), (2.2, 0), (5, 0)])
def test_support_fades_and_its_last_fifth_is_dropped(leaning, kept):
    assert trust((300, leaning), (300, leaning)) == pytest.approx(kept)
