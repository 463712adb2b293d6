import math
from dataclasses import replace

import numpy as np
import pytest

from tests.evidence.cases import replayed, whowrote
from tests.samples import HABITS, LETTER, synthetic_text
from tests.verification.writers import known_of, written
from whowrote.analysis.attribution.attributor import Attributor
from whowrote.analysis.attribution.known import Known
from whowrote.analysis.attribution.style import CandidateStyles
from whowrote.analysis.grounds.concordance import FUNCTION_WORDS, Concordance
from whowrote.analysis.grounds.gathering import Gathering
from whowrote.analysis.grounds.sides import Sides
from whowrote.analysis.grounds.usage import NOBODY, Tally, Usage
from whowrote.analysis.registry import Registry
from whowrote.analysis.verification.comparison import DEFAULT_VERIFIER, verify
from whowrote.analysis.verification.question import with_reference
from whowrote.analysis.verification.style.storage import pack_scorer, unpack_scorer
from whowrote.features.extractor import Extractor, FeatureSpec
from whowrote.features.family import FamilySpec, NameList
from whowrote.learning.learners.scorer import Terms
from whowrote.storage.registry import bundled_folder
from whowrote.text.text import Text, text_sha256

KNOWN = [f"{text} I cant <b>[red] go." for text in known_of(20)]
ASKED = f"😀 {written(20, 'asked')} Im sure we cant <b>\x1b[31m stay."


@pytest.fixture(scope="module")
def bundled():
    return Registry(bundled_folder() / "none", bundled_folder()).get_verifier(DEFAULT_VERIFIER)


@pytest.fixture(scope="module")
def referred(bundled):
    reference = {f"w{w}": [(written(w, n) + " We cant." * (w < 2), None) for n in range(4)] for w in range(9)}
    return with_reference(bundled, KNOWN, reference)


def adds_up(answer):
    total = answer.base + math.fsum(feature.contribution for feature in answer.features) + answer.rest
    return total == pytest.approx(answer.score, abs=1e-12)


def test_each_term_goes_to_the_words_that_it_lies_on():
    families = [FamilySpec(family="char", longest=4), FamilySpec(family="distorted", language="en", longest=4)]
    names = [NameList.of(["h th", "ea", "zzz"]), NameList.of(["* of", "* *"])]
    extractor = Extractor.from_names(FeatureSpec(families=families), names)
    texts = Text("with this big pot of jam"), Text("tea for each with them")
    gathering = Gathering(extractor, Sides(*(Concordance(text, text.normal, "en") for text in texts), NOBODY))
    terms = Terms(0, np.arange(5), np.ones(5), np.array([3.0, -10, 100, 5, 7]))
    assert {item.name: total for item, total in gathering.by_item(terms).items()} == pytest.approx(
        {"with": 1, "this": 2, "tea": -5, "each": -5, "of": 5, FUNCTION_WORDS.name: 7}
    )
    assert gathering.topic(terms) == pytest.approx(-5)


def test_a_verification_lists_whole_words_with_their_rates(referred):
    found = verify(referred, KNOWN, ASKED)
    assert adds_up(found)
    assert len(found.features) == 10
    assert {feature.family for feature in found.features} <= {"word", "habit", "group"}
    words = [feature for feature in found.features if feature.family == "word" and feature.value]
    assert words
    by_hash = {text_sha256(text): text for text in KNOWN}
    for word in words:
        assert {ASKED[start:end].lower() for start, end in word.spans} == {word.feature}
        assert word.rates.questioned == pytest.approx(1000 * word.value / found.questioned_words)
        assert all(by_hash[line.text_sha256][slice(*line.span)].lower() == word.feature for line in word.lines.known)
    cant = next(habit for habit in found.habits if habit.habit == "cant")
    assert (cant.found_in, cant.writers, found.counted.other_writers) == ("both", 2, 9)
    assert found.style_alone.topic + found.style_alone.score == pytest.approx(found.score)
    assert verify(referred, KNOWN[::-1], ASKED) == found


def test_the_groups_hold_what_is_not_listed(referred):
    few, many = verify(referred, KNOWN, ASKED), verify(referred, KNOWN, ASKED, 1000)
    assert few.rest == pytest.approx(many.rest)
    for found in few, many:
        assert sum(f.contribution for f in found.features if f.kind == "topic") == pytest.approx(few.style_alone.topic)


def test_without_features_nothing_is_counted(referred, monkeypatch):
    score = verify(referred, KNOWN, ASKED).score
    monkeypatch.delattr(Concordance, "__init__")
    found = verify(referred, KNOWN, ASKED, 0)
    assert (found.score, found.habits, found.counted, found.style_alone) == (score, [], None, None)


