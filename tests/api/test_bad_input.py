import json
import logging

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.processes import running_service
from tests.samples import LETTER
from whowrote.analysis.profile.question import ProfileQuestion

JSON = {"Content-Type": "application/json"}
SECRET = "my secret diary"


def post(client, body, path="/v1/profile"):
    return client.post(path, data=body if isinstance(body, bytes) else json.dumps(body), headers=JSON)


@pytest.mark.parametrize(
    ("body", "status", "named"),
    [
        (b'{"text": "my secret diary', 400, "line 1, column 10"),
        (b"", 400, "not valid JSON: Expecting value"),
        (b'{"text": "\xff"}', 400, "UTF-8"),
        (b"[" * 100_000, 400, "nested"),
        (b'{"top_features": ' + b"9" * 5000 + b"}", 400, "too long"),
        ([SECRET], 422, "object"),
        (json.dumps({"text": SECRET}), 422, "object"),
        ({}, 422, "`text` or `texts`"),
        ({"text": SECRET, "texts": [SECRET]}, 422, "`text` or `texts`"),
        ({"text": [SECRET]}, 422, "text: Input should be a valid string"),
        ({"text": SECRET, "txet": None}, 422, "txet"),
        ({"text": SECRET, "\ud800": 1}, 422, "unicode"),
        ({"text": SECRET, "top_features": "3"}, 422, "top_features"),
        ({"text": SECRET, "traits": ["height"]}, 422, "traits.0"),
        ({"text": SECRET, "priors": {"age": {"50+": float("nan")}}}, 422, "priors.age"),
        ({"text": LETTER, "priors": {"gender": {"woman": 1, "male": 1}}}, 422, "each of female, male"),
        ({"text": LETTER, "priors": {"gender": {"female": 0, "male": 0}}}, 422, "not all zero"),
        ({"text": SECRET, "models": {"age": "gender-en-modern-svm"}}, 422, "predicts gender"),
        ({"text": SECRET, "models": {"age": "register-en"}}, 422, "/v1/models/register-en/predict"),
        ({"text": SECRET, "models": {"age": "missing"}}, 404, "missing"),
        ({"text": SECRET, "models": {"age": "\0\ud800"}}, 404, "name@version"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_problems_name_the_cause_and_never_the_text(client, body, status, named):
    response = post(client, body)
    assert (response.status_code, response.content_type) == (status, "application/problem+json")
    assert response.json["status"] == status
    assert named in response.json["detail"]
    assert SECRET not in response.text


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/v1/profile", 405),
        ("POST", "/nowhere", 404),
        ("GET", "/v1/models/%00", 404),
        ("POST", "/v1/profile", 422),
    ],
)
def test_http_errors_are_problems_too(client, method, path, status):
    response = client.open(path, method=method)
    assert (response.status_code, response.content_type) == (status, "application/problem+json")


def test_another_media_type_is_refused_with_the_ones_to_use(client):
    response = client.post("/v1/profile", data="Some text", content_type="text/plain")
    assert (response.status_code, "multipart/form-data" in response.json["detail"]) == (415, True)


@given(st.text(st.characters() | st.sampled_from("\0\ud800\udfff \u0301"), max_size=40), st.integers(0, len(LETTER)))
def test_any_characters_get_an_answer(client, noise, at):
    for options in ({}, {"register": "literary", "language": "en"}):
        for text in (noise, LETTER[:at] + noise + LETTER[at:]):
            assert post(client, {"text": text, **options}).status_code == 200


def test_null_is_the_same_as_absent(profile):
    options = ("texts", "traits", "language", "register", "method", "models", "top_features", "priors", "cache")
    assert profile(LETTER, **dict.fromkeys(options)) == profile(LETTER)


@pytest.mark.parametrize("path", ["/v1/profile/batch", "/v1/models/age-en-modern-svm/predict"])
def test_a_bad_document_fails_alone(client, path):
    documents = [{"id": "a", "text": 5}, "b", {"id": "\ud800", "text": ""}, {"id": "d"}, {"id": "e", "text": LETTER}]
    results = post(client, {"documents": documents}, path).json["results"]
    assert [result["id"] for result in results] == ["a", None, None, "d", "e"]
    assert [result.get("error", {}).get("status") for result in results] == [422, 422, 422, 422, None]


def test_a_bug_leaks_no_text(client, monkeypatch, caplog):
    def fail(content):
        raise ValueError(content)

    monkeypatch.setattr(ProfileQuestion, "answerer", lambda *_: fail)
    with caplog.at_level(logging.ERROR):
        response = post(client, {"text": SECRET})
    assert response.status_code == 500
    assert "ValueError" in caplog.text
    assert SECRET not in caplog.text + response.text


def test_limits_under_gunicorn():
    with (
        running_service(1, max_text_characters=600, max_batch_documents=2, max_body_bytes=5000) as service,
        httpx.Client(base_url=service.url, headers=JSON) as http,
    ):
        large, small = json.dumps({"text": "a" * 6000}).encode(), {"id": "a", "text": LETTER}
        refusals = {
            "BODY_BYTES": [http.post("/v1/profile", content=body) for body in (large, iter([large]))],
            "TEXT_CHARACTERS": [http.post("/v1/profile", json=b) for b in ({"text": "a" * 601}, {"texts": [""] * 700})],
            "BATCH_DOCUMENTS": [http.post("/v1/profile/batch", json={"documents": [small] * 3})],
        }
        for setting, responses in refusals.items():
            for response in responses:
                assert response.status_code == 413
                assert f"WHOWROTE_MAX_{setting}" in response.json()["detail"]
        batch = http.post("/v1/profile/batch", json={"documents": [{"id": "b", "text": "a" * 601}, small]})
        refused, answered = batch.json()["results"]
        assert (refused["error"]["status"], answered["language"]) == (413, "en")
