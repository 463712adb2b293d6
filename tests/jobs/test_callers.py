"""What a calling system relies on, with a worker that the test steps by hand."""

import base64
import csv
import errno
import hmac
import io
import json
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner
from pydantic import ValidationError

from tests.jobs.watching import drain
from tests.samples import LETTER, SPANISH, synthetic_rows
from whowrote.api.app import create_app
from whowrote.cli import main
from whowrote.jobs import attempt, callbacks
from whowrote.jobs.job_folder import MOST_ATTEMPTS
from whowrote.jobs.store import JobStore
from whowrote.jobs.worker import Jobs
from whowrote.settings import Settings
from whowrote.storage import folder
from whowrote.wiring import open_registry, open_shared

SCORE = "/v1/jobs/score"
ONE = {"documents": [{"id": 1, "text": "Hello"}]}
KEY = b"k" * 32
SECRET = f"whsec_{base64.b64encode(KEY).decode()}"


class Site:
    def __init__(self, home, **settings):
        self.settings = Settings(home=home, **settings)
        self.http = create_app(self.settings).test_client()
        self.store = JobStore(open_shared(self.settings) / "jobs", self.settings)

    def submit(self, body, path=SCORE, **headers):
        response = self.http.post(path, json=body, headers=headers)
        assert response.status_code == 202, response.text
        return response.location

    def work(self):
        drain(Jobs(self.store, open_registry(self.settings)))

    def lines(self, job):
        self.work()
        return [*map(json.loads, self.http.get(f"{job}/result").text.splitlines())]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return Site(tmp_path_factory.mktemp("site"), max_batch_documents=5)


@pytest.mark.parametrize("option", ["model", "models"])
def test_a_model_that_a_job_needs_is_not_deleted(site, small_model, option):
    open_registry(site.settings).save(option, small_model)
    job = site.submit(ONE | {option: option if option == "model" else {"author": option}})
    refusal = site.http.delete(f"/v1/models/{option}?all=true")
    assert (refusal.status_code, job[-32:] in refusal.text) == (409, True)
    command = CliRunner().invoke(main, f"models delete {option} --all", env={"WHOWROTE_HOME": str(site.settings.home)})
    assert job[-32:] in command.stderr
    assert len(site.lines(job)) == 1
    assert site.http.delete(f"/v1/models/{option}?all=true").status_code == 204


@pytest.mark.parametrize("place", ["/texts/0", "/results/", "/outcome.", "scratch"])
def test_a_job_waits_out_a_full_disk(site, monkeypatch, place):
    job, replacing = site.submit(ONE), folder._replacing

    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        if place == "scratch":
            patch.setattr(attempt, "make_scratch", full)
        else:
            patch.setattr(folder, "_replacing", lambda path: full() if place in str(path) else replacing(path))
        for _ in range(MOST_ATTEMPTS + 1):
            site.work()
            assert site.http.get(job).json["status"] == "queued"
    assert [line["id"] for line in site.lines(job)] == [1]


def test_a_job_waits_for_the_audit_log_and_says_so(tmp_path):
    site = Site(tmp_path, audit_log=(log := tmp_path / "audit"))
    job = site.submit({"documents": synthetic_rows(5), "target": "author"}, "/v1/models/mine/versions")
    log.unlink()
    log.mkdir()
    site.work()
    waiting = site.http.get(job).json
    assert (waiting["status"], "audit log" in waiting["step"]) == ("queued", True)
    assert not (site.store.folder(job[-32:]).files / "claims").names()
    log.rmdir()
    site.work()
    assert site.http.get(job).json["status"] == "succeeded"


@pytest.mark.parametrize("part", ["0.0", "1.0"])
def test_a_result_with_a_missing_part_is_refused(site, part, monkeypatch):
    monkeypatch.setattr("whowrote.jobs.tasks.PART_DOCUMENTS", 1)
    job = site.submit({"documents": ONE["documents"] * 2})
    assert len(site.lines(job)) == 2
    (site.store.folder(job[-32:]).files / "results").remove(part)
    assert site.http.get(f"{job}/result").status_code == 409


def test_a_job_answers_as_a_batch_does(site):
    metadata = {"case": [1, None, {"é": 2.5}], "none": None, "big": 10**30}
    documents = [
        {"id": 1, "text": LETTER, "metadata": metadata},
        {"id": 2, "text": SPANISH, "language": "es-MX"},
        {"id": 3, "metadata": {}},
    ]
    priors = {"gender": {"female": 0.001, "male": 0.999}}
    body = {"documents": documents, "language": "en-GB", "priors": priors, "cache": False, "top_features": 0}
    first, second, third = site.http.post("/v1/profile/batch", json=body).json["results"]
    assert site.lines(site.submit(body)) == [first, second, third]
    assert (first["language"], first["metadata"], first["predictions"]["gender"]["label"]) == ("en", metadata, "male")
    assert (second["language"], "metadata" in second, third["metadata"]) == ("es", False, {})
    predicted = site.http.post("/v1/models/gender-en-modern-svm/predict", json={"documents": documents}).json
    assert predicted["results"][0]["metadata"] == metadata
    job = site.submit(body | {"format": "csv"})
    site.work()
    rows = csv.DictReader(io.StringIO(site.http.get(f"{job}/result").text))
    assert [row["metadata"] for row in rows] == [json.dumps(metadata, sort_keys=True), "", "{}"]


