"""A verification against the user's own writers, by every way of asking."""

import json
import shutil
from pathlib import Path

import pytest

import whowrote as library
from tests.evidence.cases import replayed, upload, whowrote
from tests.samples import SPANISH
from tests.verification.writers import known_of, reference, written
from whowrote.api.app import create_app
from whowrote.evidence import wording
from whowrote.settings import Settings
from whowrote.text.text import text_sha256

KNOWN, ASKED, OTHERS = known_of(20), written(20, "asked"), reference(5, each=3)
CASE = {"known": KNOWN, "questioned": ASKED, "reference": OTHERS}
POPULATION = "the 5 reference writers of this case"


@pytest.fixture(scope="module")
def served(client):
    return client.post("/v1/verify", json=CASE).json


@pytest.fixture
def note(tmp_path):
    (path := tmp_path / "note.txt").write_text(ASKED)
    return path


def corpus(path, writers):
    path.write_text("\n".join(json.dumps({"author": name, "text": t}) for name, own in writers.items() for t in own))
    return path


def answer(*arguments, **settings):
    run = whowrote("verify", *arguments, "--json", **settings)
    assert run.exit_code == 0, run.stderr
    return json.loads(run.stdout)


def test_json_files_and_python_agree(client, served):
    assert (served["status"], served["population"]) == ("ok", POPULATION)
    form = {"known": [upload(text, "k.txt") for text in KNOWN], "questioned": upload(ASKED, "q.txt")}
    form |= {f"reference.{name}": [upload(text, "r.txt") for text in own] for name, own in OTHERS.items()}
    record = client.post("/v1/verify", data=form | {"evidence": "record"}).json
    assert record["result"] == served
    files = [(each["candidate"], each["origin"]) for each in record["inputs"] if each["role"] == "reference"]
    assert sorted(files) == [(name, "file") for name, own in OTHERS.items() for _ in own]
    assert json.loads(library.verify(KNOWN, ASKED, reference=OTHERS).model_dump_json()) == served


def test_groups_count_and_replay(client, served, tmp_path):
    threads = {name: [{"text": t, "group": "a"} for t in own[:2]] + own[2:] for name, own in OTHERS.items()}
    (request := tmp_path / "request.json").write_text(json.dumps(body := CASE | {"reference": threads}))
    record = client.post("/v1/verify", json=body | {"evidence": "record"}).json
    assert record["result"]["score"] != served["score"]
    assert record["parameters"]["model"] == "{name}@{version}".format(**served["model"])
    (saved := tmp_path / "record.json").write_text(json.dumps(record))
    assert not replayed(saved, request)
    request.write_text(json.dumps(body | {"reference": None}))
    assert replayed(saved, request) == {"input"}


def test_the_other_authors_of_a_corpus_are_the_default(served, note, tmp_path):
    team = corpus(tmp_path / "team.jsonl", OTHERS | {"Ash": KNOWN})
    asked, report = (note, "--corpus", team, "--author", "ash"), tmp_path / "report.html"
    assert answer(*asked, "--report", report)["score"] == served["score"]
    assert "15, by 5 writers other than <bdi>Ash</bdi>" in report.read_text()
    assert not replayed(report, team, note)
    assert answer(*asked, "--no-reference")["population"] != POPULATION


def test_too_few_others_leave_the_bundled_population_unless_they_were_asked_for(note, tmp_path):
    team = corpus(tmp_path / "team.jsonl", OTHERS | {"w0": ["See you there."], "Ash": KNOWN})
    asked, record = (note, "--corpus", team, "--author", "Ash"), tmp_path / "record.json"
    run = whowrote("verify", *asked, "--json", "--record", record)
    assert json.loads(run.stdout) == answer(*asked, "--no-reference")
    assert "5 writers or more" in run.stderr
    assert {each["role"] for each in json.loads(record.read_text())["inputs"]} == {"questioned", "known"}
    assert whowrote("verify", *asked, "--reference", team).exit_code == 1
    assert whowrote("verify", *asked, "--reference", team, "--no-reference").exit_code == 2


def test_ones_own_verifier_keeps_its_population(note, tmp_path):
    stored = Path(__file__).parents[1] / "fixtures" / "format-1" / "verifiers"
    shutil.copytree(stored, tmp_path / "models")
    team = corpus(tmp_path / "team.jsonl", OTHERS | {"Ash": KNOWN})
    run = whowrote("verify", note, "--corpus", team, "--author", "Ash", "--model", "club", "--json", home=tmp_path)
    assert (json.loads(run.stdout)["model"]["name"], run.stderr) == ("club", "")


