import errno
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from tests.evidence.cases import ATTRIBUTION, CANDIDATES, QUESTIONED, VERIFICATION, upload, whowrote
from tests.processes import running_service, wait_until
from tests.samples import LETTER, synthetic_rows
from whowrote.api.app import create_app
from whowrote.evidence import audit_log
from whowrote.settings import Settings
from whowrote.wiring import open_registry

STORED = Path(__file__).parents[1] / "fixtures" / "format-1" / "audit.log"
STORED_HEAD = "326521018a1908f4c1e07b4ee8d0debe6cb64004429c2e3409c0395b9e2c81c1"
LINES = STORED.read_bytes().splitlines(keepends=True)
WRITER = """
import itertools, sys
from whowrote.evidence.audit_log import append
for number in itertools.count():
    append(sys.argv[1], "profile", {"inputs": ["0" * 64] * 2000})
    print(number, flush=True)
"""


def sha256(text):
    return hashlib.sha256(text.encode() if isinstance(text, str) else text).hexdigest()


def entries(log):
    assert audit_log.verify(log).torn_bytes == 0
    return [json.loads(line) for line in log.read_bytes().splitlines()]


def test_the_stored_log_verifies():
    run = whowrote("audit", "verify", STORED, "--head", STORED_HEAD)
    assert (run.exit_code, f"Head: {STORED_HEAD}" in run.stdout) == (0, True)


def test_every_edit_removal_and_swap_is_found(tmp_path):
    whole = b"".join(LINES)
    edits = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(len(whole) - 1, 0, -7)]
    for at in range(len(LINES) - 1):
        edits += [b"".join(LINES[:at] + LINES[at + 1 :]), b"".join([*LINES[:at], *LINES[at : at + 2][::-1]])]
    for content in [*edits, whole + LINES[-1], whole + b"note"]:
        (log := tmp_path / "log").write_bytes(content)
        with pytest.raises(audit_log.BrokenLogError):
            audit_log.verify(log)


def test_a_copy_from_windows_or_an_editor_is_the_same_chain(tmp_path):
    whole = b"".join(LINES)
    for content in b"\xef\xbb\xbf" + whole.replace(b"\n", b"\r\n"), whole.replace(b"\n", b"\n \n"), whole[:-1]:
        (log := tmp_path / "log").write_bytes(content)
        assert audit_log.verify(log, STORED_HEAD) == audit_log.Chain(len(LINES), STORED_HEAD, 0, len(LINES))


def test_only_a_head_shows_truncation(tmp_path):
    (log := tmp_path / "log").write_bytes(b"".join(LINES[:-1]))
    assert whowrote("audit", "verify", audit_log=log).exit_code == 0
    assert "cut short" in whowrote("audit", "verify", log, "--head", STORED_HEAD).stderr
    assert whowrote("audit", "verify", STORED, "--head", json.loads(LINES[0])["hash"]).exit_code == 0


def test_a_write_that_stopped_anywhere_is_mended(tmp_path):
    log, last = tmp_path / "log", LINES[1]
    for before in b"", LINES[0]:
        for kept in [*range(1, len(last) - 1, 37), len(last) - 2]:
            log.write_bytes(before + last[:kept])
            assert audit_log.verify(log).torn_bytes == kept
            audit_log.append(log, "profile", {})
            assert entries(log)[-1]["torn_bytes_dropped"] == kept
    log.write_bytes(LINES[0] + last[:-1])
    audit_log.append(log, "profile", {})
    assert len(entries(log)) == 3


def test_killed_writers_lose_nothing_that_they_finished(tmp_path):
    log, finished = tmp_path / "log", 0
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, log], stdout=subprocess.PIPE) for _ in range(3)]
    for writer in writers:
        finished += sum(bool(writer.stdout.readline()) for _ in range(5))
    for writer in writers:
        writer.kill()
        finished += len(writer.communicate()[0].splitlines())
    audit_log.append(log, "profile", {})
    assert 15 <= finished < len(entries(log))


def test_several_workers_and_a_job_keep_one_chain(tmp_path):
    log, rows = tmp_path / "log", synthetic_rows(6)
    corpus = "".join(f"{json.dumps(row)}\n" for row in rows)
    with (
        running_service(jobs=True, audit_log=log, home=tmp_path, api_keys="a-key") as server,
        httpx.Client(base_url=server.url, headers={"Authorization": "Bearer a-key"}, timeout=120) as http,
        ThreadPoolExecutor(8) as pool,
    ):
        form = {"files": {"file": ("c.jsonl", corpus)}, "data": {"target": "author", "recipe": '{"folds": 2}'}}
        job = http.post("/v1/models/suspects/versions", **form).json()["id"]
        answers = [*pool.map(lambda n: http.post("/v1/profile", json={"text": f"{n} {LETTER}"}), range(60))]
        wait_until(lambda: http.get(f"/v1/jobs/{job}").json()["ended_at"], 120)
        version = http.get(f"/v1/jobs/{job}").json()["result"]["version"]
    done = [entry for entry in entries(log) if entry["stage"] == "done"]
    assert sorted(
        (e["body_sha256"], e["answer_sha256"], e["caller"]) for e in done if e["action"] == "profile"
    ) == sorted((sha256(answer.request.content), sha256(answer.content), sha256("a-key")[:8]) for answer in answers)
    asked, stored = (entry for entry in done if entry["action"] != "profile")
    assert (asked["job"], asked["inputs"], asked["models"]) == (job, [sha256(corpus)], ["suspects"])
    assert (stored["action"], stored["models"]) == ("registry.store", [f"suspects@{version}"])


