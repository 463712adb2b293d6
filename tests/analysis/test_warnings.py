import functools
from dataclasses import replace

import pytest

from tests.samples import FOREIGN, LETTER, NOVEL, SPANISH, synthetic_documents, synthetic_text
from whowrote.analysis.profile.prediction import predict
from whowrote.analysis.screening import Case
from whowrote.learning.recipe import Recipe
from whowrote.learning.training import train

STYLE = {"L": ["although", "upon"], "R": ["because", "very"]}
TOPIC = {"L": ["garden", "roses", "hedge"], "R": ["engine", "gearbox", "piston"]}
NAMES = {"en": "English", "es": "Spanish", "de": "German", "pl": "Polish"}


@functools.cache
def model_of(learner):
    """Half of the writers show their hand by style, and half by topic."""
    rows = [
        {"id": f"{hand}{n}", "hand": hand, "text": synthetic_text((STYLE, TOPIC)[n % 2][hand], f"{hand}{n}")}
        for hand in "LR"
        for n in range(30)
    ]
    features = {"families": [{"family": "word"}]}
    recipe = Recipe(target="hand", group_by="id", folds=3, features=features, learner={"kind": learner})
    return train(recipe, synthetic_documents(rows))


def answer(habits, learner="svm", **options):
    return predict(Case(synthetic_text(habits, "new", words=300, strength=0.15)), model_of(learner), **options)


def test_each_feature_is_of_style_or_of_topic():
    kinds = {feature.feature: feature.kind for feature in answer(STYLE["L"] + TOPIC["L"]).features}
    assert [kinds[word] for word in STYLE["L"] + TOPIC["L"]] == ["style"] * 2 + ["topic"] * 3


@pytest.mark.parametrize("learner", ["svm", "delta"])
@pytest.mark.parametrize(("by_topic", "by_style"), ["LR", "RL"])
def test_an_answer_that_would_change_without_its_topic_says_so(learner, by_topic, by_style):
    prediction = answer(TOPIC[by_topic] * 3 + STYLE[by_style], learner)
    assert prediction.label == by_topic
    assert prediction.warnings == [
        f"The answer rests on the text's topic. Without its topic features it would be {by_style}."
    ]


@pytest.mark.parametrize("learner", ["svm", "delta"])
@pytest.mark.parametrize("habits", [STYLE["L"], STYLE["L"] + TOPIC["L"], STYLE["L"] * 5 + TOPIC["R"][:1]])
def test_an_answer_that_style_supports_has_no_warning(learner, habits):
    prediction = answer(habits, learner)
    assert (prediction.label, prediction.warnings) == ("L", [])


def test_the_warning_does_not_depend_on_the_features_that_are_listed():
    habits = TOPIC["L"] * 5 + STYLE["R"]
    assert answer(habits, top_features=0).warnings == answer(habits).warnings != []


@pytest.mark.parametrize("priors", [{"L": 1, "R": 0}, {"L": 0, "R": 1}])
def test_an_answer_that_the_priors_decide_is_not_put_down_to_topic(priors):
    prediction = answer(STYLE["L"], priors=priors)
    assert (prediction.label, prediction.warnings) == (max(priors, key=priors.get), [])


def on_language(result):
    """The warnings about language, which every prediction must share, abstentions too."""
    first, *others = ([w for w in p["warnings"] if "seem" in w] for p in result["predictions"].values())
    assert others == [first] * 3
    return first


@pytest.mark.parametrize(
    ("text", "stated", "found"), [(SPANISH, "en", "es"), (LETTER, "es", "en"), (LETTER, "pl", "en")], ids=range(3)
)
def test_a_stated_language_that_the_text_is_not_in(profile, text, stated, found):
    result = profile(text, language=stated)
    assert result["language"] == stated
    given, seen = NAMES[stated], NAMES[found]
    assert on_language(result) == [f"The language was given as {given}, but the text seems to be in {seen}."]


@pytest.mark.parametrize(("text", "stated"), [(LETTER, "en"), (SPANISH, "es"), ("Hasta la vista!", "en")], ids=range(3))
def test_a_right_language_or_too_few_words_to_tell_bring_no_warning(profile, text, stated):
    assert on_language(profile(text, language=stated)) == []


@pytest.mark.parametrize(
    ("other", "languages"), [(SPANISH, "English, Spanish"), (FOREIGN["de"], "English, German")], ids=["es", "de"]
)
def test_pooled_texts_in_two_languages(profile, other, languages):
    result = profile(texts=[LETTER, other])
    [warning] = on_language(result)
    assert f"several languages ({languages}), and were all read as {NAMES[result['language']]}." in warning


@pytest.mark.parametrize(
    "texts",
    [[LETTER, NOVEL], LETTER.split(". "), [LETTER, "Muchas gracias por todo, y hasta la semana que viene."]],
    ids=["two texts", "sentences", "a foreign greeting"],
)
def test_pooled_texts_in_one_language_bring_no_warning(profile, texts):
    assert on_language(profile(texts=texts)) == []


def test_the_warning_on_topic_names_a_country():
    model = model_of("svm")
    model = replace(model, labels=["GB", "IE"], recipe=model.recipe.model_copy(update={"target": "nationality"}))
    text = synthetic_text(TOPIC["L"] * 3 + STYLE["R"], "new", words=300, strength=0.15)
    assert predict(Case(text), model).warnings[-1].endswith("it would be Ireland.")
