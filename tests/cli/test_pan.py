import json
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from tests.cli.profiles import always_answer
from tests.formats.corpus_files import read, skipped, summary, write_folder, write_zip
from tests.samples import HABITS, LETTER, synthetic_text
from whowrote.api.schemas.casework import VerifyRequest
from whowrote.cli.pan import pan
from whowrote.formats.corpora import Reading
from whowrote.formats.pan.profiling import VARIETIES, Author, write_profiling_answer
from whowrote.formats.pan.tasks import Pair, open_pan, verification_pairs, write_verification_answers


def author_xml(*texts):
    documents = "".join(f"<document><![CDATA[{text}]]></document>" for text in texts)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<author lang="en"><documents>{documents}</documents></author>'


PROFILING = {
    "en/a.xml": author_xml(LETTER, "Café & more"),
    "en/b.xml": author_xml("Hi").encode("utf-16"),
    "en/evil.xml": '<!DOCTYPE author [<!ENTITY e "x">]><author><document>&e;</document></author>',
    "en/truth.txt": "a:::female:::great britain\r\nb:::M:::50-XX:::0.1\r\nlost:::male:::canada\r\n",
}


def problem(name):
    people = dict(zip(["candidate00001", "candidate00002"], HABITS.values(), strict=False))
    info = {"unknown-folder": "unknown", "candidate-authors": [{"author-name": person} for person in people]}
    truth = [{"unknown-text": f"unknown{n}.txt", "true-author": person} for n, person in enumerate(people)]
    files = {"problem-info.json": json.dumps(info), "ground-truth.json": json.dumps({"ground_truth": truth})}
    for number, (person, habits) in enumerate(people.items()):
        files |= {f"{person}/known{n}.txt": synthetic_text(habits, f"{person}{n}", 300, 0.2) for n in range(5)}
        files[f"unknown/unknown{number}.txt"] = synthetic_text(habits, f"new{number}", 300, 0.2)
    return {f"{name}/{path}": content for path, content in files.items()}, truth


def run(*arguments):
    return CliRunner().invoke(pan, list(map(str, arguments)), catch_exceptions=False)


def test_profiling_as_a_corpus(tmp_path):
    for path in write_folder(tmp_path / "c", PROFILING), write_zip(tmp_path / "c.zip", PROFILING):
        documents, reading = read(path)
        assert summary(documents) == [
            (
                "a",
                f"{LETTER}\nCafé & more",
                {"author": "a", "language": "en", "gender": "female", "nationality": "GB"},
            ),
            ("b", "Hi", {"author": "b", "language": "en", "gender": "male", "age": "50+"}),
        ]
        assert list(skipped(reading).values()) == [
            "declares XML entities, which are refused.",
            "is in the truth file, but not in the corpus.",
        ]


def test_profiling_answers_are_the_services(tmp_path, profile):
    result = run(write_folder(tmp_path / "c", PROFILING), "--out", tmp_path / "out")
    assert "evil.xml" in result.output
    first, second = (ElementTree.parse(tmp_path / f"out/en/{name}.xml").getroot().attrib for name in "ab")
    served = profile(texts=[LETTER, "Café & more"], register="modern")["predictions"]
    assert first == {
        "id": "a",
        "lang": "en",
        "gender": served["gender"]["label"],
        "gender_txt": served["gender"]["label"],
        "age_group": served["age"]["label"].replace("+", "-XX"),
        "variety": VARIETIES["en"][next(iter(served["nationality"]["probabilities"]))],
    }
    assert second == {"id": "b", "lang": "en"}


def test_a_writer_who_seems_to_be_from_elsewhere_still_gets_a_variety(tmp_path, monkeypatch):
    always_answer(monkeypatch)
    run(write_folder(tmp_path / "c", PROFILING), "--out", tmp_path / "out")
    assert ElementTree.parse(tmp_path / "out/en/a.xml").getroot().get("variety") == VARIETIES["en"]["IE"]


@pytest.mark.parametrize("corpus", [".", "en"])
def test_answers_never_replace_the_corpus(tmp_path, corpus):
    write_folder(tmp_path, PROFILING)
    assert "inside the corpus" in run(tmp_path / corpus, "--out", tmp_path).output
    assert (tmp_path / "en/a.xml").read_text("utf-8") == PROFILING["en/a.xml"]


def test_attribution_answers(tmp_path):
    files, truth = problem("problem00001")
    run(write_zip(tmp_path / "c.zip", files | {"collection-info.json": "[]"}), "--out", tmp_path)
    assert json.loads((tmp_path / "answers-problem00001.json").read_text()) == [
        {"unknown-text": row["unknown-text"], "predicted-author": row["true-author"]} for row in truth
    ]


