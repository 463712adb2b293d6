import pytest

from whowrote.features.family import FamilySpec
from whowrote.features.idiosyncrasies import Idiosyncrasies
from whowrote.text.spelling import suggest
from whowrote.text.text import Text

ENGLISH = FamilySpec(family="errors", language="en")


def errors(string, language="en", form="normal"):
    return Idiosyncrasies.describe(FamilySpec(family="errors", language=language), Text(string).view(form, False))


@pytest.mark.parametrize(
    ("name", "wrong", "right"),
    [
        ("sentence fragment", "A very long day at the office.", "It was a very long day at the office."),
        ("sentence fragment", "Because the shop was closed.", "Because the shop was closed, we left."),
        ("run-on sentence", "We missed the bus, it was too early.", "When we missed the bus, it was too early."),
        ("repeated word", "She opened the the door.", "She had had enough."),
        ("missing word", "I want go home.", "I want to go home."),
        ("singular/plural mismatch", "He have a dog.", "Does he have a dog?"),
        ("singular/plural mismatch", "She bought a books.", "She bought a sports car."),
        ("tense mismatch", "We didn't went there.", "We didn't go there."),
        ("missing hyphen", "She is a well known writer.", "The writer is well known."),
        ('"that" after a comma', "I know, that he left.", "He left, that is, he ran."),
        ("letter inversion", "I did not recieve it.", "I did not receive it."),
        ("inserted letter", "We had an arguement.", "We had an argument."),
        ("abbreviated word", "I will call u later.", "He made a u-turn."),
        ("ALL CAPS word", "This is REALLY bad.", "I saw NASA on TV."),
        ("single consonant for double: n", "It is the begining.", "It is the beginning."),
        ("double consonant for single: l", "We stayed untill noon.", "We stayed until noon."),
        ("confused letters: s for c", "It is not nesessary.", "It is not necessary."),
        ("wrong vowel: e for a", "They are seperate.", "They are separate."),
        ("repeated letter: o", "It is sooooo late.", "It is too late."),
        ("one of a doubled letter: e", "It is betwen us.", "It is between us."),
        ("repeated sign: !", "We won!!!", "We won! See https://example.org/a."),
        ("missing letter: i", "We identifed it.", "We met Identifed there."),
        ("missing apostrophe", "I dont know.", "I don't know."),
    ],
)
def test_each_english_kind(name, wrong, right):
    assert errors(wrong) == {name: 1}
    assert errors(right) == {}


@pytest.mark.parametrize(
    ("name", "wrong", "right"),
    [
        ("sentence fragment", "Una tarde muy larga en la oficina.", "Fue una tarde muy larga en la oficina."),
        ("repeated word", "Ella abrió la la puerta.", "Ella abrió la puerta."),
        ("missing word", "Hoy vamos comer juntos.", "Hoy vamos a comer juntos."),
        ("singular/plural mismatch", "Ella compró las casa.", "Ella compró el paraguas."),
        ("tense mismatch", "Ella ha comió bien.", "Ella ha comido bien."),
        ("abbreviated word", "No fui xq llovía.", "No fui porque llovía."),
        ("ALL CAPS word", "No quiero NADA.", "No quiero nada."),
        ("missing accent: ó", "Canta una cancion.", "Canta una canción."),
        ("confused letters: v for b", "Ella estava aquí.", "Ella estaba aquí."),
        ("letter inversion", "Tengo un porblema.", "Tengo un problema."),
        ("single consonant for double: r", "Vamos a corer.", "Vamos a correr."),
    ],
)
def test_each_spanish_kind(name, wrong, right):
    assert errors(wrong, "es") == {name: 1}
    assert errors(right, "es") == {}


@pytest.mark.parametrize(
    ("language", "clause"), [("en", "we ran and they hid and "), ("es", "yo corro y ella mira y ")]
)
def test_fifty_words_without_a_sign_run_on(language, clause):
    assert errors(clause * 9, language, "raw") == {"run-on sentence": 1}
    assert errors(clause * 8, language, "raw") == {}


@pytest.mark.parametrize(
    ("word", "kind"),
    [
        ("colour", "inserted letter"),
        ("centre", "letter inversion"),
        ("organisation", "confused letters: s for z"),
        ("traveller", "double consonant for single: l"),
    ],
)
def test_british_spellings_depart_from_us_usage(word, kind):
    assert errors(f"We like the {word}.") == {"British spelling": 1, kind: 1}


def test_a_learnt_family_counts_locates_and_suggests():
    by_author = [[Text("I recieve it!!").normal], [Text("We beleive it.").normal, Text("It is sooo late!!").normal]]
    family = Idiosyncrasies.learn(ENGLISH, by_author, min_authors=2)
    assert list(family.names) == ["letter inversion", "repeated sign: !"]

    text = Text("My   freind did not recieve it, sooo we left.")
    assert [part.tolist() for part in family.count(text.normal)] == [[0], [2]]
    spans = family.locate(0, text.normal, 20)
    assert [text.string[start:end] for start, end in text.as_sent(text.normal, spans)] == ["freind", "recieve"]
    assert family.notes(0, text.normal, spans) == ["friend", "receive"]
    assert family.locate(0, text.normal, 1) == spans[:1]


def test_curly_apostrophes_of_the_raw_form_are_no_errors():
    assert errors("I don’t know why she isn’t here.", form="raw") == {}


@pytest.mark.parametrize("string", ["", " ", "ab" * 50_000, "/", "我们 привет"], ids=range(5))
def test_what_is_not_prose_has_no_errors(string):
    assert errors(string) == {}


def test_a_word_like_no_other_gets_no_suggestion():
    assert suggest("qzxwvkjq", "en") is None