def test_a_text_too_short_for_a_ratio_still_shows_its_habits(referred):
    found = verify(referred, KNOWN, "Sorry I cant come")
    assert (found.reason, found.score) == ("too_short", None)
    assert ("cant", "both", 2) in [(habit.habit, habit.found_in, habit.writers) for habit in found.habits]


def test_a_users_verifier_keeps_its_ngrams_and_gains_rates(verifier):
    found = verify(verifier, KNOWN, ASKED)
    assert adds_up(found)
    assert all(f.contribution == pytest.approx(f.value * f.weight) and f.rates.questioned for f in found.features)
    assert found.habits[0].writers is None


def test_usage_is_stored_if_there_is_any(bundled):
    first, second = list(bundled.scorer.populations.items())[:2]
    usage = Usage.of([Tally.of([LETTER], "en", 1000)] * 5, 5)
    populations = {first[0]: replace(first[1], usage=usage), second[0]: replace(second[1], usage=NOBODY)}
    stored = unpack_scorer(pack_scorer(replace(bundled.scorer, populations=populations)))
    assert [stored.populations[genre].usage for genre, _ in (first, second)] == [usage, NOBODY]


def candidates(habits):
    return {name: [synthetic_text(own, f"{name}{n}", 250, 0.12) for n in range(6)] for name, own in habits.items()}


def attributor(habits, open_set):
    registry = Registry(own=bundled_folder() / "none", bundled=bundled_folder())
    return Attributor({name: list(map(Known, texts)) for name, texts in candidates(habits).items()}, registry, open_set)


def test_an_attribution_that_rests_on_the_subject_says_so():
    subject = ["turbine", "pipeline", "compressor", "voltage"]
    own = attributor({"Ash": [*subject, *subject, "whilst"], "Birch": ["perhaps", "garden", "roses"]}, open_set=False)
    by_topic = own.attribute(synthetic_text([*subject, *subject, "perhaps"], 1, 300, 0.25))
    assert (by_topic.label, by_topic.style_alone.holds, by_topic.style_alone.label) == ("Ash", False, "Birch")
    assert {(f.kind, f.rates.others) for f in by_topic.features if f.feature in subject} == {("topic", 0)}
    assert by_topic.rest == pytest.approx(0, abs=1e-5)
    assert own.attribute(synthetic_text(["whilst", "turbine"], 1, 300, 0.12)).style_alone.holds


def test_the_measure_of_style_is_divided_among_features(bundled):
    spec, known = bundled.extractor.spec, candidates(HABITS)
    passages = [spec.read(Text(text)) for texts in known.values() for text in texts]
    truth = np.arange(len(known)).repeat(6)
    styles = CandidateStyles(bundled.extractor, bundled.scorer, passages, truth, np.arange(len(truth)))
    asked = [spec.read(Text(synthetic_text(own, n, 250, 0.12))) for own in HABITS.values() for n in range(3)]
    scores, bases = [], []
    for passage in asked:
        by_method, comparison = styles.observe(passage)
        departures = styles.weigh(passage, {"embedding": 0, "departure": 1}, comparison.departures).terms(0)
        assert departures.base == pytest.approx(0, abs=0.01)
        scores.append(by_method["embedding"].values[0])
        bases.append(
            styles.weigh(passage, {"embedding": 1, "departure": 0}, by_method["embedding"].values).terms(0).base
        )
    assert np.std(bases) < np.std(scores) / 4


def test_an_attribution_that_names_nobody_has_grounds():
    found = attributor(HABITS, open_set=True).attribute(synthetic_text(["nevertheless", "mate"], 0, 300, 0.12))
    assert (found.reason, found.label, found.closest) == ("unknown_author", None, next(iter(found.probabilities)))
    assert adds_up(found)
    assert any(feature.lines.questioned and feature.lines.known for feature in found.features)


def test_the_grounds_are_printed_as_text_and_replay(tmp_path):
    files = [tmp_path / f"{n}.txt" for n in range(4)]
    for file, text in zip(files, [ASKED, *KNOWN], strict=True):
        file.write_text(text, "utf-8")
    shown = whowrote("verify", *files, "--report", report := tmp_path / "report.html").stdout
    page = report.read_text("utf-8")
    assert ("Shared habits" in shown, "«cant»" in shown, "\x1b" in shown) == (True, True, False)
    assert "<b>cant</b> &lt;b&gt;[red] go." in page
    assert "1.txt</bdi>:" in page or "2.txt</bdi>:" in page
    assert replayed(report, *files) == set()
    report.write_text(page.replace("<b>cant</b>", "<b>cannot</b>", 1), "utf-8")
    assert replayed(report, *files) == {"answer"}


def test_a_profile_has_none_of_this(profile):
    prediction = profile(LETTER, traits=["gender"])["predictions"]["gender"]
    assert not {"habits", "style_alone", "rates", "lines"} & {*prediction, *prediction["features"][0]}
