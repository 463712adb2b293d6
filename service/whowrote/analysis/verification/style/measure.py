"""Texts as vectors of style, and the scores of pairs of them against a population of writers.

A text's profile x is sublinear tf-idf, with each block of length one. It is compared in two ways, and both are
bilinear in the two profiles, so each feature's contribution is exact:

    departure  u = (I - C'C) (x * emphasis)     one cosine a block; C spans the population's mean profiles
    embedding  e = unit(unit(x W) - centre)     one cosine a view; W is learnt from many writers in many genres
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from whowrote.analysis.verification.calibration import Pairs
from whowrote.arrays import Array, Flags, Floats, Ints
from whowrote.features.counts import Counts

# How many of the cohort a text's level is measured on: a share of it, and at least so many.
_NEAREST_SHARE, _FEWEST_NEAREST = 0.25, 8
_ITSELF, _LEAST_SPREAD = 0.995, 0.06
PAIRS_AT_ONCE = 4000
_TINY = 1e-9


def count_matrix(texts: Sequence[Counts], features: int) -> sparse.csr_array:
    """A row for each text, with its segments added up."""
    counts, edges = Counts.join(texts), np.cumsum([0, *(len(text.features) for text in texts)])
    matrix = sparse.csr_array((counts.values, counts.features, edges), shape=(len(texts), features), copy=True)
    matrix.sum_duplicates()
    return matrix


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), _TINY)
    return scaled


class Exposure(IntEnum):
    """How much of a text's content words a feature can show. A family has a block for each that it has."""

    NONE = 0
    LETTER_PAIR = 1
    FRAGMENT = 2
    CONTENT = 3


class Profiles(NamedTuple):
    """`blocks` has a (texts, features of the block) matrix for each block. `embeddings` is (texts, views, width)."""

    blocks: list[sparse.csr_array]
    embeddings: Floats
    words: Ints


@dataclass(frozen=True)
class Encoder:
    """W = `levels` * `steps`[:, None]. A view projects only its own blocks."""

    edges: Ints  # (blocks + 1,): where each block of features begins.
    families: Ints  # (blocks,): the position of each block's family in the recipe.
    exposures: Ints  # (blocks,)
    rarity: Floats  # (features,)
    levels: Array  # (features, width), in 8 bits.
    steps: Floats  # (features,)

    @property
    def blocks(self) -> list[slice]:
        return [slice(start, end) for start, end in pairwise(self.edges.tolist())]

    @property
    def views(self) -> Ints:
        """The view of each block. The second has the content words."""
        return np.where(self.exposures == Exposure.CONTENT, 1, 0)

    @property
    def is_style(self) -> Flags:
        """Which of a pair's values a shared subject hardly moves."""
        return np.append(self.exposures == Exposure.NONE, [True, False])

    def profiles(self, counts: sparse.csr_array, words: Ints) -> Profiles:
        blocks = tf_idf_blocks(counts, self.rarity, self.blocks)
        return Profiles(blocks, unit(self.project(blocks)), words)

    def project(self, blocks: Sequence[sparse.csr_array]) -> Floats:
        sums = np.zeros((blocks[0].shape[0], self.views.max() + 1, self.levels.shape[1]), np.float32)
        for view, own, block in zip(self.views, self.blocks, blocks, strict=True):
            sums[:, view] += block @ self.projection[own]
        return sums

    @cached_property
    def projection(self) -> Floats:
        return self.levels * self.steps.astype(np.float32)[:, None]


def tf_idf_blocks(counts: sparse.csr_array, rarity: Floats, blocks: Sequence[slice]) -> list[sparse.csr_array]:
    found = []
    for own in blocks:
        block = counts[:, own]
        block.data = (1 + np.log(block.data)) * rarity[own].astype(np.float32)[block.indices]
        block.data /= np.maximum(np.sqrt(_row_sums(block, np.square(block.data))), _TINY).repeat(np.diff(block.indptr))
        found.append(block)
    return found


def _row_sums(matrix: sparse.csr_array, values: Floats) -> Floats:
    sums: Floats = np.add.reduceat(np.append(values, np.float32(0)), matrix.indptr[:-1]) * (np.diff(matrix.indptr) > 0)
    return sums


