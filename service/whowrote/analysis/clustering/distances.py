"""The distances between the rows of a table of rates."""

from typing import Literal

import numpy as np

from whowrote.arrays import Floats

Distance = Literal["manhattan", "delta", "eder", "cosine"]
DISTANCE_NAMES: dict[Distance, str] = {
    "manhattan": "Manhattan distance",
    "delta": "Burrows' Delta",
    "eder": "Eder's Delta",
    "cosine": "Cosine Delta",
}


def pairwise(rates: Floats, distance: Distance) -> Floats:
    """In SciPy's condensed form. `rates` is texts by n features, commonest first, and z is its z-scores.

    manhattan   sum |rate - rate'|
    delta       mean |z - z'| (Burrows 2002)
    eder        mean |z - z'| (n - rank + 2) / n, which is stylo's `dist.eder` over n
    cosine      1 - cos(z, z') (Smith and Aldridge 2011)
    """
    from scipy.spatial.distance import pdist

    n, pairs = rates.shape[1], np.empty(0)
    match distance:
        case "manhattan":
            pairs = pdist(rates, "cityblock")
        case "delta":
            pairs = pdist(z_scores(rates), "cityblock") / n
        case "eder":
            pairs = pdist(z_scores(rates) * (n - np.arange(1, n + 1) + 2) / n, "cityblock") / n
        case "cosine":
            z = z_scores(rates)
            # A text at the very mean has no direction. An axis of its own puts it at 1 from every text that has.
            pairs = pdist(np.column_stack([z, np.abs(z).max(axis=1) < 1e-12]), "cosine")
    return pairs


def z_scores(rates: Floats) -> Floats:
    """By column, with the sample standard deviation. A word that never varies gets 0."""
    varies = np.ptp(rates, axis=0) > 0
    scores: Floats = np.divide(
        rates - rates.mean(axis=0), rates.std(axis=0, ddof=1), out=np.zeros(rates.shape), where=varies
    )
    return scores
