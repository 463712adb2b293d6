import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright

from tests.cli.profiles import ELSEWHERE, OF_ALL, TRACK_RECORD, always_answer, check_cautions
from tests.evidence.cases import ATTRIBUTION, CANDIDATES, QUESTIONED, STRANGER, VERIFICATION, upload, written
from tests.samples import LETTER
from whowrote.analysis.answers import Prediction
from whowrote.analysis.verification.answer import Verification
from whowrote.evidence import wording
from whowrote.evidence.case_bundle import case_bundle
from whowrote.evidence.findings import findings_of
from whowrote.evidence.record import EvidenceRecord
from whowrote.evidence.report import WHOLE_CHARACTERS, Mark, runs
from whowrote.formats.reports.plots import reliability_plot
from whowrote.learning.card import AppliedValidation, Bin

HOSTILE = '</script><img src=x onerror="document.title=1">{{7*7}}\u202e'
MARKED = """marks => marks.flatMap(mark => {
    const before = document.createRange();
    before.setStart(mark.parentNode, 0);
    before.setEndBefore(mark);
    const start = [...before.toString()].length;
    return [...mark.textContent].flatMap((_, at) => [...mark.classList].map(side => [start + at, side]));
})"""


@pytest.fixture(scope="module")
def opened(client):
    if not shutil.which("chromium") and not os.environ.get("CI"):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()

        def report(path, body):
            response = client.post(f"/v1/{path}", json=body | {"evidence": "report"})
            assert response.mimetype == "text/html", response.text
            page.set_content(response.text)
            return page

        yield report


def test_highlights_are_on_the_right_characters_and_need_no_colour(opened, profile):
    text = f"\n😀👩‍👩‍👧 <b>&amp; {LETTER} 😀 lovely"
    features = profile(text, traits=["gender"], top_features=60)["predictions"]["gender"]["features"]
    page = opened("profile", {"text": text, "traits": ["gender"], "top_features": 60})
    assert page.text_content(".text") == text
    assert {*map(tuple, page.eval_on_selector_all(".text mark", MARKED))} == {
        (at, "for" if feature["contribution"] > 0 else "against")
        for feature in features
        for span in feature["spans"]
        for at in range(*span)
    }
    lines = page.eval_on_selector_all(".note mark", "marks => marks.map(m => getComputedStyle(m).textDecorationLine)")
    assert lines == ["underline", "overline", "underline overline"]


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12), st.sampled_from("ab"))))
def test_overlapping_marks(spans):
    text, marks = "a😀b e\u0301f ghijk"[:12], [Mark(*sorted(span[:2]), span[2]) for span in spans]
    cut = [(character, set(run.styles.split())) for run in runs(text, marks) for character in run.text]
    assert cut == [(c, {mark.style for mark in marks if mark.start <= at < mark.end}) for at, c in enumerate(text)]


def test_a_long_text_shows_its_marks_and_counts_the_rest():
    text = "x" * WHOLE_CHARACTERS + "whilst" + "y" * 1000
    cut = [*runs(text, [Mark(WHOLE_CHARACTERS, WHOLE_CHARACTERS + 6, "for")])]
    assert [run.text for run in cut if run.styles] == ["whilst"]
    assert sum(len(run.text) + run.omitted for run in cut) == len(text) < 2 * sum(run.omitted for run in cut)


def test_users_text_stays_text(opened):
    candidates = {f"{name}{HOSTILE}": texts for name, texts in CANDIDATES.items()}
    documents = [{"id": HOSTILE, "text": f"{HOSTILE} {QUESTIONED}"}, {"id": f"bad{HOSTILE}"}]
    page = opened("attribute", {"candidates": candidates, "documents": documents, "window_words": 100})
    assert page.locator("img, a, link, iframe").count() == 0
    assert json.loads(page.text_content("script"))["result"]["results"][0]["label"] == f"Ash{HOSTILE}"
    shown = page.inner_text("body")
    assert f"Closest in style: Ash{HOSTILE[:-1]}⟨U+202E⟩, with" in shown
    assert "Not used: Document bad</script>" in shown


def test_each_report_has_its_plots_limits_and_hashes(opened):
    mixed = [{"id": 1, "text": f"{written('Ash', 'x', 400)} {written('Birch', 'x', 400)}"}]
    rolling = {"candidates": CANDIDATES, "documents": mixed, "window_words": 200}
    for path, body, expected in [
        ("profile", {"text": LETTER}, ["Accuracy by length", "Reliability", "Author. No answer."]),
        ("attribute", rolling, ["Reliability", "Each stretch by itself", "closest to different candidates"]),
        ("verify", VERIFICATION, ["Tippett plot", "Cllr", "Second proposition", wording.NOT_A_PROBABILITY]),
    ]:
        page = opened(path, body)
        shown, record = page.inner_text("body"), json.loads(page.text_content("script"))
        hashes = [part["sha256"] for part in [record, *record["inputs"], *record["models"]]]
        expected += [*hashes, record["question"], "machine-written", " UTC", "top_features"]
        assert [part for part in expected if part not in shown] == []
    assert page.pdf().startswith(b"%PDF")


def test_a_profiles_answer_has_the_accuracy_that_applies_to_it(opened):
    page = opened("profile", {"text": LETTER, "traits": ["gender"]})
    tested = json.loads(page.text_content("script"))["result"]["predictions"]["gender"]["validation"]
    assert wording.track_record(AppliedValidation(**tested)) in page.inner_text(".answer")