def test_a_reference_corpus_is_evidence(served, note, tmp_path):
    others, bundle, log = corpus(tmp_path / "others.jsonl", OTHERS), tmp_path / "case.json", tmp_path / "log"
    known = [tmp_path / f"{n}.txt" for n in range(len(KNOWN))]
    for path, text in zip(known, KNOWN, strict=True):
        path.write_text(text)
    assert answer(note, *known, "--reference", others, "--case", bundle, audit_log=log)["score"] == served["score"]
    assert text_sha256(others.read_text()) in log.read_text()
    assert all(said in bundle.read_text() for said in ("Reference writing of w0.", "The reference corpus."))
    assert not replayed(bundle, note, others, *known)
    corpus(others, OTHERS | {"w0": OTHERS["w0"][1:]})
    assert replayed(bundle, note, others, *known) == {"input"}


def test_evidence_is_not_written_into_the_reference(note, tmp_path):
    (folder := tmp_path / "others").mkdir()
    run = whowrote("verify", note, note, "--report", folder / "report.html", "--reference", folder)
    assert "a part of the corpus" in run.stderr


def test_spanish_needs_no_model_and_its_record_names_the_version(tmp_path):
    first, second = tmp_path / "a.txt", tmp_path / "b.txt"
    first.write_text(SPANISH[: len(SPANISH) // 2], "utf-8")
    second.write_text(SPANISH[len(SPANISH) // 2 :], "utf-8")
    model = answer(first, second, "--record", record := tmp_path / "record.json")["model"]
    assert json.loads(record.read_text())["parameters"]["model"] == f"verifier-es-modern@{model['version']}"
    assert not replayed(record, first, second)


@pytest.mark.parametrize(
    ("writers", "status"),
    [({}, 422), ({"a": []}, 422), (KNOWN, 422), ({"a": ["x" * 10_000_001]}, 413), ({"a": ["x"] * 50_001}, 413)],
)
def test_refusals(client, writers, status):
    response = client.post("/v1/verify", json=CASE | {"reference": writers})
    assert (response.status_code, response.json["errors"][0]["field"].split(".")[0]) == (status, "reference")


def test_the_log_has_the_hash_of_every_reference_text(tmp_path):
    http = create_app(Settings(audit_log=(log := tmp_path / "log"))).test_client()
    assert http.post("/v1/verify", json=CASE).status_code == 200
    texts = [ASKED, *KNOWN, *(text for own in OTHERS.values() for text in own)]
    assert set(json.loads(log.read_text().splitlines()[-1])["inputs"]) == set(map(text_sha256, texts))


def test_a_few_questioned_words_keep_the_reference_and_the_known_language():
    found = library.verify(KNOWN, "Sorry, i cant come!!", reference=OTHERS)
    assert (found.reason, found.population, found.counted.other_writers) == ("too_short", POPULATION, 5)
    found = library.verify([SPANISH], "No voy xq llueve!!")
    assert (found.reason, found.side, found.model.name) == ("too_short", "questioned", "verifier-es-modern")
    assert "xq" in [habit.habit for habit in found.habits]


def test_a_text_of_the_case_in_the_reference_is_warned_of(served, note, tmp_path):
    assert not any("reference texts" in warning for warning in served["warnings"])
    others = OTHERS | {"w0": [*OTHERS["w0"], ASKED.replace(" ", "\n", 3)], "w1": [*OTHERS["w1"], KNOWN[0]]}
    team, record = corpus(tmp_path / "team.jsonl", others | {"Ash": KNOWN}), tmp_path / "record.json"
    *_, asked, known = answer(note, "--corpus", team, "--author", "Ash", "--record", record)["warnings"]
    assert asked.startswith("Questioned text is also among the reference texts of w0.")
    assert known.startswith("A known text is also among the reference texts of w1.")
    assert not replayed(record, team, note)


def test_greetings_are_not_called_rare_in_mail_that_has_lost_them():
    known = [
        "Hi Tom,\n\nFriday works for me. I'll bring the contract and the revised schedule. We need to decide on the "
        "vendor by the end of the month. If legal has comments, I'd like to see them first.\n\nThanks,\nDale"
    ]
    asked = (
        "Hi Sue,\n\nGot the numbers. Let's use yours for the board meeting and I'll update the forecast. Please "
        "send me a breakdown by region if you have one, and call me tomorrow.\n\nThanks,\nDale"
    )
    for others, counts in ((None, "not counted"), (OTHERS, "0 of 5")):
        found = library.verify(known, asked, reference=others)
        greetings = [habit for habit in found.habits if habit.category == "greeting"]
        assert [wording.writers_with(habit, found.counted) for habit in greetings] == [counts] * 2
        assert found.counted.uncounted == ([] if others else ["greeting"])


def test_evidence_names_both_sides_and_replays(client, served, tmp_path):
    body = CASE | {"name": "<user 7>", "known_writer": "Ash"}
    assert client.post("/v1/verify", json=body).json == served
    (request := tmp_path / "request.json").write_text(json.dumps(body))
    for form, said in (("report", "&lt;user 7&gt;"), ("report", "<bdi>Ash</bdi>"), ("case", "Known writing of Ash.")):
        (saved := tmp_path / "saved").write_bytes(client.post("/v1/verify", json=body | {"evidence": form}).data)
        assert said in saved.read_text()
        assert not replayed(saved, request)
