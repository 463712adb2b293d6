"""Runs the commands of docs/stylo.md as they are written."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.samples import HABITS, synthetic_text
from whowrote.cli import main

PAGE = (Path(__file__).parents[2] / "docs/stylo.md").read_text("utf-8")
OPENING = "He said that she was not at the house when they came, and it is just what you would have thought. " * 3


def commands(function):
    lines = re.findall(r"^whowrote (.+)", PAGE.split(f"## `{function}()`")[1].split("\n## ")[0], re.MULTILINE)
    assert lines
    return lines


def answer(line):
    arguments = [str(each) for word in line.split() for each in (sorted(Path().glob(word)) if "*" in word else [word])]
    result = CliRunner().invoke(main, [*arguments, "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def written(author, seed):
    return OPENING + synthetic_text(HABITS[author], f"{author}{seed}", words=1000, strength=0.25)


@pytest.fixture(autouse=True)
def _stylo_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder, works in {"corpus": "abc", "study/primary_set": "abc", "study/secondary_set": "d"}.items():
        Path(folder).mkdir(parents=True)
        for author in HABITS:
            for work in works:
                Path(folder, f"{author}_{work}.txt").write_text(written(author, work))
    Path("collaboration.txt").write_text(f"{written('Ash', 'e')} {written('Cedar', 'e')}")
    Path("delta.toml").write_text(re.search(r"```toml\n(.+?)```", PAGE, re.DOTALL)[1])


@pytest.mark.parametrize("line", commands("stylo"))
def test_stylo(line):
    rows = json.loads(answer(line))["documents"]
    assert {row["author"] for row in rows} == set(HABITS)
    assert all(row["nearest"].startswith(row["author"]) for row in rows)
    for name in re.findall(r"\S+\.(?:svg|csv|nwk)", line):
        assert ("whilst" if name == "loadings.svg" else "Ash_a") in Path(name).read_text("utf-8")


@pytest.mark.parametrize("line", commands("classify"))
def test_classify(line):
    assert re.findall(r'"label": ?"(\w+)"', answer(line)) == [*HABITS]


@pytest.mark.parametrize("line", commands("oppose"))
def test_oppose(line):
    best = {word["feature"]: word["direction"] for word in json.loads(answer(line))["features"][:8]}
    assert best == dict.fromkeys(HABITS["Ash"], "preferred") | dict.fromkeys(HABITS["Birch"], "avoided")


@pytest.mark.parametrize("line", commands("rolling.classify"))
def test_rolling_classify(line):
    windows = json.loads(answer(line))["windows"]
    assert (windows[0]["label"], windows[-1]["label"]) == ("Ash", "Cedar")
