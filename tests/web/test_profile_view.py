import hashlib
import json
import re

from playwright.sync_api import expect

from tests.cli.profiles import PROFILE, check_cautions
from tests.documents import docx_of
from tests.evidence.cases import replayed
from tests.samples import FOREIGN, LETTER, NOVEL, synthetic_text
from tests.web.driving import MARKUP, ask, attach, check_layout, covered, marked, profile, report, submit, view
from whowrote.evidence.report import embedded_record
from whowrote.evidence.wording import chances, percent

# Emoji take two UTF-16 units each, and the accent is a code point of its own.
AWKWARD = "🎉👩‍👩‍👧 Cafe\u0301 news!\r\n\r\n" + LETTER.replace(". ", ". 😀\r\n")
SEND = """(area, [type, name, text]) => {
    const data = new DataTransfer();
    name ? data.items.add(new File([text], name)) : data.setData("text/plain", text);
    const options = {dataTransfer: data, clipboardData: data, bubbles: true, cancelable: true};
    return area.dispatchEvent(new (type === "drop" ? DragEvent : ClipboardEvent)(type, options));
}"""

COUNTRIES = {"AU": "Australia", "CA": "Canada", "GB": "United Kingdom", "IE": "Ireland", "NZ": "New Zealand"}
COUNTRIES |= {"US": "United States"}


def feature_buttons(page, features):
    """The page lists those for the label first."""
    in_order = sorted(features, key=lambda feature: feature["contribution"] < 0)
    return zip(in_order, page.locator("button.feature").all(), strict=True)


def test_every_probability_is_shown_and_markup_stays_text(page):
    text = f"{LETTER} {MARKUP} {NOVEL[:200]} {'w' * 90}"
    answer = profile(page, text)
    for trait in ("nationality", "gender", "age"):
        card = page.locator(".finding", has=page.get_by_role("heading", name=trait))
        found = answer["predictions"][trait]
        overall = chances(found["probabilities"], found["none_probability"])
        expect(card.locator("li.label")).to_have_text(
            [re.compile(f"^{re.escape(COUNTRIES.get(k, k))}.* {percent(p)}$") for k, p in overall]
        )
        if found["label"]:
            expect(card).to_contain_text(f"this model was right for {percent(found['validation']['accuracy'])}")
    assert page.locator(".sheet").text_content() == text
    check_layout(page)


def test_each_caution_is_shown_once_and_topics_are_marked(page):
    page.route("**/v1/profile", lambda route: route.fulfill(json=PROFILE.model_dump() | {"text": LETTER}))
    profile(page, LETTER)
    check_cautions(view(page).locator(".answer").inner_text())
    expect(page.locator(".chances .none.best")).to_have_text("Another country or first language 70%")
    expect(page.locator("button.feature", has=page.locator(".badge"))).to_have_text([re.compile("^garden.*topic")])
    expect(page.locator(".limits")).to_contain_text("the check for machine-written text misses some")
    check_layout(page)


def test_marks_stay_on_their_characters_after_emoji_and_crlf(page):
    page.get_by_role("textbox", name="Text").evaluate(SEND, ["drop", "dropped.txt", AWKWARD])
    answer = ask(page)
    assert answer["text"] == AWKWARD == page.locator(".sheet").text_content()
    page.get_by_role("button", name="Show the evidence for Gender").click()
    features = answer["predictions"]["gender"]["features"]
    for kind, sign in (("for", 1), ("against", -1)):
        spans = [span for feature in features if feature["contribution"] * sign > 0 for span in feature["spans"]]
        assert covered(run for run in marked(page) if kind in run[2].split()) == covered(spans) != set()
    for feature, button in feature_buttons(page, features):
        button.click()
        assert covered(marked(page)) == covered(feature["spans"])
        hits = [re.sub(r"\s+", " ", AWKWARD[start:end]) for start, end in feature["spans"]]
        assert page.locator(".concordance mark").all_text_contents() == hits


