import pytest

from whowrote.api.app import create_app
from whowrote.api.routes import characteristic as characteristic_routes
from whowrote.settings import Settings

URL = "/v1/characteristic-features"
SIDES = {"target": ["a a b", "a b a"], "reference": ["b b a"]}


def test_the_documented_example(client):
    example = client.get("/openapi.json").json["components"]["schemas"]["CharacteristicRequest"]["examples"][0]
    features = client.post(URL, json=example | {"method": "zeta"}).json["features"]
    assert [(f["feature"], f["direction"]) for f in features] == [
        ("upon", "preferred"),
        ("letter", "avoided"),
        ("on", "avoided"),
    ]
    assert client.post(URL, json=example).status_code == 200


def test_rd_is_the_default_and_null_is_absent(client):
    first = client.post(URL, json=SIDES | {"method": None, "top": None}).json["features"][0]
    # The three differences are 0, d and d.
    assert first == pytest.approx(
        {
            "feature": "a",
            "score": 3**0.5,
            "direction": "preferred",
            "target_rate": 200 / 3,
            "reference_rate": 100 / 3,
            "target_share": 1,
            "reference_share": 1,
            "representativeness": 2 / 3**0.5,
            "distinctiveness": 1 / 3**0.5,
        }
    )


def test_huge_options_mean_no_cutting_and_no_culling(client):
    huge = SIDES | {"segment_words": 10**400, "max_features": 10**400}
    assert client.post(URL, json=huge).json == client.post(URL, json=SIDES).json


@pytest.mark.parametrize(
    "change", [{"target": ["a b"]}, {"reference": []}, {"method": "x"}, {"segment_words": 0}, {"colour": 1}]
)
def test_a_problem_names_its_field(client, change):
    response = client.post(URL, json=SIDES | change)
    assert (response.status_code, [fault["field"] for fault in response.json["errors"]]) == (422, list(change))


def test_limits_are_for_each_text_and_each_side(monkeypatch):
    monkeypatch.setattr(characteristic_routes, "_MAX_TEXTS", 2)
    client = create_app(Settings(max_text_characters=5)).test_client()
    assert client.post(URL, json=SIDES).status_code == 200
    for reference, field in ((["a", "a b b b"], "reference.1"), (["a"] * 3, "reference")):
        problem = client.post(URL, json=SIDES | {"reference": reference}).json
        assert (problem["status"], problem["errors"][0]["field"]) == (413, field)
        assert "command line" in problem["detail"]
