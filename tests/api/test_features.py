import json

import pytest
from click.testing import CliRunner

from whowrote.api.app import create_app
from whowrote.cli import main
from whowrote.features.families import FAMILIES
from whowrote.settings import Settings

TEXT = "We did not recieve the parcel,\tand the driver told Anna that it was not on the van."


@pytest.fixture
def post(client):
    def send(status=200, **body):
        response = client.post("/v1/features", json={"text": TEXT, **body})
        assert response.status_code == status, response.text
        return response.json

    return send


def test_every_family_is_listed_by_readable_names(post):
    answer = post(families=list(FAMILIES))
    features = answer["features"]
    assert (answer["language"], answer["omitted"], list(features)) == ("en", {}, list(FAMILIES))
    assert (features["word"]["the"], features["word"]["not on the van"], features["char"]["the "]) == (3, 1, 3)
    assert features["errors"] == {"letter inversion": 1}
    assert (features["stylometric_raw"]["words"], features["stylometric_raw"]["tabs"]) == (18, 1)


@pytest.mark.parametrize("form", ["normal", "literary", "raw"])
@pytest.mark.parametrize("text", ["", "\n", "a\0b \ud800 Ⓝ\r\n"], ids=["empty", "blank", "odd"])
def test_odd_texts_are_answered(post, text, form):
    for language in "en", "es":
        families = [name for name, family in FAMILIES.items() if family.reads(language)]
        features = post(text=text, families=families, language=language, form=form)["features"]
        assert (list(features), len(features["stylometric"])) == (families, 56)


def test_top_cuts_counts_and_says_so_but_keeps_measures(post):
    answer = post(text="b a b", families=["word", "stylometric"], language="en", top=2)
    assert answer["features"]["word"] == {"b": 2, "a": 1}
    assert (answer["omitted"], len(answer["features"]["stylometric"])) == ({"word": 3}, 56)


def test_form_and_masking_change_what_is_read(post):
    assert post(families=["stylometric_raw"], form="normal")["features"]["stylometric_raw"]["tabs"] == 0
    words = post(families=["word"], mask_names=True)["features"]["word"]
    assert "told Ⓝ" in words
    assert "anna" not in words


def test_pieces_are_pooled(post):
    assert post(text=None, texts=["a cat", "a dog"], families=["word"])["features"]["word"]["a"] == 2


def test_another_language_is_refused_only_by_families_that_need_one(post):
    french = "Nous avons pris le train pour Lyon samedi matin, et il a plu pendant tout le voyage."
    assert post(text=french, families=["word"])["language"] == "fr"
    problem = post(422, text=french, families=["word", "errors"])
    assert problem["errors"][0]["field"] == "language"
    assert "'fr'" in problem["detail"]


@pytest.mark.parametrize("families", [[], ["words"], None])
def test_families_must_be_named(post, families):
    assert post(422, families=families)["errors"][0]["field"] == "families"


def test_the_listing_has_a_limit_of_its_own():
    client = create_app(Settings(max_features_characters=5)).test_client()

    def listing(**content):
        return client.post("/v1/features", json={"families": ["frequent"], **content})

    assert listing(text="ab ab").json["features"] == {"frequent": {"ab": 2}}
    for refusal in (listing(text="ab abc"), listing(texts=["ab", "abc"])):
        assert refusal.status_code == 413
        for part in ("has 6 characters", "limit is 5 characters", "WHOWROTE_MAX_FEATURES_CHARACTERS", "command line"):
            assert part in refusal.json["detail"]
    assert client.post("/v1/profile", json={"text": TEXT}).status_code == 200


def test_the_command_prints_what_the_api_returns(post):
    result = CliRunner().invoke(main, "features - --family pos --family errors --json", input=TEXT)
    assert json.loads(result.stdout) == post(families=["pos", "errors"]) | {"text": TEXT, "removed": []}
    assert "letter inversion" in CliRunner().invoke(main, "features -", input=TEXT).stdout
