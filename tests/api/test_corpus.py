"""Reading a corpus into writers, and sending their texts beside files."""

import io
import json
import zipfile

import pytest

from tests.evidence.cases import VERIFICATION, upload
from whowrote.api.app import create_app
from whowrote.settings import Settings
from whowrote.text.text import text_sha256

FOLDER = {"all/Ash/diary/1.txt": "Rain again.", "all/Birch/2.txt": "Sun at last.", "all/Birch/.DS_Store": "x"}
MAIL = "From a@x.org Mon Jan  1 00:00:00 2024\nFrom: {0}@x.org\nSubject: Hi\n\n{1}\n\n"
CHAT = "12/01/2024, 10:0{0} - {1}: {2}\n"


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


def read(client, files, **fields):
    return client.post("/v1/corpus", data={"file": [upload(text, name) for name, text in files.items()], **fields})


@pytest.mark.parametrize(
    ("files", "fields", "names"),
    [
        (FOLDER, {}, ["Ash", "Birch"]),
        ({"all.zip": zipped(FOLDER)}, {}, ["Ash", "Birch"]),
        ({"t.csv": "who,text\nAsh,Rain again.\nBirch,Sun at last.\n"}, {"author_column": "who"}, ["Ash", "Birch"]),
        ({"m.mbox": MAIL.format("a", "Rain again.") + MAIL.format("b", "Sun at last.")}, {}, ["a@x.org", "b@x.org"]),
        ({"c.txt": CHAT.format(1, "Ash", "Rain again.") + CHAT.format(2, "Bo", "Sun at last.")}, {}, ["Ash", "Bo"]),
    ],
)
def test_each_layout_gives_its_writers(client, files, fields, names):
    found = read(client, files, **fields).json
    texts = {name: [each["text"].strip() for each in own] for name, own in found["writers"].items()}
    assert texts == {names[0]: ["Rain again."], names[1]: ["Sun at last."]}


def test_a_work_is_a_group_and_a_lone_document_names_nobody(client):
    assert "diary" in read(client, FOLDER).json["writers"]["Ash"][0]["group"]
    for name in ("note.txt", "ransom_note.txt"):
        found = read(client, {name: "Pay up."}).json
        assert (found["writers"], found["unattributed"]) == ({}, [{"id": name, "text": "Pay up.", "group": None}])


@pytest.mark.parametrize("files", [{"a.txt": " "}, {"../a.txt": "Hello."}, {"a.zip": "No zip."}, {".hidden": "x"}])
def test_what_cannot_be_read_is_refused(client, files):
    assert read(client, files).status_code == 422


def test_limits_hold_and_inline_texts_are_audited(tmp_path):
    http = create_app(Settings(home=tmp_path, audit_log=tmp_path / "log", max_body_bytes=20_000)).test_client()
    assert read(http, {"a.zip": zipped({"a.txt": "word " * 5000})}).status_code == 413
    known, questioned = VERIFICATION["known"], VERIFICATION["questioned"]
    mixed = http.post("/v1/verify", data={"known": json.dumps(known), "questioned": upload(questioned, "q.txt")})
    assert text_sha256(known[0]) in (tmp_path / "log").read_text()
    assert mixed.json["log10_lr"] == http.post("/v1/verify", json=VERIFICATION).json["log10_lr"] is not None
    both = {"known": json.dumps(known), "texts": '["a"]', "questioned": upload(questioned, "q.txt")}
    assert "not as both" in http.post("/v1/verify", data=both).json["detail"]
