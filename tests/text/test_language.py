import pytest

from tests.samples import FOREIGN, LETTER, NOVEL, SPANISH
from whowrote.text.text import Text


@pytest.mark.parametrize(("language", "text"), [("en", LETTER), ("en", NOVEL), ("es", SPANISH), *FOREIGN.items()])
def test_languages_are_told_apart(language, text):
    assert Text(text).language == language


def test_a_long_text_is_not_judged_by_its_opening():
    body = " ".join(FOREIGN["de"].replace(" ", f" {word} ", 30) for word in FOREIGN["de"].split())
    assert Text(f"{LETTER} {body}").language == "de"
