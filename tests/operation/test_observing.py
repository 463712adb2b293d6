"""Metrics and the log of a real server."""

import http.client
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil
import pytest

from tests.jobs.watching import accepted, finished
from tests.operation.watching import lines_of, metrics_of
from tests.processes import Server, running_service, wait_until
from tests.samples import FOREIGN, LETTER
from whowrote.api import metrics
from whowrote.server.processes import shared_folder, sharing_metrics

SECRET = "zebracorn"
KEY = "a-secret-key"


@dataclass
class Watched:
    server: Server
    api: httpx.Client
    log: Path


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    """Two web workers and a job worker, with a key."""
    home = tmp_path_factory.mktemp("watched")
    with (
        (home / "log").open("w") as log,
        running_service(2, log, jobs=True, home=home, api_keys=KEY) as server,
        httpx.Client(
            base_url=server.url,
            headers={"Authorization": f"Bearer {KEY}", "Connection": "close"},
            trust_env=False,
            timeout=60,
        ) as api,
    ):
        yield Watched(server, api, home / "log")


def test_counts_are_right_across_workers_and_outlive_one(watched):
    api, before, answered_by = watched.api, Counter(metrics_of(watched.api)), []

    def two_workers_answered():
        api.post("/v1/profile", json={"text": LETTER, "traits": ["gender"]}).raise_for_status()
        answered_by.append([line for line in lines_of(watched.log) if line["message"] == "request"][-1]["pid"])
        return len(set(answered_by)) == 2

    wait_until(two_workers_answered)
    psutil.Process(answered_by[0]).kill()
    wait_until(lambda: not psutil.pid_exists(answered_by[0]))
    documents = [{"id": 1, "text": "Hi."}, {"id": 2, "text": FOREIGN["de"]}, {"id": 3}]
    api.post("/v1/profile/batch", json={"documents": documents, "traits": ["gender", "age"]})
    api.post("/v1/models/gender-en-modern-svm/predict", json={"documents": documents[:1]})
    api.post("/v1/profile", json={"text": "Hi.", "traits": ["age"]})
    api.get("/nowhere/1")
    api.request("BREW", "/nowhere/2")

    added, requests = Counter(metrics_of(api)) - before, len(answered_by)
    by_model = {key: added.pop(key) for key in [*added] if key[0].startswith("whowrote_model_")}
    assert sum(count for key, count in by_model.items() if key[0] == "whowrote_model_answers_total") == requests
    assert {key: count for key, count in added.items() if key[0].endswith("_total")} == Counter(
        {
            ("whowrote_requests_total", "profile", "200"): requests + 1,
            ("whowrote_requests_total", "profile_batch", "200"): 1,
            ("whowrote_requests_total", "predict", "200"): 1,
            ("whowrote_requests_total", "metrics", "200"): 1,
            ("whowrote_requests_total", "unknown", "404"): 2,
            ("whowrote_cache_lookups_total", "miss"): 2,
            ("whowrote_abstentions_total", "too_short"): 4,
            ("whowrote_abstentions_total", "unsupported_language"): 2,
        }
    ) + Counter({("whowrote_cache_lookups_total", "hit"): requests - 2})
    assert added["whowrote_request_seconds_count", "profile"] == requests + 1
    assert added["whowrote_request_seconds_sum", "profile"] > 0


def test_metrics_need_the_key_and_count_jobs(watched):
    assert httpx.get(f"{watched.server.url}/metrics", trust_env=False).status_code == 401
    order = {"documents": [{"id": 1, "text": LETTER}], "model": "gender-en-modern-svm"}
    finished(watched.api, accepted(watched.api.post("/v1/jobs/score", json=order)))
    counts = metrics_of(watched.api)
    assert [counts["whowrote_jobs", status] for status in ("succeeded", "queued")] == [1, 0]
    assert counts["whowrote_storage_up",] == counts["whowrote_cache_up",] == 1
    assert any("starting its task" in line["message"] for line in lines_of(watched.log))


def test_a_storage_that_hangs_leaves_the_other_metrics(monkeypatch):
    monkeypatch.setattr(metrics, "_STORAGE_PATIENCE_SECONDS", 0.01)
    thaw = threading.Event()
    text = metrics.Metrics().render(lambda: thaw.wait() and {}, is_cache_up=True).decode()
    thaw.set()
    assert "whowrote_storage_up 0.0" in text
    assert "whowrote_cache_lookups_total{" in text


