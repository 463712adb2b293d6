"""What a user does in the console, and what they then see."""

from playwright.sync_api import expect

MARKUP = '<img src=x onerror="alert(1)"> & </mark><script>alert(2)</script>'


def view(page):
    return page.locator(".view:not([hidden])")


def go(page, task):
    link = page.get_by_role("navigation").get_by_role("link", name=task)
    link.click()
    expect(link).to_have_attribute("aria-current", "page")
    return view(page)


def attach(source, files):
    """`files` maps a name to text or bytes."""
    with source.page.expect_file_chooser() as chooser:
        source.get_by_role("button", name="Choose files").click()
    as_bytes = {name: each.encode() if isinstance(each, str) else each for name, each in files.items()}
    chooser.value.set_files([{"name": name, "mimeType": "text/plain", "buffer": b} for name, b in as_bytes.items()])


def numbered(texts):
    return {f"{number}.txt": text for number, text in enumerate(texts)}


def submit(page):
    view(page).locator("form button.primary").click()


def ask(page):
    """Sends the form, waits until the answer is shown, and gives the service's own."""
    with page.expect_response(lambda response: response.request.method == "POST" and response.ok) as answered:
        submit(page)
    expect(view(page).locator(".answer h2")).to_be_focused()
    return answered.value.json()


def profile(page, text):
    view(page).get_by_role("textbox", name="Text").fill(text)
    return ask(page)


def enter_candidates(page, candidates):
    for at, (name, texts) in enumerate(candidates.items()):
        if at > 1:
            page.get_by_role("button", name="Add a candidate").click()
        group = page.get_by_role("group", name=f"Candidate {at + 1}")
        group.get_by_label("Name").fill(name)
        attach(group, numbered(texts))


def marked(page):
    """Each mark on the page of text as `[start, end, classes]`, in code points."""
    return (
        view(page)
        .locator(".sheet")
        .first.evaluate(
            """sheet => {
            let at = 0;
            const runs = [...sheet.childNodes].map(run => [at, at += [...run.textContent].length, run.className]);
            return runs.filter(run => run[2]);
        }"""
        )
    )


def covered(spans):
    return {point for start, end, *_ in spans for point in range(start, end)}


def report(page):
    with page.expect_download() as download:
        view(page).get_by_role("button", name="Download the report").click()
    return download.value.path().read_text()


def check_layout(page):
    """With everything unfolded at phone width, nothing scrolls sideways, and every field has a label."""
    page.set_viewport_size({"width": 375, "height": 700})
    view(page).evaluate("view => view.querySelectorAll('details').forEach(each => each.open = true)")
    page.evaluate("() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 375
    fields = view(page).locator("input:visible, select:visible, textarea:visible")
    assert fields.evaluate_all("all => all.filter(each => !each.labels.length).map(each => each.outerHTML)") == []
    assert page.locator("main img, main script").count() == 0
