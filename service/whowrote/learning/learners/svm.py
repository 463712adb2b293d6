"""One-against-rest linear SVMs on tf-idf, with y = ±1 and a weight s for each segment.

Each minimises `|w|² / 2 + C * sum(s * loss)`. The loss is the squared hinge (`LinearSVC`), or `(y - w·x - b)²`, which
is ridge regression with `alpha = 1 / (2 C)`. Columns may first be scaled by their naive Bayes log-count ratios, and
latent semantic analysis (LSA) components added. Both are linear, and are folded back into one weight a feature.

For ordered labels there is one SVM for each step, "above label k", and a label's score is the sum of the steps below
it. A softmax of those scores is the adjacent-categories logit model.
"""

import warnings
from collections.abc import Callable

import numpy as np
from scipy import sparse

from whowrote.arrays import Flags, Floats
from whowrote.features.extractor import Extractor
from whowrote.learning.learners.kernel_ridge import fit_duals
from whowrote.learning.learners.linear import LinearScorer, MeasuredLinearScorer, mirrored
from whowrote.learning.learners.matrices import rarities, tf_idf_matrix, weights_of_blocks
from whowrote.learning.learners.scorer import Columns, Examples, Standardiser
from whowrote.learning.recipe import LearnerSpec

# Tuned values: the root mean square norm of a segment's LSA components, where a tf-idf block has 1; and the
# pseudo-count in the log-count ratios.
_TOPIC_LENGTH = 0.35
_RATIO_SMOOTHING = 0.75
# The Gram matrix of this many segments takes 800 MB.
_MOST_GRAM_ROWS = 10_000
# Conjugate gradients stop when the residual has fallen to this share. Accuracy has settled well before.
_TOLERANCE, _MOST_STEPS = 2e-3, 150
_WEIGHTS_AT_ONCE = 2**18


def learn(spec: LearnerSpec, extractor: Extractor, examples: Examples) -> LinearScorer | MeasuredLinearScorer:
    counts, features = examples.counts, len(extractor)
    rarity = rarities(counts, features, spec.idf_power) * (examples.is_allowed & examples.is_count)
    block_weights = weights_of_blocks(extractor)
    matrix = tf_idf_matrix(counts, rarity, block_weights)
    measures = np.flatnonzero(~examples.is_count)
    columns = Columns(measures, np.zeros(len(measures), bool))
    table = columns.table(counts) if len(measures) else np.zeros((counts.segments, 0), np.float32)
    standardiser = Standardiser.fit(table)
    # Together the measures are as long as one block.
    measure_weights = block_weights[measures] / np.sqrt(max(len(measures), 1))
    matrix = _with_columns(matrix, standardiser.apply(table) * measure_weights)

    if is_ordered := spec.ordered and examples.classes > 2:
        memberships = [examples.truth > c for c in range(examples.classes - 1)]
    else:
        memberships = [examples.truth == c for c in (range(examples.classes) if examples.classes > 2 else [1])]
    shares_gram = spec.loss == "least_squares" and not spec.ratio_power and not spec.topics
    if shares_gram and counts.segments <= _MOST_GRAM_ROWS:
        matrix = matrix.tocsc()
        targets, costs = _targets(spec, memberships, examples), spec.c * examples.weights
        duals, intercepts = fit_duals(matrix, targets, costs, examples.shared_gram)
        solved = None
    else:
        solved, intercepts = _fit_on_features(spec, matrix, memberships, examples, extractor.edges[1])
    scales = np.append(block_weights, measure_weights)[:, None]

    def by_label(fitted: Floats) -> Floats:
        return fitted @ _steps_below(examples.classes) if is_ordered else fitted

    def weights_of(some: slice) -> Floats:
        weights = by_label(matrix[:, some].T @ duals if solved is None else solved[some])
        weights *= scales[some]
        return weights

    linear = _quantised(rarity, weights_of, by_label(intercepts))
    if not len(measures):
        return linear
    return MeasuredLinearScorer(linear, columns, standardiser, mirrored(weights_of(slice(features, None)).T.copy()))


