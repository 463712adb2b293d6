import pytest

from tests.samples import HABITS, synthetic_text
from whowrote.analysis.profile.prediction import predict
from whowrote.analysis.screening import Case
from whowrote.analysis.training import TrainingOptions
from whowrote.errors import InvalidInputError
from whowrote.learning.data.corpus import CorpusDocument
from whowrote.learning.training import train

STRANGER = Case(synthetic_text(["nevertheless", "cheers", "mate"], 0, 300, strength=0.12))


def written(author, seed):
    return synthetic_text(HABITS[author], f"{author}{seed}", 300, strength=0.12)


def trained(authors, **options):
    documents = [CorpusDocument(f"{a}{n}", written(a, n), {"author": a}) for a in [*HABITS][:authors] for n in range(8)]
    return train(TrainingOptions(target="author", **options).whole_recipe(), documents)


@pytest.mark.parametrize("authors", [2, 3])
def test_an_author_model_declines_a_stranger_by_default(authors):
    model = trained(authors)
    assert predict(STRANGER, model).reason == "unknown_author"
    assert predict(Case(written("Ash", "new")), model).label == "Ash"
    assert not model.card.fault


def share_named(model, texts):
    return sum(predict(Case(text), model, 0).label is not None for text in texts) / len(texts)


@pytest.mark.parametrize(("authors", "shared"), [(2, 3), (3, 2), (5, 2)])
def test_strangers_who_share_some_of_an_authors_habits_are_seldom_named(authors, shared):
    habits = [[f"{first}{last}" for last in ("ab", "ec", "id", "of", "ug", "yx")] for first in "hjnrs"[:authors]]

    def texts(words, count, seed):
        return [synthetic_text(words, f"{seed}{words}{n}", 200, strength=0.2) for n in range(count)]

    documents = [
        CorpusDocument(f"{own[0]}{n}", text, {"author": own[0]})
        for own in habits
        for n, text in enumerate(texts(own, 10, "known"))
    ]
    model = train(TrainingOptions(target="author").whole_recipe(), documents)
    assert share_named(model, [text for own in habits for text in texts(own, 10, "later")]) >= 0.8
    others = ["cheers", "mate", "aye", "wee"][: 6 - shared]
    strangers = [text for own in habits for text in texts(own[:shared] + others, 20, "other")]
    assert share_named(model, strangers) <= 0.2


def test_a_higher_none_prior_than_the_default_declines_more():
    text = Case(written("Ash", "new"))
    low, default, high = (
        predict(text, trained(2, recipe=recipe)).none_probability
        for recipe in ({"none_prior": 0.3}, {}, {"none_prior": 0.7})
    )
    assert low < default < high


def test_a_closed_model_names_a_stranger_and_warns_of_that():
    found = predict(STRANGER, trained(2, open_set=False))
    assert (found.status, found.none_probability) == ("ok", None)
    assert "whoever wrote the text" in found.warnings[0]


def test_the_option_must_agree_with_the_recipe():
    with pytest.raises(InvalidInputError, match="open_set"):
        TrainingOptions(target="author", open_set=True, recipe={"open_set": False}).whole_recipe()
