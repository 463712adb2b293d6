"""Casework on a few short, model-written work mails, which are unlike the corpora."""

import json
from pathlib import Path

import pytest

import whowrote

CASE = json.loads((Path(__file__).parents[1] / "fixtures" / "colleagues.json").read_text("utf-8"))
KNOWN = {name: mails[:-1] for name, mails in CASE["colleagues"].items()}


def test_colleagues_are_named_and_no_stranger_is_named_firmly():
    assert [whowrote.attribute(KNOWN, mails[-1]).label for mails in CASE["colleagues"].values()] == [*KNOWN]
    for text in CASE["strangers"]:
        found = whowrote.attribute(KNOWN, text)
        assert max(found.probabilities.values()) * (1 - found.none_probability) < 0.7


@pytest.mark.parametrize("known", range(2, 5))
def test_informal_mail_is_verified(known):
    mails = CASE["colleagues"]["Ash"]
    own, other = (whowrote.verify(mails[:known], text) for text in (mails[-1], CASE["colleagues"]["Birch"][-1]))
    assert own.log10_lr > 0 > other.log10_lr
