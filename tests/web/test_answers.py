"""How answers are drawn and worded, apart from the forms that ask for them."""

import html
import random
import re

import pytest
from playwright.sync_api import expect

from tests.evidence.cases import CANDIDATES, VERIFICATION, written
from tests.samples import FOREIGN, LETTER, NOVEL, SOURCE_CODE
from tests.verification.test_style_verifier import MORE_NOVEL
from tests.web.driving import ask, check_layout, go, report, view
from tests.web.test_case import start
from whowrote.analysis.answers import Step
from whowrote.analysis.attribution.answer import Attribution
from whowrote.analysis.verification.answer import Verification
from whowrote.api.context import past_limit
from whowrote.evidence import wording
from whowrote.evidence.findings import findings_of
from whowrote.evidence.record import EvidenceRecord
from whowrote.server.problem_details import problem_of

MIXED = f"{written('Ash', 'new', 600)}\n{written('Birch', 'new', 600)}"
ROLLING = {"candidates": CANDIDATES, "documents": [{"id": "mixed", "text": MIXED}], "window_words": 300}
TREE = {"text": LETTER, "traits": ["age"], "models": {"age": "age-en-modern-tree"}}
_OLD_WORDS = f"{NOVEL} {MORE_NOVEL}".split()
NOVELISTS = {
    f"w{writer}": [" ".join(random.Random(f"{writer} {n}").choices(_OLD_WORDS, k=120)) for n in range(4)]
    for writer in range(6)
}


def drawn(page, expression, given):
    script = f"""async given => {{
        const names = ["dom", "findings", "grounds", "problems", "rolling", "wording"];
        const it = Object.assign({{}}, ...await Promise.all(names.map(name => import(`./console/${{name}}.js`))));
        it.fill(document.querySelector(".view:not([hidden])"), {expression});
    }}"""
    page.evaluate(script, given)
    return view(page)


