import pytest

from tests.formats.corpus_files import read, read_file, skipped, summary, write_folder, write_zip
from whowrote.errors import InvalidInputError, LimitError

FILES = {"Zoë/b.txt": "café\ntwo", "Ann/Diary/1/a.txt": "one", "Ann/z.txt": "three"}
EXPECTED = [
    ("Ann/Diary/1/a.txt", "one", {"author": "Ann", "work": "Diary"}),
    ("Ann/z.txt", "three", {"author": "Ann"}),
    ("Zoë/b.txt", "café\ntwo", {"author": "Zoë"}),
]
LITTER = dict.fromkeys([".DS_Store", "Ann/Thumbs.db", "Ann/~$z.docx", "__MACOSX/Ann/._z.txt"], b"\0\1")
FORMS = {
    "clean": FILES,
    "littered": FILES | LITTER,
    "wrapped": {f"corpus/{name}": text for name, text in FILES.items()} | {"__MACOSX/._corpus": b"\0"},
    "decomposed": {name.replace("ë", "e\u0308"): text for name, text in FILES.items()},
    "windows": FILES | {"Zoë/b.txt": "café\r\ntwo".encode("cp1252"), "Ann/z.txt": "three".encode("utf-16")},
}


@pytest.mark.parametrize("form", FORMS)
def test_a_folder_and_its_zip_give_the_same_documents(tmp_path, form):
    for path in write_folder(tmp_path / "c", FORMS[form]), write_zip(tmp_path / "c.ZIP", FORMS[form]):
        documents, reading = read(path)
        assert (summary(documents), reading.skipped) == (EXPECTED, [])


@pytest.mark.parametrize("encoding", ["cp850", "utf-8"])
def test_a_zip_may_have_backslashes_and_names_in_an_unstated_encoding(tmp_path, encoding):
    stand_in = "Q" * len("Zoë".encode(encoding))
    files = {name.replace("/", "\\").replace("Zoë", stand_in): text for name, text in FILES.items()}
    content = write_zip(tmp_path / "c.zip", files).read_bytes().replace(stand_in.encode(), "Zoë".encode(encoding))
    assert summary(read_file(tmp_path, "c.zip", content)[0]) == EXPECTED


def test_subfolders_stand_for_the_target(tmp_path):
    documents, _ = read(write_folder(tmp_path, {"female/a.txt": "x", "male/b.txt": "y"}), target="Gender")
    assert [document.keys for document in documents] == [{"gender": "female"}, {"gender": "male"}]


def test_splits_are_not_taken_for_labels(tmp_path):
    with pytest.raises(InvalidInputError, match="splits, not labels"):
        read(write_folder(tmp_path, {"train/A_a.txt": "x", "test/A_b.txt": "y"}))


def test_stylo_names(tmp_path):
    files = {"c/Austen_Emma.txt": "x", "c/Eliot_The_Mill.txt": "y", "c/letter.txt": "z"}
    for path in write_folder(tmp_path, files) / "c", write_zip(tmp_path / "c.zip", files):
        assert [document.keys for document in read(path)[0]] == [
            {"author": "Austen", "work": "Emma"},
            {"author": "Eliot", "work": "The_Mill"},
            {},
        ]


def test_unreadable_files_are_named_and_the_rest_is_read(tmp_path):
    bad = {"Ann/empty.txt": "", "Ann/scan.png": b"\x89PNG", "Ann/cut.docx": b"PK\3\4", "README.md": "About"}
    folder = write_folder(tmp_path / "c", FILES | bad)
    (folder / "Ann/link.txt").symlink_to(write_folder(tmp_path, {"private.txt": "secret"}) / "private.txt")
    documents, reading = read(folder)
    assert (summary(documents), set(skipped(reading))) == (EXPECTED, {*bad, "Ann/link.txt"})
    with pytest.raises(InvalidInputError, match=r"no documents.*a\.txt: is empty"):
        read(write_folder(tmp_path / "d", {"a.txt": " "}))


def test_a_damaged_member_spares_the_rest(tmp_path):
    content = write_zip(tmp_path / "c.zip", {"a.txt": "one two", "b.txt": "three"}).read_bytes()
    documents, reading = read_file(tmp_path, "c.zip", content[:36] + b"\xff\xff" + content[38:])
    assert ([document.text for document in documents], list(skipped(reading))) == (["three"], ["a.txt"])


def test_metadata_labels_files_and_lists_what_does_not_match(tmp_path):
    table = "Our letters\nFile;Author;Year\nA.TXT;Ann;1901\ntexts\\b.txt;Bo;\nc;Cy;\nlost.txt;Di;\ne;Ed;\ne;Flo;\n"
    documents, reading = read(write_folder(tmp_path, {"MetaData.CSV": table} | {f"texts/{n}.txt": n for n in "abcde"}))
    assert [document.keys for document in documents] == [
        {"author": "Ann", "year": "1901"},
        {"author": "Bo"},
        {"author": "Cy"},
    ]
    assert skipped(reading) == {
        "MetaData.CSV:6": "names 'lost.txt', which is not in the corpus.",
        "texts/d.txt": "has no row in MetaData.CSV.",
        "texts/e.txt": "has rows in MetaData.CSV that disagree.",
    }


@pytest.mark.parametrize("name", ["../x.txt", "a\\..\\..\\x.txt", "/x.txt", "C:\\x.txt"])
def test_paths_that_climb_out_are_refused(tmp_path, name):
    zipped = write_zip(tmp_path / "c.zip", {"a.txt": "a", name: "x"})
    for path in zipped, write_folder(tmp_path / "c", {"a.txt": "a", "metadata.csv": f"file,author\n{name},A\n"}):
        with pytest.raises(InvalidInputError, match="outside the corpus"):
            read(path)


def test_zip_bombs_are_refused(tmp_path):
    with pytest.raises(LimitError, match="zip bomb"):
        read(write_zip(tmp_path / "c.zip", {f"{n}.txt": b"a" * (1 << 20) for n in range(17)}))
    with pytest.raises(LimitError, match="limit of 5 bytes"):
        read(write_zip(tmp_path / "c.zip", FILES), max_unpacked_bytes=5)


def test_one_document_and_folders_of_collections(tmp_path):
    assert summary(read_file(tmp_path, "my_letter.txt", "Dear all")[0]) == [("my_letter.txt", "Dear all", {})]
    files = {"Ann/a.jsonl": '{"text": "x"}\n{"text": "y", "author": "Cy"}', "b.jsonl": '{"text": "z"}'}
    documents, _ = read(write_folder(tmp_path / "c", files))
    assert [document.keys.get("author") for document in documents] == ["Ann", "Cy", None]