def test_for_and_against_differ_in_more_than_colour_in_both_schemes(page):
    profile(page, LETTER)
    lines = "mark => [getComputedStyle(mark).borderTopStyle, getComputedStyle(mark).borderBottomStyle]"
    backgrounds = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert page.locator(".sheet [class=for]").first.evaluate(lines) == ["none", "solid"]
        assert page.locator(".sheet [class=against]").first.evaluate(lines) == ["dashed", "none"]
        backgrounds.add(page.evaluate("() => getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


def test_files_are_pooled_and_what_was_left_out_is_told(page):
    head = "From: a@example.org\nContent-Type: text/plain; charset=utf-8"
    mail = f"{head}\n\n😀 {LETTER}\n\nOn Monday, Bo wrote:\n> Hello there\n"
    name = "<img src=x onerror=alert(1)>.eml"
    attach(
        view(page), {name: mail, "b.docx": docx_of(LETTER[200:] + " Cheers, mate."), "empty.txt": " ", "no.txt": "x"}
    )
    page.get_by_role("button", name="Remove no.txt").click()
    answer = ask(page)
    assert answer["files"] == [name, "b.docx"]
    expect(page.locator(".notice", has_text="Removed")).to_contain_text(f"{name}: quoted reply")
    expect(page.locator(".notice", has_text="could not be read")).to_contain_text("empty.txt is empty")
    features = next(each["features"] for each in answer["predictions"].values() if each["label"])
    spans = [span for feature in features for span in feature["spans"]]
    for piece, text in enumerate(answer["texts"]):
        assert page.locator(".sheet").text_content() == text
        assert covered(marked(page)) == covered(span for span in spans if span[2] == piece) != set()
        page.get_by_role("button", name="Next page").click(force=True)
    check_layout(page)


def test_an_abstention_says_why_and_what_to_do(page):
    for text, why, what in (
        ("Far too short.", "At least 20 words are needed", "Add more writing"),
        (FOREIGN["de"], "seems to be in German", "choose it under “Language”"),
        (LETTER, "the author of present-day writing in English", "compare with candidates"),
    ):
        profile(page, text)
        card = page.locator(".finding").first
        expect(card).to_contain_text(re.compile(f"No answer.*Why: .*{why}.*What to do: .*{what}"))
        assert not re.search("%|`|whowrote train", card.inner_text())


def test_a_novel_is_never_laid_out_whole(page):
    novel = "\n".join(f"📖 {synthetic_text(['whilst', 'colour'], n, 200, 0.0003)} {NOVEL}" for n in range(500))
    area = page.get_by_role("textbox", name="Text")
    was_left_to_the_browser = area.evaluate(SEND, ["paste", None, novel])
    assert not was_left_to_the_browser
    answer = ask(page)
    assert answer["text"] == novel
    features = next(each["features"] for each in answer["predictions"].values() if each["label"])
    feature, button = max(feature_buttons(page, features), key=lambda pair: pair[0]["spans"][-1:])
    button.click()
    page.locator(".concordance button").last.click()
    start, end = feature["spans"][-1]
    ((at, until, _),) = (run for run in marked(page) if "current" in run[2])
    shown = page.locator(".sheet").text_content()
    assert start > 20_000 > len(shown)
    assert (until - at, shown) == (end - start, novel[start - at :][: len(shown)])
    expect(page.locator(".sheet .current")).to_be_in_viewport()


def test_the_report_is_of_the_answer_shown_and_not_of_the_edited_form(page):
    profile(page, LETTER)
    page.get_by_role("textbox", name="Text").fill(NOVEL)
    expect(view(page)).to_contain_text("The form has changed")
    assert hashlib.sha256(LETTER.encode()).hexdigest() in report(page)
    page.get_by_role("textbox", name="Text").fill("")
    submit(page)
    expect(page.get_by_role("alert").filter(has_text="paste a text or choose a file")).to_be_visible()
    expect(view(page)).to_contain_text("No new answer came")
    assert page.locator(".sheet").text_content() == LETTER


def test_the_keyboard_alone_gets_from_a_text_to_a_features_place(page):
    def tab_to(target):
        for _ in range(30):
            page.keyboard.press("Tab")
            if target.evaluate("each => each === document.activeElement"):
                assert target.evaluate("each => getComputedStyle(each).outlineStyle") == "solid"
                return
        raise AssertionError(f"Tab does not reach {target}")

    tab_to(page.get_by_role("button", name="Skip to the content"))
    page.keyboard.press("Enter")
    tab_to(page.get_by_role("textbox", name="Text"))
    page.keyboard.insert_text(LETTER)
    tab_to(page.get_by_role("button", name="Profile the text"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Profile", exact=True)).to_be_focused()
    tab_to(page.get_by_role("button", name="Show the evidence for Age"))
    page.keyboard.press("Space")
    expect(page.get_by_role("heading", name="Evidence: Age")).to_be_visible()
    tab_to(page.locator("button.feature").first)
    page.keyboard.press("Enter")
    expect(page.locator("#announcer")).to_contain_text("is marked in")
    tab_to(page.locator(".concordance button").last)
    page.keyboard.press("Enter")
    expect(page.locator(".sheet .current")).to_be_in_viewport()


def test_each_sender_of_a_chat_has_a_report_that_replays_and_the_limits_stand_once(page, tmp_path):
    said = [("Ann", LETTER[:300]), ("Bo", NOVEL), ("Ann", LETTER[300:])]
    lines = [f"1/3/21, 09:1{at} - {name}: {' '.join(words.split())}" for at, (name, words) in enumerate(said)]
    attach(view(page), {"chat.txt": "\n".join(lines)})
    with page.expect_response("**/v1/profile") as answered:
        submit(page)
    senders = answered.value.json()["senders"]
    expect(view(page).locator(".answer h2")).to_have_text(["A chat", "Ann", "Bo"])
    expect(view(page).locator(".limits")).to_have_count(1)
    for at, sender in enumerate(senders):
        for what in ("report", "messages"):
            with page.expect_download() as download:
                view(page).get_by_role("button", name=f"Download the {what}").nth(at).click()
            download.value.save_as(tmp_path / download.value.suggested_filename)
        made = tmp_path / "whowrote-profile-report.html"
        result = json.loads(embedded_record(made.read_text()))["result"]
        assert result["text_sha256"] == sender["text_sha256"]
        assert f"sent under the name <bdi>{sender['sender']}</bdi>" in made.read_text()
        assert result["predictions"]["age"]["probabilities"] == sender["predictions"]["age"]["probabilities"]
        assert replayed(made, tmp_path / "whowrote-messages.txt", home=tmp_path / "home") == set()
    check_layout(page)
