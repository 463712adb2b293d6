import gzip
import json

import pytest
from click.testing import CliRunner

from tests.cli.profiles import always_answer, check_cautions
from tests.samples import HABITS, LETTER, synthetic_rows, synthetic_text
from whowrote.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WHOWROTE_HOME", str(tmp_path / "home"))

    def invoke(line, fails=False, stdin=None):
        result = CliRunner().invoke(main, line, input=stdin, catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result.stderr if fails else result.stdout

    return invoke


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_profile_prints_what_the_api_returns(run, tmp_path, profile, encoding):
    (tmp_path / "letter.txt").write_text(LETTER, encoding)
    assert json.loads(run("profile letter.txt --json")) == profile(LETTER) | {"text": LETTER, "removed": []}


def test_profile_prints_a_table(run):
    table = run("profile -", stdin=LETTER)
    assert all(part in table for part in ("nationality", "GB", "no_model", "not proof"))


def test_profile_prints_each_caution_once_and_marks_topics(run, monkeypatch):
    always_answer(monkeypatch)
    shown = run("profile -", stdin=LETTER)
    check_cautions(shown, "IE")
    assert all(part in shown for part in ("+0.200† garden", "+0.100  whilst", "† A topic feature", "70% another"))


def test_train_then_evaluate_list_and_use(run, tmp_path):
    names = {"Ash": "[bold]Ash\x1b[2J <b>Ash", "Birch": "Birch", "Cedar": "Cedar"}
    rows = [row | {"author": names[row["author"]]} for row in synthetic_rows()]
    (tmp_path / "known.jsonl.gz").write_bytes(gzip.compress(lines(rows)))
    card = run("train known.jsonl.gz --target Author --name trees --closed-set")
    assert "[bold]Ash" in card
    assert "\x1b" not in card
    assert "trees" in run("models")

    birches = [row for row in synthetic_rows(4, seed=1, words=300) if row["author"] == "Birch"]
    extra = [{"author": "Oak", "text": birches[0]["text"]}, {"author": "Birch", "text": "Hi."}, {"text": "?"}]
    (tmp_path / "new.jsonl").write_bytes(lines(birches + extra))
    report = json.loads(run("evaluate new.jsonl --model trees --json"))
    assert report["scores"]["recall"] == {"Birch": 0.8, "Oak": 0}
    assert (report["abstentions"], report["unknown_labels"], report["unlabelled"]) == ({"too_short": 1}, ["Oak"], 1)
    assert report["breakdown"]["confusion"] == {"Birch": {"(abstained)": 1, "Birch": 4}, "Oak": {"Birch": 1}}
    assert "0.667" in run("evaluate new.jsonl --model trees")
    run("evaluate --model trees --report card.html")
    page = (tmp_path / "card.html").read_text("utf-8")
    assert page.count("<svg") == 2
    assert "&lt;b&gt;Ash" in page

    result = run("profile - --model author=trees --json", stdin=synthetic_text(HABITS["Cedar"], "new", words=300))
    assert json.loads(result)["predictions"]["author"]["label"] == "Cedar"


def test_a_users_key_named_register_may_stand_for_a_trait_like_any_other(run, tmp_path):
    rows = [
        {"text": row["text"], "author": index, "register": row["author"]} for index, row in enumerate(synthetic_rows())
    ]
    (tmp_path / "known.jsonl").write_bytes(lines(rows))
    run("train known.jsonl --target register --name register-own")
    text = synthetic_text(HABITS["Cedar"], "new", words=300)
    result = run("profile - --model author=register-own --trait author --json", stdin=text)
    assert json.loads(result)["predictions"]["author"]["label"] == "Cedar"


@pytest.mark.parametrize(
    ("corpus", "recipe", "message"),
    [
        (b'{"text": "a"}\n\n{"text": ', "", "c.jsonl:3: not JSON Lines"),
        (b'{"colour": "a"}', "", "text"),
        (b'{"text": "a", "weight": -1}', "", "weight"),
        (b"\n", "", "no documents"),
        (b"", "folds = ", "not valid TOML"),
        (b"", "[learner]\ncost = 1", "learner.cost"),
    ],
)
def test_train_names_what_is_wrong(run, tmp_path, corpus, recipe, message):
    (tmp_path / "c.jsonl").write_bytes(corpus)
    (tmp_path / "r.toml").write_text(recipe)
    assert message in run("train c.jsonl --target author --name a --recipe r.toml", fails=True)


def test_a_bad_setting_is_named(run, monkeypatch):
    monkeypatch.setenv("WHOWROTE_REDIS_URL", "localhost")
    assert "WHOWROTE_REDIS_URL" in run("models", fails=True)


def test_train_asks_for_the_target(run, tmp_path):
    (tmp_path / "c.jsonl").touch()
    assert "with --target" in run("train c.jsonl --name a", fails=True)


@pytest.mark.parametrize("command", ["profile --json", "features --json", "score --out -"])
def test_a_language_is_a_code_in_either_case(run, tmp_path, command):
    (tmp_path / "letter.txt").write_text(LETTER, "utf-8")
    assert json.loads(run(f"{command} letter.txt --language EN"))["language"] == "en"
    assert json.loads(run(f"{command} letter.txt --language en-GB"))["language"] == "en"
    for wrong in ("English", "en-"):
        assert "such as en" in run(f"{command} letter.txt --language {wrong}", fails=True)
