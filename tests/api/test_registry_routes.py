import errno
import json
import os
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from whowrote.analysis.profile.model import files_of
from whowrote.analysis.registry import Registry
from whowrote.api.app import create_app
from whowrote.cli import main
from whowrote.settings import Settings
from whowrote.storage.model_archive import write_archive

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1"
MODEL = Registry(FIXTURE / "models", FIXTURE / "none").get("habits")
FIRST, SECOND = (files_of("habits", replace(MODEL, min_words=n)) for n in (1, 2))


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    return create_app(Settings(home=tmp_path_factory.mktemp("routes"), max_upload_bytes=10**5)).test_client()


def test_the_life_of_a_name_over_http(client):
    imported = [client.post("/v1/models/a/import", data=write_archive(files)).json for files in (FIRST, SECOND)]
    assert [(i["version"], i["is_default"]) for i in imported] == [(FIRST.version, True), (SECOND.version, False)]
    assert client.put("/v1/models/a/aliases/default", json={"version": SECOND.version}).status_code == 200
    listed = next(model for model in client.get("/v1/models").json["models"] if model["name"] == "a")
    assert [(v["version"], v["aliases"]) for v in listed["versions"]] == [
        (SECOND.version, ["default"]),
        (FIRST.version, []),
    ]
    assert client.get("/v1/models/a/export").data == write_archive(replace(SECOND, name="a"))
    assert client.post("/v1/models/a/aliases/default/rollback").json["version"] == FIRST.version
    statuses = {
        f"a@{FIRST.version}": 409,
        f"a@{SECOND.version}": 204,
        "a": 409,
        "a?everything=true": 422,
        "a@default": 204,
        "a@other": 404,
        "gender-en-modern-svm?all=true": 409,
        "a?all=true": 204,
    }
    assert {ref: client.delete(f"/v1/models/{ref}").status_code for ref in statuses} == statuses
    assert client.get(f"/v1/models/a@{FIRST.version}").status_code == 404


def test_a_bad_import_is_a_problem(client):
    assert client.post("/v1/models/b/import", data=b"PK").status_code == 422
    assert client.post("/v1/models/b/import", data=bytes(10**5 + 1)).status_code == 413
    assert client.post("/v1/models/register-en/import", data=write_archive(FIRST)).status_code == 422


@pytest.mark.parametrize("step", ["os.fsync", "shutil.copyfileobj"])
def test_a_full_disk_is_a_problem(client, monkeypatch, step):
    def fail(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(step, fail)
    response = client.post("/v1/models/b/import", data=write_archive(FIRST))
    assert (response.status_code, response.content_type) == (507, "application/problem+json")
    assert "no room" in response.json["detail"]


def test_the_life_of_a_name_on_the_command_line(tmp_path, monkeypatch):
    def run(*arguments, fails=False):
        result = CliRunner().invoke(main, ["models", *arguments], catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result.output

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WHOWROTE_HOME", str(tmp_path))
    for files in (FIRST, SECOND):
        Path("model.zip").write_bytes(write_archive(files))
        assert files.version in run("import", "model.zip")
    run("alias", f"habits@{SECOND.version}", "default")
    assert run("habits", "--json") == run("--json", "show", "habits")
    assert json.loads(run("--json", "habits"))["version"] == SECOND.version
    assert FIRST.version in run("rollback", "habits")
    run("export", "habits")
    assert Path(f"habits-{FIRST.version}.zip").read_bytes() == write_archive(FIRST)
    assert "exists" in run("export", "habits", "model.zip", fails=True)
    run("delete", "habits@default")
    assert run() == run("list")
    assert f"habits has no default. Ask for habits@{SECOND.version}" in run()
    assert "--all" in run("delete", "habits", fails=True)
    run("delete", "habits", "--all")
    assert "habits" not in run("--json")
