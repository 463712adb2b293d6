"""Casework on a few short, model-written work mails, which are unlike the corpora."""

import json
from pathlib import Path

import pytest

import whowrote
from tests.text.test_greetings import LETTERS
from tests.verification.test_style_verifier import AUDIT, DELIVERY, DELIVERY_FORMALLY, DELIVERY_IN_CHAT
from whowrote.errors import InvalidInputError

CASE = json.loads((Path(__file__).parents[1] / "fixtures" / "colleagues.json").read_text("utf-8"))
KNOWN = {name: mails[:-1] for name, mails in CASE["colleagues"].items()}


def test_colleagues_are_named_and_no_stranger_is_named_firmly():
    assert [whowrote.attribute(KNOWN, mails[-1]).label for mails in CASE["colleagues"].values()] == [*KNOWN]
    for text in CASE["strangers"]:
        found = whowrote.attribute(KNOWN, text)
        assert max(found.probabilities.values()) * (1 - found.none_probability) < 0.7


@pytest.mark.parametrize("text", [DELIVERY_FORMALLY, DELIVERY_IN_CHAT])
@pytest.mark.parametrize("known", range(2, 6))
def test_a_stranger_is_not_named_firmly_for_sharing_the_tone_of_one_colleague(known, text):
    found = whowrote.attribute({name: mails[:known] for name, mails in CASE["colleagues"].items()}, text)
    assert max(found.probabilities.values()) * (1 - found.none_probability) < 0.8


@pytest.mark.parametrize("letter", LETTERS[::3])
def test_a_shared_greeting_and_signature_do_not_make_two_writers_alike(letter):
    bodies = {name: [mail.split("\n\n")[1] for mail in mails] for name, mails in KNOWN.items()}
    signed = bodies | {"Birch": [letter.format(body) for body in bodies["Birch"]]}
    for reference in (None, {f"other {n}": [text] for n, text in enumerate([*CASE["strangers"], AUDIT])}):
        bare = whowrote.verify(bodies["Birch"], DELIVERY, reference=reference)
        forged = whowrote.verify(signed["Birch"], letter.format(DELIVERY), reference=reference)
        assert forged.log10_lr == pytest.approx(bare.log10_lr, abs=0.02)
    bare, forged = whowrote.attribute(bodies, DELIVERY), whowrote.attribute(signed, letter.format(DELIVERY))
    assert forged.probabilities == pytest.approx(bare.probabilities, abs=0.05)
    assert forged.none_probability == pytest.approx(bare.none_probability, abs=0.05)


def test_greetings_are_listed_as_habits_but_are_no_text_to_weigh():
    found = whowrote.attribute(KNOWN, CASE["colleagues"]["Ash"][-1])
    assert 'opens with "hiya"' in [habit.habit for habit in found.habits]
    note = "Dear colleagues,\n\nAgreed.\n\nKind regards,\n" + "\n".join(
        [
            "Pat Ann Lindqvist of Kent",
            "Head of Accounts and Payroll",
            "North Wing and South Wing",
            "Mill Road and Oak Avenue",
        ]
    )
    assert whowrote.attribute(KNOWN, note).reason == whowrote.verify(KNOWN["Birch"], note).reason == "too_short"
    with pytest.raises(InvalidInputError, match="little more than greetings"):
        whowrote.attribute(KNOWN | {"Oak": [note]}, DELIVERY)


def test_known_lines_are_in_place_when_the_questioned_text_is_among_the_known():
    mails = CASE["colleagues"]["Birch"]
    for mail in mails:
        found, apart = whowrote.verify(mails, mail), whowrote.verify([each for each in mails if each != mail], mail)
        assert found.features
        assert (found.features, found.habits) == (apart.features, apart.habits)


@pytest.mark.parametrize("known", range(2, 5))
def test_informal_mail_is_verified(known):
    mails = CASE["colleagues"]["Ash"]
    own, other = (whowrote.verify(mails[:known], text) for text in (mails[-1], CASE["colleagues"]["Birch"][-1]))
    assert own.log10_lr > 0 > other.log10_lr
