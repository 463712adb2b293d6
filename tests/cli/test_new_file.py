import os

import click
import pytest
from click.testing import CliRunner

from whowrote.cli import main
from whowrote.cli.output import EVIDENCE_FILE, NEW_FILE


@pytest.mark.parametrize(
    ("name", "fault", "fault_as_evidence"),
    [
        ("new", None, None),
        ("full", "The file exists. Remove it", "never written over"),
        ("empty", None, "never written over"),
        ("dangling", None, "never written over"),
        (os.devnull, None, "never written over"),
        (".", "is a directory", "never written over"),
        ("missing/new", "folder does not exist", "folder does not exist"),
    ],
)
def test_output_never_takes_the_place_of_content_nor_evidence_of_anything(tmp_path, name, fault, fault_as_evidence):
    (tmp_path / "full").write_text("Kept.")
    (tmp_path / "empty").touch()
    (tmp_path / "dangling").symlink_to("nowhere")
    for kind, message in ((NEW_FILE, fault), (EVIDENCE_FILE, fault_as_evidence)):
        if message is None:
            assert kind(str(tmp_path / name)) == tmp_path / name
        else:
            with pytest.raises(click.BadParameter, match=message):
                kind(str(tmp_path / name))


@pytest.mark.parametrize(
    "line",
    [
        "score --out known/scores.csv known",
        "train known --name mine --target author --report known/Ash/report.html",
        "evaluate --report known/report.html --model mine known",
        "cluster known --csv known/distances.csv",
    ],
)
def test_output_stays_out_of_the_corpus_that_the_next_run_would_read(tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "known" / "Ash").mkdir(parents=True)
    assert "a part of the corpus" in CliRunner().invoke(main, line).stderr
