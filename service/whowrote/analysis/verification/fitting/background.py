"""Learns a `Background` from the reference writers' texts."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from whowrote.analysis.verification.background import Background, Space, presence
from whowrote.analysis.verification.lambdag import END, Grammar, Mask
from whowrote.arrays import Array, Floats, Ints
from whowrote.errors import InvalidInputError
from whowrote.features.counts import Counts
from whowrote.learning.recipe import VerifierSpec

REFERENCE_SYMBOLS = 120_000
_FEWEST_MEMBERS, _ENOUGH_MEMBERS = 4, 24
# Tuned priors. A feature's within-writer correlation is shrunk to this, as if it had been seen in so many segments.
_PRIOR_CORRELATION, _PRIOR_SEGMENTS = 0.05, 30
# What tells a few writers apart says little of the next, so the weights get the power authors / (authors + this).
_PRIOR_AUTHORS = 10
# Segments of the population that a genre detector is fitted on, to bound the time.
_MOST_CONTRASTED = 12_000


def fit_background(
    spec: VerifierSpec,
    edges: Ints,
    min_authors: int,
    authors: Sequence[Counts],
    other_genres: Sequence[Counts],
    grammar: Grammar | None,
) -> Background:
    counts = Counts.join(authors)
    sizes = np.array([author.segments for author in authors])
    users = np.bincount(np.concatenate([np.unique(author.features) for author in authors]), minlength=edges[-1])
    spread = np.bincount(counts.features, minlength=edges[-1])
    rarity = np.where(users >= min_authors, 1 + np.log((counts.segments + 1) / (spread + 1)), 0).astype(np.float32)
    segments = _matrix(counts, rarity)
    profiles = _means(np.arange(len(authors)).repeat(sizes), counts.words) @ segments
    emphasis = feature_weights(segments, sizes) ** (len(authors) / (len(authors) + _PRIOR_AUTHORS))
    mean = _column_means(profiles)
    variance_of_mean = (_column_means(profiles * profiles) - mean**2).clip(min=0) / max(len(authors) - 1, 1)
    error = np.sqrt(np.add.reduceat(variance_of_mean * emphasis**2, edges[:-1]))
    space = Space(edges, rarity, mean.astype(np.float32), emphasis, error.astype(np.float32))
    contrasted = segments[:: counts.segments // _MOST_CONTRASTED + 1]
    detectors = [_detector(contrasted, _matrix(genre, rarity)) for genre in other_genres]
    if spec.pool == 1 and len(authors) < _ENOUGH_MEMBERS:
        profiles = _means(_parts(sizes), counts.words) @ segments
    return Background(
        space, _cohort(spec, space, profiles), np.array(detectors, np.float16).reshape(-1, edges[-1]), grammar
    )


def fit_grammar(mask: Mask, authors: Sequence[Ints]) -> Grammar:
    symbols = np.concatenate(authors)
    sentences = np.split(symbols, np.flatnonzero(symbols == END)[:-1] + 1)
    order = np.random.default_rng(0).permutation(len(sentences))
    return Grammar(mask, np.concatenate([sentences[index] for index in order]))


def _matrix(counts: Counts, rarity: Floats) -> sparse.csr_array:
    parts = presence(counts, rarity), counts.features.copy(), counts.segment_edges.astype(np.int32)
    return sparse.csr_array(parts, shape=(counts.segments, len(rarity)))


def _means(groups: Ints, weights: Array) -> sparse.csr_array:
    """The matrix that averages each group's rows."""
    shares = weights / np.maximum(np.bincount(groups, weights), 1)[groups]
    return sparse.csr_array((shares.astype(np.float32), (groups, np.arange(len(groups)))))


def _parts(sizes: Ints) -> Ints:
    """Each segment's cohort member. A few writers give several each, or the cohort would have no spread to measure."""
    parts = np.minimum(sizes, -(-_ENOUGH_MEMBERS // len(sizes)))
    firsts = parts.cumsum() - parts
    return np.concatenate([f + np.arange(size) * n // size for f, n, size in zip(firsts, parts, sizes, strict=True)])


def _column_means(matrix: sparse.csr_array) -> Floats:
    return np.bincount(matrix.indices, matrix.data, matrix.shape[1]) / max(int(matrix.shape[0]), 1)


def feature_weights(segments: sparse.csr_array, sizes: Ints) -> Floats:
    """sqrt(r / (variance + median variance)) for each feature, of shape (features,).

    r is the feature's correlation between distant segments by one writer, which estimates the between-writer share of
    its variance. `segments` is (segments, features), and `sizes` has each writer's number of rows.
    """
    starts, halves = sizes.cumsum() - sizes, sizes // 2
    early = np.concatenate([start + np.arange(half) for start, half in zip(starts, halves, strict=True)])
    first, second = segments[early], segments[early + (sizes - halves).repeat(halves)]
    mean = (_column_means(first) + _column_means(second)) / 2
    variance = (_column_means(first * first) + _column_means(second * second)) / 2 - mean**2 + 1e-12
    correlation = (_column_means(first * second) - mean**2) / variance
    seen = np.bincount(first.indices, minlength=len(mean))
    shrunk = (correlation * seen + _PRIOR_CORRELATION * _PRIOR_SEGMENTS) / (seen + _PRIOR_SEGMENTS)
    floor = np.median(variance[mean > 0]) if mean.any() else 1
    emphasis: Floats = np.sqrt(shrunk.clip(0.01, 0.9) / (variance + floor)).astype(np.float32)
    return emphasis


def _cohort(spec: VerifierSpec, space: Space, profiles: sparse.csr_array) -> Array:
    """Small pools of random writers. Large ones or clusters of similar ones misjudge how a text's cosines spread."""
    size = min(spec.cohort, profiles.shape[0] // spec.pool)
    if size < _FEWEST_MEMBERS:
        raise InvalidInputError(f"There are too few authors to pool them in groups of {spec.pool}.", "recipe")
    chosen = np.sort(np.random.default_rng(0).permutation(profiles.shape[0])[: size * spec.pool])
    members = (_means(np.arange(len(chosen)) % size, np.ones(len(chosen))) @ profiles[chosen]).toarray()
    directions = space.directions(members).vectors
    peaks = np.maximum.reduceat(np.abs(directions), space.edges[:-1], axis=1).repeat(np.diff(space.edges), axis=1)
    levels: Array = np.rint(127 * directions / np.maximum(peaks, 1e-12)).astype(np.int8)
    return levels


def _detector(own: sparse.csr_array, other: sparse.csr_array) -> Floats:
    is_other = np.arange(own.shape[0] + other.shape[0]) >= own.shape[0]
    fit = LogisticRegression(solver="liblinear", dual=True, tol=0.1, class_weight="balanced", random_state=0)
    weights: Floats = fit.fit(sparse.vstack([own, other]), is_other).coef_[0]
    return weights
