import json
from dataclasses import replace

from tests.cli.test_commands import lines, run  # noqa: F401
from tests.formats.corpus_files import write_folder
from tests.samples import synthetic_documents, synthetic_rows
from whowrote.analysis.profile.evaluation import evaluate
from whowrote.analysis.profile.model import files_of, model_of


def spoken(rows):
    return lines({"speaker": row["author"], "text": row["text"]} for row in rows)


def test_a_named_column_is_authorship_and_training_texts_are_not_scored(run, tmp_path):  # noqa: F811
    rows = synthetic_rows()
    (tmp_path / "c.jsonl").write_bytes(spoken(rows[1:]))
    assert "--author-column" in run("train c.jsonl --target author --name m", fails=True)
    run("train c.jsonl --target Speaker --author-column speaker --name m --make-default")
    assert "trained on every" in run("evaluate c.jsonl --model m --author-column speaker", fails=True)
    (tmp_path / "d.jsonl").write_bytes(spoken(row | {"text": row["text"].upper().replace(" ", "\r\n")} for row in rows))
    result = json.loads(run("evaluate d.jsonl --model m --author-column speaker --json"))
    assert (result["target"], result["scores"]["texts"], result["trained_on"]) == ("author", 1, len(rows) - 1)


def test_a_model_without_hashes_scores_every_text(small_model):
    older = model_of(files_of("older", replace(small_model, text_hashes=None)))
    result = evaluate(older, synthetic_documents(synthetic_rows())[:3])
    assert (result.scores.texts, result.trained_on) == (3, 0)


def test_the_author_column_is_recorded_and_replays(run, tmp_path):  # noqa: F811
    rows = synthetic_rows()
    write_folder(tmp_path, {"c.jsonl": spoken(rows[1:]), "q/a.txt": rows[0]["text"]})
    run("attribute c.jsonl q --author-column Speaker --record r.json")
    assert json.loads((tmp_path / "r.json").read_text())["corpus"]["author_column"] == "speaker"
    run("replay r.json c.jsonl q")


def test_stylo_sets_need_no_file(run, tmp_path):  # noqa: F811
    files = {
        f"s/{'primary' if n else 'secondary'}_set/{row['author']}_{n}.txt": row["text"]
        for n, row in enumerate(synthetic_rows())
    }
    write_folder(tmp_path, files)
    results = json.loads(run("attribute s --json --record r.json"))["results"]
    assert [result["text"] for result in results] == [next(iter(files.values()))]
    run("replay r.json s")
    assert "Give a FILE" in run("attribute s/primary_set", fails=True)
