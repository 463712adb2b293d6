"""One case in Firefox. Playwright needs a build of its own, so Debian's is driven by WebDriver BiDi."""

import json
import os
import shutil
import subprocess

import pytest
from websockets.sync.client import connect

from tests.linking.test_linking import ACCOUNTS
from tests.processes import wait_until
from tests.samples import LETTER, NOVEL

_PREFERENCES = {
    # With no names and no proxy, its own background requests go nowhere.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.shield.optoutstudies.enabled": False,
    "nimbus.rollouts.enabled": False,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
}
_VIEW = ".view:not([hidden])"


class Firefox:
    def __init__(self, socket):
        self.socket, self.errors = socket, []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.getTree")["contexts"][0]["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(90)))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def evaluate(self, script):
        done = self.send("script.evaluate", expression=script, target={"context": self.tab}, awaitPromise=True)
        assert done["type"] == "success", done
        return done["result"]

    def find(self, selector, words=""):
        """Waits for an element that holds `words`."""
        every = f"[...document.querySelectorAll({json.dumps(selector)})]"
        script = f"{every}.find(each => each.textContent.includes({json.dumps(words)}))"
        wait_until(lambda: self.evaluate(script)["type"] == "node")
        return script

    def click(self, selector, words=""):
        self.evaluate(f"{self.find(selector, words)}.click()")

    def go(self, name):
        self.click("nav a", name)
        self.find("nav a[aria-current]", name)

    def enter(self, selector, value):
        field = f"Object.assign({self.find(f'{_VIEW} {selector}')}, {{value: {json.dumps(value)}}})"
        self.evaluate(f"{field}.dispatchEvent(new Event('input', {{bubbles: true}}))")

    def choose(self, selector, paths):
        picker = {"sharedId": self.evaluate(self.find(f"{_VIEW} {selector}"))["sharedId"]}
        self.send("input.setFiles", context=self.tab, element=picker, files=[*map(str, paths)])


@pytest.fixture
def firefox(tmp_path):
    if not shutil.which("firefox-esr") and not os.environ.get("CI"):
        pytest.skip("firefox-esr is not installed")
    (profile := tmp_path / "profile").mkdir()
    preferences = _PREFERENCES | {"browser.download.dir": str(tmp_path)}
    (profile / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in preferences.items()))
    command = ["firefox-esr", "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, env=os.environ | {"HOME": str(profile)}) as process:
        try:
            address = profile / "WebDriverBiDiServer.json"
            wait_until(lambda: address.exists() and address.read_text())
            port = json.loads(address.read_text())["ws_port"]
            with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_a_case_goes_through_the_pages_and_is_saved(firefox, live_service, tmp_path):
    files = {
        tmp_path / f"{name}_{title}.txt": text
        for name in [*ACCOUNTS][:12]
        for title, text in zip("ABCD", ACCOUNTS[name], strict=True)
    }
    for path, text in files.items():
        path.write_text(text)
    firefox.send("browsingContext.navigate", context=firefox.tab, url=live_service.url, wait="complete")
    firefox.send("browsingContext.setViewport", context=firefox.tab, viewport={"width": 375, "height": 700})
    firefox.go("Case")
    firefox.choose("input[multiple]", files)
    firefox.find(f"{_VIEW} h2", "12 writers: 48 texts")
    pages = {
        "Profile": ({"textarea": LETTER}, ".sheet mark"),
        "Attribute": ({"text-source select": "w0b", "[name=window_words]": "100"}, ".sheet mark"),
        "Verify": ({"[data-part=known] select": "w0a", "[data-part=questioned] select": "w0b"}, ".canvas .line"),
        "Link": ({}, "tbody tr"),
        "Cluster": ({}, "img"),
        "Compare": ({"[data-part=target] textarea": LETTER, "[data-part=reference] textarea": NOVEL}, "tbody code"),
    }
    for name, (fields, shown) in pages.items():
        firefox.go(name)
        for selector, value in fields.items():
            firefox.enter(selector, value)
        firefox.click(f"{_VIEW} form button.primary")
        outcome = firefox.find(f"{_VIEW} :is(.answer h2, .problem)")
        assert firefox.evaluate(f"{outcome}.matches('h2') || {outcome}.textContent")["value"] is True
        firefox.find(f"{_VIEW} .answer {shown}")
        assert firefox.evaluate("document.documentElement.scrollWidth")["value"] <= 375, name
    assert firefox.evaluate("[...document.images].every(image => image.naturalWidth > 0)")["value"]

    firefox.go("Case")
    firefox.click("button", "Save the case")
    saved = tmp_path / "whowrote-case.json"
    wait_until(lambda: saved.exists() and saved.read_text().endswith("}"))
    firefox.click("button", "Close the case")
    firefox.choose("input[accept]", [saved])
    firefox.find("#compare .notice", "from the saved case")
    firefox.go("Models")
    firefox.click(f"{_VIEW} a", "gender-en-modern-tree")
    firefox.find("#card .tree .leaf")
    assert firefox.errors == []
