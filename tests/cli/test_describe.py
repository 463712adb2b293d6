import csv
import gzip
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner

from whowrote.analysis.clustering import cluster
from whowrote.analysis.word_counts import count_words
from whowrote.cli import main

# "é" has the rates 80, 0, 60 and 10, "b" makes each up to 100.
TEXTS = {"p": "é " * 8 + "b b", "q": "b " * 10, "r": "é " * 6 + "b " * 4, "s": "é " + "b " * 9}
RATES = np.array([80, 0, 60, 10])
GAPS = np.abs(RATES[:, None] - RATES)
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(autouse=True)
def _texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("texts").mkdir()
    for (name, text), encoding in zip(TEXTS.items(), ["utf-8", "utf-8-sig", "utf-16", "cp1252"], strict=True):
        Path(f"texts/{name}.txt").write_text(text, encoding)
    Path("texts/._p.txt").write_bytes(b"\0\5\26\7")
    Path("texts/notes.wpd").write_text("not one of them")


def run(line, fails=False):
    result = CliRunner().invoke(main, line, catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.output


def write_lines(path, texts):
    content = "".join(json.dumps({"id": name, "text": text}) + "\n" for name, text in texts.items()).encode()
    Path(path).write_bytes(gzip.compress(content) if path.endswith(".gz") else content)


def read_distances():
    heading, *rows = csv.reader(Path("d.csv").read_text("utf-8").splitlines())
    assert heading[1:] == [row[0] for row in rows]
    return heading[1:], np.array([row[1:] for row in rows], float)


def drawn():
    root = ElementTree.parse("d.svg").getroot()
    names = [text.text for text in root.iterfind(f"{SVG}text[@class='name']")]
    return names, [path.get("d") for path in root.iterfind(f"{SVG}g/{SVG}path")]


def test_characteristic_prints_what_the_api_returns(client):
    write_lines("others.jsonl.gz", {"q": TEXTS["q"], "s": TEXTS["s"]})
    line = "characteristic --target texts/p.txt texts/r.txt --reference others.jsonl.gz --top 1"
    body = {"target": [TEXTS["p"], TEXTS["r"]], "reference": [TEXTS["q"], TEXTS["s"]], "top": 1}
    assert json.loads(run(f"{line} --json")) == client.post("/v1/characteristic-features", json=body).json
    assert "avoided 30.0000 95.0000" in " ".join(run(line).split())
    assert "é 0.500 preferred 100.0% 50.0%" in " ".join(run(f"{line} --method zeta").split())


def test_manhattan_distances_and_the_complete_linkage_tree():
    assert "p r 40.000" in " ".join(run("cluster texts --csv d.csv --svg d.svg").split())
    names, distances = read_distances()
    assert (names, distances.tolist()) == (list("pqrs"), (2 * GAPS).tolist())
    # Joins at 20, 40 and 160 (the farthest pair), on an axis that runs from x = 544 back to 24.
    assert drawn() == (
        list("qspr"),
        ["M544.0 56.0H479.0V74.0H544.0", "M544.0 92.0H414.0V110.0H544.0", "M479.0 65.0H24.0V101.0H414.0"],
    )
    assert cluster(count_words(TEXTS.values())).groups(2).tolist() == [0, 1, 0, 1]


def test_delta_is_the_mean_gap_in_z_scores():
    run("cluster texts --distance delta --csv d.csv")
    np.testing.assert_allclose(read_distances()[1], GAPS / RATES.std(ddof=1))


@pytest.mark.parametrize(("option", "says"), [("--most-frequent 1", "on 1 words"), ("--words list", "has them: zebra")])
def test_the_words_can_be_chosen(option, says):
    Path("list").write_text("É\r\nzebra\r\n", "utf-8-sig")
    assert says in run(f"cluster texts {option} --csv d.csv")
    assert read_distances()[1].tolist() == GAPS.tolist()


def test_names_stay_text_and_identical_texts_are_at_zero():
    names = ["=1+1", " @A1", '<b>&"x",', "bell\a"]
    write_lines("odd.jsonl", dict.fromkeys(names, "a b b"))
    run("cluster odd.jsonl --distance delta --csv d.csv --svg d.svg")
    cells, distances = read_distances()
    assert cells == ["'=1+1", "' @A1", *names[2:]]
    assert not distances.any()
    assert set(drawn()[0]) == {*names[:3], "bell\ufffd"}


def test_any_corpus_is_read_and_what_is_skipped_is_named():
    Path("t.csv").write_text(
        "ID;Prose\n" + "".join(f"{name};{text}\n" for name, text in TEXTS.items()) + "u;\n", "cp1252"
    )
    assert "Skipped t.csv:6: has no text" in run("cluster t.csv --text-column prose --csv d.csv")
    assert read_distances()[1].tolist() == (2 * GAPS).tolist()
    assert "Skipped notes.wpd" in run("cluster texts")


def test_files_of_one_name_are_told_apart_and_each_is_read_once():
    Path("p.txt").write_text("b")
    run("cluster p.txt texts texts/q.txt --csv d.csv")
    assert read_distances()[0] == ["p.txt", "texts/p.txt", "q", "r", "s"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cluster texts/p.txt", "at least 2"),
        ("cluster texts blank.txt", "'blank' has no words"),
        ("cluster texts --words blank.txt", "none of the words"),
        ("cluster texts --words blank.txt --most-frequent 3", "not both"),
        ("cluster empty", "holds no documents"),
        ("characteristic --target texts/p.txt --reference texts", "at least 2 target"),
    ],
)
def test_failures_say_why(line, message):
    Path("blank.txt").write_text("...")
    Path("empty").mkdir()
    assert message in run(line, fails=True)


def test_a_name_that_the_terminal_cannot_show_becomes_a_question_mark():
    Path("texts/q.txt").rename("texts/q李.txt")
    result = CliRunner(charset="cp1252").invoke(main, "cluster texts", catch_exceptions=False)
    assert (result.exit_code, "q?" in result.stdout) == (0, True)


@pytest.mark.parametrize(("method", "has_sides"), [("cov", False), ("rd", True)])
def test_only_a_method_with_sides_prints_a_direction(method, has_sides):
    sides = "--target texts/p.txt texts/r.txt --reference texts/q.txt texts/s.txt"
    shown = run(f"characteristic {sides} --method {method}")
    assert "30.0000 95.0000" in " ".join(shown.split())
    assert ("Direction" in shown, "avoided" in shown) == (has_sides, has_sides)