def test_an_attribution_shows_its_grounds_and_changes_as_the_report_does(page, client):
    (found,) = client.post("/v1/attribute", json=ROLLING).json["results"]
    answer = Attribution.model_validate(found)
    finding = "{task: 'attribute', title: 'A', answer: given, read: given, people: 'candidates'}"
    shown = drawn(
        page, f"it.findings([{{...{finding}, first: () => it.rolling(given, 300)}}])", found | {"text": MIXED}
    )
    (change,) = wording.of_changes(answer)
    assert re.search("stretch [45], .* from Ash to Birch", change)
    for words in (change, wording.of_style_alone(answer), wording.of_counted(answer), f"For {answer.closest}"):
        expect(shown).to_contain_text(words)
    check_layout(page)

    page.goto("about:blank")
    page.set_content(client.post("/v1/attribute", json=ROLLING | {"evidence": "report"}).text)
    assert change in page.inner_text("body")
    marked = re.split(
        r"Stretch \d+ begins. Closest in style: (?:Ash|Birch)(?:, but too unlike to be named)?",
        page.text_content(".text"),
    )
    starts = [window.span[0] for window in answer.windows]
    assert marked[1:] == [MIXED[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def test_a_verifications_habits_have_rates_and_lines(page, client):
    asked = VERIFICATION | {
        "questioned": f"{LETTER} I will recieve it.",
        "known": [*VERIFICATION["known"], "I recieve mail."],
    }
    found = client.post("/v1/verify", json=asked).json
    answer = Verification.model_validate(found)
    shown = drawn(page, "[it.styleAlone(given), it.wordsAndHabits(given)]", found)
    expect(shown).to_contain_text(wording.of_counted(answer))
    assert wording.of_style_alone(answer) in shown.inner_text()
    habit = next(habit for habit in answer.habits if habit.habit == "recieve")
    row = shown.get_by_role("table", name="Shared habits").locator("tr", has_text="recieve")
    expect(row.locator("td")).to_have_text(
        [*wording.rate_figures(habit.rates), wording.writers_with(habit, answer.counted)]
    )
    row.locator("summary").click()
    expect(row.locator("li")).to_contain_text([re.compile("Questioned: .*will recieve it"), "I recieve mail"])
    check_layout(page)


def test_a_trees_path_reads_alike_on_screen_and_in_the_report(page, client):
    for fields, words in {
        ("word", "said Ⓝ", True, 0, 0.2, False, -0.1): "“said ⟨a name⟩” (word or phrase) does not occur. That speaks "
        "against Ann.",
        ("char", 'e"', True, 1.5, 0.1234, True, 0.02): '“[e"]” (run of characters) occurs 1.5 times in 100 words, '
        "which is more than 0.123. That speaks for Ann.",
        ("stylometric", "yule", False, 0, 4, False, 1e-5): "“yule” (measure of style) is 0, which is at most 4. That "
        "changes nothing.",
    }.items():
        step = dict(zip(Step.model_fields, fields, strict=True))
        assert drawn(page, "it.pathStep(given, 'Ann')", step).inner_text() == words
        assert wording.path_step(Step(**step), "Ann") == words
    found = client.post("/v1/profile", json=TREE).json["predictions"]["age"]
    steps = [wording.path_step(Step(**step), found["label"]) for step in found["steps"]]
    assert len(steps) == len(found["path"]) > 0
    finding = "{task: 'profile', title: 'Age', answer: given, read: given}"
    shown = drawn(page, f"it.findings([{finding}])", found | {"text": LETTER, "path": None})
    shown.get_by_text("path through the tree").click()
    expect(shown.locator("details ol li")).to_have_text(steps)
    made = client.post("/v1/profile", json=TREE | {"evidence": "report"}).text
    assert [step for step in steps if step not in html.unescape(made)] == []
    assert wording.METHODS["tree"] in made
    assert "svm" not in made.partition("<script")[0].replace("age-en-modern-svm", "")


@pytest.mark.parametrize("beats_baseline", [True, False])
def test_a_record_knows_a_weak_model(client, beats_baseline):
    stored = client.post("/v1/profile", json=TREE | {"evidence": "record"}).json
    card = client.get("/v1/models/age-en-modern-tree").json
    validation = stored["models"][0]["validation"]
    assert validation["beats_baseline"] is card["validation"]["breakdown"]["beats_baseline"]
    validation["beats_baseline"] = beats_baseline
    assert findings_of(EvidenceRecord.model_validate(stored))[0].is_weak is not beats_baseline


def test_a_limit_is_told_without_its_setting(page):
    problem = problem_of(past_limit("The text is long", 5000, "text_characters")).model_dump()
    shown = drawn(page, "it.problemBox(given)", problem)
    assert "takes up to 5,000 characters" in shown.inner_text()
    assert "WHOWROTE" not in shown.inner_text()


def test_following_a_verifications_advice_leads_to_an_answer(page):
    def declined(cause, why):
        found = ask(page)
        assert found["cause"] == cause
        said = wording.why_declined(Verification.model_validate(found), None, None, None)
        assert why in said
        expect(verify.locator(".finding")).to_contain_text(f"Why: {said}")
        assert not re.search("`|--|/v1/", verify.locator(".answer").inner_text())
        made = html.unescape(report(page)).partition("<script")[0]
        assert said in made
        assert "What to do" in made

    verify = go(page, "Verify")
    questioned = verify.get_by_role("textbox", name="Questioned text")
    verify.get_by_role("textbox", name="Known writing").fill(NOVEL)
    questioned.fill(f"{MORE_NOVEL}\n{SOURCE_CODE * 2}")
    declined("not_prose", "The questioned text does not read as running prose")
    expect(verify.locator(".finding")).to_contain_text("What to do: Remove any code")

    questioned.fill(MORE_NOVEL)
    declined("no_population", "other writers of the same kind of text")
    verify.get_by_role("link", name="Add such texts to the case").click()
    expect(page.locator("#case")).to_be_visible()
    start(page, NOVELISTS)
    go(page, "Verify").get_by_role("checkbox", name="Weigh against").check()
    found = ask(page)
    assert (found["status"], found["population"]) == ("ok", f"the {len(NOVELISTS)} reference writers of this case")
    expect(verify.locator(".verdict")).to_have_text(f"Weight of the evidence: {found['verbal']}")


def test_a_report_speaks_plainly_and_says_how_it_is_checked(client):
    known = [*VERIFICATION["known"], FOREIGN["de"]]
    asked = {"known": known, "questioned": f"{LETTER} {known[0][:150]}", "evidence": "report"}
    made = client.post("/v1/verify", json=asked).text.partition("<script")[0]
    for words in ("not prose in English: 1.", "also in the known texts. It was left out", "This report can be checked"):
        assert words in made
    assert "`copied`" not in made
