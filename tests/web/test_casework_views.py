import re

from playwright.sync_api import expect

from tests.evidence.cases import CANDIDATES, STRANGER, VERIFICATION, written
from tests.web.driving import (
    MARKUP,
    ask,
    attach,
    check_layout,
    covered,
    enter_candidates,
    go,
    marked,
    numbered,
    report,
    submit,
)
from whowrote.evidence.wording import percent

NAMES = dict(zip([MARKUP, 'Zoë "B" \\\\ \\', "__proto__"], CANDIDATES.values(), strict=True))


def test_attribution_names_a_candidate_or_clearly_nobody(page):
    view = go(page, "Attribute")
    enter_candidates(page, NAMES)
    documents = {"<b>note.txt": written("Ash", "new"), "stranger.txt": STRANGER, "blank.txt": " "}
    attach(view.get_by_role("group", name="Questioned text"), documents)
    named, nobody, _ = ask(page)["results"]
    assert set(named["probabilities"]) == set(NAMES)
    cards = view.locator(".finding")
    expect(cards.get_by_role("heading")).to_have_text([*documents])
    chance = named["probabilities"][MARKUP] * (1 - named["none_probability"])
    expect(cards.nth(0)).to_contain_text(f"Closest in style: {MARKUP}, with probability {percent(chance)}")
    expect(cards.nth(0)).to_contain_text(f"None of them {percent(named['none_probability'])}")
    expect(cards.nth(1).locator(".verdict")).to_have_text("Nobody is named")
    expect(cards.nth(1).locator(".best")).to_have_text(f"None of them {percent(nobody['none_probability'])}")
    expect(cards.nth(2)).to_contain_text("blank.txt is empty")
    assert covered(marked(page)) == covered(span for feature in named["features"] for span in feature["spans"])
    assert "Authorship attribution report" in report(page)
    check_layout(page)


def test_the_rolling_plot_shows_a_change_of_writer(page):
    view = go(page, "Attribute")
    enter_candidates(page, {"Ash": CANDIDATES["Ash"], "Ash ": CANDIDATES["Birch"]})
    text = f"😀 {written('Ash', 'new', 600)}\n{written('Birch', 'new', 600)}"
    view.get_by_role("textbox", name="Questioned text").fill(text)
    submit(page)
    expect(view.locator(".problem")).to_contain_text("a name of their own")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("Birch")
    view.get_by_label("Rolling plot").select_option("300")
    view.get_by_label("Who may have written it").select_option("false")
    windows = ask(page)["results"][0]["windows"]
    expect(view).to_contain_text("one of them is named even if somebody else wrote the text")
    expect(view.locator(".finding")).to_contain_text("Parts of this text are closest to different candidates")
    figure = view.locator("figure", has_text="Rolling plot")
    ash = figure.locator(".legend li").all_inner_texts().index("Ash")
    depths = re.findall(r"[ML]\S+ ([\d.]+)", figure.locator(".canvas .line").nth(ash).get_attribute("d"))
    assert len(depths) == len(windows)
    assert float(depths[0]) < 100 < float(depths[-1])
    view.get_by_text("Each stretch in the text").click()
    view.get_by_role("button", name="Stretch 2").click()
    assert view.locator("mark.stretch").text_content() == text[slice(*windows[1]["span"])]
    check_layout(page)


def test_verification_gives_a_ratio_or_says_what_to_do(page):
    view = go(page, "Verify")
    for text in VERIFICATION["known"]:
        view.get_by_role("textbox", name="Known writing").fill(text)
        view.get_by_role("button", name="Paste another").first.click()
    questioned = view.get_by_role("textbox", name="Questioned text")
    questioned.fill(f"😀 {VERIFICATION['questioned']}")
    found = ask(page)
    expect(view.locator(".verdict")).to_have_text(f"Weight of the evidence: {found['verbal']}")
    expect(view).to_contain_text("is not the probability that the known writer is the author")
    expect(view.get_by_role("img", name="Tippett plot")).to_be_visible()
    view.get_by_role("button", name="Passage 1").click()
    assert covered(marked(page)) == covered([found["passages"][0]["span"]])
    assert "Authorship verification report" in report(page)
    check_layout(page)
    questioned.fill("Too short.")
    ask(page)
    expect(view.locator(".finding")).to_contain_text(re.compile("No answer.*Why: Questioned text.*What to do"))


def drop(target, path):
    """As the operating system does it, which a script's own event cannot for a folder."""
    target.scroll_into_view_if_needed()
    box, browser = target.bounding_box(), target.page.context.new_cdp_session(target.page)
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": step, "x": box["x"] + 9, "y": box["y"] + 9, "data": data})


def test_characteristic_words_are_listed_by_direction(page, tmp_path):
    view = go(page, "Compare")
    view.get_by_role("textbox", name="Target texts").fill(written("Ash", "new"))
    attach(view.get_by_role("group", name="Reference texts"), numbered(CANDIDATES["Birch"]))
    view.get_by_label("Method").select_option("rd")
    submit(page)
    expect(view.locator(".problem")).to_contain_text("“Segment length”")
    (tmp_path / "inner").mkdir()
    for name, text in (numbered(CANDIDATES["Ash"]) | {".DS_Store": "x"}).items():
        (tmp_path / "inner" / name).write_text(text)
    drop(view.get_by_role("textbox", name="Target texts"), tmp_path)
    expect(view.get_by_role("group", name="Target texts").get_by_role("listitem")).to_have_count(6)
    for method in ("zeta", "rd"):
        view.get_by_label("Method").select_option(method)
        found = ask(page)
        assert (found["method"], found["target_segments"]) == (method, 7)
        for direction, side in (("preferred", "Target"), ("avoided", "Reference")):
            words = [word["feature"] for word in found["features"] if word["direction"] == direction]
            assert view.get_by_role("table", name=f"in {side}").locator("code").all_inner_texts() == words != []
    check_layout(page)
