"""Left-handers say "whilst" and right-handers "gonna", in genres that each have some words of their own."""

import io

import numpy as np
import pytest
from pydantic import ValidationError

from tests.samples import synthetic_documents, synthetic_text
from whowrote.analysis.catalogue import import_model
from whowrote.analysis.kinds import check_files
from whowrote.analysis.profile.model import files_of
from whowrote.analysis.profile.prediction import predict
from whowrote.analysis.screening import Case
from whowrote.errors import InvalidInputError
from whowrote.learning.genres import UNSEEN
from whowrote.learning.recipe import Recipe
from whowrote.learning.training import train
from whowrote.storage.model_archive import read_archive, write_archive
from whowrote.storage.model_files import ModelFiles

HABITS = {"L": ["whilst", "rather"], "R": ["gonna", "totally"]}
FEATURES = {"families": [{"family": "word"}]}
# By genre, how many writers are left-handed and how many right-handed.
LOPSIDED = {"diary": (90, 30), "memo": (30, 90), "post": (50, 50)}


def written(genre, habits, seed, words=100):
    own = [genre + ending for ending in ("ish", "ful", "ness", "ward")]
    return synthetic_text(own * 3 + (habits or ["the", "of"]), seed, words, strength=0.2)


def rows_of(sizes, habits=lambda genre, hand: HABITS[hand]):
    return [
        {"id": (name := f"{genre}{hand}{n}"), "author": name, "genre": genre, "hand": hand}
        | {"text": written(genre, habits(genre, hand), name)}
        for genre, counts in sizes.items()
        for hand, count in zip("LR", counts, strict=True)
        for n in range(count)
    ]


def trained(rows, **options):
    recipe = Recipe(target="hand", folds=3, features=FEATURES, learner={"c": 1}, **options)
    return train(recipe, synthetic_documents(rows))


def answer(model, text):
    return predict(Case(text), model)


def mean_probability(model, genre, habits, label="L"):
    return np.mean([answer(model, written(genre, habits, f"new{n}")).probabilities[label] for n in range(40)])


@pytest.fixture(scope="module")
def model():
    """Contracts have no labels. Posts get a classifier of their own."""
    contracts = [
        {"id": f"c{n}", "author": f"c{n}", "genre": "contract", "text": written("contract", [], n)} for n in range(60)
    ]
    return trained(rows_of(LOPSIDED) + contracts, genres={"declined": ["contract"], "own_learners": {"post": {"c": 1}}})


def test_a_genre_that_goes_with_a_label_does_not_pass_for_it():
    """Nothing but the genre tells these writers apart."""
    rows = rows_of(LOPSIDED, habits=lambda genre, hand: [])
    plain, model = trained(rows), trained(rows, genres={})
    assert mean_probability(plain, "diary", []) - mean_probability(plain, "memo", []) > 0.3
    for genre in "diary", "memo":
        assert mean_probability(model, genre, []) == pytest.approx(0.5, abs=0.05)
    assert plain.card.fault is None
    assert "no better" in model.card.fault


def test_the_scorer_gives_a_genres_words_no_weight_for_its_commonest_label(model):
    def gap(trained_model):
        cases = [[Case(written(genre, [], n)) for n in range(40)] for genre in ("diary", "memo")]
        diary, memo = (
            np.mean([trained_model.classify(c.counts(trained_model.extractor)).evidence.scores[0] for c in own])
            for own in cases
        )
        return diary - memo

    plain = trained(rows_of(LOPSIDED))
    assert abs(gap(model)) < gap(plain) / 4


@pytest.mark.parametrize("genre", LOPSIDED)
@pytest.mark.parametrize("hand", "LR")
def test_the_trait_is_found_in_each_genre_with_that_genres_validation(model, genre, hand):
    assert mean_probability(model, genre, HABITS[hand], hand) > 0.75
    prediction = answer(model, written(genre, HABITS[hand] * 2, "new"))
    assert (prediction.label, prediction.validation.genre, prediction.validation.baseline) == (hand, genre, 0.5)
    assert not any("not validated" in warning for warning in prediction.warnings)


def test_the_validation_is_that_of_the_longest_crops_that_the_text_reaches(model):
    tested = [scores.words for scores in model.card.validation.scores if scores.genre == "memo" and scores.words]
    assert len(tested) > 1
    for words in 30, 70, 1000:
        applied = answer(model, written("memo", HABITS["L"], "new", words)).validation
        assert (applied.genre, applied.words) == ("memo", max(each for each in tested if each <= words))


def test_a_declined_genre_abstains_and_says_why(model):
    prediction = answer(model, written("contract", HABITS["L"], "new"))
    assert (prediction.status, prediction.reason, prediction.label) == ("abstained", "out_of_domain", None)
    assert "reads as contract," in prediction.detail
    assert "no validated signal of hand" in prediction.detail
    assert not prediction.probabilities


