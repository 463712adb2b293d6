"""Requests that would cost far more to refuse or answer than to send."""

import io

import pytest
from pydantic import ValidationError

from tests.samples import LETTER
from whowrote.api.routes import casework
from whowrote.api.routes.characteristic import CharacteristicRequest
from whowrote.api.routes.clustering import ClusterRequest
from whowrote.api.schemas.casework import AttributeRequest, LinkRequest, VerifyRequest
from whowrote.api.schemas.common import ProfileRequest
from whowrote.api.schemas.jobs import ScoringRequest, TrainingRequest
from whowrote.learning.recipe import Recipe

ITEMS, KEYS = [1] * 1000, {f"k{n}": None for n in range(1000)}
SECRET = "my secret diary"


@pytest.mark.parametrize(
    ("schema", "body"),
    [
        (ProfileRequest, {"texts": ITEMS, "traits": ITEMS, "models": KEYS, "priors": {"age": KEYS}}),
        (ProfileRequest, KEYS | {"text": ""}),
        (AttributeRequest, {"candidates": {"a": ITEMS}}),
        (VerifyRequest, {"known": ITEMS, "reference": KEYS}),
        (LinkRequest, {"accounts": {"a": [KEYS]}}),
        (CharacteristicRequest, {"target": ITEMS}),
        (ClusterRequest, {"documents": ITEMS, "most_frequent": [*KEYS]}),
        (TrainingRequest, {"documents": ITEMS}),
        (ScoringRequest, {"documents": ITEMS * 11}),
        (Recipe, {"features": {"families": ITEMS}, "search": {"c": [*KEYS]}, "learner": KEYS}),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_validation_stops_at_the_first_wrong_item(schema, body):
    with pytest.raises(ValidationError) as caught:
        schema.model_validate(body)
    assert caught.value.error_count() < 50


def test_documents_keep_their_order_across_slices():
    documents = [{"id": n, "text": "a" if n % 2 else 5} for n in range(10_005)]
    assert [each.id for each in ScoringRequest.model_validate({"documents": documents}).documents] == [*range(10_005)]


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("profile", {SECRET: ""}, "*"),
        ("profile", {"text": "", "priors": {"age": {SECRET: "a"}}}, "priors.age.*"),
        ("link", {"accounts": {SECRET: 1}}, "accounts.*"),
        ("models/mine/versions", {"documents": [{"text": "a", SECRET: "b"}], "target": "author"}, "target"),
        ("models/gender-en-modern-svm/evaluations", {"documents": [{"text": "a", SECRET: "b"}]}, "target"),
    ],
)
def test_a_text_sent_as_a_key_is_not_quoted(client, path, body, field):
    response = client.post(f"/v1/{path}", json=body)
    assert (response.status_code, response.json["errors"][0]["field"]) == (422, field)
    assert SECRET not in response.text


@pytest.mark.parametrize("path", ["profile", "jobs/score"])
def test_a_text_sent_as_the_name_of_a_part_is_not_quoted(client, path):
    for value in (["a", "b"], (io.BytesIO(b"a"), "a.txt")):
        response = client.post(f"/v1/{path}", data={"file": (io.BytesIO(b"a"), "a.txt"), SECRET: value})
        assert (response.status_code, SECRET in response.text) == (422, False)


def test_windows_are_limited_for_a_request_as_a_whole(client, monkeypatch):
    monkeypatch.setattr(casework, "_MOST_REQUEST_WINDOWS", 50)
    documents = [{"id": n, "text": LETTER} for n in range(51)]
    body = {"candidates": {"a": [LETTER], "b": [LETTER]}, "documents": documents, "window_words": 50}
    response = client.post("/v1/attribute", json=body)
    assert (response.status_code, response.json["errors"][0]["field"]) == (413, "window_words")