class Placed(NamedTuple):
    """Texts as one population sees them."""

    words: Ints
    weighted: list[sparse.csr_array]  # x * emphasis, for each block.
    along: Floats  # (texts, blocks, centres): its coordinates on the population's centres.
    lengths: Floats  # (texts, blocks): of what is left.
    embeddings: Floats  # (texts, views, width)
    levels: Floats  # (texts, views): the mean cosine with the nearest of the cohort.
    spreads: Floats  # (texts, views): the standard deviation of the cosines with all of it.
    measures: Floats  # (texts, measures): of how like the population a text is.


@dataclass(frozen=True)
class StyleSpace:
    """What is usual in one population."""

    emphasis: Floats  # (features,): high where a feature is consistent within a writer.
    centres: Floats  # (centres, features): orthonormal in each block. The mean profile depends on a text's length.
    contrast: Floats  # (features,): the direction from all genres' mean profile to this one's.
    centre: Floats  # (views, width)
    cohort: Floats  # (members, views, width): the embeddings of single writers.

    def place(self, encoder: Encoder, profiles: Profiles) -> Placed:
        weighted, coordinates, squares, contrasts = [], [], [], []
        for own, block in zip(encoder.blocks, profiles.blocks, strict=True):
            values = block.data * self.emphasis[own].astype(np.float32)[block.indices]
            weighted.append(sparse.csr_array((values, block.indices, block.indptr), shape=block.shape))
            coordinates.append(weighted[-1] @ self.centres[:, own].T.astype(np.float32))
            squares.append(_row_sums(block, np.square(values)))
            contrasts.append(block @ self.contrast[own].astype(np.float32))
        along = np.stack(coordinates, axis=1)
        usual = np.square(along).sum(axis=-1)
        lengths = np.sqrt(np.maximum(np.column_stack(squares) - usual, _TINY))
        embeddings = unit(departures := profiles.embeddings - self.centre)
        cosines = np.einsum("tvw,mvw->tvm", embeddings, self.cohort.astype(np.float32))
        # A text that the cohort holds is not its own neighbour.
        cosines[cosines > _ITSELF] = 0
        nearest = max(round(_NEAREST_SHARE * len(self.cohort)), _FEWEST_NEAREST)
        levels = -np.sort(-cosines, axis=-1)[..., :nearest].mean(axis=-1)
        spreads = np.maximum(cosines.std(axis=-1), _LEAST_SPREAD)
        members = np.eye(encoder.families.max() + 1, dtype=np.float32)[encoder.families]
        usualness = np.sqrt((usual @ members) / (np.square(lengths) @ members))
        measures = [np.sum(contrasts, axis=0), usualness, np.log(lengths.sum(axis=1))]
        measures += [levels, np.linalg.norm(departures, axis=-1)]
        return Placed(profiles.words, weighted, along, lengths, embeddings, levels, spreads, np.column_stack(measures))


def compare(known: Placed, questioned: Placed, rows: Ints, columns: Ints) -> Pairs:
    """The values are each block's cosine, then each view's with adaptive symmetric normalisation."""
    starts = range(0, len(rows), PAIRS_AT_ONCE)
    parts = (slice(start, start + PAIRS_AT_ONCE) for start in starts)
    return Pairs(
        np.concatenate([_values(known, questioned, rows[part], columns[part]) for part in parts]).astype(np.float64),
        np.column_stack([known.words[rows], questioned.words[columns]]).clip(min=1),
        np.stack([known.measures[rows], questioned.measures[columns]], axis=1).astype(np.float64),
    )


def _values(known: Placed, questioned: Placed, rows: Ints, columns: Ints) -> Floats:
    pairs = zip(known.weighted, questioned.weighted, strict=True)
    products = np.column_stack([first[rows].multiply(second[columns]).sum(axis=1) for first, second in pairs])
    products -= (known.along[rows] * questioned.along[columns]).sum(axis=-1)
    cosines = (known.embeddings[rows] * questioned.embeddings[columns]).sum(axis=-1)
    normalised = sum(
        (cosines - side.levels[at]) / side.spreads[at] / 2 for side, at in ((known, rows), (questioned, columns))
    )
    return np.hstack([products / (known.lengths[rows] * questioned.lengths[columns]), normalised])
