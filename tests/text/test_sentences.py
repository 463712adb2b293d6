from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whowrote.text.sentences import sentence_starts
from whowrote.text.text import Text


def sentences(string, language):
    passage = Text(string).normal
    edges = [*passage.tokens.starts[sentence_starts(passage, language)], len(passage)]
    return [passage.string[start:end].strip() for start, end in pairwise(edges)]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", []),
        ("en", ["?!"]),
        ("en", ["no end in sight"]),
        ("en", ["Mr. Lee paid 3.5 pounds.", "Did he?", "Yes!"]),
        ("en", ["Zoë sent 😀 twice.", "Then she left."]),
        ("en", ['"Go now.', 'Run!" he said.', '"Why?"', "She stayed."]),
        ("en", ["It rained.", "(It often does.)", "We left."]),
        ("en", ["i came home.", "nobody was in. :)"]),
        ("es", ["¿Vienes?", "—No puedo.", "¡Qué pena!", "El Sr. Ruiz sí vino."]),
    ],
)
def test_sentences(language, expected):
    assert sentences(" ".join(expected), language) == expected


@given(st.text("aB .!?\"'()¿😀", max_size=40), st.sampled_from(["en", "es"]))
def test_sentences_are_in_order_and_hold_every_token(string, language):
    passage = Text(string).normal
    starts = sentence_starts(passage, language).tolist()
    assert starts[:1] == ([0] if len(passage.tokens) else [])
    assert all(a < b for a, b in pairwise([*starts, len(passage.tokens)]))


@given(st.lists(st.sampled_from(["A.", "J.", "Sr.", "Ñu", "é", ".", "…", "¿", "😀", " ", "\n", "\xa0", "\u3000"])))
def test_no_blank_or_sign_breaks_the_splitter(parts):
    for language in ("en", "es"):
        passage = Text("".join(parts)).view("raw", False)
        assert sentence_starts(passage, language)[:1].tolist() == [0][: len(passage.tokens)]
