import json

import httpx
import pytest

from tests.evidence.cases import whowrote
from tests.jobs.watching import accepted, finished
from tests.processes import running_service
from tests.samples import SPANISH, synthetic_documents
from tests.verification.writers import documents, known_of, rows, written
from whowrote.analysis.verification.comparison import verify
from whowrote.analysis.verification.fitting.training import train_verifier
from whowrote.analysis.verification.fitting.writers import arrange_writers
from whowrote.errors import InvalidInputError
from whowrote.learning.recipe import Recipe

CASE = {"known": known_of(20), "questioned": written(20, "asked")}
RECIPE = Recipe(task="verification")


def holds_fragments(limits):
    return any("masked fragments" in limit for limit in limits)


def test_over_http_it_is_the_same_verifier_with_the_same_digits(verifier, tmp_path):
    with (
        running_service(1, jobs=True, home=tmp_path) as server,
        httpx.Client(base_url=server.url, trust_env=False, timeout=60) as api,
    ):
        body = {"documents": rows(5), "task": "verification"}
        result = finished(api, accepted(api.post("/v1/models/club/versions", json=body)))["result"]
        assert (result["is_default"], result["cllr"]) == (True, verifier.card.validation.cllr)
        card = api.get("/v1/models/club").json()
        assert (card["task"], card["validation"]["authors"]) == ("verification", 5)
        assert holds_fragments(card["limits"])
        assert holds_fragments(result["warnings"])
        assert api.post("/v1/verify", json=CASE | {"model": "club"}).json()["score"] == verify(verifier, **CASE).score
        assert api.post("/v1/verify", json=CASE | {"model": "register-en"}).status_code == 422
        documents = [{"id": 1, "text": CASE["questioned"]}]
        assert api.post("/v1/models/club/predict", json={"documents": documents}).status_code == 422


def test_the_command_trains_one_without_fragments_which_moves_to_another_registry(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "club.jsonl").write_text("\n".join(map(json.dumps, rows(30, each=4))))
    (tmp_path / "recipe.toml").write_text(
        'folds = 2\ntask = "verification"\n[verifier]\nlambdag = false\npool = 2\npopulation = "club members"'
    )
    (tmp_path / "known").write_text(" ".join(CASE["known"]))
    (tmp_path / "asked").write_text(CASE["questioned"])
    run = whowrote("train", "club.jsonl", "--name=club", "--task=verification", "--recipe=recipe.toml", home="a")
    assert run.exit_code == 0, run.output
    assert all(part in run.stdout for part in ("Reference population: club members", "Cllr-min"))
    assert not holds_fragments(json.loads(whowrote("models", "club", "--json", home="a").stdout)["limits"])
    whowrote("models", "export", "club", "club.zip", home="a")
    whowrote("models", "import", "club.zip", home="b")
    here, there = (
        json.loads(whowrote("verify", "asked", "known", "--model=club", "--json", home=h).stdout) for h in "ab"
    )
    assert here == there
    assert here["log10_lr"] > 0
    assert "lambdag" not in {method["method"] for method in here["methods"]}


def test_writers_who_cannot_be_told_apart_give_a_verifier_that_says_so():
    alike = [row | {"text": written(0, row["id"])} for row in rows(20, each=4)]
    recipe = Recipe(task="verification", verifier={"lambdag": False})
    useless = train_verifier(recipe, synthetic_documents(alike), "one hand")
    assert not useless.card.validation.beats_silence
    found = verify(useless, known_of(0), written(0, "asked"))
    assert found.verbal == "no support for either proposition"
    assert "no better than saying nothing" in found.warnings[-1]


@pytest.mark.parametrize("count", [5, 6, 13, 18])
def test_no_trial_has_its_authors_in_the_background(count):
    writers = arrange_writers(RECIPE, documents(count, each=2), lambda *_: None)
    assert {author for fold in writers.folds for author in fold} == set(range(count))
    for fold in writers.folds:
        assert set(writers.background(fold)) == set(range(count)) - set(fold)
        assert len(fold) >= 2


@pytest.mark.parametrize(
    ("corpus", "cause"),
    [
        (rows(4), "needs 5 authors"),
        (rows(9, each=1), "two separate texts"),
        ([row | {"thread": row["author"]} for row in rows(6)], "two separate texts"),
        ([{"id": row["id"], "text": row["text"]} for row in rows(6)], "who wrote what"),
        (rows(5) + [{"id": str(n), "author": "z", "text": f"{SPANISH} {n}"} for n in range(20)], "several languages"),
    ],
)
def test_a_corpus_that_cannot_validate_a_verifier_is_refused(corpus, cause):
    with pytest.raises(InvalidInputError, match=cause):
        train_verifier(RECIPE, synthetic_documents(corpus), "a corpus")
