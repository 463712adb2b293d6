"""The evidence here was made by release 0.1.0. Never make it again with a later one."""

import json
import shutil
from pathlib import Path

import pytest

from tests.evidence.cases import whowrote
from tests.samples import SPANISH
from tests.verification.writers import known_of, written
from whowrote import wiring
from whowrote.analysis.answers import Profile
from whowrote.analysis.profile.question import ProfileQuestion
from whowrote.analysis.registry import Registry
from whowrote.analysis.verification.question import VerificationQuestion
from whowrote.evidence import releases
from whowrote.evidence.exhibits import Exhibit, Exhibits
from whowrote.evidence.record import checksum
from whowrote.evidence.recording import make_record
from whowrote.evidence.redoing import Redoing
from whowrote.storage.model_archive import write_archive
from whowrote.storage.registry import RELEASED_VERSIONS, ReplacedModelError, bundled_folder

STORED = Path(__file__).parents[1] / "fixtures" / "format-1"
EVIDENCE = STORED / "evidence"
INPUTS = [EVIDENCE / "texts", EVIDENCE / "requests" / "pooled.json"]
SAVED = sorted(path.name for path in EVIDENCE.glob("*.*"))
THEN = RELEASED_VERSIONS["0.1.0"]
GENDER = "gender-en-modern-svm"
KEPT = "author-en-literary-svm"


@pytest.fixture
def home(tmp_path):
    shutil.copytree(STORED / "models", tmp_path / "home" / "models")
    return tmp_path / "home"


@pytest.fixture
def replaced(tmp_path, monkeypatch):
    """Bundles one model of 0.1.0, and another version under the names that profiles and casework use."""
    folder = tmp_path / "bundled"
    shutil.copytree(bundled_folder() / KEPT, folder / KEPT)
    for name in GENDER, "register-en", "verifier-en-modern":
        shutil.copytree(STORED / "models" / "habits", folder / name)
    monkeypatch.setattr(wiring, "bundled_folder", lambda: folder)
    return folder


@pytest.fixture
def replay(home, tmp_path):
    def run(name, change=None):
        path = EVIDENCE / name
        if change:
            changed = change(path.read_text())
            if name.endswith(".record.json"):
                changed = json.dumps((data := json.loads(changed)) | {"sha256": checksum(data)})
            (path := tmp_path / name).write_text(changed)
        done = whowrote("replay", path, *INPUTS, "--json", home=home)
        verdict = json.loads(done.stdout)
        assert done.exit_code == {"confirmed": 0, "refuted": 1, "incomplete": 3}[verdict["outcome"]]
        assert verdict["confirmed"] == (done.exit_code == 0)
        return verdict

    return run


def swap(old, new):
    def change(text):
        assert old in text
        return text.replace(old, new)

    return change


@pytest.mark.parametrize("name", SAVED)
def test_it_is_never_refuted_by_the_models_of_today(replay, name):
    verdict = replay(name)
    if name.startswith("unrouted"):
        assert verdict["outcome"] == "confirmed", verdict
    else:
        assert (verdict["outcome"], verdict["redo_with"]) == ("incomplete", "0.1.0"), verdict
        causes = {"attribution": "attribution@", "recipe": "attribution@", "verification": "verifier-en-modern@"}
        cause = causes.get(name.split(".")[0], f"register-en@{THEN['register-en']} was replaced")
        assert cause in str(verdict["unchecked"])


@pytest.mark.parametrize("name", ["unrouted.record.json", "unrouted.plain.json"])
def test_what_rests_on_no_replaced_model_is_confirmed(replay, replaced, name):
    assert replay(name)["confirmed"]


@pytest.mark.parametrize("name", [name for name in SAVED if not name.startswith("unrouted")])
def test_what_rests_on_a_replaced_model_is_incomplete(replay, replaced, name):
    verdict = replay(name)
    assert (verdict["outcome"], verdict["redo_with"]) == ("incomplete", "0.1.0"), verdict
    assert any("was replaced" in part for part in verdict["unchecked"])


def test_it_says_what_it_could_not_check(home, replaced):
    shown = " ".join(whowrote("replay", EVIDENCE / "bundled.html", *INPUTS, home=home).stdout.split())
    assert "replay it with whowrote 0.1.0" in shown
    assert f"Not checked: the gender prediction, the model's hash and card: {GENDER}@{THEN[GENDER]}" in shown
    assert "author prediction" not in shown


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("bundled.record.json", THEN[GENDER], "0123456789ab"),
        ("bundled.plain.json", THEN[GENDER], "0123456789ab"),
        ("bundled.record.json", THEN["register-en"], "0123456789ab"),
        ("verification.record.json", THEN["verifier-en-modern"], "0123456789ab"),
        ("attribution.record.json", '"version": "', '"version": "0'),
        ("attribution.record.json", '"Bob": 0.', '"Cat": 0.'),
        ("bundled.record.json", '"Ash": 0.54', '"Ash": 0.55'),
        ("bundled.plain.json", '"Ash":0.54', '"Ash":0.55'),
        ("pooled.record.json", '"Ash": 0.61', '"Ash": 0.62'),
        ("bundled.record.json", '"label": "female"', '"label": "male"'),
        ("bundled.record.json", '"words": 88', '"words": 89'),
        ("bundled.record.json", '"words": 88', '"words": 88, "machine_written": true'),
        ("bundled.record.json", '"votes": null,', ""),
        ("literary.record.json", '"none_probability": 0.', '"none_probability": 0.0'),
        ("unrouted.record.json", '"whowrote": "0.1.0"', '"whowrote": "0.2.0"'),
        ("bundled.html", "<h1", "<p>Certain.</p><h1"),
        ("bundled.case.json", '"@value": "0.', '"@value": "0.1'),
    ],
)
def test_a_forgery_is_still_refuted(replay, replaced, name, old, new):
    assert replay(name, swap(old, new))["outcome"] == "refuted"


