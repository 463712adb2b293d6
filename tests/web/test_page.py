"""The page as a whole: its headers, its errors, its words, and the bundled models' cards."""

import json
import random
import re

import pytest
from playwright.sync_api import expect

from tests.cli.profiles import PROFILE
from tests.evidence.cases import VERIFICATION
from tests.samples import LETTER
from tests.web.driving import MARKUP, check_layout, go, profile, submit, view
from whowrote.analysis.answers import Prediction, abstention
from whowrote.analysis.names import GENRES
from whowrote.analysis.verification.answer import Verification
from whowrote.evidence import wording
from whowrote.features.families import FAMILIES
from whowrote.learning.card import AppliedValidation


@pytest.mark.parametrize("path", ["/", "/console/main.js"])
def test_the_policy_allows_only_the_consoles_own_files(client, path):
    with client.get(path) as response:
        policy = dict(rule.split(" ", 1) for rule in response.headers["Content-Security-Policy"].split("; "))
        assert response.headers["X-Content-Type-Options"] == "nosniff"
        assert response.cache_control.no_cache
    assert policy["default-src"] == policy["frame-ancestors"] == policy["trusted-types"] == "'none'"
    assert policy.pop("img-src") == "'self' blob:"
    assert set(policy.values()) == {"'none'", "'self'", "'script'"}


def test_it_works_under_a_path_prefix(blank_page, live_service):
    prefix, strays = f"{live_service.url}/tools/who", []

    def as_a_proxy(route):
        url = route.request.url
        strays.extend([] if url.startswith(prefix) else [url])
        route.continue_(url=url.replace(prefix, live_service.url))

    blank_page.route("**/*", as_a_proxy)
    blank_page.goto(f"{prefix}/")
    profile(blank_page, LETTER)
    blank_page.get_by_role("link", name="nationality-en-modern-svm").click()
    expect(blank_page.get_by_role("img", name="Accuracy by length")).to_be_visible()
    assert strays == []


def test_failures_are_told_in_words(page):
    def problem(status, **headers):
        body = json.dumps({"title": "Refused", "status": status, "detail": MARKUP})
        return lambda route: route.fulfill(
            status=status, body=body, headers=headers, content_type="application/problem+json"
        )

    page.get_by_role("textbox", name="Text").fill(LETTER)
    for respond, words in (
        (problem(429, **{"Retry-After": "7"}), "so many requests in a minute.Try again in 7 seconds."),
        (problem(422), f"The input cannot be used{MARKUP}"),
        (problem(503), "cannot reach its files.Try again in a moment."),
        (lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"), "did not answerTry again"),
        (lambda route: route.abort(), "Check that it is running"),
    ):
        page.route("**/v1/profile", respond, times=1)
        submit(page)
        expect(view(page).get_by_role("alert")).to_contain_text(words)
    unanswered = []
    page.route("**/v1/profile", lambda route: unanswered.append(route), times=1)
    with page.expect_request("**/v1/profile"):
        submit(page)
    page.get_by_role("button", name="Stop waiting").click()
    expect(page.get_by_role("button", name="Profile the text")).to_be_focused()
    unanswered.pop().abort()
    profile(page, LETTER)
    expect(view(page).get_by_role("alert")).to_be_empty()


@pytest.mark.parametrize(
    ("name", "plot", "has_tree"),
    [
        ("age-en-modern-tree", "Accuracy by length", True),
        ("author-es-literary-tree", "Accuracy by length", True),
        ("gender-en-modern-svm", "Accuracy by length", False),
        ("verifier-en-modern", "Tippett plot", False),
    ],
)
def test_a_bundled_card_has_its_plot_and_tree(page, name, plot, has_tree):
    listing = go(page, "Models")
    expect(listing.get_by_role("link", name=name)).to_be_visible()
    check_layout(page)
    listing.get_by_label("Filter by name").fill(name)
    listing.get_by_role("table").get_by_role("link").click()
    expect(page.get_by_role("img", name=plot)).to_be_visible()
    expect(page.locator(".tree")).to_have_count(int(has_tree))
    assert not re.search(r"\b(undefined|null|NaN)\b|\[object", view(page).inner_text())
    check_layout(page)


def test_each_tree_of_a_forest_can_be_opened(page, client):
    page.goto(f"{page.url}#/card?model=author-en-literary-tree")
    page.get_by_label("Tree of the forest").select_option("41")
    nodes = client.get("/v1/models/author-en-literary-tree/tree?index=41").json["nodes"]
    first_level = page.locator(".tree > ul > li > details > div > ul > li > details > summary")
    expect(first_level).to_contain_text([f"{node['share']:.1%} of training" for node in nodes[1:3]])
    expect(first_level.locator("code")).to_have_text([node["condition"]["feature"] for node in nodes[1:3]])


def _predictions():
    rng = random.Random(0)
    yield from (abstention(reason, "") for reason in ("too_short", "unsupported_language", "no_model", "out_of_domain"))
    for _ in range(200):
        weights = sorted((rng.random() ** 6 for _ in range(rng.randint(2, 5))), reverse=True)
        fields = {"probabilities": {f"L{at}": weight / sum(weights) for at, weight in enumerate(weights)}}
        yield Prediction(status="ok", label="L0", none_probability=rng.choice([None, rng.random()]), **fields)
        yield Prediction(status="abstained", reason="unknown_author", none_probability=rng.random(), **fields)
        yield Prediction(status="abstained", reason="other_nationality", none_probability=rng.random(), **fields)


def test_the_console_says_what_the_report_says(page, client):
    def in_the_page(expression, argument=None):
        script = f"async given => {{ const words = await import('./console/wording.js'); return {expression}; }}"
        return page.evaluate(script, argument)

    def same(said, statements):
        joined = [wording.Statement(each["headline"], each.get("doubt", "") + each["meaning"]) for each in said]
        assert joined == statements

    assert in_the_page("[words.limitsOf(null), words.limitsOf(false), words.GENRES, words.TOPIC, words.FAMILIES]") == [
        list(wording.limits(None)),
        list(wording.limits(False)),
        GENRES,
        wording.TOPIC,
        {name: family.title for name, family in FAMILIES.items()},
    ]
    predictions = [*_predictions()]
    for about in ([None, None], ["candidates", None], [None, "nationality"]):
        given = [about, [each.model_dump() for each in predictions]]
        said = in_the_page("given[1].map(each => words.ofPrediction(each, ...given[0]))", given)
        same(said, [wording.of_prediction(each, *about) for each in predictions])
    for genre, words, texts, machine in ((None, None, 5, None), ("unseen", 1600, 2000, False), ("own", 50, 20, True)):
        tested = AppliedValidation(genre=genre, words=words, texts=texts, accuracy=0.615, baseline=0.25)
        assert in_the_page("words.trackRecord(given)", tested.model_dump()) == wording.track_record(tested)
        assert in_the_page("words.ofText(...given)", [genre, machine]) == wording.of_text(genre, machine)
    warnings = {trait: each.warnings for trait, each in PROFILE.predictions.items()}
    assert dict(in_the_page("[...words.sharedWarnings(given)]", warnings)) == wording.shared_warnings(warnings)
    found = Verification.model_validate(client.post("/v1/verify", json=VERIFICATION).json)
    ratios = [found.model_copy(update={"log10_lr": n / 7, "bounded": n % 2 == 0}) for n in range(-30, 30)]
    said = in_the_page("given.map(words.ofVerification)", [each.model_dump(exclude={"validation"}) for each in ratios])
    same(said, [*map(wording.of_verification, ratios)])