def _steps_below(labels: int) -> Floats:
    """(steps, labels): which steps of a scale add up to each label's score, centred."""
    below = np.triu(np.ones((labels - 1, labels), np.float32), 1)
    below -= below.mean(axis=1, keepdims=True)
    return below


def _quantised(rarity: Floats, weights_of: Callable[[slice], Floats], intercepts: Floats) -> LinearScorer:
    """A few features at a time, because the weights of many labels are too large to hold before they have 8 bits."""
    features, at_once = len(rarity), _WEIGHTS_AT_ONCE // len(intercepts) + 1
    steps, levels = np.empty(features, np.float16), np.empty((features, len(intercepts)), np.int8)
    for first in range(0, features, at_once):
        some = slice(first, min(first + at_once, features))
        part = LinearScorer.quantise(rarity[some], weights_of(some), intercepts)
        steps[some], levels[some] = part.steps, part.levels
    return LinearScorer(rarity.astype(np.float16), steps, levels, intercepts)


def _with_columns(matrix: sparse.csr_matrix, table: Floats) -> sparse.csr_matrix:
    if not table.shape[1]:
        return matrix
    return sparse.hstack([matrix, sparse.csr_matrix(table, dtype=matrix.dtype)], format="csr")


def _fit_on_features(
    spec: LearnerSpec,
    matrix: sparse.csr_matrix,
    memberships: list[Flags],
    examples: Examples,
    first_block: int,
) -> tuple[Floats, Floats]:
    """The primal: weights (features, classes) and intercepts. LSA reads `first_block` columns."""
    features, counted = matrix.shape[1], len(examples.is_count)
    mean_squares = np.bincount(matrix.indices, matrix.data**2, features) / matrix.shape[0]
    ratios = _log_ratios(matrix, memberships, examples) if spec.ratio_power else None
    axes, centre, positions = _topics(matrix[:, :first_block], spec.topics)
    matrix = _with_columns(matrix, positions)
    scales = np.ones((matrix.shape[1], len(memberships)), np.float32)
    if ratios is not None:
        scales[:counted] = ratios.T[:counted] ** spec.ratio_power
    # Rows keep unit length on average, so that `c` means the same in every recipe.
    scales[:features] /= np.where((lengths := np.sqrt(mean_squares @ scales[:features] ** 2)) > 0, lengths, 1)
    if spec.loss == "least_squares":
        solved, intercepts = _ridge(
            matrix, scales, _targets(spec, memberships, examples), examples.weights, 0.5 / spec.c
        )
    else:
        fits = [_hinge(matrix, s, own, examples.weights, spec.c) for s, own in zip(scales.T, memberships, strict=True)]
        solved, intercepts = np.column_stack([fit[0] for fit in fits]), np.array([fit[1] for fit in fits])
    weights, through_topics = np.split(solved, [features])
    weights[:first_block] += axes @ through_topics
    return weights.astype(np.float32), intercepts - centre @ through_topics


def _targets(spec: LearnerSpec, memberships: list[Flags], examples: Examples) -> Floats:
    """(segments, classes) of ±1, less each genre's mean: a label that is common in one genre is no mark of that genre.

    Steps of a scale are left as they are, since a genre that lacks the lowest label does show what is above it.
    """
    targets = 2.0 * np.array(memberships).T - 1
    for genre in () if examples.genres is None or spec.ordered else np.unique(examples.genres):
        own = examples.genres == genre
        if len(np.unique(examples.truth[own])) > 1:
            targets[own] -= np.average(targets[own], axis=0, weights=examples.weights[own])
    return targets


