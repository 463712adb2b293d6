import hashlib
import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.samples import LETTER, SPANISH
from whowrote.analysis.profile.prediction import predict
from whowrote.analysis.screening import Case
from whowrote.text.normal_form import normal_strings, normalise
from whowrote.text.text import Text

AWKWARD = st.text(st.sampled_from(list("ab AB.-'\"’“\n\t\u00a0\ufeff\u0301é@1😀中\0\ud800_—")), max_size=80)


def normal(string):
    return Text(string).normal.string


@pytest.mark.parametrize("text", [LETTER, SPANISH])
@pytest.mark.parametrize(
    "resave",
    [
        lambda t: t.replace("'", "’").replace(' "', " “").replace('"', "”"),
        lambda t: "\ufeff" + t + "\r\n",
        lambda t: unicodedata.normalize("NFD", t),
        lambda t: t.replace(" ", "\u00a0"),
        lambda t: t.replace(". ", ".\r\n\r\n\t"),
        lambda t: f"{t}\n{t} {t}",
        lambda t: t * 50,
    ],
)
def test_saving_and_repeating_leave_the_normal_form(text, resave):
    assert normal(resave(text)) == normal(text)


def test_wrapping_at_any_width_leaves_the_normal_form():
    text = LETTER + " It was over--or nearly so--by half-past nine."
    assert {normal(textwrap.fill(text, width)) for width in range(15, 90)} == {normal(text)}


@pytest.mark.parametrize(
    ("sent", "read"),
    [
        ("see https://example.org/a?b=1, then", "see http://url, then"),
        ("(www.example.org)", "(http://url)"),
        ("ask @some_one or @user2", "ask @user or @user"),
        ("write to first.last+x@mail.example.org.", "write to @user."),
        ("ring 020 7946 0958 in 2004", "ring 0000000 in 2004"),
        ("a\0b", "a b"),
    ],
)
def test_contacts_become_placeholders(sent, read):
    assert normal(sent) == read


def test_editions_of_one_sentence_read_alike():
    editions = [
        "—Fué á casa —dijo él—, _muy_ tarde…",
        "-Fue a casa -dijo él-, muy tarde...",
        "«Fue a casa» dijo el , *muy* tarde. . .",
    ]
    assert {Text(e).view("literary", False).string for e in editions} == {"Fue a casa dijo el, muy tarde."}


def test_names_are_masked_wherever_they_stand():
    text = Text("Then Mr. Grell met Oona in Bath. Oona laughed, and I left. The end.")
    assert text.view("normal", True).string == "Then Mr. Ⓝ met Ⓝ in Ⓝ. Ⓝ laughed, and I left. The end."


def test_a_signature_between_messages_counts_once():
    signature = "Sent from my desk, with best wishes to all of you and yours at home"
    assert normal("".join(f"Message {n}! {signature}\n" for n in range(500))).count("best wishes") == 1


def test_dropping_a_repeat_does_not_fuse_its_neighbours():
    run = "," + " ".join("abcdefghijklmn") + ","
    assert normal(f"one{run}two left{run}right").endswith("left right")


@given(AWKWARD, st.sampled_from(["normal", "literary"]), st.booleans())
def test_every_view_points_into_the_text_in_order(string, form, masked):
    view = Text(string * 3).view(form, masked)
    starts, ends = view.origin_starts.tolist(), view.origin_ends.tolist()
    assert len(starts) == len(ends) == len(view.string)
    assert starts == sorted(starts)
    assert all(0 <= start < end <= 3 * len(string) for start, end in zip(starts, ends, strict=True))
    assert "\n" not in view.string
    view.string.encode()


@given(st.integers(0, 400), st.integers(20, 90))
def test_segments_hold_the_whole_text_in_equal_parts(words, size):
    passage = Text(" ".join(f"w{n}," for n in range(words))).normal
    segments = list(passage.segments(size))
    assert "".join(segment.string for segment in segments) == passage.string
    sizes = [segment.words for segment in segments]
    assert max(sizes) - min(sizes) <= 1
    assert max(sizes) <= 1.5 * size


EDGES = st.lists(st.sampled_from([*"a-< \n.@\u0338\u200b’", "--", "1234", "www.a", "http://", "a@b.c"]), max_size=6)


@given(st.lists(AWKWARD | EDGES.map("".join), max_size=6))
def test_pieces_have_the_same_normal_forms_together_as_alone(pieces):
    assert normal_strings(pieces) == [normalise(piece).string for piece in pieces]


def test_curly_quotes_in_pieces_move_no_probability(small_model):
    # A straight quote sorts before the letters, and a curly one after them.
    straight = [f'"{piece}" she said' if n % 2 else piece for n, piece in enumerate(LETTER.split(". "))]
    curly = [piece.replace('"', "“", 1).replace('"', "”") for piece in straight]
    first, second = (predict(Case(pieces, language="en"), small_model, 0) for pieces in (straight, curly))
    assert first.probabilities == second.probabilities != {}


def test_a_piece_counts_once_whatever_the_order_and_the_digest_is_of_all_that_was_sent():
    pieces = ["b  b", "“c”", "a", "b b", "a"]
    assert Text(pieces).string == Text(pieces[::-1]).string == "“c”\na\nb  b"
    assert Text(pieces).sha256 == hashlib.sha256("\n".join(sorted(pieces)).encode()).hexdigest()
