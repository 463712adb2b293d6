"""One file of each kind that people bring, and the strings that a right reading has and lacks."""

import io
import json
from pathlib import Path

import pytest

from whowrote.formats.corpora import read_corpus
from whowrote.formats.reading import ReadOptions

FOLDER = Path(__file__).parents[1] / "fixtures" / "awkward-files"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
LINES = {
    "texts": lambda document, _: document.text,
    "labels": lambda document, target: document.keys.get(target, ""),
    "works": lambda document, _: f"{document.author}/{document.keys.get('work', '')}",
}


@pytest.mark.parametrize("entry", EXPECTED, ids=lambda entry: entry["file"])
def test_the_reading_is_right(entry, client):
    path, where = FOLDER / entry["file"], entry["in"]
    if where in LINES:
        documents, _ = read_corpus(path, ReadOptions(target=(target := entry.get("target", "author"))))
        reading = "".join(f"{LINES[where](document, target)}\n" for document in documents)
    else:
        response = client.post("/v1/profile", data={"file": (io.BytesIO(path.read_bytes()), path.name)})
        assert response.status_code == (200 if where == "text" else 422), response.text
        reading = response.json["text"] if where == "text" else response.text
    assert [string for string in entry["has"] if string not in reading] == []
    assert [string for string in entry["lacks"] if string in reading] == []