@pytest.mark.parametrize(("share", "declined"), [(0.49, None), (0.51, "contract")])
def test_it_declines_when_declined_genres_are_likelier_than_not(model, share, declined):
    assert model.adaptation.declined_genre({"contract": share, "memo": 0.3, "diary": 0.7 - share}) == declined


def test_a_chance_of_a_declined_genre_draws_the_answer_towards_the_priors(model):
    counts = Case(written("memo", HABITS["L"], "new")).counts(model.extractor)
    sure, doubtful = (model.classify(counts, s).probabilities for s in ({"memo": 1}, {"memo": 0.6, "contract": 0.4}))
    assert doubtful == pytest.approx(0.6 * sure + 0.4 * 0.5)


def test_a_new_genre_is_only_as_sure_as_genres_that_were_left_out():
    """Each genre shows the trait by words of its own, so nothing that is learnt carries over."""

    def habits(genre, hand):
        return [genre + word for word in HABITS[hand]] * 2

    model = trained(rows_of(dict.fromkeys(LOPSIDED, (40, 40)), habits), genres={})
    known, new = (mean_probability(model, genre, habits("memo", "L")) for genre in ("memo", "sermon"))
    assert new < 0.65 < 0.9 < known
    prediction = answer(model, written("sermon", habits("memo", "L"), "new"))
    assert prediction.validation.genre == UNSEEN
    assert prediction.validation.accuracy < 0.65
    assert any("not validated on this kind of writing" in warning for warning in prediction.warnings)


def test_a_habit_that_holds_in_every_genre_still_counts_in_a_new_one(model):
    assert answer(model, written("sermon", HABITS["L"], "new")).validation.genre == UNSEEN
    assert mean_probability(model, "sermon", HABITS["L"]) > 0.7 > 0.3 > mean_probability(model, "sermon", HABITS["R"])


def test_names_can_be_left_out():
    towns = {"L": "Dunmarrow", "R": "Keswold"}
    rows = [
        row | {"text": f"{row['text'][:-1]} in {towns[row['hand']]} again."}
        for row in rows_of({"diary": (25, 25), "memo": (25, 25)})
    ]
    for without_names in False, True:
        top = trained(rows, genres={"without_names": without_names}).card.top_features["L"]
        assert {"whilst", "dunmarrow"} & {each.feature for each in top} == (
            {"whilst"} if without_names else {"whilst", "dunmarrow"}
        )


def test_it_answers_alike_after_storage_and_after_an_export(model, registry):
    stored = registry.save("hand", model)
    import_model(registry, io.BytesIO(write_archive(registry.files("hand"))), "copy", False, 2**30)
    assert registry.get("copy").version == stored.version
    for genre in *LOPSIDED, "contract", "sermon":
        text = written(genre, HABITS["R"], "new")
        first, *others = (answer(m, text).model_dump(exclude={"model"}) for m in (model, stored, registry.get("copy")))
        assert others == [first, first]


def test_an_import_needs_every_array_of_the_genres_in_its_shape(model):
    files = files_of("a", model)
    arrays = files.arrays()
    keys = [key for key in arrays if key.startswith(("genres", "detector.", "calibrations.", "classifiers."))]
    assert {key.partition(".")[0] for key in keys} == {"genres", "detector", "calibrations", "classifiers"}
    for key in keys:
        wrong = [{k: a for k, a in arrays.items() if k != key}]
        if arrays[key].size and ".names." not in key:
            wrong.append(arrays | {key: np.concatenate([arrays[key]] * 2)})
        for each in wrong:
            archive = write_archive(ModelFiles.pack("a", files.manifest.behaviour, files.manifest.card, each))
            with pytest.raises(InvalidInputError, match="Nothing was imported"):
                read_archive(io.BytesIO(archive), "a", 2**30, check_files)


@pytest.mark.parametrize(
    ("sizes", "genres", "message"),
    [
        ({"diary": (10, 10), "memo": (10, 10)}, {}, "No genre can be left out"),
        ({"diary": (10, 10), "memo": (10, 10)}, {"own_learners": {"post": {}}}, "of the genre 'post'"),
        ({"diary": (20, 20)}, {}, "two values of 'genre'"),
    ],
)
def test_a_corpus_that_cannot_show_what_carries_over_is_refused(sizes, genres, message):
    with pytest.raises(InvalidInputError, match=message):
        trained(rows_of(sizes), genres=genres)


@pytest.mark.parametrize(
    "other", [{"genre": {"main": "memo"}}, {"search": {"c": [1]}}, {"learner": {"stack": True}}, {"combine": "vote"}]
)
def test_options_that_do_not_go_with_genres(other):
    with pytest.raises(ValidationError, match="genres cannot be combined"):
        Recipe(target="hand", genres={}, **other)
