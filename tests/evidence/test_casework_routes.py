import hashlib
import json

import pytest

from tests.evidence.cases import ATTRIBUTION, CANDIDATES, QUESTIONED, STRANGER, VERIFICATION, upload, whowrote, written
from tests.formats.corpus_files import write_folder
from tests.samples import LETTER
from whowrote.api.app import create_app
from whowrote.api.schemas.casework import AttributeRequest, VerifyRequest
from whowrote.settings import Settings
from whowrote.storage.cache import FeatureCache


def test_each_document_is_answered_or_fails_alone(client):
    documents = [
        {"id": "note", "text": QUESTIONED},
        {"id": 2},
        {"id": 3, "text": STRANGER},
        {"id": 4, "texts": [written("Birch", "a"), written("Birch", "b")]},
    ]
    grouped = {name: [{"text": t, "group": f"g{n}"} for n, t in enumerate(own)] for name, own in CANDIDATES.items()}
    note, bad, stranger, pooled = client.post(
        "/v1/attribute", json={"candidates": grouped, "documents": documents}
    ).json["results"]
    assert (note["label"], bad["error"]["status"], pooled["label"]) == ("Ash", 422, "Birch")
    assert stranger["reason"] == "unknown_author"
    assert len(pooled["features"][0]["spans"][0]) == 3
    body = {"candidates": CANDIDATES, "documents": documents, "open_set": False, "window_words": 100}
    note, _, stranger, pooled = client.post("/v1/attribute", json=body).json["results"]
    assert (stranger["status"], stranger["none_probability"], len(note["windows"])) == ("ok", None, 4)
    assert pooled["error"]["errors"][0]["field"] == "window_words"


def test_files_json_and_the_command_agree(client, tmp_path):
    (expected,) = client.post("/v1/attribute", json=ATTRIBUTION).json["results"]
    form = {f"candidate.{name}": [upload(text, "k.txt") for text in own] for name, own in CANDIDATES.items()}
    form["candidate.Ash"].append(upload(b"\x89PNG", "scan.png"))
    answer = client.post("/v1/attribute", data=form | {"file": [upload(QUESTIONED, "note"), upload("", "b")]}).json
    assert answer["results"][0] == expected | {"text": QUESTIONED, "removed": []}
    assert "b is empty" in answer["results"][1]["error"]["detail"]
    assert "scan.png is an image" in answer["skipped"][0]

    files = {f"known/{name}/{n}.txt": text for name, own in CANDIDATES.items() for n, text in enumerate(own)}
    write_folder(tmp_path, files | {"note": QUESTIONED, "empty": ""})
    run = whowrote("attribute", tmp_path / "known", tmp_path / "note", tmp_path / "empty", "--json")
    assert json.loads(run.stdout)["results"] == [answer["results"][0] | {"id": str(tmp_path / "note")}]
    assert (run.exit_code, "empty is empty" in run.stderr) == (1, True)
    shown = whowrote("attribute", tmp_path / "known", tmp_path / "known/Ash/2.txt", "--rolling", 100).stdout
    assert all(part in shown for part in ("Closest in style: Ash", "(none of them)", "also in Ash/2.txt", "Characters"))


def test_a_recipe_needs_no_target(client):
    plain, delta = (
        client.post("/v1/attribute", json=ATTRIBUTION | {"recipe": recipe}).json["results"][0]
        for recipe in ({}, {"folds": 2, "learner": {"kind": "cosine_delta"}, "selector": None})
    )
    assert (plain["distance"], delta["label"], delta["distance"] > 0) == (None, "Ash", True)


@pytest.mark.parametrize(
    ("path", "changes", "status", "field"),
    [
        ("attribute", {"candidates": {"Ash": CANDIDATES["Ash"]}}, 422, "candidates"),
        ("attribute", {"candidates": CANDIDATES | {"Dale": []}}, 422, "candidates"),
        ("attribute", {"candidates": {"Ash": [""] * 50_001}}, 413, "candidates"),
        ("attribute", {"candidates": {"Ash": ["x" * 6_000_000] * 2}}, 413, "candidates"),
        ("attribute", {"recipe": {"learner": {"kind": "oracle"}}}, 422, "recipe.learner.kind"),
        ("attribute", {"recipe": {"task": "verification"}}, 422, "recipe"),
        ("attribute", {"window_words": 49}, 422, "window_words"),
        ("attribute", {"documents": [{"id": 1}], "evidence": "report"}, 422, "documents"),
        ("verify", {"known": []}, 422, "known"),
        ("verify", {"texts": [LETTER]}, 422, ""),
        ("verify", {"questioned": "x" * 10_000_001}, 413, "questioned"),
        ("verify", {"evidence": "pdf"}, 422, "evidence"),
    ],
)
def test_refusals(client, path, changes, status, field):
    response = client.post(f"/v1/{path}", json=(ATTRIBUTION if path == "attribute" else VERIFICATION) | changes)
    assert (response.status_code, response.json["errors"][0]["field"]) == (status, field)


