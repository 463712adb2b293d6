"""A verifier's card, from ratios that were each calibrated on other authors."""

from collections.abc import Callable, Sequence
from itertools import pairwise, product

import numpy as np
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import auc, roc_curve

from whowrote.analysis.verification.calibration import Calibrator
from whowrote.analysis.verification.fitting.calibration import fit_calibrator
from whowrote.analysis.verification.fitting.trials import Trials
from whowrote.analysis.verification.fitting.writers import Writers
from whowrote.analysis.verification.style.calibration import StyleCalibrator
from whowrote.arrays import Flags, Floats, Ints
from whowrote.learning.card import AmountScores, TippettPoint, TrialScores, VerifierCard, VerifierValidation
from whowrote.learning.recipe import VerifierSpec

_TIPPETT_POINTS = 41
# In words. The first band of either side is left out of the overall figures.
_KNOWN_BANDS, _QUESTIONED_BANDS = (0, 40, 400, 1200, 10**6), (0, 30, 70, 350, 10**6)
_FEWEST_TRIALS, _FEW_AUTHORS = 10, 30
LIMITS = (
    "A ratio holds only if the other possible writers are like this population, and both texts are of its genre.",
    "Two people who write about one narrow subject can pass for one writer.",
    "Disguised, imitated, co-written and machine-written text were not tested.",
)
_FRAGMENTS = (
    "For LambdaG the model holds masked fragments of the corpus: sentences with their function words and "
    "punctuation, and placeholders for other words. Share it only with those who may see them."
)


def cllr(log10_lrs: Floats, is_same: Flags) -> float:
    """Half the sum of the mean log2(1 + 1/LR) over same-author trials and the mean log2(1 + LR) over the others."""
    costs = np.logaddexp2(0, np.where(is_same, -1, 1) * log10_lrs * np.log2(10))
    return float(costs[is_same].mean() + costs[~is_same].mean()) / 2


def score_trials(log10_lrs: Floats, is_same: Flags) -> TrialScores:
    """Cllr-min is the Cllr after isotonic regression (pool adjacent violators) on these very trials."""
    false_alarms, hits, _ = roc_curve(is_same, log10_lrs)
    balance = np.where(is_same, 1 / is_same.sum(), 1 / (~is_same).sum())
    # It merges ratios that differ in the last digit, so the largest can lie outside the range that it fitted.
    isotonic = IsotonicRegression(y_min=1e-12, y_max=1 - 1e-12, out_of_bounds="clip")
    best = isotonic.fit_transform(log10_lrs, is_same, sample_weight=balance)
    return TrialScores(
        cllr=round(cllr(log10_lrs, is_same), 4),
        cllr_min=round(cllr(np.log10(best / (1 - best)), is_same), 4),
        equal_error_rate=round(float(np.interp(1, false_alarms + hits, false_alarms)), 4),
        auc=round(float(auc(false_alarms, hits)), 4),
        same_author_trials=int(is_same.sum()),
        different_author_trials=int((~is_same).sum()),
    )


def tippett(log10_lrs: Floats, is_same: Flags) -> list[TippettPoint]:
    reach = float(np.abs(log10_lrs).max()) + 0.1
    return [
        TippettPoint(
            log10_lr=step,
            same=round(float(np.mean(log10_lrs[is_same] >= step)), 5),
            different=round(float(np.mean(log10_lrs[~is_same] >= step)), 5),
        )
        for step in np.linspace(-reach, reach, _TIPPETT_POINTS).round(3).tolist()
    ]


def describe(
    spec: VerifierSpec, source: str, writers: Writers, folds: Sequence[Trials], calibrator: Calibrator, features: int
) -> VerifierCard:
    validation = validate(folds, fit_calibrator, calibrator.bound.item())
    limits = list(LIMITS)
    if spec.lambdag:
        limits.append(_FRAGMENTS)
    if spec.pool == 1:
        limits.append("The model holds the word and character frequencies of single writers, without their names.")
    if validation.authors < _FEW_AUTHORS:
        limits.append(f"It was validated on only {validation.authors} authors, so its figures are rough.")
    if writers.copies:
        limits.append(f"Documents left out as copies of others: {writers.copies}.")
    population = spec.population or f"the {len(writers.groups)} authors of {source}"
    return VerifierCard(population=population, validation=validation, limits=limits, features_used=features)


def validate(
    folds: Sequence[Trials], fit: Callable[[Trials], Calibrator | StyleCalibrator], bound: float
) -> VerifierValidation:
    results = [fit(_without_its_authors(folds, fold)).ratios(fold.pairs) for fold in folds]
    ratios = np.concatenate([each.log10_lrs for each in results])
    is_answered = np.concatenate([each.is_answered for each in results])
    trials = Trials.join(folds)
    is_same, words = trials.is_same, trials.pairs.words
    counted = (words[:, 0] >= _KNOWN_BANDS[1]) & (words[:, 1] >= _QUESTIONED_BANDS[1])
    if not _are_enough(is_same[counted]):
        counted[:] = True
    (known, questioned), (most_known, most_questioned) = words[counted].min(axis=0), words[counted].max(axis=0)
    return VerifierValidation(
        **dict(score_trials(ratios[counted], is_same[counted])),
        method=f"Cross-validation by author, in {len(folds)} folds: no trial's authors were in its cohort or its "
        "calibration trials. Same-author trials compare different threads or works. Over all amounts from "
        f"{known:,} to {most_known:,} known words and {questioned:,} to {most_questioned:,} questioned words, with "
        "an abstention counted as a ratio of 1. Trials share texts, so they are not independent.",
        authors=trials.authors,
        answered=round(float(is_answered[counted].mean()), 4),
        log10_lr_bound=bound,
        tippett=tippett(ratios[counted], is_same[counted]),
        by_amount=_by_amount(ratios, is_same, words),
    )


def summarise(genres: Sequence[VerifierValidation]) -> VerifierValidation:
    """One card's figures for several populations."""
    means = ("cllr", "cllr_min", "equal_error_rate", "auc", "answered")
    sums = ("same_author_trials", "different_author_trials", "authors")
    return VerifierValidation.model_validate(
        {key: round(float(np.mean([getattr(each, key) for each in genres])), 4) for key in means}
        | {key: sum(getattr(each, key) for each in genres) for key in sums}
        | {
            "method": f"The mean over {len(genres)} populations. An answer gives the validation of its own.",
            "log10_lr_bound": max(each.log10_lr_bound for each in genres),
            "tippett": [],
        }
    )


def _without_its_authors(folds: Sequence[Trials], fold: Trials) -> Trials:
    return Trials.join([other for other in folds if not np.isin(other.writers, fold.writers).any()])


def _by_amount(ratios: Floats, is_same: Flags, words: Ints) -> list[AmountScores]:
    rows = []
    for known, questioned in product(pairwise(_KNOWN_BANDS), pairwise(_QUESTIONED_BANDS)):
        least, most = zip(known, questioned, strict=True)
        if _are_enough(is_same[own := ((words >= least) & (words < most)).all(axis=1)]):
            ranges = np.column_stack([words[own].min(axis=0), words[own].max(axis=0)]).tolist()
            scores = score_trials(ratios[own], is_same[own])
            rows.append(AmountScores(**dict(scores), known_words=ranges[0], questioned_words=ranges[1]))
    return rows


def _are_enough(is_same: Flags) -> bool:
    return bool(min(is_same.sum(), (~is_same).sum()) >= _FEWEST_TRIALS)
