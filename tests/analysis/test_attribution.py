import math
import os
import textwrap
import unicodedata
from collections import defaultdict

import numpy as np
import pytest

from models import corpora
from models.attribution_cases import bundled_verifier
from tests.samples import FOREIGN, HABITS, LETTER, SOURCE_CODE, SPANISH, synthetic_text
from whowrote.analysis.attribution.attributor import Attributor, Known
from whowrote.analysis.attribution.calibration import AttributionCalibration, VerifierScore
from whowrote.analysis.attribution.model import _ridge
from whowrote.errors import InvalidInputError, LimitError
from whowrote.learning.recipe import Recipe
from whowrote.text.normal_form import normalise
from whowrote.text.text import Text


def written(author, seed, words=300):
    return synthetic_text(HABITS[author], f"{author}{seed}", words, strength=0.12)


CANDIDATES = {author: [Known(written(author, n)) for n in range(8)] for author in HABITS}


@pytest.fixture(scope="module")
def attributor():
    return Attributor(CANDIDATES)


def test_the_writer_is_named_and_the_explanation_adds_up(attributor):
    for author, habits in HABITS.items():
        text = f"😀 {written(author, 'new')}"
        found = attributor.attribute(text)
        assert (found.label, found.warnings) == (author, [])
        model = attributor._candidate_model("en")
        terms = model.scorer.weigh(model.extractor.extract(Text(text))).terms(model.labels.index(author))
        assert found.base + math.fsum(terms.contributions) == pytest.approx(found.score, abs=1e-6)
        assert found.rest == pytest.approx(0, abs=1e-6)
        start, end = found.features[0].spans[0]
        assert any(text[start:end].strip() in habit for habit in habits)


def test_a_stranger_is_declined_unless_the_set_is_closed(attributor):
    text = synthetic_text(["nevertheless", "cheers", "mate"], 0, 300, strength=0.12)
    declined, forced = attributor.attribute(text), Attributor(CANDIDATES, open_set=False).attribute(text)
    assert (declined.reason, declined.label) == ("unknown_author", None)
    assert declined.probabilities == forced.probabilities
    assert (forced.status, forced.none_probability) == ("ok", None)


def test_order_repeats_and_other_questions_change_nothing(attributor):
    text = written("Ash", "new")
    attributor.attribute(written("Birch", "other"))
    shuffled = {author: texts[::-1] + texts[:3] for author, texts in reversed(CANDIDATES.items())}
    assert Attributor(shuffled).attribute(text) == attributor.attribute(text)
    assert attributor.attribute(f"{text} " * 5).probabilities == attributor.attribute(text).probabilities


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n") + "\r\n",
        lambda text: "\ufeff" + unicodedata.normalize("NFD", text).replace("'", "’").replace(" a ", " a\xa0"),
        lambda text: "\n\n".join(textwrap.fill(paragraph, 60) for paragraph in text.split("\n\n")),
    ],
)
def test_the_layout_form_keeps_paragraphs_however_the_text_was_saved(saved):
    text = LETTER.replace(" We went", "\n\nWe went")
    string = Text(text).view("layout", False).string
    assert string.count("\u2028") == 2
    assert Text(saved(text)).view("layout", False).string == string


def test_a_note_does_not_go_to_whoever_once_wrote_in_its_language():
    note = SPANISH.replace("hermanas", "primas").replace(", ", " y ")
    found = Attributor(CANDIDATES | {"Ash": [*CANDIDATES["Ash"], Known(SPANISH)]}, open_set=False).attribute(note)
    assert (found.reason, found.probabilities) == ("unsupported_language", {})


def test_a_candidate_who_cannot_be_compared_is_not_ruled_out(attributor):
    text = written("Ash", "new")
    found = Attributor(CANDIDATES | {"Olmo": [Known(SPANISH)]}).attribute(text)
    assert "Olmo" in found.warnings[0]
    assert found.none_probability > attributor.attribute(text).none_probability


def test_a_candidate_does_not_win_by_having_more_text():
    alike = {
        name: [Known(synthetic_text(["so"], f"{name}{n}", 300)) for n in range(texts)]
        for name, texts in (("Much", 80), ("Little", 4))
    }
    attributor = Attributor(alike, open_set=False)
    shares = [attributor.attribute(synthetic_text(["so"], n, 300), 0).probabilities["Much"] for n in range(40)]
    assert 0.3 < np.mean(shares) < 0.7


def test_a_questioned_text_among_the_known_is_pointed_out(attributor):
    found = attributor.attribute(f"Hello there. {CANDIDATES['Birch'][3].text.upper()}")
    assert [(copy.candidate, copy.index) for copy in found.also_known] == [("Birch", 3)]
    assert "no evidence of style" in found.warnings[0]


def test_a_stranger_who_quotes_a_candidate_is_judged_by_their_own_words(attributor):
    own, quotation = synthetic_text(["cheers", "mate"], 0, 150), " ".join(CANDIDATES["Ash"][2].text.split()[5:105])
    text = f"😀 {own} {quotation} {LETTER}"
    found = attributor.attribute(text)
    ((start, end),) = found.copied
    assert text[start:end] == quotation.strip(".,")
    assert "left out" in found.warnings[0]
    assert found.probabilities == pytest.approx(attributor.attribute(f"😀 {own} {LETTER}").probabilities, abs=0.05)
    assert found.label is None
    assert attributor.attribute([own, quotation, LETTER]).copied == [[0, end - start, 1]]


def test_each_text_is_normalised_once(monkeypatch):
    seen = []
    for module in ("text.text", "text.normal_form", "analysis.attribution.known"):
        monkeypatch.setattr(f"whowrote.{module}.normalise", lambda string: seen.append(string) or normalise(string))
    text = written("Ash", "new")
    Attributor(CANDIDATES, verifier=bundled_verifier()).attribute(text)
    assert {seen.count(each) for each in [text, *(known.text for own in CANDIDATES.values() for known in own)]} == {1}


