"""One case, carried from page to page."""

import hashlib
import json

from playwright.sync_api import expect

from tests.evidence.cases import CANDIDATES, written
from tests.linking.test_linking import ACCOUNTS, lines
from tests.samples import LETTER, NOVEL
from tests.web.driving import MARKUP, ask, attach, check_layout, go, numbered, profile, report, view
from tests.web.test_casework_views import drop


def choose(page, words, name, text):
    with page.expect_file_chooser() as chooser:
        view(page).get_by_role("button", name=words).click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def start(page, writers):
    case = go(page, "Case")
    choose(page, "Add files", "all.jsonl", lines(writers))
    expect(case.locator("tbody tr")).to_have_count(len(writers))
    return case


def press(page, words, then):
    view(page).get_by_role("button", name=words).click()
    page.get_by_role("dialog").get_by_role("button", name=then).click()


def warns_on_leaving(page):
    return not page.evaluate("() => dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_a_case_is_edited_saved_and_opened_again(page):
    case = start(page, {MARKUP: ["one two three"], "__proto__": ["four five"], "Ash": ["six"], "spam": ["buy"]})
    for name in ("__proto__", "Ash"):
        case.get_by_role("checkbox", name=name).check()
    case.get_by_label("New name").fill("Ann")
    press(page, "Merge or rename", "Merge")
    expect(case.get_by_role("row", name="Ann").locator("td")).to_have_text(["2", "3", ""])
    case.get_by_role("checkbox", name="spam").check()
    press(page, "Drop", "Cancel")
    press(page, "Drop", "Drop")
    press(page, "Close the case", "Cancel")
    expect(case.locator("h2")).to_have_text("2 writers: 3 texts, 6 words")
    assert warns_on_leaving(page)
    with page.expect_download() as download:
        case.get_by_role("button", name="Save the case").click()
    assert not warns_on_leaving(page)
    saved = download.value.path().read_text()
    page.reload()
    choose(page, "Open a saved case", "cut.json", saved[:-9])
    expect(case.locator(".problem")).to_contain_text("not a saved case")
    choose(page, "Open a saved case", "case.json", saved)
    expect(case.locator("tbody th")).to_have_text([MARKUP, "Ann"])
    check_layout(page)


def test_the_case_is_profiled_attributed_verified_and_linked(page):
    start(page, ACCOUNTS)
    source = go(page, "Profile").get_by_label("Text comes from")
    expect(source.locator("option:checked")).to_contain_text("Pick from the case")
    source.select_option("w0a")
    ask(page)
    expect(view(page)).to_contain_text("4 texts pooled")
    assert view(page).locator(".sheet").text_content() == ACCOUNTS["w0a"][0]
    assert "sent under the name <bdi>w0a</bdi>" in report(page)

    verify = go(page, "Verify")
    verify.get_by_label("Known writing comes from").select_option("w0a")
    verify.get_by_label("Questioned text comes from").select_option("w0b")
    verify.get_by_label("Prior probability").fill("10")
    found = ask(page)
    assert f"the {len(ACCOUNTS) - 4} reference writers of this case" in found["population"]
    chance = 1 / (1 + 9 * 10 ** -found["log10_lr"])
    expect(verify).to_contain_text(f"the probability of one writer is {chance:.0%}")
    made = report(page)
    assert "reference writers of this case" in made
    assert "Known writer</th><td><bdi>w0a</bdi>" in made
    assert "sent under the name <bdi>w0b</bdi>" in made
    check_layout(page)

    link = go(page, "Link")
    first = ask(page)["groups"][0]
    expect(link.locator(".finding li").first).to_have_text(" and ".join(first))
    check_layout(page)


def save(page):
    with page.expect_download() as download:
        go(page, "Case").get_by_role("button", name="Save the case").click()
    return download.value.path().read_text()


def test_answers_are_saved_with_the_case_and_shown_again(page):
    start(page, {name: ACCOUNTS[name] for name in [*ACCOUNTS][:12]})
    save(page)
    content = f"café {ACCOUNTS['w0b'][0]}".encode("utf-16")
    attach(go(page, "Verify").get_by_role("group", name="Questioned text"), {"note.txt": content})
    view(page).get_by_label("Known writing comes from").select_option("w0a")
    go(page, "Attribute").get_by_label("Questioned text comes from").select_option("w0b")
    go(page, "Compare").get_by_role("textbox", name="Target texts").fill(f"{MARKUP} {LETTER}")
    view(page).get_by_role("textbox", name="Reference texts").fill(NOVEL)
    go(page, "Profile").get_by_label("Text comes from").select_option("w0a")
    shown = {}
    for name in ("Profile", "Verify", "Attribute", "Link", "Cluster", "Compare"):
        go(page, name)
        ask(page)
        shown[name] = view(page).locator(".answer").text_content()
    expect(go(page, "Case")).to_contain_text("Not saved")
    saved = save(page)
    page.reload()
    choose(page, "Open a saved case", "case.json", saved)
    for name, text in shown.items():
        expect(go(page, name)).to_contain_text("from the saved case")
        assert view(page).locator(".answer").text_content() == text
    assert not warns_on_leaving(page)
    go(page, "Verify")
    assert hashlib.sha256(content).hexdigest() in report(page)
    assert json.loads(save(page))["answers"] == json.loads(saved)["answers"]

    writers = {key: value for key, value in json.loads(saved).items() if key != "answers"}
    choose(page, "Open a saved case", "damaged.json", json.dumps(writers | {"answers": {"link": {"body": []}}}))
    expect(go(page, "Link")).to_contain_text("cannot be shown")
    expect(page.locator(".answer h2")).to_have_count(0)
    go(page, "Case")
    choose(page, "Open a saved case", "older.json", json.dumps(writers))
    expect(view(page)).to_contain_text("Opened older.json")
    expect(view(page).locator("tbody tr")).to_have_count(12)


def test_the_case_gives_the_candidates(page):
    case = start(page, CANDIDATES)
    choose(page, "Add files", "note.txt", written("Ash", "new"))
    expect(case.get_by_role("row", name="note.txt")).to_contain_text("questioned")
    go(page, "Attribute").get_by_label("Questioned text comes from").select_option("note.txt")
    (found,) = ask(page)["results"]
    assert (found["label"], set(found["probabilities"])) == ("Ash", set(CANDIDATES))
    assert view(page).locator(".sheet").text_content() == written("Ash", "new")
    check_layout(page)


def test_subfolders_are_candidates_and_short_messages_are_pooled(page, tmp_path):
    for name, texts in CANDIDATES.items():
        (tmp_path / name).mkdir()
        for file, text in numbered(texts).items():
            (tmp_path / name / file).write_text(text)
    attribute = go(page, "Attribute")
    drop(attribute.get_by_role("textbox", name="Known writing").first, tmp_path)
    expect(attribute.locator("fieldset .count")).to_contain_text(["6 files"] * len(CANDIDATES))
    press(page, "Remove candidate 1", "Cancel")
    words = written("Ash", "new").split()
    messages = [" ".join(words[at : at + 15]) for at in range(0, 60, 15)]
    attach(attribute.get_by_role("group", name="Questioned text"), numbered(messages))
    attribute.get_by_label("Pool the texts").check()
    with page.expect_response("**/v1/attribute") as answered:
        ask(page)
    (found,) = answered.value.json()["results"]
    assert set(found["probabilities"]) == set(CANDIDATES)
    expect(attribute).to_contain_text("4 texts pooled")
    assert "Authorship attribution report" in report(page)


def test_files_are_answered_apart_and_reported_after_they_have_moved(page, tmp_path):
    (path := tmp_path / "letter.txt").write_text(LETTER)
    drop(page.get_by_role("textbox", name="Text"), path)
    expect(view(page).locator(".count")).to_contain_text("1 file")
    ask(page)
    path.unlink()
    assert hashlib.sha256(LETTER.encode()).hexdigest() in report(page)
    attach(view(page), {"novel.txt": NOVEL})
    ask(page)
    expect(view(page)).to_contain_text("2 texts pooled as one writer's: letter.txt, novel.txt.")
    page.get_by_label("Answer each file apart").check()
    page.get_by_role("button", name="Profile the text").click()
    expect(view(page).locator(".answer h2")).to_have_text(["letter.txt", "novel.txt"])


def test_priors_shift_the_answer(page):
    before = profile(page, LETTER)["predictions"]["gender"]["probabilities"]
    page.get_by_text("Priors:").click()
    page.get_by_label("female", exact=True).fill("1")
    page.get_by_label("male", exact=True).fill("9")
    after = ask(page)["predictions"]["gender"]["probabilities"]
    assert round(after["male"] / after["female"] / (before["male"] / before["female"])) == 9
    expect(view(page)).to_contain_text("rest on your priors for gender")
    check_layout(page)


def test_the_case_is_clustered_into_plots_and_files(page):
    files = {f"{name}_Work{'ABCDEF'[at]}.txt": text for name, own in CANDIDATES.items() for at, text in enumerate(own)}
    with page.expect_file_chooser() as chooser:
        go(page, "Case").get_by_role("button", name="Add files").click()
    chooser.value.set_files([{"name": n, "mimeType": "text/plain", "buffer": t.encode()} for n, t in files.items()])
    expect(view(page).locator("tbody tr")).to_have_count(len(CANDIDATES))
    cluster = go(page, "Cluster")
    cluster.get_by_label("Most frequent words").fill("20")
    cluster.get_by_label("Consensus up to").fill("38")
    cluster.get_by_text("More options").click()
    cluster.get_by_label("Culling up to").fill("50")
    found = ask(page)
    assert found["branches"]
    assert "culled at 0 to 50%" in found["title"]
    assert {each["author"] for each in found["documents"]} == set(CANDIDATES)
    assert cluster.locator("img").evaluate_all("all => Promise.all(all.map(each => each.decode()))") == [None] * 5
    with page.expect_download() as download:
        cluster.get_by_role("button", name="Newick").click()
    assert download.value.path().read_text() == found["files"]["tree.nwk"]
