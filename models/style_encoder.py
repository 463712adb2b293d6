"""Learns the projection of the measure of style, by a contrastive loss (InfoNCE) on writers of many genres.

Each writer's known side must pick out their own questioned side among those of other writers of the same genre, so
nothing is gained by knowing the genre.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.special import softmax

from whowrote.analysis.verification.style.measure import Encoder, Exposure, tf_idf_blocks, unit
from whowrote.analysis.verification.style.writings import Writings
from whowrote.arrays import Floats, Ints
from whowrote.features.extractor import Extractor, FeatureSpec
from whowrote.features.family import Family, NameList
from whowrote.text.passage import Passage

# Tuned on writers who are neither trained nor tested on.
WIDTH, STEPS, WRITERS_A_STEP = 128, 300, 480
DROPOUT, TEMPERATURE, RATE, DECAY = 0.65, 0.1, 0.02, 1.0
# Rare features get shorter steps than Adam would give them. A weight is stored as one of these levels either way.
_FLOOR, _LEVELS = 0.3, 31
_KNOWN_SIZES = (1, 2, 3, 4, 6)
# The vocabulary is the best part of one that is this much larger.
_SURPLUS = 2


def exposures_of(family: Family, language: str) -> Ints:
    def exposure(name: str) -> Exposure:
        if family.is_topic(name, language):
            return Exposure.CONTENT
        letters = sum(map(str.isalpha, name)) if family.spec.family == "char" else 0
        return Exposure(min(max(letters - 1, 0), Exposure.FRAGMENT))

    return np.array([exposure(name) for name in family.names])


def learn_vocabulary(spec: FeatureSpec, language: str, genres: Sequence[Sequence[Passage]]) -> Extractor:
    """The features with the highest geometric mean of frequencies over the genres, in order of exposure."""
    families = [family.model_copy(update={"max_features": _SURPLUS * family.max_features}) for family in spec.families]
    wide = Extractor.learn(spec.model_copy(update={"families": families}), [[w] for genre in genres for w in genre])
    evenness = sum(
        np.log((np.bincount(wide.count(writers).features, minlength=len(wide)) + 0.5) / len(writers))
        for writers in genres
    )
    names = []
    for family, block, first in zip(spec.families, wide.blocks, wide.edges, strict=False):
        kept = np.argsort(-evenness[first : first + len(block.names)], kind="stable")[: family.max_features]
        kept = kept[np.lexsort([kept, exposures_of(block, language)[kept]])]
        names.append(NameList.of(block.names[position] for position in kept.tolist()))
    return Extractor.from_names(spec, names)


def fit_encoder(extractor: Extractor, language: str, genres: Sequence[Writings]) -> Encoder:
    random, features = np.random.default_rng(0), len(extractor)
    kinds = [(n, each) for n, family in enumerate(extractor.blocks) for each in exposures_of(family, language)]
    blocks, firsts = np.unique(kinds, axis=0, return_index=True)
    shares = [np.bincount(genre.counts.indices, minlength=features) / len(genre.words) for genre in genres]
    rarity = (1 - np.log(np.mean(shares, axis=0) + 1e-5)).astype(np.float16)
    weights = random.standard_normal((features, WIDTH), np.float32) * 0.02
    encoder = Encoder(np.append(firsts, features), *blocks.T, rarity, weights, np.ones(features, np.float32))
    views = encoder.views
    sizes = np.sqrt([len(genre.comparable) for genre in genres])
    sizes = np.minimum(sizes * WRITERS_A_STEP / sizes.sum(), sizes**2).astype(int)
    momentum, scale = np.zeros_like(weights), np.zeros(features, np.float32)
    for step in range(STEPS):
        batch = tf_idf_blocks(_batch(genres, sizes, random), rarity, encoder.blocks)
        sums = np.zeros((2 * sizes.sum(), views.max() + 1, WIDTH), np.float32)
        for view, own, block in zip(views, encoder.blocks, batch, strict=True):
            sums[:, view] += block @ weights[own]
        errors = np.concatenate([_gradient(part) for part in np.split(sums, 2 * sizes.cumsum()[:-1])])
        # AdamW with one scale for each feature, and a rate that falls to nothing.
        rate = np.float32(RATE * min((step + 1) / 20, 1 - step / STEPS))
        for view, own, block in zip(views, encoder.blocks, batch, strict=True):
            gradient = block.T @ np.ascontiguousarray(errors[:, view])
            scale[own] += (np.einsum("fw,fw->f", gradient, gradient) / WIDTH - scale[own]) / min(step + 1, 50)
            gradient *= (0.3 * rate / (np.sqrt(scale[own]) + _FLOOR * np.sqrt(scale[own].mean())))[:, None]
            momentum[own] *= 0.7
            momentum[own] += gradient
            weights[own] *= 1 - DECAY * rate
            weights[own] -= momentum[own]
    steps = (np.maximum(np.abs(weights).max(axis=1), 1e-4) / _LEVELS).astype(np.float32)
    return replace(encoder, levels=np.rint(weights / steps[:, None]).astype(np.int8), steps=steps)


def _batch(genres: Sequence[Writings], sizes: Ints, random: np.random.Generator) -> sparse.csr_array:
    """For each genre, its writers' known sides and then their questioned sides, with features dropped at random."""
    parts = []
    for genre, size in zip(genres, sizes, strict=True):
        known, questioned = genre.draw(random.choice(genre.comparable, size, replace=False), _KNOWN_SIZES, random)
        parts.append(genre.pool([rows[:8] for rows in known.rows + questioned.rows])[0])
    counts = sparse.vstack(parts, format="csr")
    counts.data *= random.random(counts.nnz, np.float32) >= DROPOUT
    counts.eliminate_zeros()
    return counts


def _gradient(sums: Floats) -> Floats:
    """Of one genre's loss, by its projections, (2 * writers, views, width). They are centred as in a comparison."""
    sums = sums.transpose(1, 0, 2)
    centred = (directions := unit(sums)) - directions.mean(axis=1, keepdims=True)
    known, questioned = np.split(embeddings := unit(centred), 2, axis=1)
    logits = known @ questioned.transpose(0, 2, 1) / TEMPERATURE
    errors = softmax(logits, axis=1) + softmax(logits, axis=2) - 2 * np.eye(logits.shape[1], dtype=np.float32)
    gradient = np.concatenate([errors @ questioned, errors.transpose(0, 2, 1) @ known], axis=1)
    gradient = _through_unit(gradient, embeddings, centred)
    return _through_unit(gradient - gradient.mean(axis=1, keepdims=True), directions, sums).transpose(1, 0, 2)


def _through_unit(gradient: Floats, directions: Floats, vectors: Floats) -> Floats:
    along = (gradient * directions).sum(axis=-1, keepdims=True)
    return (gradient - along * directions) / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)