def test_hashes_and_never_words(tmp_path, small_model):
    log, settings = tmp_path / "log", {"home": tmp_path, "audit_log": tmp_path / "log"}
    client = create_app(Settings(**settings)).test_client()
    version = open_registry(Settings(home=tmp_path)).save("suspects", small_model).version
    record = client.post("/v1/attribute", json=ATTRIBUTION | {"evidence": "record"}).json
    verifier = client.post("/v1/verify", json=VERIFICATION).json["model"]
    client.post("/v1/models/suspects/predict", data={"file": upload(LETTER, "Ashley.txt")})
    client.put("/v1/models/suspects/aliases/case-1", json={"version": version})
    client.delete("/v1/models/Ashley wrote it")
    client.get("/v1/models")
    (tmp_path / "Ashley.txt").write_text(LETTER, "utf-8")
    whowrote("profile", tmp_path / "Ashley.txt", "--trait=author", "--model=author=suspects", **settings)
    whowrote("models", "delete", "suspects@case-1", **settings)

    done = {entry["action"]: entry for entry in entries(log) if entry["stage"] == "done"}
    assert [*done] == "attribute verify predict registry.alias set_alias profile registry.delete models.delete".split()  # noqa: SIM905
    assert {*done["attribute"]["inputs"]} == {
        sha256(text) for own in [[QUESTIONED], *CANDIDATES.values()] for text in own
    }
    assert done["attribute"]["record_sha256"] == record["sha256"]
    assert done["verify"]["models"] == [f"{verifier['name']}@{verifier['version']}"]
    for action in "predict", "profile":
        assert (done[action]["inputs"], done[action]["models"][0]) == ([sha256(LETTER)], f"suspects@{version}")
    assert (done["registry.alias"]["caller"], done["registry.delete"]["caller"][:5]) == ("local", "user:")
    assert not any(word in log.read_text() for word in ("Ash", "whilst", "note", str(tmp_path)))


@pytest.mark.parametrize("fault", ["no folder", "a folder", "damaged"])
def test_no_log_no_answer_and_no_change(tmp_path, small_model, fault):
    log = {"no folder": tmp_path / "missing/log", "a folder": tmp_path, "damaged": tmp_path / "log"}[fault]
    (tmp_path / "log").write_text("Something else\n")
    registry = open_registry(Settings(home=tmp_path))
    registry.save("suspects", small_model)
    client = create_app(Settings(home=tmp_path, audit_log=log)).test_client()
    for response in client.post("/v1/profile", json={"text": LETTER}), client.delete("/v1/models/suspects?all=true"):
        assert (response.status_code, "audit log cannot be written" in response.json["detail"]) == (503, True)
    assert [client.get(f"/health/{check}").status_code for check in ("live", "ready")] == [200, 503]
    for command in ["profile", tmp_path / "log"], ["models", "delete", "suspects", "--all"]:
        run = whowrote(*command, home=tmp_path, audit_log=log)
        assert (run.exit_code, run.stdout) == (1, "")
    assert registry.versions("suspects")


@pytest.mark.parametrize("is_foreseen", [True, False])
def test_with_room_only_for_asked_the_status_says_what_happened(tmp_path, small_model, monkeypatch, is_foreseen):
    registry = open_registry(Settings(home=tmp_path))
    version = registry.save("suspects", small_model).version
    client = create_app(Settings(home=tmp_path, audit_log=tmp_path / "log")).test_client()
    assert client.get("/health/ready").status_code == 200
    write = os.write

    def only_asked(descriptor, line):
        if b'"stage":"done"' in line:
            raise OSError(errno.EDQUOT, "No room")
        return write(descriptor, line)

    monkeypatch.setattr(os, "write", only_asked)
    if is_foreseen:
        monkeypatch.setattr(os, "fstatvfs", lambda _: os.statvfs_result((4096, 4096, 1000, 1, 1, 0, 0, 0, 0, 255)))
        assert client.get("/health/ready").status_code == 503
    alias = client.put("/v1/models/suspects/aliases/case-1", json={"version": version})
    has_alias = (tmp_path / "models/suspects/aliases/case-1").exists()
    job = client.post("/v1/jobs/score", json={"documents": [{"id": "1", "text": LETTER}]})
    delete = client.delete("/v1/models/suspects?all=true")
    effects = [has_alias, bool(client.get("/v1/jobs").json["jobs"]), not (tmp_path / "models/suspects").exists()]
    assert [each.status_code for each in (alias, job, delete)] == ([503] * 3 if is_foreseen else [200, 202, 204])
    assert effects == [not is_foreseen] * 3
