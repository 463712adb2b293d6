import time

import pytest

from whowrote.analysis.grounds.concordance import Concordance
from whowrote.analysis.grounds.habits import compare_habits
from whowrote.analysis.grounds.sides import Sides
from whowrote.analysis.grounds.spotting import Item
from whowrote.analysis.grounds.usage import NOBODY, Tally, Usage
from whowrote.text.text import Text, text_sha256


def read(content, language="en"):
    return Concordance(text := Text(content), text.normal, language)


def found(string, language="en"):
    text = read(string, language)
    habits = (item for item in text.uses if item.category not in ("token", "mark", "group"))
    return {item.name: [string[start:end] for start, end in text.places(item)] for item in habits}


@pytest.mark.parametrize(
    ("language", "string", "habit", "marked"),
    [
        ("en", "Im late and I cant come.", "any missing apostrophe", ["Im", "cant"]),
        ("en", "We think its a shame.", "its for it's", ["its"]),
        ("en", "You should of called.", "should of", ["should of"]),
        ("en", "You should\r\nof called.", "should of", ["should\r\nof"]),
        ("en", "Ok, ill be there, and its going to rain.", "any missing apostrophe", ["ill", "its"]),
        ("en", "You was late, but your welcome.", "your for you're", ["your"]),
        ("en", "Us 👨\u200d👩\u200d👧 ✓ 👍", "any emoji", ["👨", "👍"]),
        ("es", "Me a dicho que no.", "a for ha", ["a"]),
        ("es", "¿Vienes? hola\ny el Sr. Ruiz viene?", "? without ¿", ["?"]),
        ("en", "Definately so, and we recieve it.", "definately", ["Definately"]),
        ("en", "We like the colour.", "any British spelling", ["colour"]),
        ("en", "So i think i’m late.", "small i for I", ["i", "i"]),
        ("en", "It was VERY late.", "word in capitals", ["VERY"]),
        ("en", "It rained.  Then it stopped.", "two spaces after a sentence", ["  "]),
        ("en", "😀 Good :-) and bad :(", "any emoticon", [":-)", ":("]),
        ("en", "Hiya Tom,\r\nIt is late.\r\nKind regards,\r\nAnn", 'opens with "hiya"', ["Hiya"]),
        ("en", "Hiya Tom,\r\nIt is late.\r\nKind regards,\r\nAnn", 'signs off with "kind regards"', ["Kind regards"]),
        ("es", "Yo tambien tengo la cancion.", "any missing accent", ["tambien", "cancion"]),
        ("es", "¿Vienes? Y tu hermano viene?", "? without ¿", ["?"]),
        ("es", "Hola a todos,\nno voy xq llueve.\nUn saludo", "xq", ["xq"]),
        ("es", "Hola a todos,\nno voy xq llueve.\nUn saludo", 'signs off with "un saludo"', ["Un saludo"]),
        ("de", "Das ist gut!!! Oder?", "repeated !", ["!!!"]),
    ],
)
def test_a_habit_is_found(language, string, habit, marked):
    assert found(string, language)[habit] == marked


@pytest.mark.parametrize(
    ("language", "string"),
    [
        ("en", "I'm sure that you can't. We should of course ask, as was his wont, about its colors."),
        ("en", "See https://example.org/teh/dont:p or write to dont@example.org about setup_teh and Mr Recieve."),
        ("en", "Best of all, the NASA staff met at 10:30 (see part 2), e.g. for tea, etc. and cake."),
        ("en", "The unbe\u00adlievable story was hard-wrap-\nped."),
        ("en", "The cant of Mr Wont is his might of old. The ill have no voice, and need an id like this."),
        ("en", "Its going rate is in your welcome pack, with its A team. The letter to you was late, so x=(y+1)."),
        ("es", "Gracias a dicho acuerdo, va a haber que esperar."),
        ("es", "Voy a ver si también puede haber más días, aunque pueda parecerles poco."),
    ],
)
def test_standard_writing_has_none(language, string):
    assert found(string, language) == {}


def test_what_the_model_did_not_read_is_not_counted():
    text = Text("We cant go. a dont here. So we stay.")
    words = text.normal.tokens.starts
    kept = Concordance(text, text.normal.without_tokens((words > 11) & (words < 24)), "en")
    assert [item.name for item in kept.uses if item.category == "apostrophe"] == ["cant", "any missing apostrophe"]


def test_the_table_counts_writers_and_quotes_both_sides():
    known = ["It is late.", "Well I cant say!! We cant stay; so go; now."]
    others = [["We cant tell.", "We cant go."], ["All is well!!"], ["Im here!!"]]
    usage = Usage.of(Tally.of(texts, "en", 1000) for texts in others)
    table = compare_habits(Sides(read("Im sure \ud800 we cant go!!"), read(known), usage))
    habits = {habit.habit: habit for habit in table["habits"]}
    assert {name: (habit.found_in, habit.writers) for name, habit in habits.items()} == {
        "cant": ("both", 1),
        "any missing apostrophe": ("both", 2),
        "repeated !": ("both", 2),
        "im": ("questioned", 1),
        "semicolon": ("known", 0),
    }
    assert list(habits).index("cant") < list(habits).index("repeated !")
    assert habits["cant"].rates.model_dump() == pytest.approx(
        {"questioned": 1000 / 5, "known": 2000 / 13, "others": 2000 / 11}
    )
    line = habits["cant"].lines.known[0]
    assert (line.before, line.match, line.span, line.text_sha256) == ("Well I ", "cant", [7, 11], text_sha256(known[1]))
    assert "\ufffd" in habits["cant"].model_dump_json()


def test_stored_usage_has_nothing_that_few_writers_use():
    usage = Usage.of((Tally.of(["We cant go." + " Im Zed." * (n < 4)], "en", 1000) for n in range(5)), 5)
    stored = Usage.from_bytes(usage.to_bytes())
    assert stored == usage
    assert (stored.users(Item("apostrophe", "cant")), stored.users(Item("apostrophe", "im"))) == (5, None)
    assert stored.rate(Item("token", "zed")) is NOBODY.rate(Item("token", "we")) is None


@pytest.mark.parametrize("language", ["en", "es"])
def test_long_runs_take_no_longer_than_prose(language):
    runs = "".join(f"{unit * (20_000 // len(unit))} x\n" for unit in ("?", " ", "\n", "AB ", "ha", " 'a", "*a ", "a, "))
    start = time.process_time()
    Concordance(text := Text(runs), text.with_repeats, language)
    assert time.process_time() - start < 5


@pytest.mark.parametrize("string", ["¿Vienes, Sr. López?", "¿Son 3.500?", "¿Y... qué?", "¿Vienes\nmañana?"])
def test_a_question_stays_opened_past_a_dot_that_ends_nothing(string):
    assert "? without ¿" not in found(string, "es")