def test_rolling_finds_the_change_of_writer(attributor):
    first = written("Ash", "new", 900)
    text = f"{first}\n\n{written('Cedar', 'new', 900)}"
    windows = attributor.attribute(text, window_words=300).windows
    assert (windows[0].span[0], windows[-1].span[1], len(windows)) == (0, len(text), 11)
    assert {w.label for w in windows if w.span[1] <= len(first) + 2} == {"Ash"}
    assert {w.label for w in windows if w.span[0] >= len(first)} == {"Cedar"}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "too_short"),
        ("Four words are few.", "too_short"),
        (FOREIGN["zh"], "unsupported_language"),
        (SOURCE_CODE, "out_of_domain"),
    ],
)
def test_unreadable_texts_are_declined(attributor, text, reason):
    assert attributor.attribute(text, window_words=50).reason == reason


@pytest.mark.parametrize(("texts", "words"), [(1, 25), (1, 3000), (2, 30), (400, 5)])
def test_any_shape_of_known_writing_is_answered(texts, words):
    candidates = {author: [Known(written(author, n, words)) for n in range(texts)] for author in HABITS}
    found = Attributor(candidates, open_set=False).attribute(written("Cedar", "new"))
    assert sum(found.probabilities.values()) == pytest.approx(1)
    assert found.label == "Cedar" or texts * words < 100


def test_a_recipe_chooses_among_the_candidates():
    recipe = Recipe(target="author", learner={"kind": "cosine_delta", "max_columns": 200})
    found = Attributor(CANDIDATES, recipe=recipe).attribute(written("Birch", "new"))
    assert (found.label, found.distance > 0, found.none_probability < 0.5) == ("Birch", True, True)


@pytest.mark.parametrize(
    ("candidates", "error", "message"),
    [
        ({"Ash": CANDIDATES["Ash"]}, InvalidInputError, "verify"),
        (CANDIDATES | {"Oak": [Known("Hi."), Known("")]}, InvalidInputError, "'Oak' needs 20 words"),
        (CANDIDATES | {"ash ": CANDIDATES["Ash"]}, InvalidInputError, "only in case or spacing"),
        (CANDIDATES | {"Oak": []}, InvalidInputError, "'Oak' needs 20 words"),
        ({str(n): [] for n in range(201)}, LimitError, "limit is 200"),
    ],
)
def test_unusable_candidates_are_refused(candidates, error, message):
    with pytest.raises(error, match=message):
        Attributor(candidates)


def test_left_out_scores_equal_those_of_a_fit_without_the_group():
    vectors = np.random.default_rng(0).normal(size=(12, 30))
    gram, members, groups = vectors @ vectors.T, np.eye(3)[np.arange(12) // 4], np.arange(12) // 2
    seen, targets = groups != 1, (members * 3 - 1) / 2
    duals = np.linalg.solve(gram[seen][:, seen] + 1 + 0.03 * np.eye(10), targets[seen])
    assert _ridge(gram, members, groups)[1][~seen] == pytest.approx((gram[~seen][:, seen] + 1) @ duals)


def test_a_verifiers_ratio_moves_only_the_probability_of_a_stranger_and_by_its_weight(attributor):
    model, calibration = attributor._candidate_model("en"), AttributionCalibration.bundled()
    _, observation = model.observe(model.extractor.extract(Text(written("Ash", "new"))))
    among, none = calibration.probabilities(observation)
    (unchanged, against), (_, even), (_, support) = (
        calibration.probabilities(observation, VerifierScore(n, 1)) for n in (-2, 0, 2)
    )
    assert against > even > support
    assert among.tolist() == unchanged.tolist()
    assert calibration.probabilities(observation, VerifierScore(-2, 0))[1] == none


needs_corpora = pytest.mark.skipif("WHOWROTE_CORPORA" not in os.environ, reason="WHOWROTE_CORPORA is not set")


@needs_corpora
def test_the_verifier_helps_to_decline_other_bloggers():
    posts = defaultdict(list)
    for post in corpora.load("blogs-authors"):
        if corpora.is_held_out(post.author):
            posts[post.author].append(Known(post.text))
    first, second, *strangers = posts.values()
    candidates = {"first": first[:30], "second": second[:30]}
    alone, helped = Attributor(candidates), Attributor(candidates, verifier=bundled_verifier())

    def mean_none(attributor, texts):
        return np.mean([attributor.attribute(known.text, 0).none_probability for known in texts])

    own, others = first[30:38] + second[30:38], [texts[0] for texts in strangers]
    assert mean_none(helped, others) - mean_none(helped, own) > mean_none(alone, others) - mean_none(alone, own) > 0
    reordered = Attributor({"second": second[29::-1], "first": first[:30] * 2}, verifier=bundled_verifier())
    assert reordered.attribute(own[0].text) == helped.attribute(own[0].text)


@needs_corpora
def test_the_disputed_federalist_papers_go_to_madison_and_never_firmly_to_another():
    papers = corpora.load("federalist")

    def answers(*authors):
        candidates = {a: [Known(paper.text) for paper in papers if paper.author == a] for a in authors}
        attributor = Attributor(candidates, verifier=bundled_verifier())
        return [attributor.attribute(paper.text, 0) for paper in papers if paper.author == "disputed"]

    assert [found.label for found in answers("Hamilton", "Jay", "Madison")].count("Madison") >= 11
    assert all(max(f.probabilities.values()) * (1 - f.none_probability) < 0.8 for f in answers("Hamilton", "Jay"))