def test_a_report_gives_each_caution_once_and_marks_topics(opened, monkeypatch):
    always_answer(monkeypatch)
    page = opened("profile", {"text": LETTER})
    check_cautions(page.inner_text("body"))
    assert "the check for machine-written text misses some" in page.inner_text("body")
    rows = [page.locator("tr", has_text=word).first.inner_text() for word in ("garden", "whilst")]
    assert ["topic" in row for row in rows] == [True, False]


def test_each_result_of_a_bundle_stands_alone(client, monkeypatch):
    always_answer(monkeypatch)
    bundle = client.post("/v1/profile", json={"text": LETTER, "evidence": "case"}).json
    said = {node["uco-core:name"]: node.get("uco-core:statement") for node in bundle["uco-core:object"]}
    assert all(OF_ALL in said[trait] for trait in ("Author", "Nationality", "Gender", "Age"))
    assert (TRACK_RECORD in said["Age"], ELSEWHERE in said["Nationality"]) == (True, True)
    assert "work emails" in said["Kind of writing"]


def test_a_record_of_the_first_release_keeps_its_words(client):
    stored = client.post("/v1/profile", json={"text": LETTER, "traits": ["nationality"], "evidence": "record"}).json
    answer = {"status": "ok", "label": "GB", "probabilities": {"GB": 0.9, "US": 0.1}, "none_probability": 0.2}
    stored["result"]["predictions"]["nationality"] = answer
    del stored["result"]["genre"], stored["result"]["machine_written"]
    record = EvidenceRecord.model_validate(stored)
    (finding,) = findings_of(record)
    assert (finding.none_name, finding.track_record) == ("none of them", None)
    assert finding.statement.meaning.endswith("the writer may fit none.")
    assert case_bundle(record)["uco-core:description"] == " ".join(wording.LIMITS)


def test_no_line_leads_to_a_share_of_a_few_texts():
    bins = [Bin(confidence=0.6, accuracy=0, texts=2), Bin(confidence=0.9, accuracy=0.88, texts=50)]
    firm, unsure, _ = reliability_plot(bins).lines
    assert (firm.points, unsure.points, unsure.is_scatter) == ([(0.9, 0.88)], [(0.6, 0)], True)


def test_wording(client):
    named = Prediction(status="ok", label="Ash", probabilities={"Ash": 0.9, "Birch": 0.1}, none_probability=0.4)
    assert wording.of_prediction(named, "candidates").headline.endswith("Ash, with probability 54%")
    toss = Prediction(status="ok", label="female", probabilities={"female": 0.52, "male": 0.48})
    assert wording.of_prediction(toss, None).meaning.startswith("It is not clearly ahead of male, at 48%.")
    assert "clearly" not in wording.of_prediction(named, "candidates").meaning
    forced = wording.of_prediction(named.model_copy(update={"none_probability": None}), "candidates")
    assert "even if somebody else wrote" in forced.meaning
    declined = wording.of_prediction(named.model_copy(update={"label": None, "reason": "unknown_author"}), "candidates")
    assert "Ash" not in str(declined)
    found = Verification.model_validate(client.post("/v1/verify", json=VERIFICATION).json)
    for log10_lr, expected in (
        (2.1, "130 times as probable if the writer of"),
        (-3, "1,000 times as probable if another"),
    ):
        said = wording.of_verification(found.model_copy(update={"log10_lr": log10_lr}))
        assert expected in said.meaning
        assert "%" not in str(said)
    short = Verification.model_validate(client.post("/v1/verify", json=VERIFICATION | {"questioned": "Hi."}).json)
    assert wording.of_verification(short).meaning.endswith(wording.NO_FINDING)


def classifications(bundle):
    facets = (facet for node in bundle["uco-core:object"] for facet in node.get("uco-core:hasFacet", ()))
    return [each for facet in facets for each in facet.get("uco-analysis:classification", ())]


def test_case_bundles_validate_and_assert_only_answers(client, tmp_path):
    documents = [*ATTRIBUTION["documents"], {"id": 2, "text": STRANGER}]
    bundles = [
        client.post("/v1/attribute", json=ATTRIBUTION | {"documents": documents, "evidence": "case"}).json,
        client.post("/v1/verify", json=VERIFICATION | {"evidence": "case"}).json,
        client.post("/v1/profile", data={"file": upload(LETTER, "a.txt"), "evidence": "case"}).json,
    ]
    (named,), (ratio,), traits = map(classifications, bundles)
    (plain,) = client.post("/v1/attribute", json=ATTRIBUTION).json["results"]
    overall = plain["probabilities"]["Ash"] * (1 - plain["none_probability"])
    assert float(named["uco-analysis:classificationConfidence"]["@value"]) == pytest.approx(overall, abs=1e-6)
    assert ("uco-analysis:classificationConfidence" in ratio, len(traits)) == (False, 3)
    for number, bundle in enumerate(bundles):
        (tmp_path / f"{number}.jsonld").write_text(json.dumps(bundle))
    command = [Path(sys.executable).with_name("case_validate"), *tmp_path.iterdir()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout


def test_a_case_result_points_at_the_record_and_is_related_to_its_text(client):
    bundle = client.post("/v1/profile", data={"file": upload(LETTER, "a.txt"), "evidence": "case"}).json
    nodes = bundle["uco-core:object"]
    names = {node["@id"]: node.get("uco-core:name") for node in nodes}
    results = [node for node in nodes if node["@type"] == "uco-analysis:AnalyticResult"]
    contents = {names[link["@id"]] for node in results for link in node["uco-analysis:resultContent"]}
    assert contents == {"whowrote evidence record"}
    ties = [node for node in nodes if node["@type"] == "uco-core:Relationship"]
    assert [(tie["uco-core:source"][0]["@id"], names[tie["uco-core:target"]["@id"]]) for tie in ties] == [
        (node["@id"], "a.txt") for node in results
    ]