@pytest.mark.parametrize("form", [None, "record", "report", "case"])
def test_half_a_surrogate_pair_is_no_failure(client, form):
    odd = f"\ud83d {LETTER} \0"
    for path, body in [
        ("profile", {"texts": [odd]}),
        ("attribute", {"candidates": CANDIDATES | {"Dale": [odd]}, "documents": [{"id": 1, "text": odd}]}),
        ("verify", {"known": [*VERIFICATION["known"], "\ud83d"], "questioned": odd}),
    ]:
        assert client.post(f"/v1/{path}", json=body | {"evidence": form}).status_code == 200
    body = ATTRIBUTION | {"candidates": CANDIDATES | {"\ud83d": [LETTER]}, "evidence": form}
    assert client.post("/v1/attribute", json=body).status_code == 422


def test_the_documented_example_gets_a_ratio(client):
    assert client.post("/v1/verify", json=VerifyRequest.model_json_schema()["examples"][0]).json["log10_lr"] > 0


def test_verification_by_json_files_and_command(client, tmp_path):
    known = VERIFICATION["known"]
    expected = client.post("/v1/verify", json=VERIFICATION).json
    assert isinstance(expected["log10_lr"], float)
    form = {"known": [upload(text, "k.txt") for text in known], "questioned": upload(LETTER, "q.txt")}
    read = expected | {"text": LETTER, "removed": []}
    assert client.post("/v1/verify", data=form).json == read
    pooled = client.post("/v1/verify", json={"known": known, "texts": [LETTER]}).json
    assert (pooled["log10_lr"], len(pooled["passages"][0]["span"])) == (expected["log10_lr"], 3)

    write_folder(tmp_path, {"c/Ash/1.txt": known[0], "c/Ash/2.txt": known[1], "c/Birch/1.txt": STRANGER, "q": LETTER})
    by_corpus = ["--corpus", tmp_path / "c", "--author"]
    for source in [*by_corpus, "ash"], sorted(tmp_path.glob("c/Ash/*")):
        assert json.loads(whowrote("verify", tmp_path / "q", *source, "--json").stdout) == read
    assert expected["verbal"] in whowrote("verify", tmp_path / "q", *by_corpus, "Ash").stdout
    assert "Its authors: 'Ash', 'Birch'" in whowrote("verify", tmp_path / "q", *by_corpus, "Elm").stderr
    assert whowrote("verify", tmp_path / "q").exit_code == 2


def test_a_record_hashes_the_bytes_that_were_sent(client):
    content = LETTER.encode("utf-16")
    record = client.post("/v1/profile", data={"file": upload(content, "a.txt"), "evidence": "record"}).json
    (entry,) = record["inputs"]
    assert entry["sha256"] == hashlib.sha256(content).hexdigest()
    assert entry["text_sha256"] == record["result"]["text_sha256"] == hashlib.sha256(LETTER.encode()).hexdigest()


def test_an_open_bind_serves_both_and_keeps_nothing(tmp_path, monkeypatch):
    anyone = create_app(Settings(home=tmp_path), bind="0.0.0.0:1").test_client()
    monkeypatch.delattr(FeatureCache, "counts")
    for path, schema in ("/v1/attribute", AttributeRequest), ("/v1/verify", VerifyRequest):
        assert anyone.post(path, json=schema.model_json_schema()["examples"][0]).status_code == 200
    assert anyone.post("/v1/verify", json=VERIFICATION | {"model": "mine"}).status_code == 401
    assert anyone.post("/v1/attribute", json=ATTRIBUTION | {"recipe": {"folds": 2}}).status_code == 401
    for recipe, status in ("", 200), ('{"folds": 2}', 401):
        form = {f"candidate.{name}": upload(own[0], "k") for name, own in CANDIDATES.items()}
        form |= {"file": upload(QUESTIONED, "q"), "recipe": recipe}
        assert anyone.post("/v1/attribute", data=form).status_code == status
    assert not any(tmp_path.iterdir())
