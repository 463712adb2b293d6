import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

_PATIENCE_MS = 90_000
expect.set_options(timeout=_PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium") and not os.environ.get("CI"):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--no-proxy-server"])


@pytest.fixture
def blank_page(browser):
    """Fails its test on any script error, policy violation, dialog or request to another host."""
    faults = []

    def note_message(message):
        # Chromium logs each refusal by the API, which the tests ask for.
        if message.type in ("error", "warning") and "/v1/" not in message.location["url"]:
            faults.append(message.text)

    def note_dialog(dialog):
        if dialog.type != "beforeunload":
            faults.append(dialog.message)
        dialog.accept()

    with browser.new_context() as context:
        context.set_default_timeout(_PATIENCE_MS)
        page = context.new_page()
        page.on("console", note_message)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("dialog", note_dialog)
        page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        yield page
    assert faults == []


@pytest.fixture
def page(blank_page, live_service):
    blank_page.goto(live_service.url)
    return blank_page