def test_a_field_missing_from_a_record_of_this_release_refutes_it(client, home, tmp_path):
    letter = EVIDENCE / "texts" / "letter.txt"
    record = client.post("/v1/profile", json={"text": letter.read_text(), "evidence": "record"}).json
    del record["result"]["genre"], record["result"]["machine_written"]
    (saved := tmp_path / "saved").write_text(json.dumps(record | {"sha256": checksum(record)}))
    assert whowrote("replay", saved, letter, home=home).exit_code == 1


def test_a_replaced_version_names_its_release_and_the_way_out(home, replaced):
    registry, reference = Registry(home / "models", replaced), f"{GENDER}@{THEN[GENDER]}"
    for read in registry.get, registry.files:
        with pytest.raises(ReplacedModelError, match=rf"whowrote 0\.1\.0.*models export {reference}.*--name"):
            read(reference)
    run = whowrote("profile", INPUTS[0] / "letter.txt", f"--model=gender={GENDER}@0123456789ab", home=home)
    assert "There is no model" in run.stderr


def test_a_copy_under_another_name_takes_the_place_of_a_replaced_model(replay, replaced, home, tmp_path):
    (archive := tmp_path / "old.zip").write_bytes(write_archive(Registry(home, replaced).files(KEPT)))
    shutil.rmtree(replaced / KEPT)
    assert KEPT in str(replay("literary.record.json")["unchecked"])
    assert whowrote("models", "import", archive, "--name", "kept", home=home).exit_code == 0
    verdict = replay("literary.record.json")
    assert (verdict["outcome"], KEPT in str(verdict["unchecked"])) == ("incomplete", False)


def test_each_release_has_its_versions():
    assert releases.RELEASES.keys() == RELEASED_VERSIONS.keys()


def test_a_record_lists_the_detectors_that_were_used(home, tmp_path):

    folder = tmp_path / "bundled"
    shutil.copytree(bundled_folder() / "register-en", folder / "register-en")
    for name in "genre-en", "machine-en":
        shutil.copytree(STORED / "models" / "habits", folder / name)

    def listed(text, stated, register, **found):
        result = Profile(language="en", register=register, words=0, text_sha256="", predictions={}, **found)
        exhibits = Exhibits([Exhibit.of_text("questioned", text)])
        record = make_record(ProfileQuestion.of(register=stated), exhibits, result, Registry(home, folder))
        return [model.name.removesuffix("-en") for model in record.models]

    letter = (INPUTS[0] / "letter.txt").read_text()
    assert listed(letter, None, "modern", machine_written=False) == ["register", "genre", "machine"]
    assert listed(letter, "modern", "modern") == ["register", "genre"]
    assert listed("Too short.", "modern", "modern") == listed(letter, None, "literary") == ["register"]


def test_a_sentence_that_only_became_plain_is_still_confirmed():
    registry = Registry(STORED / "verifiers", bundled_folder())
    known = [*known_of(1), SPANISH]
    questioned = f"{written(1, 'asked')} {known[0][:120]}"
    question = VerificationQuestion(model="club").pinned(registry)
    sides = [*(Exhibit.of_text("known", text) for text in known), Exhibit.of_text("questioned", questioned, document=0)]
    answer = question.answerer(registry, known)(questioned)
    record = make_record(question, Exhibits(sides), answer, registry)

    def redone(warnings):
        saved = record.model_copy(update={"result": record.result | {"warnings": warnings}})
        redoing = Redoing(releases.FIRST_RELEASE, registry)
        return redoing.record(question, Exhibits(sides), saved)["result"]["warnings"] == warnings

    then = [
        "Known texts left out as not prose in 'en': 1.",
        "Part of the questioned text is also in the known texts (see `copied`). It was left out: a copy is not style.",
        *answer.warnings[2:],
    ]
    assert redone(then)
    assert not redone([then[0].replace("'en'", "'es'"), *then[1:]])
    detail = "The language was taken to be 'de', and only en, es can be read."
    assert (
        releases.in_present_words(detail)
        == "The language was taken to be German, and only English, Spanish can be read."
    )
