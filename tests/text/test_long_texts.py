"""The short cuts that long texts and quick starts need, against the plain definitions."""

import sys
import unicodedata
from unittest import mock

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from whowrote.text import normal_form
from whowrote.text.characters import BLANK, DIGIT, KIND, LOWER, NAME_MASK, SIGN
from whowrote.text.passage import Passage

BITS = ["a b", "a b c d", " ", "\n", "-", "--", "'", "“", "..", ",", "e\u0301", "\u00ad", "@", "www.", "1234", "x@y.z"]


@given(st.lists(st.sampled_from(BITS), max_size=60).map("".join))
@example("x@y.z a b c d e f g h i j k l m x@y.-z")
def test_blocks_change_no_form(string):
    def forms():
        both = normal_form.normalise(string), normal_form.literary(string)
        return [(each.string, each.origin_starts.tolist(), each.origin_ends.tolist()) for each in both]

    whole = forms()
    with mock.patch.object(normal_form, "_BLOCK", 24):
        assert forms() == whole


def test_a_splice_may_shorten_lengthen_and_delete():
    spliced = Passage.of("abcdefgh").splice(np.array([0, 2, 3, 6]), np.array([2, 3, 5, 8]), ("X", "YYY", "", "ZZ"))
    assert spliced.string == "XYYYfZZ"
    assert spliced.origins([(at, at + 1) for at in range(7)]) == [[0, 2], *[[2, 3]] * 3, [5, 6], *[[6, 8]] * 2]


def test_the_tables_miss_no_character_of_any_plane():
    every = np.arange(sys.maxunicode + 1, dtype=np.uint32).view("U1")
    assert ((KIND == BLANK) == np.strings.isspace(every)).all()
    assert ((KIND == DIGIT) == np.strings.isdecimal(every)).all()
    assert not np.strings.isalpha(every[KIND == SIGN]).any()
    marks = [
        c for c in every[:0xE0000][KIND[:0xE0000] == SIGN].tolist() if c and unicodedata.category(c) in ("Mn", "Mc")
    ]
    assert marks == [*map(chr, range(0xFE00, 0xFE10))]
    capitals = [c for c in every[np.strings.isupper(every)].tolist() if c != NAME_MASK]
    assert [chr(LOWER[ord(c)]) for c in capitals] == [c.lower()[0] for c in capitals]
