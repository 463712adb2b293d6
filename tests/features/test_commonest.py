import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whowrote.features.families import FAMILIES
from whowrote.features.family import FamilySpec
from whowrote.features.word_ngrams import WordNgrams
from whowrote.text.text import Text

# Some begin with others, or sort before the space that joins a name's parts.
PIECES = ["a", "A", "ab", "a'b", "a’b", "the", "teh", "don't", "1", "İ", "中", "!", "\x01", "\0", " ", " ", "\n", "𝒜"]


@pytest.mark.parametrize("name", [name for name, family in FAMILIES.items() if family.is_count])
@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES), max_size=40), st.integers(1, 40), st.sampled_from(["raw", "normal"]))
def test_they_are_the_head_of_the_whole_list(name, pieces, most, form):
    spec, passage = FamilySpec(family=name, language="en", longest=3), Text("".join(pieces)).view(form, False)
    every = sorted(FAMILIES[name].describe(spec, passage).items(), key=lambda item: (-item[1], item[0]))
    values, total = FAMILIES[name].commonest(spec, passage, most)
    assert (list(values.items()), total) == (every[:most], len(every))


def test_few_are_named_even_when_nearly_all_tie():
    named = []

    class Watched(WordNgrams):
        @staticmethod
        def _name(*place):
            named.append(place)
            return WordNgrams._name(*place)

    text = "".join(random.Random(0).choices([chr(0x4E00 + n) for n in range(300)], k=5000))
    values, total = Watched.commonest(FamilySpec(family="word", longest=4), Text(text).normal, 1000)
    assert (len(values), min(values.values())) == (1000, 1)
    assert len(named) < 1500 < 14_000 < total