@pytest.mark.parametrize("value", ["NaN", '"\\ud800"', "[" * 300 + "]" * 300, f'"{"x" * 10_000}"'], ids=range(4))
def test_metadata_that_cannot_come_back_fails_its_document(site, value):
    body = f'{{"documents": [{{"id": 1, "text": "Hi", "metadata": {{"a": {value}}}}}]}}'
    (result,) = site.http.post("/v1/profile/batch", data=body, content_type="application/json").json["results"]
    assert (result["error"]["status"], "metadata" in result) == (422, False)


def test_pooling_by_author(site, profile):
    rows = [{"id": "a", "text": LETTER, "author": "Ash"}, {"id": "b", "text": "Hi"}]
    rows.append({"id": "c", "text": "We went home.", "author": "Ash"})
    form = {"pool_by": "author", "file": (io.BytesIO("\n".join(map(json.dumps, rows)).encode()), "a.jsonl")}
    expected = profile(texts=[LETTER, "We went home."], top_features=0)
    for job in (site.submit({"documents": rows, "pool_by": "author"}), site.http.post(SCORE, data=form).location):
        ash, alone = site.lines(job)
        assert (ash, alone["id"]) == ({"id": "Ash", **expected}, "b")
    assert site.http.post(SCORE, json=ONE | {"pool_by": "author"}).status_code == 422


@pytest.mark.parametrize("path", ["/v1/profile/batch", "/v1/models/gender-en-modern-svm/predict"])
def test_a_large_batch_is_pointed_at_jobs(site, path):
    response = site.http.post(path, json={"documents": ONE["documents"] * 6})
    assert (response.status_code, SCORE in response.json["detail"]) == (413, True)


def test_an_idempotency_key_starts_one_job(site):
    def post(content, key="a"):
        form = {"file": (io.BytesIO(b'{"text": "%s"}' % content), "a.jsonl")}
        return site.http.application.test_client().post(SCORE, data=form, headers={"Idempotency-Key": key})

    with ThreadPoolExecutor(3) as pool:
        (job,) = {response.location for response in pool.map(post, [b"Hi"] * 3)}
    assert len(site.lines(job)) == 1
    assert post(b"Hi").json["status"] == "succeeded"
    assert post(b"Other").status_code == 422
    assert post(b"Hi", "b").location not in (job, None)
    site.http.delete(job)
    assert post(b"Other").status_code == 202
    assert site.submit(ONE, **{"Idempotency-Key": "c"}) == site.submit(ONE, **{"Idempotency-Key": "c"})


@pytest.mark.parametrize("is_form", [False, True])
@pytest.mark.parametrize("path", [SCORE, "/v1/models/gone/evaluations"])
def test_an_idempotency_key_outlasts_the_model(site, path, is_form):
    def post(key):
        rows, options = synthetic_rows(1), {"model": "gone"} if path == SCORE else {}
        file = io.BytesIO("\n".join(map(json.dumps, rows)).encode()), "a.jsonl"
        body = {"data": options | {"file": file}} if is_form else {"json": options | {"documents": rows}}
        return site.http.post(path, headers={"Idempotency-Key": f"{key}{path}{is_form}"}, **body)

    site.submit(
        {"documents": synthetic_rows(5), "target": "author", "recipe": {"folds": 2}}, "/v1/models/gone/versions"
    )
    site.work()
    job = post("a").location
    site.work()
    assert site.http.delete("/v1/models/gone?all=true").status_code == 204
    assert (post("a").status_code, post("a").location, post("b").status_code) == (202, job, 404)


@pytest.fixture
def receiver():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.got.append((self.path, self.headers, self.rfile.read(int(self.headers["content-length"] or 0))))
            self.send_response(server.statuses.pop(0))
            self.send_header("Location", f"{server.url}/moved")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.got, server.statuses = f"http://127.0.0.1:{server.server_port}/hook", [], [307, 204]
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_callback_is_signed_retried_and_not_redirected(tmp_path, receiver, monkeypatch):
    site, now = Site(tmp_path, callback_urls=receiver.url, callback_secret=SECRET), time.time
    for wrong in ("/more", "/../other", "s", "#a", "?a b"):
        assert site.http.post(SCORE, json=ONE, headers={"Callback-Url": receiver.url + wrong}).status_code == 422
    job = site.submit(ONE, **{"Callback-Url": f"{receiver.url}?case=1"})
    site.work()
    assert len(receiver.got) == 1
    for later in callbacks.PAUSE_SECONDS[2:4]:
        monkeypatch.setattr(time, "time", lambda later=later: now() + later)
        site.work()
    assert [path for path, _, _ in receiver.got] == ["/hook?case=1"] * 2
    for _, headers, body in receiver.got:
        signed = f"msg_{job[-32:]}.{headers['webhook-timestamp']}.".encode() + body
        assert headers["webhook-signature"] == f"v1,{base64.b64encode(hmac.digest(KEY, signed, 'sha256')).decode()}"
        assert (json.loads(body)["type"], f"msg_{json.loads(body)['data']['id']}") == (
            "job.succeeded",
            headers["webhook-id"],
        )


def test_no_address_is_allowed_by_default(site, receiver):
    assert site.http.post(SCORE, json=ONE, headers={"Callback-Url": receiver.url}).status_code == 422
    for secret in (None, "whsec_short"):
        with pytest.raises(ValidationError):
            Settings(callback_urls=receiver.url, callback_secret=secret)
