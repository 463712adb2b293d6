"""Two methods that judge a likeness by how like other writers the same texts are."""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whowrote.arrays import Floats
from whowrote.learning.verification.space import Directions, Space, products

_BUCKETS, _BUCKETS_A_ROUND = 16, 6
_ROUNDS, _IMPOSTORS_A_ROUND = 60, 10
_LEAST_SPREAD = 1e-4


class Similarity(NamedTuple):
    """By known text, questioned text and block. `values` is the cosine times `scales`, less the cohort's level."""

    values: Floats
    scales: Floats


@dataclass(frozen=True)
class Cohort:
    """`members` are directions in `space`: of one reference writer each, or of a few pooled."""

    space: Space
    members: Floats

    def similarity(self, known: Directions, questioned: Directions) -> Similarity:
        """Symmetric normalisation: each cosine as the mean of its z-scores among either text's with the cohort."""
        cosines = self._cosines(known.vectors, questioned.vectors) - known.errors[:, None] * questioned.errors
        of_known, of_questioned = (self._cosines(side.vectors, self.members) for side in (known, questioned))
        known_scale = 0.5 / np.maximum(of_known.std(axis=1), _LEAST_SPREAD)
        questioned_scale = 0.5 / np.maximum(of_questioned.std(axis=1), _LEAST_SPREAD)
        scales = known_scale[:, None] + questioned_scale
        levels = (of_known.mean(axis=1) * known_scale)[:, None] + of_questioned.mean(axis=1) * questioned_scale
        return Similarity(cosines * scales - levels, scales)

    def impostors(self, known: Directions, questioned: Directions) -> Floats:
        """The share of rounds in which the known text is the nearest (Koppel and Winter 2014).

        Each round has its own random part of the features and of the cohort.
        """
        own = _by_bucket(known.vectors, questioned.vectors) - products(known.errors, questioned.errors) / _BUCKETS
        others = _by_bucket(self.members, questioned.vectors)
        rivals = min(_IMPOSTORS_A_ROUND, len(self.members) // 2)
        wins = np.zeros(own.shape[1:])
        for turn in range(_ROUNDS):
            buckets = _shuffled(_BUCKETS, f"features {turn}")[:_BUCKETS_A_ROUND]
            chosen = _shuffled(len(self.members), f"impostors {turn}")[:rivals]
            wins += own[buckets].sum(axis=0) > others[np.ix_(buckets, chosen)].sum(axis=0).max(axis=0)
        return wins / _ROUNDS

    def _cosines(self, rows: Floats, others: Floats) -> Floats:
        return np.stack([products(rows[:, block], others[:, block]) for block in self.space.blocks], axis=-1)


def _by_bucket(rows: Floats, others: Floats) -> Floats:
    parts = (slice(first, None, _BUCKETS) for first in range(_BUCKETS))
    return np.stack([products(rows[:, part].copy(), others[:, part].copy()) for part in parts])


def _shuffled(size: int, seed: str) -> list[int]:
    """From a hash, because numpy may change its generators, and a stored model's answers must not."""
    draws = np.frombuffer(hashlib.shake_128(seed.encode()).digest(8 * size), "<u8")
    order: list[int] = draws.argsort(kind="stable").tolist()
    return order
