"""Training and cards, on a service that wants a key."""

import csv
import io
import zipfile

import pytest
from playwright.sync_api import expect

from tests.processes import running_service
from tests.samples import HABITS, LETTER, synthetic_rows, synthetic_text
from tests.web.driving import MARKUP, ask, attach, check_layout, go, profile, report, submit, view

KEY = "clé-1"


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with running_service(1, jobs=True, home=tmp_path_factory.mktemp("console"), api_keys=KEY) as server:
        yield server


def give_key(page, key):
    expect(page.get_by_role("dialog").get_by_label("API key")).to_be_focused()
    page.keyboard.insert_text(key)
    page.keyboard.press("Enter")


@pytest.fixture
def page(blank_page, server):
    blank_page.goto(server.url)
    give_key(blank_page, KEY)
    return blank_page


def table_of(rows):
    writer = csv.DictWriter(file := io.StringIO(), rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return file.getvalue().encode()


def train(page, name, file_name, content, **choices):
    form = go(page, "Train")
    form.get_by_label("Corpus").set_input_files({"name": file_name, "mimeType": "text/plain", "buffer": content})
    form.get_by_label("Name of the model").fill(name)
    for field, value in choices.items():
        control = form.locator(f"[name={field}]")
        control.fill(value) if field == "target" else control.select_option(value)
    submit(page)
    return form.locator(".job", has=page.get_by_role("heading", name=name)).first


def test_the_key_is_asked_for_until_it_is_right_and_the_request_is_sent_again(blank_page, server):
    page = blank_page
    page.goto(server.url)
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("textbox", name="Text").fill(LETTER)
    submit(page)
    page.get_by_role("button", name="Cancel").click()
    expect(view(page).locator(".problem")).to_contain_text("This needs an API key")
    submit(page)
    give_key(page, "wrong")
    expect(page.get_by_role("dialog")).to_contain_text("is not one of this service's")
    give_key(page, KEY)
    expect(page.locator(".finding")).to_have_count(4)
    assert "Authorship profile report" in report(page)
    assert page.context.storage_state() == {"cookies": [], "origins": []}
    page.reload()
    expect(go(page, "Models").get_by_role("table", name="Bundled models")).to_be_visible()
    page.get_by_role("button", name="Forget the API key").click()
    assert page.evaluate("() => sessionStorage.length") == 0


def test_a_corpus_becomes_a_tree_that_can_be_read_and_used(page):
    label = "<img src=x onerror=alert(1)>"
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for row in synthetic_rows(strength=0.2):
            archive.writestr(f"{row['author'].replace('Ash', label)}/{row['id']}.txt", row["text"])
        archive.writestr("Birch/<i>empty.txt", "")
    job = train(page, "habits", "<b>letters.zip", file.getvalue(), learner="c45")
    expect(job.locator(".badge")).to_have_text("Trained")
    expect(job).to_contain_text("36 documents read")
    expect(job.locator(".notice", has_text="Skipped")).to_contain_text("Birch/<i>empty.txt")
    check_layout(page)
    job.get_by_role("link", name="Read its card").click()
    card = page.locator("#card")
    expect(card.get_by_role("img", name="Reliability")).to_be_visible()
    expect(card.get_by_role("table", name="Confusion matrix")).to_contain_text(label)
    expect(card.get_by_role("table", name="Training data")).to_contain_text("<b>letters.zip")
    expect(card.locator(".tree .leaf", has_text=label).first).to_be_visible()
    check_layout(page)
    card.get_by_role("link", name="Use it on a text").click()
    expect(page.locator("#profile")).to_be_visible()
    answer = profile(page, synthetic_text(HABITS["Ash"], "new", strength=0.2))["predictions"]["author"]
    assert answer["model"]["name"] == "habits"
    expect(page.locator(".verdict")).to_contain_text(f"Closest in style: {answer['label']}")
    assert answer["model"]["version"] in report(page)


@pytest.mark.parametrize("target", ["mood", "register"])
def test_a_model_of_any_label_can_be_chosen_for_a_text(page, target):
    rows = [{"author": r["id"], target: r["author"] + MARKUP, "text": r["text"]} for r in synthetic_rows(strength=0.2)]
    job = train(page, f"by-{target}", "rows.csv", table_of(rows), target=target)
    expect(job.locator(".badge")).to_have_text("Trained")
    choice = go(page, "Profile").locator("[name=model]")
    choice.select_option(label=f"by-{target}")
    profile(page, synthetic_text(HABITS["Cedar"], "new", strength=0.2))
    expect(page.locator(".verdict")).to_contain_text(f"Best-fitting label: Cedar{MARKUP}")
    check_layout(page)


def test_the_answer_of_a_model_that_learnt_nothing_says_so(page):
    job = train(page, "noise", "rows.csv", table_of(synthetic_rows(strength=0)), learner="delta")
    job.get_by_role("link", name="Use it on a text").click()
    expect(page.locator("#profile")).to_be_visible()
    profile(page, synthetic_text(HABITS["Ash"], "new"))
    weak = page.locator(".finding .notice", has_text="no better than always giving the commonest label")
    expect(weak.first).to_be_visible()


def test_a_verifier_of_ones_own_can_be_trained_and_asked(page):
    def writing(writer, seed):
        return synthetic_text([f"{word}{'aeiou'[writer % 5]}{'nrs'[writer // 5]}" for word in HABITS["Ash"]], seed, 200)

    rows = [
        {"author": f"w{writer}", "text": writing(writer, f"{writer}.{n}")} for writer in range(12) for n in range(4)
    ]
    job = train(page, "staff", "rows.csv", table_of(rows), task="verification")
    expect(job).to_contain_text("its Cllr was")
    job.get_by_role("link", name="Use it on a text").click()
    page.get_by_role("textbox", name="Known writing").fill(writing(0, "known"))
    page.get_by_role("textbox", name="Questioned text").fill(writing(0, "questioned"))
    assert ask(page)["model"]["name"] == "staff"


def test_a_training_that_fails_says_why_and_leads_to_the_field(page):
    rows = [{"mood": row["author"], "text": row["text"]} for row in synthetic_rows(4)]
    job = train(page, "ungrouped", "rows.csv", table_of(rows), target="mood")
    expect(job.locator(".problem")).to_contain_text("has no 'author'")
    job.get_by_role("button", name="Change “Keep together by”").click()
    expect(page.get_by_role("textbox", name="Keep together by")).to_be_focused()
    job.get_by_role("button", name="Remove from this list").click()
    expect(job).to_have_count(0)
    assert "ungrouped" not in page.evaluate(
        "import('./console/api.js').then(api => api.get('v1/jobs')).then(JSON.stringify)"
    )


def test_a_model_that_is_trained_again_can_be_switched_and_deleted(page):
    rows = synthetic_rows(10, words=60, strength=0.3)
    first = train(page, "suspects", "rows.csv", table_of([row for row in rows if row["author"] != "Cedar"]))
    first.get_by_role("link", name="Use it on a text").click()
    expect(page.locator("#profile")).to_be_visible()
    job = train(page, "suspects", "rows.csv", table_of(rows), open_set="false")
    expect(job).to_contain_text("This version is not in use")
    check_layout(page)
    go(page, "Profile").get_by_role("button", name="Switch to the newer version").click()
    expect(view(page).get_by_text("has a newer version")).to_have_count(0)
    answer = profile(page, synthetic_text(HABITS["Cedar"], "new", strength=0.3))["predictions"]["author"]
    assert (answer["label"], answer["none_probability"]) == ("Cedar", None)

    go(page, "Models").get_by_role("link", name="suspects").click()
    versions = page.get_by_role("table", name="Versions").locator("tbody tr")
    versions.last.get_by_role("button", name="Use this version").click()
    expect(versions.last).to_contain_text("In use")
    check_layout(page)
    expect(go(page, "Profile").locator("[name=model]")).not_to_have_value(f"suspects@{answer['model']['version']}")
    go(page, "Models").get_by_role("button", name="Delete suspects").click()
    check_layout(page)
    page.get_by_role("button", name="Delete for good").click()
    expect(view(page).get_by_role("link", name="suspects")).to_have_count(0)
    expect(go(page, "Profile")).to_contain_text("There is no longer a model “suspects”")
    expect(go(page, "Train")).to_contain_text("This model has been deleted")


def test_one_text_for_each_writer_is_counted_so_and_a_late_key_lists_the_model(page):
    job = train(page, "lone", "rows.csv", table_of(synthetic_rows(1, words=200, strength=0.3)))
    job.get_by_role("link", name="Read its card").click()
    expect(page.locator("#card")).to_contain_text("from 3 independent writers or works")
    expect(page.locator("#card")).to_contain_text("the only text or work of 3 of the writers")
    go(page, "Profile")
    page.get_by_role("button", name="Forget the API key").click()
    page.reload()
    page.get_by_role("dialog").get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Enter an API key").click()
    give_key(page, KEY)
    expect(view(page).get_by_role("option", name="lone")).to_have_count(1)


def test_a_comparison_has_named_sides_that_can_be_swapped_and_saved(page):
    form = go(page, "Compare")
    form.get_by_label("Name of the target").fill("=Ash")
    form.get_by_label("Name of the reference").fill("Birch")
    attach(form.get_by_role("group", name="Target texts"), {"a.txt": "upon the hill " * 9})
    attach(form.get_by_role("group", name="Reference texts"), {"b.txt": "on a hill " * 9})
    form.get_by_label("Words or phrases").select_option("2")
    form.get_by_label("Words to list").fill("1")
    ask(page)
    expect(form.get_by_role("table", name="in =Ash").locator("code")).to_have_text(["the hill"])
    expect(form.get_by_role("table", name="in Birch")).to_contain_text("346")
    check_layout(page)
    form.get_by_role("button", name="Swap the sides").click()
    expect(form.locator(".words h3")).to_have_text(["More used in Birch", "More used in =Ash"])
    with page.expect_download() as download:
        form.get_by_role("button", name="Download as CSV").click()
    rows = list(csv.reader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    assert [row[:2] for row in rows[1:]] == [["a hill", "Birch"], ["the hill", "'=Ash"]]
    for method, heading in (("iota", "Only in =Ash"), ("cov", "Most variable in rate")):
        form.get_by_label("Words or phrases").select_option("1")
        form.locator("[name=method]").select_option(method)
        ask(page)
        expect(form.locator(".words h3")).to_have_text([heading])


def test_a_training_is_still_watched_after_a_reload_and_can_be_cancelled(page):
    job = train(page, "slow", "rows.csv", table_of(synthetic_rows(400, words=400)), learner="ladtree")
    expect(job.get_by_role("progressbar")).to_be_visible()
    page.reload()
    expect(job.locator(".badge")).to_have_text("Training")
    job.get_by_role("button", name="Cancel the training").click()
    expect(job).to_contain_text("No model was stored")
    expect(job.get_by_role("heading")).to_be_focused()
