"""A home that release 0.1.0 wrote from made-up texts. `answers.json` is what it said of each job."""

import json
import shutil
from pathlib import Path

import pytest

from tests.jobs.test_callers import Site
from tests.jobs.watching import files_holding

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1" / "jobs-home"
THEN = json.loads((FIXTURE / "answers.json").read_text())


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setattr("whowrote.api.app._warm_up", lambda _: None)
    shutil.copytree(FIXTURE, tmp_path, dirs_exist_ok=True)
    return Site(tmp_path, job_keep_seconds=100 * 365 * 24 * 3600)


def get(site, name, suffix=""):
    return site.http.get(f"/v1/jobs/{THEN[name]['job']['id']}{suffix}")


def test_they_are_listed_as_they_were(site):
    listed = site.http.get("/v1/jobs").json["jobs"]
    ignored = {"expires_at": None}
    assert [job | ignored for job in reversed(listed)] == [each["job"] | ignored for each in THEN.values()]


def test_their_results_are_served(site):
    assert get(site, "scored", "/result").text == THEN["scored"]["download"]
    assert get(site, "scored_csv", "/result").text == THEN["scored_csv"]["download"]


def test_the_queued_ones_are_run(site, tmp_path):
    site.work()
    trained = get(site, "queued_training").json
    assert trained["status"] == "succeeded", trained
    assert site.http.get("/v1/models/pair").json["version"] == trained["result"]["version"]
    profile, prediction = (get(site, name).json["error"] for name in ("queued_profile", "queued_prediction"))
    assert (profile["status"], "Submit the job again" in profile["detail"]) == (409, True)
    assert (prediction["status"], "gender-en-modern-svm@25ebae39ee18" in prediction["detail"]) == (404, True)
    assert not files_holding(tmp_path / "jobs", "down to the harbour")
