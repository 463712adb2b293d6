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


def test_a_closed_model_names_a_stranger_and_warns_of_that():
    found = predict(STRANGER, trained(2, open_set=False))
    assert (found.status, found.none_probability) == ("ok", None)
    assert "whoever wrote the text" in found.warnings[0]


def test_the_option_must_agree_with_the_recipe():
    with pytest.raises(InvalidInputError, match="open_set"):
        TrainingOptions(target="author", open_set=True, recipe={"open_set": False}).whole_recipe()
