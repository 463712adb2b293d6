import os

import pytest

from models import corpora
from models.build import BUNDLE, HERE, recipe_of
from whowrote.analysis.registry import Registry
from whowrote.analysis.verification.comparison import DEFAULT_VERIFIER
from whowrote.storage.registry import bundled_folder

REGISTRY = Registry(own=bundled_folder() / "none", bundled=bundled_folder())
LABELS = {
    "age-en-modern-svm": "13-17 18-24 25-34 35-49 50+",
    "gender-en-modern-svm": "female male",
    "gender-en-literary-svm": "female male",
    "gender-es-modern-svm": "female male",
    "nationality-en-modern-svm": "AU CA GB IE NZ US",
    "nationality-en-literary-svm": "GB US",
    "nationality-es-modern-svm": "AR CL CO ES MX PE VE",
    "nationality-es-literary-svm": "AR CU ES MX",
}
BUILT = sorted(
    [DEFAULT_VERIFIER, "verifier-es-modern", *(name for group in BUNDLE["groups"] for name in group["models"])]
)
needs_corpora = pytest.mark.skipif("WHOWROTE_CORPORA" not in os.environ, reason="WHOWROTE_CORPORA is not set")


@pytest.mark.parametrize(("name", "labels"), LABELS.items())
def test_labels(name, labels):
    assert REGISTRY.get(name).labels == labels.split()


@pytest.mark.parametrize("method", ["tree", "rd"])
@pytest.mark.parametrize("svm", sorted(name for name in REGISTRY.names() if name.endswith("-svm")))
def test_each_svm_has_small_siblings_well_above_the_baseline(client, svm, method):
    card = client.get(f"/v1/models/{svm.removesuffix('svm')}{method}").json
    assert card["labels"] == REGISTRY.get(svm).labels
    assert card["features_used"] <= 2000
    assert card["siblings"][0]["name"] == svm
    if svm.startswith("gender-en-literary"):
        assert card["balanced_accuracy"] >= 0.5 + 0.08
    else:
        assert card["accuracy"] >= card["majority_baseline"] + 0.08


def test_each_model_is_built_and_only_the_genre_detectors_have_no_recipe_file():
    recipes = [path.stem for path in (HERE / "recipes").glob("*.toml")]
    assert sorted(REGISTRY.names()) == BUILT == sorted([*recipes, "genre-en", "genre-es"])


@pytest.mark.parametrize("name", BUILT)
def test_each_recipe_has_its_model_with_a_full_card(client, name):
    model, recipe = REGISTRY.get_any(name), recipe_of(name)
    expanded = recipe.model_copy(update={"features": recipe.features.for_languages([name.split("-")[1]])})
    assert model.recipe == expanded, "the recipe changed: rebuild the model"
    assert "modern" not in model.name or model.recipe.features.min_authors >= 5
    card = client.get(f"/v1/models/{model.name}").json
    assert all(source["credit"] and source["terms"] for source in card["data"])
    if card["task"] == "verification":
        assert card["cllr"] < 0.8
        return
    assert card["accuracy"] > card["majority_baseline"]
    assert list(card["top_features"]) == card["labels"]
    assert {50, 300, None} <= {scores["words"] for scores in card["validation"]["scores"]}


@pytest.mark.parametrize("name", [name for name in BUILT if name.startswith(("age", "gender", "nationality"))])
def test_every_label_of_a_trait_is_equally_likely_before_the_text_is_read(name):
    model = REGISTRY.get(name)
    assert model.priors == pytest.approx([1 / len(model.labels)] * len(model.labels))


@pytest.mark.parametrize("name", [name for name in BUILT if "-modern-" in name])
def test_a_modern_model_holds_the_detector_that_names_a_profiles_genre(name):
    named = REGISTRY.get(f"genre-{name.split('-')[1]}").as_detector
    adaptation = REGISTRY.get(name).adaptation
    assert adaptation.detector.digest == named.digest, "the genre model changed: rebuild this one"
    assert set(adaptation.declined) <= set(named.genres)


def test_the_registry_stays_small():
    assert sum(file.stat().st_size for file in bundled_folder().glob("*/*/*")) < 80e6


@needs_corpora
@pytest.mark.parametrize("method", ["svm", "tree", "rd"])
def test_learners_of_english_are_mostly_given_no_country_and_seldom_one_firmly(profile, method):
    scripts = corpora.load("native-language")
    answers = [
        profile(d.text, traits=["nationality"], top_features=0, method=method)["predictions"]["nationality"]
        for d in scripts
    ]
    assert sum(answer["reason"] in (None, "other_nationality") for answer in answers) > 0.95 * len(scripts)
    assert sum(answer["reason"] == "other_nationality" for answer in answers) >= 0.5 * len(scripts)
    assert sum(max(a["probabilities"].values(), default=0) >= 0.8 for a in answers) <= 0.1 * len(scripts)


@needs_corpora
@pytest.mark.parametrize(("method", "declined"), [("svm", 0.85), ("tree", 0.6), ("rd", 0.7)])
def test_contemporaries_of_the_known_novelists_are_not_given_their_names(profile, method, declined):
    papers = corpora.load("federalist")
    answers = [
        profile(d.text, traits=["author"], register="literary", method=method)["predictions"]["author"] for d in papers
    ]
    assert sum(a["reason"] == "unknown_author" for a in answers) >= declined * len(papers)
    assert sum(max(a["probabilities"].values()) * (1 - a["none_probability"]) >= 0.8 for a in answers) <= 3
