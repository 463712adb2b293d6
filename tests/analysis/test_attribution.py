import math
import os
import textwrap
import unicodedata
from dataclasses import replace

import numpy as np
import pytest

from benchmarks import attribution_cases
from tests.samples import FOREIGN, HABITS, LETTER, SOURCE_CODE, SPANISH, synthetic_text
from whowrote.analysis.attribution.answer import Window
from whowrote.analysis.attribution.attributor import Attributor, Known
from whowrote.analysis.attribution.ridge import solve
from whowrote.analysis.attribution.rolling import changes_of_hand
from whowrote.analysis.registry import Registry
from whowrote.errors import InvalidInputError, LimitError
from whowrote.learning.recipe import Recipe
from whowrote.storage.registry import bundled_folder
from whowrote.text.normal_form import normalise
from whowrote.text.text import Text

REGISTRY = Registry(own=bundled_folder() / "none", bundled=bundled_folder())


def attributor_of(candidates, **options):
    return Attributor(candidates, REGISTRY, **options)


def written(author, seed, words=300):
    return synthetic_text(HABITS[author], f"{author}{seed}", words, strength=0.12)


CANDIDATES = {author: [Known(written(author, n)) for n in range(8)] for author in HABITS}


@pytest.fixture(scope="module")
def attributor():
    return attributor_of(CANDIDATES)


def test_the_writer_is_named_and_the_explanation_adds_up(attributor):
    for author, habits in HABITS.items():
        text = f"😀 {written(author, 'new')}"
        found = attributor.attribute(text)
        assert (found.label, found.warnings) == (author, [])
        model = attributor._candidate_model("en")
        terms = model.weigh(model.extractor.extract(Text(text)), {"ngrams": 1}).terms(model.labels.index(author))
        assert found.base + math.fsum(terms.contributions) == pytest.approx(found.score, abs=1e-6)
        assert found.rest == pytest.approx(0, abs=1e-6)
        start, end = found.features[0].spans[0]
        assert any(text[start:end].strip() in habit for habit in habits)


def test_a_stranger_is_declined_unless_the_set_is_closed(attributor):
    text = synthetic_text(["nevertheless", "cheers", "mate"], 0, 300, strength=0.12)
    declined, forced = attributor.attribute(text), attributor_of(CANDIDATES, open_set=False).attribute(text)
    assert (declined.reason, declined.label) == ("unknown_author", None)
    assert declined.probabilities == forced.probabilities
    assert (forced.status, forced.none_probability) == ("ok", None)


def test_order_repeats_and_other_questions_change_nothing(attributor):
    text = written("Ash", "new")
    attributor.attribute(written("Birch", "other"))
    shuffled = {author: texts[::-1] + texts[:3] for author, texts in reversed(CANDIDATES.items())}
    assert attributor_of(shuffled).attribute(text) == attributor.attribute(text)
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
    found = attributor_of(CANDIDATES | {"Ash": [*CANDIDATES["Ash"], Known(SPANISH)]}, open_set=False).attribute(note)
    assert (found.reason, found.probabilities) == ("unsupported_language", {})


def test_a_candidate_who_cannot_be_compared_is_not_ruled_out(attributor):
    text = written("Ash", "new")
    found = attributor_of(CANDIDATES | {"Olmo": [Known(SPANISH)]}).attribute(text)
    assert "Olmo" in found.warnings[0]
    assert found.none_probability > attributor.attribute(text).none_probability


def test_a_candidate_does_not_win_by_having_more_text():
    alike = {
        name: [Known(synthetic_text(["so"], f"{name}{n}", 300)) for n in range(texts)]
        for name, texts in (("Much", 80), ("Little", 4))
    }
    attributor = attributor_of(alike, open_set=False)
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
    attributor_of(CANDIDATES).attribute(text)
    assert {seen.count(each) for each in [text, *(known.text for own in CANDIDATES.values() for known in own)]} == {1}


def test_rolling_finds_the_change_of_writer(attributor):
    first = written("Ash", "new", 900)
    text = f"{first}\n\n{written('Cedar', 'new', 900)}"
    found = attributor.attribute(text, window_words=300)
    windows, (change,) = found.windows, found.changes
    assert (change.before, change.after, change.at) == ("Ash", "Cedar", pytest.approx(len(first), abs=100))
    assert (windows[0].span[0], windows[-1].span[1], len(windows)) == (0, len(text), 11)
    assert {w.label for w in windows if w.span[1] <= len(first) + 2} == {"Ash"}
    assert {w.label for w in windows if w.span[0] >= len(first)} == {"Cedar"}


def test_a_declined_stretch_still_has_a_closest_candidate(attributor):
    text = synthetic_text(["nevertheless", "cheers", "mate"], 0, 600, strength=0.12)
    declined = [window for window in attributor.attribute(text, window_words=300).windows if window.label is None]
    assert declined
    assert all(window.closest == max(window.probabilities, key=window.probabilities.get) for window in declined)


@pytest.mark.parametrize(
    ("chances", "places"),
    [([0.9], []), ([0.9, 0.9, 0.3, 0.9, 0.9], []), ([0.99, 0.99, 0.5, 0.01, 0.01, 0.01, 0.5, 0.99, 0.99], [30, 70])],
)
def test_only_a_lasting_lead_is_a_change_of_hand(chances, places):
    windows = [
        Window(span=[10 * n, 10 * n + 20], label=None, probabilities={"a": p, "b": 1 - p}, none_probability=None)
        for n, p in enumerate(chances)
    ]
    assert [change.at for change in changes_of_hand(windows)] == places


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
    found = attributor_of(candidates, open_set=False).attribute(written("Cedar", "new"))
    assert sum(found.probabilities.values()) == pytest.approx(1)
    assert found.label == "Cedar" or texts * words < 100