def test_a_stranger_is_unknown_only_in_an_open_set(tmp_path):
    files, truth = problem("problem00001")
    files["problem00001/unknown/unknown2.txt"] = synthetic_text(HABITS["Cedar"], "new", 300, 0.2)
    strangers = json.dumps({"ground_truth": [*truth, {"unknown-text": "unknown2.txt", "true-author": "<UNK>"}]})
    closed = write_zip(tmp_path / "closed.zip", files)
    opened = write_zip(tmp_path / "open.zip", files | {"problem00001/ground-truth.json": strangers})
    for arguments, is_open in [
        ([closed], False),
        ([closed, "--open-set"], True),
        ([opened], True),
        ([opened, "--closed-set"], False),
    ]:
        run(*arguments, "--out", tmp_path / "out")
        (written,) = (tmp_path / "out").iterdir()
        assert [row["predicted-author"] == "<UNK>" for row in json.loads(written.read_text())] == [
            False,
            False,
            is_open,
        ]


def test_verification_answers_are_the_services_at_even_odds(tmp_path, client):
    known = VerifyRequest.model_json_schema()["examples"][0]["known"]
    pairs = [{"id": "p", "pair": [" ".join(known), LETTER]}, {"id": "q", "pair": [LETTER, "Hi."]}]
    run(write_folder(tmp_path / "c", {"pairs.jsonl": "\n".join(map(json.dumps, pairs))}), "--out", tmp_path)
    ratio = 10 ** client.post("/v1/verify", json={"known": [" ".join(known)], "questioned": LETTER}).json["log10_lr"]
    assert [*map(json.loads, (tmp_path / "answers.jsonl").read_text().splitlines())] == [
        {"id": "p", "value": pytest.approx(ratio / (1 + ratio))},
        {"id": "q", "value": 0.5},
    ]


def test_a_corpus_of_problems_keeps_people_apart_and_answers_out(tmp_path):
    files = problem("problem00001")[0] | problem("problem00002")[0]
    documents, _ = read(write_folder(tmp_path / "all", files))
    assert (len(documents), len({document.author for document in documents})) == (20, 4)
    assert not any("unknown" in document.id for document in documents)
    unknown = {name: text for name, text in files.items() if name.startswith("problem00001") and "/known" not in name}
    assert [d.author for d in read(write_folder(tmp_path / "test", unknown))[0]] == ["candidate00001", "candidate00002"]


def test_verification(tmp_path):
    files = {
        "pairs.jsonl": '{"id": "p", "pair": ["a", "b"]}\n{"id": "q", "pair": ["a", "c"]}\n{"id": "r", "pair": []}\n',
        "truth.jsonl": '{"id": "p", "same": true, "authors": [7, 7]}\n{"id": "q", "same": false, "authors": [7, 8]}\n',
    }
    folder = write_folder(tmp_path / "c", files)
    for path in folder, folder / "pairs.jsonl", write_zip(tmp_path / "c.zip", files):
        documents, reading = read(path)
        assert [(document.text, document.author) for document in documents] == [("a", "7"), ("b", "7"), ("c", "8")]
        assert list(skipped(reading)) == ["pairs.jsonl:3"]
    with open_pan(folder, reading := Reading()) as (task, sources):
        assert (task, next(verification_pairs(sources, reading))) == (
            "verification",
            Pair("p", ("a", "b"), True, ("7", "7")),
        )
    answers = write_verification_answers(tmp_path, {"p": 0.9, "q": None}).read_text()
    assert answers == '{"id": "p", "value": 0.9}\n{"id": "q", "value": 0.5}\n'


def test_2014_gets_every_attribute_and_its_own_bands(tmp_path, profile):
    files = {f"{name}.xml": author_xml(text) for name, text in [("a", LETTER), ("b", "Hi")]}
    corpus = write_folder(
        tmp_path / "c", {n: xml.replace("<author", '<author type="blog"') for n, xml in files.items()}
    )

    def answer(name):
        return ElementTree.parse(tmp_path / f"out/en/{name}.xml").getroot().attrib

    assert "with a guess" in run(corpus, "--out", tmp_path / "out").output
    assert answer("a")["gender"] == profile(LETTER, register="modern")["predictions"]["gender"]["label"]
    assert answer("b") == {"id": "b", "lang": "en", "type": "blog", "age_group": "35-49", "gender": "female"}
    run(corpus, "--out", tmp_path / "out", "--year", 2015)
    assert answer("b") == {"id": "b", "lang": "en"}
    for as_in_2014, band in [(True, "50-64"), (False, "50-XX")]:
        write_profiling_answer(tmp_path / "out/en/c.xml", Author("c", "en", [], {}), {"age": "50+"}, as_in_2014)
        assert answer("c")["age_group"] == band
