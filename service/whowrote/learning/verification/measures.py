"""How good a set of likelihood ratios is."""

import numpy as np
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import auc, roc_curve

from whowrote.arrays import Flags, Floats
from whowrote.learning.card import TippettPoint, TrialScores

_TIPPETT_POINTS = 41


def cllr(log10_lrs: Floats, is_same: Flags) -> float:
    """Half the sum of the mean log2(1 + 1/LR) over same-author trials and the mean log2(1 + LR) over the others."""
    costs = np.logaddexp2(0, np.where(is_same, -1, 1) * log10_lrs * np.log2(10))
    return float(costs[is_same].mean() + costs[~is_same].mean()) / 2


def score_trials(log10_lrs: Floats, is_same: Flags) -> TrialScores:
    false_alarms, hits, _ = roc_curve(is_same, log10_lrs)
    balance = np.where(is_same, 1 / is_same.sum(), 1 / (~is_same).sum())
    best = IsotonicRegression(y_min=1e-12, y_max=1 - 1e-12).fit_transform(log10_lrs, is_same, sample_weight=balance)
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
