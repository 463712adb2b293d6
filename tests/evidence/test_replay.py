import copy
import dataclasses
import json
import random

import pytest

from tests.evidence.cases import ATTRIBUTION, CANDIDATES, QUESTIONED, VERIFICATION, replayed, upload, whowrote
from tests.formats.corpus_files import write_folder
from tests.samples import LETTER, SPANISH
from whowrote.evidence import replay
from whowrote.evidence.gathering import Given
from whowrote.evidence.record import EvidenceRecord
from whowrote.settings import Settings
from whowrote.wiring import open_registry

FORMS = ("record", "report", "case")


@pytest.fixture
def saved(tmp_path):
    def save(content, name="saved"):
        return write_folder(tmp_path, {name: json.dumps(content) if isinstance(content, dict) else content}) / name

    return save


def resealed(record):
    return EvidenceRecord.model_validate(record).sealed().model_dump(mode="json")


def figures(data, path=()):
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield from figures(data[key], (*path, key))
    elif isinstance(data, int | float) and not isinstance(data, bool):
        yield path


def nudged(data, path):
    holder = changed = copy.deepcopy(data)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] += 1 if isinstance(holder[path[-1]], int) else 1e-6
    return changed


@pytest.mark.parametrize("form", FORMS)
def test_requests_replay_from_their_bodies(client, saved, form):
    documents = [{"id": 0}, *ATTRIBUTION["documents"], {"id": 7, "texts": [QUESTIONED]}]
    for path, body in [
        ("profile", {"texts": [SPANISH, "Hola\r\n😀"], "priors": {"gender": {"female": 1, "male": 3}}}),
        ("attribute", ATTRIBUTION | {"documents": documents, "open_set": False}),
        ("verify", VERIFICATION),
    ]:
        evidence = saved(client.post(f"/v1/{path}", json=body | {"evidence": form}).data)
        assert replayed(evidence, saved(body, "request.json")) == set()
        assert replayed(evidence, saved(LETTER[1:], "other.txt")) == {"input"}


def test_uploads_replay_under_other_names_but_not_with_other_bytes(client, saved):
    page = f"<p>{LETTER}<nav>Home"
    form = {"known": [upload(text, "k.txt") for text in VERIFICATION["known"]], "questioned": upload(page, "q.html")}
    report = saved(client.post("/v1/verify", data=form | {"evidence": "report"}).text.replace("\n", "\r\n"))
    known = [saved(text, f"{n}.txt") for n, text in enumerate(VERIFICATION["known"])]
    assert replayed(report, *known[::-1], saved(page, "exhibit")) == set()
    assert replayed(report, *known, saved(f"{page}!", "q.html")) == {"input"}


def test_a_corpus_replays_with_its_authors(tmp_path, saved):
    files = {f"{name}/{n}.txt": text for name, own in CANDIDATES.items() for n, text in enumerate(own)}
    corpus, note = write_folder(tmp_path / "known", files), saved(QUESTIONED, "note.txt")
    options = [part for form in FORMS for part in (f"--{form}", tmp_path / form)]
    assert whowrote("attribute", corpus, note, "--rolling", 100, *options).exit_code == 0
    assert [replayed(tmp_path / form, note, corpus) for form in FORMS] == [set()] * 3
    assert "never written over" in whowrote("attribute", corpus, note, "--report", note).stderr
    assert "part of the corpus" in whowrote("attribute", corpus, note, "--report", corpus / "r.html").stderr

    framed = resealed(json.loads((tmp_path / "record").read_text().replace('"Ash"', '"Elm"')))
    assert replayed(saved(framed), note, corpus) == {"input"}
    (corpus / "Birch/0.txt").write_text(QUESTIONED)
    assert "Birch/0.txt is missing or has changed" in whowrote("replay", tmp_path / "report", note, corpus).stdout