def test_a_recipe_chooses_among_the_candidates():
    recipe = Recipe(target="author", learner={"kind": "cosine_delta", "max_columns": 200})
    found = attributor_of(CANDIDATES, recipe=recipe).attribute(written("Birch", "new"))
    assert (found.label, found.distance > 0, found.none_probability < 0.5) == ("Birch", True, True)


@pytest.mark.parametrize(
    ("candidates", "error", "message"),
    [
        ({"Ash": CANDIDATES["Ash"]}, InvalidInputError, "verify"),
        (CANDIDATES | {"Oak": [Known("Hi."), Known("")]}, InvalidInputError, "'Oak' needs 20 words"),
        (CANDIDATES | {"ash ": CANDIDATES["Ash"]}, InvalidInputError, "only in case or spacing"),
        (CANDIDATES | {"Oak": []}, InvalidInputError, "'Oak' needs 20 words"),
        (CANDIDATES | {LETTER[:100]: []}, InvalidInputError, f"Candidate number {len(CANDIDATES) + 1} needs"),
        ({str(n): [] for n in range(201)}, LimitError, "limit is 200"),
    ],
)
def test_unusable_candidates_are_refused(candidates, error, message):
    with pytest.raises(error, match=message):
        attributor_of(candidates)


def test_left_out_scores_equal_those_of_a_fit_without_the_group():
    vectors = np.random.default_rng(0).normal(size=(12, 30))
    gram, members, groups = vectors @ vectors.T, np.eye(3)[np.arange(12) // 4], np.arange(12) // 2
    seen, targets = groups != 1, (members * 3 - 1) / 2
    duals = np.linalg.solve(gram[seen][:, seen] + 1 + 0.03 * np.eye(10), targets[seen])
    assert solve(gram, members, groups, 0.03)[1][~seen] == pytest.approx((gram[~seen][:, seen] + 1) @ duals)


def test_a_sum_of_regressions_is_explained_exactly(attributor):
    model = attributor._candidate_model("en")
    counts = model.extractor.extract(Text(written("Ash", "new", 2000)))
    found = model.weigh(counts, {"ngrams": 0.3, "cosine": 0.7})
    terms = found.terms(1)
    assert terms.base + math.fsum(terms.contributions) == pytest.approx(found.scores[1], abs=1e-5)


def test_a_text_under_two_candidates_is_pointed_out_and_left_out(attributor):
    text, twice = written("Ash", "new"), Known(written("Ash", "twice"))
    found = attributor_of(CANDIDATES | {name: [*CANDIDATES[name], twice] for name in ("Ash", "Birch")}).attribute(text)
    assert "Ash and Birch" in found.warnings[0]
    assert (found.label, found.none_probability) == ("Ash", attributor.attribute(text).none_probability)


def test_a_candidate_keeps_their_only_text_though_another_has_it_too():
    candidates = CANDIDATES | {"Ash": CANDIDATES["Ash"][:1], "Birch": CANDIDATES["Birch"] + CANDIDATES["Ash"][:1]}
    assert attributor_of(candidates, open_set=False).attribute(written("Ash", "new")).label == "Ash"


def test_the_version_follows_the_calibration(attributor, tmp_path):
    verifier, other = REGISTRY.get_verifier("verifier-en-modern"), Registry(own=tmp_path, bundled=tmp_path / "none")
    weights = dict(verifier.scorer.attribution)
    weights["plain.stranger.weights"] = weights["plain.stranger.weights"] / 2
    other.save(verifier.name, replace(verifier, scorer=replace(verifier.scorer, attribution=weights)))
    other.save("register-en", REGISTRY.get("register-en"))
    found = Attributor(CANDIDATES, Registry(own=tmp_path / "none", bundled=tmp_path)).attribute("")
    assert found.model.version != attributor.attribute("").model.version


needs_corpora = pytest.mark.skipif("WHOWROTE_CORPORA" not in os.environ, reason="WHOWROTE_CORPORA is not set")


def answers(case, **options):
    attributor = attributor_of(case.candidates, **options)
    return [attributor.attribute(text, 0) for _, text in case.questions]


@needs_corpora
def test_the_disputed_federalist_papers_go_to_madison_and_never_firmly_to_another():
    labels = [found.label for found in answers(attribution_cases.disputed_papers("Hamilton", "Jay", "Madison"))]
    assert labels.count("Madison") >= 11
    without = answers(attribution_cases.disputed_papers("Hamilton", "Jay"))
    assert all(max(found.probabilities.values()) * (1 - found.none_probability) < 0.8 for found in without)


@needs_corpora
def test_hamilton_keeps_his_papers_on_madisons_subject():
    found = answers(attribution_cases.hamiltons_later_papers(), open_set=False)
    assert [each.label for each in found].count("Hamilton") >= 35
    assert sum(each.probabilities["Madison"] >= 0.8 for each in found) <= 1


@needs_corpora
def test_the_only_candidate_of_a_genre_is_not_named_for_it():
    found = answers(next(attribution_cases.complaints()))
    assert {each.label for each in found} == {None}
    assert all(any("differ in genre" in warning for warning in each.warnings) for each in found)


@needs_corpora
def test_an_editions_quotes_and_dashes_do_not_move_the_answer():
    case = attribution_cases.novelists()
    attributor, text = attributor_of(case.candidates), case.questions[-1][1]
    reset = text.replace("--", "—").replace("\n\n", "\n").replace('"', "").replace("“", "").replace("”", "")
    assert attributor.attribute(reset, 0).probabilities == pytest.approx(
        attributor.attribute(text, 0).probabilities, abs=0.02
    )
