"""Jobs through a real `whowrote serve` and the worker that it keeps."""

import csv
import gzip
import io
import json
import zipfile

import psutil

from tests.jobs.watching import (
    LONG_TRAINING,
    accepted,
    files_holding,
    finished,
    is_gone,
    job_worker,
    task_process,
    wait_for,
)
from tests.processes import wait_until
from tests.samples import LETTER, SPANISH, synthetic_rows
from whowrote.api.schemas.casework import LinkRequest

ROWS = synthetic_rows()
TRAINING = {"documents": ROWS, "target": "author", "recipe": {"folds": 3}}


def train(api, name, order=TRAINING):
    return accepted(api.post(f"/v1/models/{name}/versions", json=order))


def test_a_model_is_trained_served_and_evaluated_and_its_texts_are_deleted(api, home):
    job = finished(api, train(api, "trio"))
    assert (job["progress"], job["result"]["is_default"], job["result"]["reading"]["documents"]) == (1, True, 36)
    assert api.get("/v1/models/trio").json()["version"] == job["result"]["version"]
    assert (home / "jobs" / "records" / job["id"] / "sealed").exists()

    held_out = synthetic_rows(4, seed=1)
    location = accepted(api.post("/v1/models/trio/evaluations", json={"documents": held_out}))
    result = finished(api, location)["result"]
    assert result["model"]["version"] == job["result"]["version"]
    assert result["scores"]["accuracy"] > 0.8
    page = api.get(f"{location}/result")
    assert page.headers["content-type"].startswith("text/html")
    assert "Birch" in page.text
    assert not files_holding(home, ROWS[0]["text"][:60]) + files_holding(home, held_out[0]["text"][:60])


def test_a_worker_links_accounts(api):
    body = LinkRequest.model_json_schema()["examples"][0]
    job = finished(api, location := accepted(api.post("/v1/jobs/link", json=body)))
    assert (job["kind"], job["model"], job["progress"]) == ("linking", None, 1)
    assert api.get(f"{location}/result").json() == api.post("/v1/link", json=body).json()


def test_an_upload_is_read_by_its_name_and_a_failure_names_its_cause(api, home):
    lines = [json.dumps({"prose": row["text"], "author": row["author"]}) for row in ROWS]
    file = {"file": ("../../My corpus.jsonl.gz", gzip.compress("\n".join([*lines, "{"]).encode()))}
    form = {"target": "Author", "text_column": "prose", "recipe": '{"folds": 2}', "make_default": "true"}
    job = finished(api, accepted(api.post("/v1/models/sent/versions", files=file, data=form)))
    assert len(job["result"]["reading"]["skipped"]) == 1
    card = api.get("/v1/models/sent").json()
    assert (card["recipe"]["folds"], card["data"][0]["name"]) == (2, "My corpus.jsonl.gz")

    one_author = {"documents": ROWS[:5], "target": "author"}
    error = finished(api, accepted(api.post("/v1/models/one/versions", json=one_author)), "failed")["error"]
    assert (error["status"], error["errors"][0]["field"]) == (422, "target")
    assert not files_holding(home, ROWS[0]["text"][:60])


def test_scoring_answers_as_a_batch_does(api):
    documents = [
        {"id": "a", "text": LETTER},
        {"id": 2, "texts": [SPANISH, "Hola."]},
        {"id": "no text"},
        {"id": "long", "text": "word " * 2000},
        {"id": "empty", "text": ""},
    ]
    location = accepted(api.post("/v1/jobs/score", json={"documents": documents, "top_features": 2}))
    result = finished(api, location)["result"]
    assert (result["documents"], result["failed"]) == (5, 2)
    lines = [json.loads(line) for line in api.get(f"{location}/result").text.splitlines()]
    assert lines == api.post("/v1/profile/batch", json={"documents": documents, "top_features": 2}).json()["results"]

    assert api.post(f"{location}/cancel").status_code == 409
    assert api.delete(location).status_code == 204
    assert api.get(f"{location}/result").status_code == api.get(location).status_code == 404


def test_csv_keeps_the_order_across_parts_and_holds_no_formula(api):
    documents = [{"id": "=1+1", "text": LETTER}] + [{"id": n, "text": "Hi."} for n in range(1100)]
    body = {"documents": documents, "format": "csv", "model": "gender-en-modern-svm"}
    location = accepted(api.post("/v1/jobs/score", json=body))
    pinned = finished(api, location)["model"]
    rows = list(csv.DictReader(io.StringIO(api.get(f"{location}/result").text)))
    assert [row["id"] for row in rows] == ["'=1+1", *map(str, range(1100))]
    assert (rows[0]["label"], rows[0]["model"], rows[1]["reason"]) == ("female", pinned, "too_short")


def test_a_zip_is_scored_and_its_unreadable_files_are_listed(api):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("Ash/letter.txt", LETTER)
        archive.writestr("Birch/broken.docx", "not a document")
    file = {"file": ("letters.zip", content.getvalue())}
    location = accepted(api.post("/v1/jobs/score", files=file, data={"traits": "gender"}))
    (skipped,) = finished(api, location)["result"]["reading"]["skipped"]
    assert skipped["name"] == "Birch/broken.docx"
    assert list(api.get(f"{location}/result").json()["predictions"]) == ["gender"]


def runner_of(api, server, location):
    assert wait_for(api, location, lambda job: job["step"] not in (None, "starting"))["status"] == "running"
    return task_process(job_worker(server))


def test_a_cancelled_training_stops_and_leaves_nothing(api, server, home):
    location = train(api, "unwanted", LONG_TRAINING)
    runner_of(api, server, location)
    assert api.post(f"{location}/cancel").json()["status"] == "cancelled"
    wait_until(lambda: not any((home / "jobs" / "records" / location.split("/")[-1]).glob("claims/*")))
    assert api.get("/v1/models/unwanted").status_code == 404
    assert not files_holding(home / "jobs" / "records" / location.split("/")[-1], ROWS[0]["text"][:60])


def test_a_killed_task_process_is_replaced_and_its_job_is_run_again(api, server):
    location = train(api, "restarted", LONG_TRAINING)
    runner_of(api, server, location).kill()
    finished(api, location)


def test_a_killed_worker_is_replaced_and_its_job_is_run_again(api, server):
    location = train(api, "survivor", LONG_TRAINING)
    runner_of(api, server, location)
    family = (worker := job_worker(server)).children()
    worker.kill()
    wait_until(lambda: all(map(is_gone, family)))
    finished(api, location)
    assert job_worker(server).pid != worker.pid


def test_nothing_outlives_a_killed_master_and_the_job_is_handed_back(api, server, home):
    location = train(api, "interrupted", LONG_TRAINING)
    runner_of(api, server, location)
    family = psutil.Process(server.process.pid).children(recursive=True)
    api.close()
    server.process.kill()
    wait_until(lambda: all(map(is_gone, family)))
    record = home / "jobs" / "records" / location.split("/")[-1]
    assert not [*record.glob("claims/*"), *record.glob("outcome.*"), *record.glob("texts/.scratch*")]
    assert ROWS[0]["text"][:30] not in (home / "log").read_text()
