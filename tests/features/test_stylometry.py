import math

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from whowrote.features.family import FamilySpec
from whowrote.features.stylometry import StylometricCounts, StylometricRates
from whowrote.text.text import Text

SPEC = FamilySpec(family="stylometric", language="en")
# 10 words of 7 types: "the" three times, "dog" twice, and five once.
SAMPLE = "The dog saw the cat.\tWho fed the dog, Tom?"


def raw(string):
    return Text(string).view("raw", False)


def test_counts_equal_those_worked_out_by_hand():
    expected = {
        "mean sentence length in characters": (20 + 21) / 2,
        "mean sentence length in words": 5,
        "mean word length": 3,
        "percentage of questions": 50,
        "words": 10,
        "distinct words": 7,
        "share of three-letter words": 1,
        "nouns": 4,
        "verbs": 2,
        "determiners": 3,
        "interrogatives": 1,
        "adjectives": 0,
        # DT NN VBD DT NN . WP VBD DT NN , NNP .
        "POS unigram density": 7 / 13,
        "POS bigram density": 9 / 12,
        "POS trigram density": 10 / 11,
        "characters": 42,
        "characters without spaces": 33,
        "share of letters": 30 / 42,
        "share of white space": 9 / 42,
        "share of punctuation": 3 / 42,
        "share of capitals": 3 / 42,
        "share of tabs": 1 / 42,
        "hapax legomena": 5,
        "Brunet's W": 10 ** (7**-0.165),
        "Honoré's R": 100 * math.log(10) / (1 - 5 / 7),
        "Sichel's S": 1 / 7,
        "Simpson's D": (6 + 2) / 90,
        "Yule's K": 10_000 * (9 + 4 + 5 - 10) / 100,
        "type-token ratio": 0.7,
    }
    found = StylometricCounts.describe(SPEC, raw(SAMPLE))
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_signs_are_told_apart():
    found = StylometricCounts.describe(SPEC, raw("It’s (so-so): 25% — a/b; wait... no… Yes! Done."))
    expected = {"apostrophes": 1, "brackets": 2, "dashes": 2, "colons": 1, "digits": 2, "slashes": 1}
    expected |= {"semicolons": 1, "ellipses": 2, "exclamation marks": 1, "full stops": 1, "question marks": 0}
    assert {name: found[name] for name in expected} == expected
    assert found["share of special characters"] == 2 / found["characters"]


def test_rates_do_not_grow_with_the_text():
    for copies in (1, 3):
        found = StylometricRates.describe(SPEC, raw(" ".join([SAMPLE] * copies)))
        assert [found[f"{name} per 100 words"] for name in ("commas", "determiners", "sentences")] == [10, 30, 20]


def test_spanish_interrogatives_are_the_accented_ones():
    spec = FamilySpec(family="stylometric_raw", language="es")
    assert StylometricCounts.describe(spec, raw("¿Qué dices? Dice que no sabe dónde."))["interrogatives"] == 2


def test_a_measure_points_at_what_it_counted():
    family = StylometricCounts.learn(SPEC, [], 1)
    position = list(family.names).index
    assert family.locate(position("determiners"), raw(SAMPLE), 2) == [(0, 3), (12, 15)]
    assert family.locate(position("percentage of questions"), raw(SAMPLE), 20) == [(21, 42)]
    assert family.locate(position("Yule's K"), raw(SAMPLE), 20) == []


@pytest.mark.parametrize("kind", [StylometricCounts, StylometricRates])
@given(string=st.text(max_size=30))
@example(string="")
@example(string="one")
@example(string="?!")
def test_every_text_has_56_finite_measures(kind, string):
    features, values = kind.learn(SPEC, [], 1).count(raw(string))
    assert features.tolist() == list(range(56))
    assert np.isfinite(values).all()