def test_the_metrics_folder_is_removed_and_so_is_that_of_a_killed_service(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (abandoned := tmp_path / "whowrote-metrics-old").mkdir()
    os.utime(abandoned, (0, 0))
    with sharing_metrics():
        in_use = shared_folder()
        os.utime(in_use, (0, 0))
        program = "from whowrote.server.processes import sharing_metrics\nwith sharing_metrics(): pass"
        subprocess.run([sys.executable, "-c", program], env=os.environ | {"TMPDIR": str(tmp_path)}, check=True)
        assert [*map(str, tmp_path.iterdir())] == [in_use]
    assert ([*tmp_path.iterdir()], shared_folder()) == ([], None)


def test_a_request_has_one_line_under_the_id_that_it_is_given(watched):
    for sent, is_kept in {"trace-1:a/b": True, "two words": False, '"}': False, "a" * 129: False, "": False}.items():
        given = watched.api.get("/v1/models/nothing", headers={"X-Request-ID": sent}).headers["X-Request-ID"]
        assert (given == sent) == is_kept
        (line,) = (line for line in lines_of(watched.log) if line.get("request_id") == given)
        assert (line["method"], line["route"], line["status"]) == ("GET", "/v1/models/<ref>", 404)
        assert len(line["caller"]) == 8


@pytest.mark.parametrize(
    ("sent", "status", "error"),
    [
        ("hello\r\n\r\n", 400, "InvalidRequestLine"),
        (f"GET /{'a' * 5000} HTTP/1.1\r\n\r\n", 414, "LimitRequestLine"),
        ("POST / HTTP/1.1\r\nHost: a\r\nExpect: much\r\n\r\n", 417, "ExpectationFailed"),
    ],
    ids=["line", "long", "expect"],
)
def test_invalid_http_has_an_id_a_line_and_a_count(watched, sent, status, error):
    before = Counter(metrics_of(watched.api))
    with socket.create_connection(("127.0.0.1", watched.server.port)) as client:
        client.sendall(sent.encode())
        with http.client.HTTPResponse(client) as response:
            response.begin()
    (line,) = (line for line in lines_of(watched.log) if line.get("request_id") == response.headers["X-Request-ID"])
    assert (response.status, line["message"], line["status"], line["error"]) == (status, "request", status, error)
    assert (Counter(metrics_of(watched.api)) - before)["whowrote_requests_total", "unknown", str(status)] == 1


def test_the_log_is_all_json_and_quotes_nothing_that_was_sent(watched):
    api = watched.api
    api.post(f"/v1/profile?{SECRET}", json={"text": f"{SECRET} {LETTER}"})
    api.post("/v1/profile", json={SECRET: SECRET}, headers={"User-Agent": SECRET})
    api.post("/v1/profile", files={"file": (f"{SECRET}.pdf", f"%PDF-1.4 {SECRET}".encode())})
    api.get(f"/v1/models/{SECRET}", headers={"Authorization": f"Bearer {SECRET}"})
    api.request(SECRET.upper(), f"/{SECRET}")
    for invalid in (f"{SECRET} wrote this\r\n\r\n", f"GET / HTTP/1.1\r\nBearer {SECRET}\r\n\r\n"):
        with socket.create_connection(("127.0.0.1", watched.server.port)) as client, client.makefile() as answer:
            client.sendall(invalid.encode())
            refusal = answer.read()
        assert refusal.startswith("HTTP/1.1 400")
        assert "application/problem+json" in refusal
    text = watched.log.read_text().lower()
    assert SECRET not in text
    assert KEY not in text
    assert any(watched.server.url in line["message"] for line in lines_of(watched.log))


def test_no_failure_puts_its_message_in_the_log(tmp_path):
    program = """
import logging, sys, threading, warnings
from whowrote.logs import log_as_json
log_as_json()
def fail():
    raise ValueError(sys.argv[1])
try:
    fail()
except ValueError:
    logging.getLogger("gunicorn.error").exception("Failed")
logging.getLogger("a.library").warning(sys.argv[1])
warnings.warn(sys.argv[1])
(thread := threading.Thread(target=fail)).start()
thread.join()
fail()
"""
    with (tmp_path / "log").open("w") as log:
        subprocess.run([sys.executable, "-c", program, SECRET], stderr=log)
    assert SECRET not in (tmp_path / "log").read_text()
    lines = lines_of(tmp_path / "log")
    assert [line.get("error") for line in lines] == ["ValueError", None, None, "ValueError", "ValueError"]
    assert lines[-1]["traceback"][-1].endswith("in fail")
