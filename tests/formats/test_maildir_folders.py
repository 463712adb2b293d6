import shutil

import pytest

from whowrote.formats.corpora import read_corpus
from whowrote.formats.reading import ReadOptions


@pytest.mark.parametrize("is_zipped", [False, True])
def test_the_hidden_folders_of_a_maildir_are_read(tmp_path, is_zipped):
    root = tmp_path / "Maildir"
    for folder, name in (("cur", "Ash"), (".Sent/cur", "Birch"), (".git/objects", "Cedar")):
        (root / folder).mkdir(parents=True)
        mail = f"From: {name} <{name}@example.com>\nTo: all@example.com\nSubject: Keys\n\n{name} has them.\n"
        (root / folder / "1672653600.M1P1.host").write_text(mail)
    path = root.with_name(shutil.make_archive(root, "zip", root).rpartition("/")[2]) if is_zipped else root
    assert sorted(d.text.strip() for d in read_corpus(path, ReadOptions(target="author"))[0]) == [
        "Ash has them.",
        "Birch has them.",
    ]
