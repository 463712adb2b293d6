import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whowrote.analysis.verification.lambdag import END, Grammar, Grams, Mask, Query
from whowrote.text.text import Text

ALPHABET = 4
texts = st.lists(st.lists(st.integers(1, ALPHABET - 1), min_size=1, max_size=14), min_size=1, max_size=8)


def tengrams(sentences):
    for sentence in sentences:
        padded = ["start"] * 9 + sentence + [END]
        yield from (tuple(padded[at : at + 10]) for at in range(len(padded) - 9))


def kneser_ney(training, questioned, alphabet):
    """Interpolated, as in Chen and Goodman: a lower order counts the distinct symbols before an n-gram."""
    counts = {10: Counter(tengrams(training))}
    for order in range(9, 0, -1):
        counts[order] = Counter(gram[1:] for gram in counts[order + 1])

    def probability(gram):
        if not gram:
            return 1 / alphabet
        rivals = [count for other, count in counts[len(gram)].items() if other[:-1] == gram[:-1]]
        if not rivals:
            return probability(gram[1:])
        return (max(counts[len(gram)][gram] - 0.75, 0) + 0.75 * len(rivals) * probability(gram[1:])) / sum(rivals)

    return np.array([math.log10(probability(gram)) for gram in tengrams(questioned)])


def symbols(sentences):
    return np.array([symbol for sentence in sentences for symbol in [*sentence, END]], np.uint16)


@given(texts, texts)
def test_probabilities_are_those_of_a_plain_kneser_ney(training, other):
    # A sentence of the training text reaches the highest order.
    questioned = other + training[:1]
    found = Query(symbols(questioned), ALPHABET).log10_probabilities(Grams.of(symbols(training)))
    assert found == pytest.approx(kneser_ney(training, questioned, ALPHABET))


def test_the_ratio_is_against_the_mean_of_thirty_samples_as_large_as_the_known_text():
    rng, mask = np.random.default_rng(0), Mask("en", [])
    known, questioned, reference = (rng.integers(1, 4, (count, 5)).tolist() for count in (4, 3, 33))
    (terms,) = Grammar(mask, symbols(reference)).log10_ratios([symbols(known)], symbols(questioned))
    others = [kneser_ney(reference[first : first + 4], questioned, mask.symbols) for first in range(30)]
    assert terms == pytest.approx(kneser_ney(known, questioned, mask.symbols) - np.mean(others, axis=0))


def test_masking_keeps_the_grammar_and_drops_the_topic():
    mask = Mask("en", [".", "a", "in", "on", "the"])
    garden, office, other = (
        mask.apply(Text(text).normal).tolist()
        for text in (
            "The dog slept in a garden. The man waited.",
            "The clerk worked in a factory. The woman smiled.",
            "The dog slept on a garden. The man waited.",
        )
    )
    assert garden == office != other
    assert [at for at, symbol in enumerate(garden) if symbol == END] == [7, 12]
