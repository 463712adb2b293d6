import pytest
from hypothesis import given
from hypothesis import strategies as st

from whowrote.analysis.registry import Registry
from whowrote.features.families import FAMILIES
from whowrote.features.family import FamilySpec, NameList
from whowrote.storage.registry import bundled_folder
from whowrote.text.function_words import function_words
from whowrote.text.text import Text

NGRAM_FAMILIES = ["word", "char", "frequent", "function", "content", "pos", "distorted", "stems"]
SENTENCE = "The cat doesn't like the 2 dogs of Ⓝ."


def describe(family, passage, language="en", **options):
    return FAMILIES[family].describe(FamilySpec(family=family, language=language, **options), passage)


def learn(family, by_author, min_authors=1, **options):
    passages = [[Text(string).normal for string in strings] for strings in by_author]
    return FAMILIES[family].learn(FamilySpec(family=family, language="en", **options), passages, min_authors)


@pytest.mark.parametrize(
    ("family", "length", "expected"),
    [
        ("frequent", 1, {"the": 2, "cat": 1, "doesn't": 1, "dogs": 1, "like": 1, "of": 1}),
        ("function", 1, {"the": 2, "doesn't": 1, "like": 1, "of": 1}),
        ("function", 2, {"doesn't like": 1, "like the": 1}),
        ("function", 3, {"doesn't like the": 1}),
        ("content", 1, {"cat": 1, "dogs": 1}),
        ("content", 2, {}),
        ("pos", 1, {"DT": 2, ".": 1, "CD": 1, "IN": 1, "NN": 1, "NNP": 1, "NNS": 1, "VB": 1, "VBZ+RB": 1}),
    ],
)
def test_descriptions_list_the_commonest_first(family, length, expected):
    described = describe(family, Text(SENTENCE).normal, shortest=length, longest=length)
    assert list(described.items()) == list(expected.items())


def test_word_and_character_descriptions():
    assert describe("word", Text("Go, go").normal, longest=2) == {"go": 2, ",": 1, "go ,": 1, ", go": 1}
    assert describe("char", Text("Aaaa").normal, shortest=2, longest=3) == {"aa": 2, "Aa": 1, "Aaa": 1, "aaa": 1}


def test_distortion_keeps_function_words_and_signs():
    expected = describe("char", Text("The * doesn't like the * * of *.").normal, longest=5)
    assert describe("distorted", Text(SENTENCE).normal, longest=5) == expected


@pytest.mark.parametrize(
    ("family", "name", "expected"),
    [
        ("function", "the", ["The", "the"]),
        ("content", "dogs", ["dogs"]),
        ("pos", "NN VBZ+RB", ["cat  doesn’t"]),
        ("distorted", "e *", ["e cat", "e 2"]),
        ("distorted", "* o", ["dogs o"]),
    ],
)
def test_spans_point_at_the_text_as_sent(family, name, expected):
    text = Text("  The cat  doesn’t like the 2 dogs of Ann.")
    block = FAMILIES[family](FamilySpec(family=family, language="en", longest=3), NameList.of([name]))
    for most in (1, 20):
        spans = text.as_sent(text.normal, block.locate(0, text.normal, most))
        assert [text.string[start:end] for start, end in spans] == expected[:most]


@pytest.mark.parametrize("family", NGRAM_FAMILIES)
@given(words=st.lists(st.sampled_from(["the", "The", "of", "cat", "I", "x", "don't", "7", "Ⓝ", ".", "*"]), max_size=11))
def test_counting_describing_and_locating_agree(family, words):
    string = " ".join(words)
    passage, block = Text(string).normal, learn(family, [[string, string]], longest=3)
    counted = dict(zip(*block.count(passage), strict=True))
    assert {block.names[f]: count for f, count in counted.items()} == describe(family, passage, longest=3)
    assert {feature: len(block.locate(feature, passage, 99)) for feature in counted} == counted


def test_frequent_words_are_chosen_by_frequency_and_content_words_by_spread():
    by_author = [["tea tea tea tea tea jam , , , , , ,"], ["jam bun"], ["jam bun tea"], ["jam"]]
    assert list(learn("frequent", by_author, max_features=1).names) == ["tea"]
    assert list(learn("content", by_author, max_features=1).names) == ["jam"]
    assert list(learn("frequent", by_author, min_authors=3).names) == ["jam"]


def test_spanish_function_words_match_without_their_accents():
    text = Text("Él también cantó después.")
    assert list(describe("function", text.normal, "es")) == ["después", "también", "él"]
    assert list(describe("function", text.view("literary", False), "es")) == ["despues", "el", "tambien"]
    assert list(describe("content", text.view("literary", False), "es")) == ["canto"]


@pytest.mark.parametrize("language", ["en", "es"])
def test_every_listed_word_is_one_token_and_is_listed_once(language):
    words = function_words(language)
    assert describe("function", Text(" ".join(words)).normal, language) == dict.fromkeys(words, 1)


@pytest.mark.parametrize("family", ["function", "content", "pos", "distorted"])
def test_a_missing_language_is_named(family):
    assert FAMILIES[family].needs
    with pytest.raises(ValueError, match=f"the {family} family needs a language"):
        describe(family, Text(SENTENCE).normal, language=None)


@pytest.mark.parametrize(
    ("family", "style", "topic"),
    [
        ("word", ["of the", ", very", "of Ⓝ", "colour"], ["kitchen", "the kitchen", "absent"]),
        ("stems", ["veri", "of the"], ["paint"]),
        ("char", ["ing ", "the ", ", ", "zz"], ["itch", " Pain"]),
        ("distorted", ["the *"], []),
        ("pos", ["DT NN"], []),
    ],
)
def test_features_are_style_or_topic(family, style, topic):
    block = FAMILIES[family](FamilySpec(family=family, language="en", longest=5), NameList.of(style + topic))
    assert [name for name in style + topic if block.is_topic(name, "en")] == topic


@pytest.mark.parametrize("name", ["gender-en-modern-svm", "gender-es-modern-svm", "verifier-en-modern"])
def test_a_whole_vocabulary_has_the_topics_of_its_single_features(name):
    model = Registry(bundled_folder() / "none", bundled_folder()).get_any(name)
    extractor, language = model.extractor, model.languages[0]
    singly = [block.is_topic(name, language) for block in extractor.blocks for name in block.names]
    assert extractor.topic_flags(language).tolist() == singly
