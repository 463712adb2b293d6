import pytest

from whowrote.text.text import Text

BODY = "Friday works for me, if Ann is in.\n\nCall me at ten."
LETTERS = [
    "Hi Tom,\n\n{}\n\nThanks,\nDale",
    "\ufeffHiya,\r\n\r\n{}\r\n\r\nCheers!!\r\n",
    "Dear Ms. Reyes,\n\n{}\n\nKind regards,\n\nPat Lindqvist\nHead of Accounts",
    "Dear Mr. and Mrs. van der Berg,\n{}\n\nSent from my iPhone",
    "To whom it may concern:\n\n{}\n\nYours faithfully,\nA. N. Other",
    "Hello all - {} Cheers, Jo",
    "Morning team,\n{}\nWarmly,\nSam",
    "Chris -\n\n{}\n\n-Lee",
    "Hi Tom,\n{}\nThanks\n--\nDale Smith | Sales\n555-010-4567\ndale@example.com\nwww.example.com",
    "Hola Ana,\n\n{}\n\nUn saludo,\nLuis de la Torre",
]


def body_of(content):
    return Text(content).view("body", True).string


@pytest.mark.parametrize("letter", LETTERS)
def test_a_letter_reads_as_its_body(letter):
    assert body_of(letter.format(BODY)) == Text(BODY).view("layout", True).string


def test_so_do_several_letters_in_one_text_or_pooled():
    second = "We moved the stock on Monday."
    letters = [LETTERS[0].format(BODY), LETTERS[2].format(second)]
    assert body_of("\n\n".join(letters)) == body_of(f"{BODY}\n\n{second}")
    assert sorted(body_of(letters).split("\u2028")) == sorted(body_of([BODY, second]).split("\u2028"))


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n",
        "hi",
        "Thanks",
        "Here is what I do:\n\nI ring them first.",
        "Thanks for the figures. They look right.\nSee you on Monday",
        "It was the best of the lot.\n\nNot bad.",
        "Hello is all that he said to me that day.",
    ],
)
def test_other_text_stays_whole(text):
    assert Text(text).greetings == []


def test_offsets_are_those_of_the_text_as_sent():
    text = Text(LETTERS[2].format(BODY))
    passage = text.view("body", False)
    assert [text.string[start:end] for start, end in passage.origins([(0, len(passage))])] == [BODY]
