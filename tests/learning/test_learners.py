"""Every learner, selector and way of combining, through the one pipeline."""

import subprocess
import sys

import numpy as np
import pytest

from tests.samples import HABITS, synthetic_documents, synthetic_rows, synthetic_text
from whowrote.analysis.profile.prediction import predict
from whowrote.analysis.screening import Case
from whowrote.errors import InvalidInputError
from whowrote.features.families import FAMILIES
from whowrote.formats.recipes import read_recipe
from whowrote.learning.learners.kinds import LEARNERS
from whowrote.learning.learners.selection import SELECTORS
from whowrote.learning.recipe import Recipe
from whowrote.learning.training import train

DOCUMENTS = synthetic_documents(synthetic_rows(strength=0.15))
WORDS = {"families": [{"family": "frequent"}], "segment_words": 120}
ASH = synthetic_text(HABITS["Ash"], "new", words=360, strength=0.15)


def trained(documents=DOCUMENTS, **parts):
    return train(Recipe.model_validate({"target": "author", "folds": 3, "features": WORDS} | parts), documents)


def answer(model, text=ASH, top=10):
    return predict(Case(text, language=model.languages[0]), model, top)


def assert_exact(model):
    """Against all terms, since `rest` would make any partial list add up."""
    counts = Case(ASH).counts(model.extractor)
    evidence, *_ = model.classify(counts)
    # Validation and calibration score by segment, which is other code than serving's.
    assert evidence.scores == pytest.approx(model.classifier.scorer.segment_scores(counts).mean(axis=0), abs=1e-6)
    for label, score in enumerate(evidence.scores):
        terms = evidence.terms(label)
        assert terms.base + terms.contributions.sum() == pytest.approx(score, abs=1e-9)


@pytest.mark.parametrize("labels", [2, 3])
@pytest.mark.parametrize("kind", LEARNERS)
def test_a_learner_is_right_exact_and_storable(kind, labels, registry):
    model = trained(DOCUMENTS[: 12 * labels], learner={"kind": kind})
    assert_exact(model)
    prediction = answer(registry.save("a", model))
    assert prediction.model_dump(exclude={"model"}) == answer(model).model_dump(exclude={"model"})
    assert prediction.label == "Ash"
    assert 0.5 < prediction.probabilities["Ash"] < 1
    assert prediction.features[0].feature in {word for habits in HABITS.values() for word in habits}
    assert bool(prediction.path) == (kind in ("c45", "forest", "ladtree"))


def test_a_path_is_in_words_and_true_of_the_text():
    text = synthetic_text(HABITS["Ash"], "one segment", strength=0.15)
    prediction = answer(trained(learner={"kind": "c45"}), text)
    word = prediction.path[0].split('"')[1]
    rate = 100 * text.rstrip(".").split().count(word) / 120
    assert f'"{word}" occurs {rate:.3g} times per 100 words' in prediction.path[0]
    first = prediction.steps[0]
    assert (first.feature, first.is_rate, first.value) == (word, True, pytest.approx(rate, rel=1e-3))
    assert [step.is_above for step in prediction.steps] == ["more than" in step for step in prediction.path]
    changes = sum(float(step.rpartition(": ")[2]) for step in prediction.path)
    assert prediction.base + changes == pytest.approx(prediction.score, abs=0.01)


@pytest.mark.parametrize("kind", ["delta", "cosine_delta"])
def test_delta_is_the_textbook_distance(kind):
    model = trained(learner={"kind": kind, "max_columns": 20})
    (block,) = model.extractor.blocks
    words = [block.names[feature] for feature in model.classifier.scorer.columns.features]
    text = synthetic_text(HABITS["Ash"], "one segment", strength=0.15)
    rates = np.array([[t.rstrip(".").split().count(w) for w in words] for t in [*(d.text for d in DOCUMENTS), text]])
    z = (rates - rates[:-1].mean(axis=0)) / rates[:-1].std(axis=0)
    ash, new = z[:12].mean(axis=0), z[-1]
    expected = (
        np.abs(new - ash).mean() if kind == "delta" else 1 - ash @ new / np.linalg.norm(ash) / np.linalg.norm(new)
    )
    evidence, *_ = model.classify(Case(text).counts(model.extractor))
    assert evidence.terms(0).distances.sum() == pytest.approx(expected, rel=1e-5)
    prediction = answer(model, text)
    assert 0 < sum(feature.distance for feature in prediction.features) <= prediction.distance


@pytest.mark.parametrize("kind", ["svm", "ladtree"])
@pytest.mark.parametrize("method", SELECTORS)
def test_a_selector_finds_the_habits(method, kind):
    model = trained(selector={"method": method, "top": 15, "chunks": 4}, learner={"kind": kind})
    assert 1 <= model.card.features_used <= 15
    assert answer(model).label == "Ash"


def test_segments_vote_and_explain_their_votes(registry):
    birch = synthetic_text(HABITS["Birch"], "new", strength=0.15)
    prediction = answer(registry.save("a", trained(combine="vote")), f"{ASH} {birch}")
    assert (prediction.label, prediction.score) == ("Ash", 0.75)
    assert [vote.label for vote in prediction.votes] == ["Ash", "Ash", "Ash", "Birch"]
    last = prediction.votes[-1]
    assert last.spans == [[len(ASH) + 1, len(ASH) + 1 + len(birch)]]
    assert min(start for feature in last.features for start, _ in feature.spans) > len(ASH)


def test_a_search_reports_its_grid_and_keeps_the_best():
    model = trained(search={"segment_words": [60, 120], "c": [1e-3, 10]})
    grid = {(p.segment_words, p.c): p.accuracy for p in model.card.validation.search}
    assert len(grid) == 4
    assert grid[model.recipe.features.segment_words, model.recipe.learner.c] == max(grid.values())
    assert model.extractor.spec.segment_words == model.recipe.features.segment_words
    assert model.card.validation.scores[0].texts == len(DOCUMENTS)


@pytest.mark.parametrize("kind", ["svm", "c45"])
def test_all_families_work_together(kind, registry):
    families = [{"family": family, "language": "en", "max_features": 200} for family in FAMILIES]
    model = trained(features={"families": families}, learner={"kind": kind}, selector={"top": 400, "chunks": 4})
    assert_exact(model)
    assert answer(registry.save("a", model)).model_dump(exclude={"model"}) == answer(model).model_dump(
        exclude={"model"}
    )


def test_presets_expand_and_take_the_corpus_language():
    spec = Recipe.model_validate({"target": "a", "features": {"families": "both"}}).features
    assert [(f.family, f.language) for f in spec.for_languages(["es"]).families] == [
        ("function", "es"),
        ("pos", "es"),
        ("content", "es"),
    ]
    with pytest.raises(InvalidInputError, match="English or Spanish"):
        spec.for_languages(["de"])


@pytest.mark.parametrize(
    "parts", [{"learner": {"kind": "c45", "stack": True}}, {"learner": {"kind": "delta"}, "search": {"c": [1]}}]
)
def test_parts_that_cannot_work_together_are_refused(parts):
    with pytest.raises(InvalidInputError, match="SVM"):
        read_recipe(None, target="author", **parts)


def test_naming_a_learner_does_not_import_its_fitting():
    code = "import sys, whowrote.analysis.registry; print(*sorted({'scipy', 'sklearn'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"