def test_a_changed_figure_is_refuted_even_with_a_new_checksum(client, saved):
    body, registry = {"text": LETTER, "traits": ["gender"], "top_features": 2}, open_registry(Settings())
    plain, record = (client.post("/v1/profile", json=body | {"evidence": form}).json for form in (None, "record"))
    given = Given([saved(LETTER, "letter.txt")])

    def confirmed(result):
        return replay.replay(json.dumps(result, sort_keys=True), given, registry).confirmed

    assert [confirmed(plain), confirmed(record)] == [True, True]
    assert [path for path in figures(plain) if confirmed(nudged(plain, path))] == []
    for path in random.Random(0).sample([path for path in figures(record) if path != ("format_version",)], 40):
        assert not confirmed(nudged(record, path)), path
        assert not confirmed(resealed(nudged(record, path))), path
    assert not confirmed(record | {"created_at": "2001-01-01T00:00:00Z"})
    assert not confirmed(plain | {"register": "literary"})
    assert not confirmed(plain | {"text": SPANISH})


def test_the_visible_figures_are_checked_too(client, saved):
    request = saved(ATTRIBUTION, "request.json")
    for form, old in ("report", "with probability "), ("case", '"@value": "0.'):
        evidence = client.post("/v1/attribute", json=ATTRIBUTION | {"evidence": form}).text
        assert replayed(saved(evidence.replace(old, f"{old}1", 1)), request) == {"answer"}


def test_a_damaged_file_is_told_by_its_line(client, saved):
    letter = saved(LETTER, "letter.txt")
    page = client.post("/v1/profile", json={"text": LETTER, "evidence": "report"}).text
    assert replayed(saved(page.replace("\n", "\r")), letter) == set()
    assert "from line 2 the page" in whowrote("replay", saved(page.replace('"en"', '"de"', 1)), letter, "--json").stdout
    assert "(line 2, column" in whowrote("replay", saved('{"kind": "profile",\n,}'), letter).stderr


def test_other_software_is_told_but_does_not_refute(client, saved):
    record = client.post("/v1/profile", json={"text": LETTER, "evidence": "record"}).json
    record["software"]["numpy"] = "1.0"
    run = whowrote("replay", saved(resealed(record)), saved(LETTER, "letter.txt"))
    assert (run.exit_code, "software: numpy was 1.0" in run.stdout) == (0, True)


def test_plain_profiles(profile, saved):
    letter, priors = saved(LETTER, "letter.txt"), {"priors": {"gender": {"female": 1, "male": 3}}}
    for options in {}, {"top_features": 0}, {"top_features": 300, "method": "tree"}, {"register": "literary"}:
        assert replayed(saved(profile(LETTER, **options)), letter) == set(), options
    assert replayed(saved(whowrote("profile", letter, "--json").stdout.encode("utf-16")), letter) == set()
    assert replayed(saved(profile(LETTER, **priors)), letter) == {"answer"}
    assert replayed(saved(profile(LETTER, **priors)), letter, "--options", json.dumps(priors)) == set()
    assert replayed(saved(profile(SPANISH)), letter) == {"input"}


def test_the_pinned_version_answers_and_not_the_alias(tmp_path, saved, small_model):
    registry, note = open_registry(Settings(home=tmp_path)), saved(QUESTIONED, "note.txt")
    first = registry.save("suspects", small_model)
    run = whowrote("profile", note, "--model=author=suspects", "--json", "--record", tmp_path / "record", home=tmp_path)
    registry.save("suspects", dataclasses.replace(small_model, labels=["X", "Y", "Z"]), make_default=True)
    results = [tmp_path / "record", saved(run.stdout)]
    assert [replayed(result, note, home=tmp_path) for result in results] == [set(), set()]
    registry.delete(f"suspects@{first.version}")
    assert [replayed(result, note, home=tmp_path) for result in results] == [{"model"}, {"model"}]


@pytest.mark.parametrize(
    "content", ["", "<html>", "[]", '{"@context": 1}', '{"results": []}', '{"format_version": 1}', '{"predictions": 1}']
)
def test_anything_else_is_not_confirmed(saved, content):
    run = whowrote("replay", saved(content), saved(LETTER, "letter.txt"))
    assert (run.exit_code, "not a whowrote record" in run.stderr or "Refuted" in run.stdout) == (1, True)