def _ridge(
    matrix: sparse.csr_matrix, scales: Floats, targets: Floats, weights: Floats, alpha: float
) -> tuple[Floats, Floats]:
    """Weighted ridge regression by conjugate gradients, all classes at once and each with its own column `scales`."""
    shares, costs = weights / weights.sum(), weights.astype(np.float32)[:, None]

    def correlations(values: Floats) -> Floats:
        # Centring stands in for an unpenalised intercept.
        result: Floats = scales * (matrix.T @ (costs * (values - shares @ values).astype(np.float32)))
        return result

    def dot(first: Floats, second: Floats) -> Floats:
        sums: Floats = np.einsum("fc,fc->c", first, second) + np.float32(1e-20)
        return sums

    residuals = correlations(targets)
    solved, direction = np.zeros_like(residuals), residuals.copy()
    size = first_size = dot(residuals, residuals)
    for _ in range(_MOST_STEPS):
        if (size <= np.maximum(_TOLERANCE**2 * first_size, 1e-12)).all():
            break
        curvature = correlations(matrix @ (scales * direction)) + np.float32(alpha) * direction
        step = size / dot(direction, curvature)
        solved += step * direction
        residuals -= step * curvature
        size, before = dot(residuals, residuals), size
        direction = residuals + size / before * direction
    solved *= scales
    return solved, shares @ (targets - matrix @ solved)


def _hinge(
    matrix: sparse.csr_matrix, scale: Floats, is_member: Flags, weights: Floats, c: float
) -> tuple[Floats, float]:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    if is_member.all() or not is_member.any():
        return np.zeros(len(scale)), 1 if is_member.any() else -1
    scaled = sparse.csr_matrix((scale.astype(np.float64)[matrix.indices], matrix.indices, matrix.indptr), matrix.shape)
    scaled.data *= matrix.data
    with warnings.catch_warnings():
        # Accuracy settles long before the dual gap does, so the cap on passes is deliberate.
        warnings.simplefilter("ignore", ConvergenceWarning)
        svm = LinearSVC(C=c, dual=True, tol=0.05, max_iter=40, random_state=0).fit(scaled, is_member, weights)
    return svm.coef_[0] * scale, svm.intercept_[0]


def _log_ratios(matrix: sparse.csr_matrix, memberships: list[Flags], examples: Examples) -> Floats:
    """(classes, features): `|log((p / sum(p)) / (q / sum(q)))|`, for smoothed counts p in the class and q outside it.

    They count the groups that use a feature, so that one prolific writer's habit counts once. Across genres, each
    group counts by its weight.
    """
    groups = examples.groups
    used = sparse.csr_matrix((np.ones(len(groups), np.float32), (groups, np.arange(len(groups))))) @ matrix
    used.data[:] = 1
    worth = 1 if examples.genres is None else np.bincount(groups, examples.weights)
    ratios = np.ones((len(memberships), matrix.shape[1]), np.float32)
    for column, is_member in enumerate(memberships):
        inside, outside = (
            ((np.bincount(groups, side) > 0) * worth).astype(np.float32) for side in (is_member, ~is_member)
        )
        if inside.any() and outside.any():
            p = inside @ used + _RATIO_SMOOTHING
            q = outside @ used + _RATIO_SMOOTHING * outside.sum() / inside.sum()
            ratios[column] = np.abs(np.log(p / p.sum() * q.sum() / q))
    return ratios


def _topics(block: sparse.csr_matrix, topics: int) -> tuple[Floats, Floats, Floats]:
    """LSA axes (features, topics), centre and positions, where `positions = block @ axes - centre`."""
    topics = min(topics, min(block.shape) - 1)
    if topics <= 0:
        return np.zeros((block.shape[1], 0)), np.zeros(0), np.zeros((block.shape[0], 0), np.float32)
    from sklearn.utils.extmath import randomized_svd

    # The first singular vector is only the mean text.
    axes = randomized_svd(block, topics + 1, n_iter=2, random_state=0)[2][1:].T
    positions = block @ axes
    centre = positions.mean(axis=0)
    scale = _TOPIC_LENGTH / (np.sqrt(positions.var(axis=0).sum()) or 1)
    return axes * scale, centre * scale, (positions - centre) * scale
