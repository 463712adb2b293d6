from dataclasses import replace

import numpy as np
import pytest
from pydantic import ValidationError

from tests.samples import HABITS, synthetic_documents, synthetic_text
from whowrote.analysis.profile.prediction import predict
from whowrote.analysis.screening import Case
from whowrote.learning.recipe import Recipe
from whowrote.learning.training import train

FEATURES = {"families": [{"family": "word"}]}
COUNTRIES = dict(zip(["GB", "US", "ZA"], HABITS.values(), strict=True))


def documents_of(target, texts):
    """`texts` has a list for each label, and each text has a writer of its own."""
    return synthetic_documents(
        {"id": f"{label}{n}", "author": f"{label}{n}", target: label, "text": text}
        for label, own in texts.items()
        for n, text in enumerate(own)
    )


def trained(target, documents, **options):
    return train(Recipe(target=target, folds=3, features=FEATURES, **options), documents)


def answer(model, text, **options):
    return predict(Case(text, language="en"), model, **options)


@pytest.fixture(scope="module")
def without_signal():
    """Four writers in five are left-handed, and nothing in their texts shows it."""
    sizes = {"L": 160, "R": 40}
    texts = {hand: [synthetic_text(["the"], f"{hand}{n}") for n in range(size)] for hand, size in sizes.items()}
    return {equal: trained("hand", documents_of("hand", texts), equal_priors=equal) for equal in (False, True)}


@pytest.mark.parametrize(("equal", "share"), [(False, 0.8), (True, 0.5)])
def test_a_text_that_tells_nothing_gets_the_priors(without_signal, equal, share):
    model = without_signal[equal]
    answers = [answer(model, synthetic_text(["the"], n)) for n in range(30)]
    assert model.priors == pytest.approx([share, 1 - share])
    assert np.mean([each.probabilities["L"] for each in answers]) == pytest.approx(share, abs=0.05)
    assert answers[0].validation.baseline == pytest.approx(share)


def test_with_equal_priors_the_card_weighs_the_labels_equally(without_signal):
    validation = without_signal[True].card.validation
    assert validation.scores[0].accuracy == pytest.approx(validation.scores[0].balanced_accuracy)
    assert "The labels weigh equally" in validation.method


def test_the_callers_priors_bring_back_those_of_the_corpus(without_signal):
    texts = [synthetic_text(["the"], n) for n in range(30)]
    answers = [answer(without_signal[True], text, priors={"L": 4, "R": 1}) for text in texts]
    assert np.mean([each.probabilities["L"] for each in answers]) == pytest.approx(0.8, abs=0.05)


def aged(step, seed):
    """With each step, a writer has more of one set of habits and less of another."""
    return synthetic_text(HABITS["Ash"] * step + HABITS["Birch"] * (3 - step), seed, words=150, strength=0.15)


def test_ordered_labels_learn_the_middle_of_the_scale(registry):
    bands = ["18-24", "25-34", "35-49", "50+"]
    documents = documents_of("age", {b: [aged(step, f"{b}{n}") for n in range(30)] for step, b in enumerate(bands)})
    plain, ordered = (trained("age", documents, learner={"c": 1, "ordered": o}) for o in (False, True))

    def middle_recall(model):
        return np.mean([model.card.validation.scores[0].recall[band] for band in bands[1:3]])

    assert middle_recall(ordered) > max(middle_recall(plain) + 0.1, 0.5)
    stored = registry.save("age", ordered)
    for step in range(4):
        for n in range(10):
            prediction = answer(stored, aged(step, n))
            first, second, *_ = map(bands.index, prediction.probabilities)
            assert abs(first - step) <= 1 == abs(first - second)


def test_ordered_labels_go_by_the_value_of_their_numbers():
    bands = ["5-9", "10-14", "15-19"]
    documents = documents_of("age", {b: [aged(step, f"{b}{n}") for n in range(6)] for step, b in enumerate(bands)})
    assert trained("age", documents, learner={"ordered": True}).labels == bands


def countries(*names):
    texts = {name: [synthetic_text(COUNTRIES[name], f"{name}{n}") for n in range(30)] for name in names}
    return documents_of("nationality", texts)


@pytest.fixture(scope="module")
def with_outsiders():
    return [replace(d, stranger=d.keys["nationality"] == "ZA") for d in countries(*COUNTRIES)]


def test_a_writer_from_elsewhere_is_given_no_country(with_outsiders, registry):
    model = registry.save("country", trained("nationality", with_outsiders, none_prior=0.2))
    assert model.labels == ["GB", "US"]
    insider, outsider = (answer(model, synthetic_text(COUNTRIES[name], "new")) for name in ("GB", "ZA"))
    assert (insider.label, outsider.label, outsider.reason) == ("GB", None, "other_nationality")
    assert insider.none_probability < 0.2 < 0.5 < outsider.none_probability
    assert "United Kingdom, United States" in outsider.detail
    assert sum(outsider.probabilities.values()) == pytest.approx(1)
    assert outsider.validation.texts > 0


def test_without_a_none_prior_every_country_is_a_label(with_outsiders):
    prediction = answer(trained("nationality", with_outsiders), synthetic_text(COUNTRIES["ZA"], "new"))
    assert (prediction.label, prediction.none_probability) == ("ZA", None)


def test_a_none_prior_needs_no_outsiders_and_a_higher_one_declines_more():
    low, high = (trained("nationality", countries(*COUNTRIES), none_prior=prior) for prior in (0.1, 0.6))
    assert low.classifier.calibration.priors == pytest.approx([0.3, 0.3, 0.3, 0.1])

    def none(model, habits):
        return np.mean([answer(model, synthetic_text(habits, n)).none_probability for n in range(20)])

    assert none(low, COUNTRIES["GB"]) < 0.1 < none(low, ["the"]) < none(high, ["the"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learner": {"ordered": True, "kind": "c45"}}, "ordered labels need"),
        ({"learner": {"ordered": True}, "none_prior": 0.2}, "ordered labels need"),
        ({"none_prior": 0}, "greater than 0"),
        ({"none_prior": 1}, "less than 1"),
    ],
)
def test_options_that_make_no_sense_are_refused(options, message):
    with pytest.raises(ValidationError, match=message):
        Recipe(target="age", **options)


def test_options_that_are_not_set_stay_out_of_a_stored_recipe():
    stored = Recipe(target="age").model_dump()
    assert not {"genres", "equal_priors", "none_prior", "ordered"} & {*stored, *stored["learner"]}
