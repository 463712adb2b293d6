"""Texts as points in a plane, and as a network of nearest neighbours."""

from collections import Counter

import numpy as np

from whowrote.analysis.clustering.answer import PrincipalComponents
from whowrote.analysis.clustering.distances import z_scores
from whowrote.arrays import Floats, Ints

NEIGHBOURS = 3
_LAYOUT_STEPS = 80


def principal_components(rates: Floats) -> PrincipalComponents:
    """The first two of the correlation matrix, as R's `prcomp(scale. = TRUE)` has them."""
    z = z_scores(rates)
    scores = _leading(z @ z.T)
    squares = (scores**2).sum(axis=0)
    loadings = z.T @ scores / np.where(squares > 0, squares, 1)
    explained = squares / ((z**2).sum() or 1)
    return PrincipalComponents(coordinates=scores.tolist(), explained=explained.tolist(), loadings=loadings.tolist())


def classical_scaling(distances: Floats) -> Floats:
    """Torgerson's multidimensional scaling, as R's `cmdscale`."""
    squares = distances**2
    means = squares.mean(axis=0)
    return _leading((means + means[:, None] - squares - means.mean()) / 2)


def _leading(products: Floats) -> Floats:
    """The points in a plane whose inner products come closest to these."""
    values, vectors = np.linalg.eigh(products)
    values, vectors = values[:-3:-1], vectors[:, :-3:-1]
    # An axis has no sign of its own, so one is fixed: the farthest point is on the positive side.
    signs = np.sign(vectors[np.abs(vectors).round(9).argmax(axis=0), [0, 1]])
    points: Floats = vectors * signs * np.sqrt(np.where(values > 1e-12 * values[0], values, 0))
    return points


def neighbours(distances: Floats) -> Ints:
    """Each row's nearest others, nearest first."""
    apart = distances + np.diag(np.full(len(distances), np.inf))
    return apart.argsort(axis=1, kind="stable")[:, : min(NEIGHBOURS, len(distances) - 1)]


def links(distances: Floats) -> Counter[tuple[int, int]]:
    """Each text gives 3, 2 and 1 to its links with its three nearest neighbours (Eder 2017)."""
    weights: Counter[tuple[int, int]] = Counter()
    for row, nearest in enumerate(neighbours(distances).tolist()):
        for rank, other in enumerate(nearest):
            weights[min(row, other), max(row, other)] += NEIGHBOURS - rank
    return weights


def spring_layout(start: Floats, edges: list[tuple[int, int, float]]) -> Floats:
    """Fruchterman and Reingold's, with a pull to the centre that keeps unlinked groups on the page."""
    size = len(start)
    # Points are complex numbers. The nudge parts those that coincide.
    points = (start[:, 0] + 1j * start[:, 1]) / (np.ptp(start) or 1) + 0.01 * np.exp(1j * np.arange(size))
    one, other, weights = map(np.array, zip(*edges, strict=True))
    spacing = size**-0.5
    for step in np.linspace(0.1, 0.002, _LAYOUT_STEPS):
        gaps = points[:, None] - points
        forces = spacing**2 * (gaps / (gaps.real**2 + gaps.imag**2 + 1e-9)).sum(axis=1) - 2 * (points - points.mean())
        pulls = gaps[one, other] * np.abs(gaps[one, other]) * weights / weights.max() / spacing
        np.subtract.at(forces, one, pulls)
        np.add.at(forces, other, pulls)
        points = points + forces * step / np.maximum(np.abs(forces), 1)
    return np.column_stack([points.real, points.imag])
