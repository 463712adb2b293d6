import math

import numpy as np
import pytest

from tests.samples import FOREIGN, LETTER, LOG, NOVEL, SOURCE_CODE, SPANISH
from tests.verification.writers import known_of, written
from whowrote.analysis.verification.comparison import verify
from whowrote.analysis.verification.fitting.validation import score_trials
from whowrote.text.text import Text

KNOWN, OWN, OTHER = known_of(20), written(20, "asked"), written(21, "asked")


def test_five_writers_are_enough_to_tell_new_ones_apart(verifier):
    cases = [(w, w + other) for w in range(20, 35) for other in (0, 1)]
    ratios = [verify(verifier, known_of(known), written(asked, "asked"), 0).log10_lr or 0 for known, asked in cases]
    scores = score_trials(np.array(ratios), np.array([known == asked for known, asked in cases]))
    assert scores.cllr < 0.7
    assert max(map(abs, ratios)) <= verifier.card.validation.log10_lr_bound <= math.log10(5 * 4)


def test_strangers_are_not_alike_just_because_the_population_is_small(verifier):
    known, asked = ([verifier.read(verifier.extractor.spec.read(t)) for t in side] for side in _strangers())
    similarities = verifier.scorer.background.compare(known, asked).values[:, :, :3]
    assert abs(similarities.mean()) < 0.5


def _strangers():
    return [Text(known_of(w)) for w in range(20, 32)], [Text(known_of(w)) for w in range(40, 52)]


@pytest.mark.parametrize("questioned", [OWN, OTHER])
def test_the_explanation_points_at_the_text(verifier, questioned):
    found = verify(verifier, KNOWN, questioned)
    assert (found.log10_lr > 0) == (questioned == OWN)
    assert {method.method for method in found.methods} == {"similarity", "impostors", "lambdag"}
    assert found.bounded == (found.score != found.log10_lr)
    words = [(f.feature, questioned[start:end]) for f in found.features if f.family == "word" for start, end in f.spans]
    assert words
    assert all(feature.lower() == marked.lower() for feature, marked in words)
    sentences = [questioned[slice(*passage.span)] for passage in found.passages]
    assert sentences
    assert all(sentence[0].isupper() and sentence[-1] in ".!" for sentence in sentences)


@pytest.mark.parametrize("questioned", [OWN, OTHER])
def test_all_contributions_add_up_to_the_calibrated_score(verifier, questioned):
    found, background = verify(verifier, KNOWN, questioned), verifier.scorer.background
    passages = [verifier.extractor.spec.read(Text(content)) for content in (KNOWN, questioned)]
    most_words = verifier.scorer.calibrator.fusion.word_ranges[:, 1]
    comparison = background.compare(*([verifier.read(p.sample(n))] for p, n in zip(passages, most_words, strict=True)))
    pair = comparison.pair()
    score = (verifier.scorer.calibrator.fusion.scores(pair) * verifier.scorer.calibrator.ratios(pair).factors).item()
    assert found.score == pytest.approx(score)
    assert found.base + sum(method.contribution for method in found.methods) == pytest.approx(score)

    weighing = verifier.weigh(*(verifier.read(p.sample(n)) for p, n in zip(passages, most_words, strict=True)))
    contributions = weighing.values * weighing.slopes
    sides, cohort = (comparison.known.directions, comparison.questioned.directions), background._cohort.members
    total = found.base + contributions.sum() + sum(m.contribution for m in found.methods if m.method != "similarity")
    for n, block in enumerate(background.space.blocks):
        # S-norm's offset belongs to no feature.
        error = sides[0].errors[0, n] * sides[1].errors[0, n]
        cosines = [cohort[:, block] @ side.vectors[0, block] for side in sides]
        total -= found.methods[n].weight * np.mean([(error + each.mean()) / each.std() for each in cosines])
    assert total == pytest.approx(score)
    names = [(block.spec.family, name) for block in verifier.extractor.blocks for name in block.names]
    listed = [contributions[names.index((f.family, f.feature))] for f in found.features]
    assert [f.contribution for f in found.features] == pytest.approx(listed)


def test_order_repeats_and_the_explanation_change_no_digit(verifier):
    found = verify(verifier, KNOWN, OWN)
    assert verify(verifier, KNOWN[::-1] + KNOWN[:1], OWN) == found
    assert verify(verifier, KNOWN, OWN, 0).score == found.score


def test_a_shared_passage_is_no_evidence(verifier):
    quoting = f"{OTHER} {KNOWN[0]}"
    found = verify(verifier, KNOWN, quoting)
    assert [quoting[slice(*span)] for span in found.copied] == [KNOWN[0]]
    assert found.score == pytest.approx(verify(verifier, KNOWN, OTHER).score, abs=0.1)
    among = verify(verifier, [*KNOWN, OTHER], OTHER)
    assert among.score == verify(verifier, KNOWN, OTHER).score
    assert "also among the known texts" in among.warnings[0]


def test_a_known_text_in_another_language_is_left_out(verifier):
    found = verify(verifier, [*KNOWN, SPANISH], OWN)
    assert (found.score, found.warnings[0][-2:]) == (verify(verifier, KNOWN, OWN).score, "1.")


def test_no_more_is_compared_than_was_validated(verifier):
    found = verify(verifier, [written(20, "long", 3000)], OWN)
    assert found.known_words <= verifier.scorer.calibrator.fusion.word_ranges[0, 1] < 3000
    assert "an even sample" in found.warnings[0]


@pytest.mark.parametrize(
    ("known", "questioned", "reason"),
    [
        (KNOWN, "", "too_short"),
        (["See you at the station."], OWN, "too_short"),
        ([OWN], OWN, "too_short"),
        (KNOWN, SPANISH, "unsupported_language"),
        ([FOREIGN["de"]], OWN, "unsupported_language"),
        (KNOWN, SOURCE_CODE, "out_of_domain"),
        ([LOG], OWN, "out_of_domain"),
        ([NOVEL], LETTER, "out_of_domain"),
    ],
)
def test_abstentions(verifier, known, questioned, reason):
    found = verify(verifier, known, questioned)
    assert (found.status, found.reason, found.log10_lr, found.verbal) == ("abstained", reason, None, None)
    assert not found.features + found.methods + found.passages
    assert known != [NOVEL] or "--task verification" in found.detail
    side = "questioned" if known is KNOWN else "known"
    if known == [NOVEL]:
        assert (found.cause, found.side) == ("no_population", None)
    else:
        assert (found.cause, found.side) == ("not_prose" if reason == "out_of_domain" else None, side)


def test_the_advice_on_a_language_names_no_option_that_verification_lacks(verifier):
    assert verify(verifier, KNOWN, SPANISH).detail == (
        "Questioned text: The language was taken to be Spanish, and only English can be read. Train a model for it."
    )
