"""The bundled verifiers. Nothing here depends on their exact weights."""

import io
import math

import numpy as np
import pytest

from tests.evidence.cases import VERIFICATION
from tests.samples import FOREIGN, LETTER, NOVEL, SPANISH
from tests.verification.writers import known_of, reference, written
from whowrote.analysis.kinds import check_files
from whowrote.analysis.registry import Registry
from whowrote.analysis.verification.calibration import Pairs
from whowrote.analysis.verification.comparison import DEFAULT_VERIFIER, verify
from whowrote.analysis.verification.fitting.validation import score_trials
from whowrote.analysis.verification.question import VerificationQuestion, with_reference
from whowrote.analysis.verification.style.calibration import MOST_FROM_WORDING
from whowrote.analysis.verification.style.scorer import Nearest
from whowrote.errors import InvalidInputError, WhowroteError
from whowrote.storage.model_archive import read_archive, write_archive
from whowrote.storage.model_files import ModelFiles
from whowrote.storage.registry import bundled_folder
from whowrote.text.text import Text

BUNDLED = Registry(bundled_folder() / "none", bundled_folder())
POSTS = VERIFICATION["known"]
KNOWN, OWN = known_of(20), written(20, "asked")
MORE_NOVEL = (
    'The baronet, who had listened to this recital with ill-concealed impatience, now rose from his chair. "Madam," '
    'said he, "I have borne much; but I will not be told, beneath my own roof, that the honour of my house is a thing '
    'to be bartered." She answered him only with her tears; and he, somewhat softened by a distress which he had not '
    "foreseen, paced the apartment in silence, until the servant entered with the candles, and announced that the "
    "carriage was at the door."
)
DELIVERY = (
    "Hi all, the supplier has moved the delivery to Thursday, so we will need someone at the loading bay by eight. "
    "I have asked for the revised invoice and will forward it when it arrives. Please let me know if you can cover "
    "the morning, and remember that the forklift is being serviced on Wednesday. The paperwork is on my desk if "
    "anyone needs it."
)
DELIVERY_IN_CHAT = (
    "hey so supplier moved the delivery again lol its thursday now.. need someone at the loading bay like 8ish, "
    "cant do it myself sry. asked em for a revised invoice, will forward when it arrives. forklift getting serviced"
    " wednesday btw!! paperwork on the desk, who can cover the morning??"
)
DELIVERY_FORMALLY = (
    "Dear colleagues, Kindly be advised that delivery by our supplier is rescheduled for Thursday; attendance at "
    "the loading bay is accordingly required from eight. A revised invoice has been requested. The forklift shall "
    "be serviced on Wednesday. Those able to cover the morning should collect the paperwork from my desk."
)
AUDIT = (
    "Hi all, the auditors have changed the meeting to the small room, so we will need someone at the front door by "
    "ten. I have asked for a projector and will set it up when it comes. Please let me know if you can take the "
    "notes, and remember that the lift is being repaired this week. The agenda is on the wall if anyone needs it."
)


def grouped(writers):
    return {name: [(text, None) for text in texts] for name, texts in writers.items()}


@pytest.fixture(scope="module")
def bundled():
    return BUNDLED.get_verifier(DEFAULT_VERIFIER)


@pytest.fixture(scope="module")
def referred(bundled):
    return with_reference(bundled, KNOWN, grouped(reference(12)))


def test_order_repeats_and_the_explanation_change_no_digit(bundled):
    found = verify(bundled, POSTS, LETTER)
    assert found.status == "ok"
    assert verify(bundled, POSTS[::-1] + POSTS[:1], LETTER) == found
    assert verify(bundled, POSTS, LETTER, 0).score == found.score


def test_the_order_of_a_reference_changes_no_digit(bundled, referred):
    backwards = {name: texts[::-1] for name, texts in reversed(grouped(reference(12)).items())}
    assert verify(with_reference(bundled, KNOWN, backwards), KNOWN, OWN) == verify(referred, KNOWN, OWN)


def test_contributions_add_up(bundled, referred):
    for verifier, case in (bundled, (POSTS, LETTER)), (referred, (KNOWN, OWN)):
        found = verify(verifier, *case)
        assert found.features
        assert found.base + sum(each.contribution for each in found.features) + found.rest == pytest.approx(found.score)
        assert found.base + sum(each.contribution for each in found.methods) == pytest.approx(found.score)


