"""What the methods of attribution find in a questioned text, and in the known ones when those are left out."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from whowrote.arrays import Flags, Floats, Ints

_VIEWS = 2


@dataclass(frozen=True)
class LeftOut:
    """How a method scores the known pieces without their group. To other candidates, a piece is a stranger's."""

    own: Floats  # (candidates,): the mean score of a candidate's own pieces.
    others: Floats  # (candidates,): that of the other candidates' pieces.
    own_spread: float  # The standard deviation of target scores, about `own`.
    other_spread: float  # That of non-target scores, about `others`.
    accuracy: float  # Balanced over the candidates.

    @classmethod
    def of(cls, scores: Floats, truth: Ints) -> Self:
        """`scores` is (pieces, candidates)."""
        is_same = np.eye(scores.shape[1], dtype=bool)
        is_own = is_same[truth]
        shares = is_own / is_own.sum(axis=0)
        means = shares.T @ scores
        own, others = means.diagonal(), means.mean(axis=0, where=~is_same)
        return cls(
            own,
            others,
            float(np.std((scores - own)[is_own])),
            float(np.std((scores - others)[~is_own])),
            float(((scores.argmax(axis=1) == truth) @ shares).mean()),
        )


class Scores(NamedTuple):
    """One method's score of a text for each candidate."""

    values: Floats
    left_out: LeftOut


@dataclass(frozen=True)
class Amounts:
    """How much is known of each candidate."""

    words: Ints
    piece_words: Floats  # The mean length of a piece.
    is_divided: Floats  # 1 if parts of one text or group stand in for groups.


@dataclass(frozen=True)
class Comparison:
    """A text against each candidate's pooled writing, by the measure of style. Arrays begin with (candidates,)."""

    values: Floats  # As `measure.compare` gives them, in the population of the candidate's genre.
    ratios: Floats  # The verifier's log10 ratio there, without its bound and that population's own discount.
    typicality: Floats  # (candidates, 2, measures): z-scores of the known and the questioned side there.
    leads: Floats  # Above 0 if the candidate's genre has a population of its own.
    isolation: Floats  # The distance in genre to the nearest other candidate.
    genre_distances: Floats  # The same to the text.

    @property
    def is_vouched_for(self) -> Flags:
        return self.leads > 0

    @property
    def departures(self) -> Floats:
        """The sum of the blocks' cosines."""
        total: Floats = self.values[:, :-_VIEWS].sum(axis=1)
        return total


@dataclass(frozen=True)
class Observation:
    """`scores` is by method. Only a language with a measure of style has a `comparison`."""

    scores: Mapping[str, Scores]
    words: int
    known: Amounts
    comparison: Comparison | None