def test_the_features_account_for_the_score(referred):
    """`rest` is a difference, and would hide wrong slopes. Only the norming's offsets belong to no feature."""
    known, *asked = (
        referred.read(referred.extractor.spec.read(Text(side)))
        for side in (KNOWN, *(written(20 + n // 2 * (n % 2), n, 240) for n in range(12)))
    )
    weighings = [referred.weigh(known, each) for each in asked]
    by_feature = np.array([each.values @ each.slopes for each in weighings])
    by_method = np.array([sum(method.contribution for method in each.methods) for each in weighings])
    assert np.std(by_method - by_feature) < np.std(by_method) / 2


def test_the_population_is_a_genres_and_is_named(bundled):
    found = verify(bundled, POSTS, LETTER)
    (population,) = [each for each in bundled.scorer.populations.values() if each.description == found.population]
    assert found.validation == population.validation
    assert found.population in found.propositions.different
    assert abs(found.log10_lr) <= population.validation.log10_lr_bound


@pytest.mark.parametrize("reworded", [DELIVERY_IN_CHAT, DELIVERY_FORMALLY])
def test_a_shared_subject_is_worth_less_than_a_shared_style(bundled, reworded):
    by_subject, by_style = (verify(bundled, [DELIVERY], asked, 0) for asked in (reworded, AUDIT))
    assert by_subject.log10_lr < math.log10(4) < by_style.log10_lr


def test_wording_at_most_doubles_the_support_of_style(bundled):
    random, is_style = np.random.default_rng(0), bundled.scorer.encoder.is_style
    for population in bundled.scorer.populations.values():
        calibrator = population.calibrator
        values = calibrator.fusion.means + random.normal(0, np.where(is_style, 0.05, 3), (200, len(is_style)))
        pairs = Pairs(values, random.integers(20, 3000, (200, 2)), None)
        weights, constants = calibrator.line(pairs)
        by_style = calibrator.style.scores(pairs._replace(values=values * is_style))
        gains = (weights * values).sum(axis=1) + constants - np.maximum(by_style, 0)
        assert gains.max() == pytest.approx(MOST_FROM_WORDING)


def test_support_fades_towards_a_genre_without_a_population(bundled):
    population = bundled.scorer.populations["blog"]
    supports = [Nearest(population, lead).calibrator.support.item() for lead in (0, 0.35, 0.9, 9)]
    assert 0 < supports[0] < supports[1] < population.calibrator.support.item() < supports[2] < supports[3] == 1


def test_it_declines_a_novel_and_advises_a_reference(bundled):
    found = verify(bundled, [NOVEL], MORE_NOVEL)
    assert (found.reason, found.log10_lr) == ("out_of_domain", None)
    assert "`reference` (`--reference CORPUS`)" in found.detail


def test_a_reference_tells_new_writers_apart(referred):
    cases = [(w, w + other) for w in range(20, 35) for other in (0, 1)]
    found = [verify(referred, known_of(known), written(asked, "asked"), 0) for known, asked in cases]
    ratios = np.array([each.log10_lr or 0 for each in found])
    assert score_trials(ratios, np.array([known == asked for known, asked in cases])).cllr < 0.9
    assert np.abs(ratios).max() <= math.log10(12 * 11)
    assert {each.population for each in found} == {"the 12 reference writers of this case"}


@pytest.mark.parametrize(
    ("writers", "cause"),
    [
        (reference(4), "5 writers or more"),
        (reference(4) | {"short": ["See you there."], "abroad": [SPANISH, SPANISH.upper()]}, "5 writers or more"),
        (reference(6) | {"suspect": KNOWN}, "'suspect' has the known texts"),
    ],
)
def test_an_unusable_reference_is_refused(bundled, writers, cause):
    with pytest.raises(InvalidInputError, match=cause) as refusal:
        with_reference(bundled, KNOWN, grouped(writers))
    assert refusal.value.field == "reference"


def test_a_trained_verifier_takes_no_reference(verifier):
    with pytest.raises(InvalidInputError, match="Leave out `model` or `reference`"):
        with_reference(verifier, KNOWN, grouped(reference(6)))


@pytest.mark.parametrize(("text", "name"), [(LETTER, "en"), (SPANISH, "es"), (FOREIGN["de"], "en")])
def test_the_language_chooses_the_verifier(text, name):
    assert VerificationQuestion().answerer(BUNDLED, [text])(text).model.name == f"verifier-{name}-modern"


def test_an_export_imports_and_changes_no_digit(bundled, registry):
    archive = write_archive(BUNDLED.files(DEFAULT_VERIFIER))
    registry.store(read_archive(io.BytesIO(archive), "copy", 2**30, check_files), True)
    before, after = verify(bundled, POSTS, LETTER), verify(registry.get_verifier("copy"), POSTS, LETTER)
    assert after.model_dump(exclude={"model"}) == before.model_dump(exclude={"model"})


@pytest.mark.parametrize(
    ("ending", "change"),
    [
        ("encoder.levels", lambda array: array[1:]),
        ("encoder.rarity", lambda array: array + np.inf),
        ("genre_weights", lambda array: array[:, 1:]),
        (".centres", lambda array: array[:, 1:]),
        (".bound", lambda array: array + 3),
        ("style", lambda array: array[:-1]),
    ],
)
def test_a_damaged_one_is_refused(ending, change):
    files = BUNDLED.files(DEFAULT_VERIFIER)
    arrays = files.arrays()
    key = max(key for key in arrays if key.endswith(ending))
    changed = ModelFiles.pack("a", files.manifest.behaviour, files.manifest.card, arrays | {key: change(arrays[key])})
    with pytest.raises(WhowroteError, match="its arrays"):
        check_files(changed)


@pytest.mark.parametrize("name", sorted(name for name in BUNDLED.bundled_names if name.startswith("verifier")))
def test_it_holds_statistics_only(name):
    files, verifier = BUNDLED.files(name), BUNDLED.get_verifier(name)
    assert not any(key.startswith("grammar") for key in files.arrays())
    assert verifier.recipe.features.min_authors >= 5
    words = [block for block in verifier.extractor.blocks if block.spec.family == "word"]
    assert max(name.count(" ") for block in words for name in block.names) <= 2
    assert not any("fragments" in limit for limit in verifier.card.limits)
