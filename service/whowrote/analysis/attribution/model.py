"""A linear model of the candidates in one language, with what their own texts score when they are left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg

from whowrote.analysis.attribution.calibration import CrossValidation, Observation
from whowrote.analysis.attribution.known import Indexed, cut_pieces
from whowrote.arrays import Floats, Ints
from whowrote.errors import InvalidInputError
from whowrote.features.counts import Counts
from whowrote.features.extractor import Extractor, FeatureSpec
from whowrote.features.families import FAMILIES
from whowrote.features.family import FamilySpec
from whowrote.learning.learners.linear import LinearScorer
from whowrote.learning.learners.matrices import gram_matrix, rarities, tf_idf_matrix, weights_of_blocks
from whowrote.learning.learners.scorer import ExplainedScores
from whowrote.text.passage import Texture

# The dual problem inverts a square matrix with a row for each piece.
_MOST_PIECES, _MOST_PIECES_EACH = 2000, 150
_FEATURES_A_BLOCK = 50_000
# Tuned, as were the blocks and their weights, which were chosen on the PAN 2018 and 2019 problems.
_IDF_POWER, _RIDGE = 0.75, 0.03


def _feature_spec(language: str) -> FeatureSpec:
    """Names are masked, because the known and the questioned texts are seldom about the same people."""
    families = [
        FamilySpec(family="word", max_features=_FEATURES_A_BLOCK),
        FamilySpec(family="word", shortest=2, longest=2, max_features=_FEATURES_A_BLOCK, weight=0.7),
        FamilySpec(family="char", longest=3, max_features=_FEATURES_A_BLOCK, weight=1.4),
    ]
    if FAMILIES["distorted"].reads(language):
        families.append(FamilySpec(family="distorted", longest=5, max_features=_FEATURES_A_BLOCK, weight=1.4))
    return FeatureSpec(form="layout", mask_names=True, segment_words=800, families=families).for_languages([language])


@dataclass(frozen=True)
class CandidateModel:
    """One-against-rest ridge regression on tf-idf vectors.

    `cosines` scores a text by its mean cosine with each candidate's pieces. `highest_texture` has the highest rates of
    syntax, numbers and repetition in any piece.
    """

    labels: list[str]
    extractor: Extractor
    scorer: LinearScorer
    cosines: LinearScorer
    validation: CrossValidation
    highest_texture: Texture

    @classmethod
    def fit(cls, candidates: Mapping[str, Sequence[Indexed]], language: str) -> Self:
        spec, labels = _feature_spec(language), sorted(candidates)
        most = min(_MOST_PIECES // len(labels), _MOST_PIECES_EACH)
        pieces = [cut_pieces(spec, candidates[label], most) for label in labels]
        passages = [passage for own in pieces for passage in own.passages]
        extractor = Extractor.learn(spec, [own.passages for own in pieces])
        if not len(extractor):
            raise InvalidInputError("The known texts have nothing in common to compare. Add more.", "candidates")
        counts, sizes = extractor.count(passages), np.array([len(own.passages) for own in pieces])
        truth = np.arange(len(labels)).repeat(sizes)
        groups = np.unique([truth, np.concatenate([own.groups for own in pieces])], axis=1, return_inverse=True)[1]

        rarity = rarities(counts, len(extractor), _IDF_POWER)
        block_weights = weights_of_blocks(extractor) / np.float32(np.linalg.norm([f.weight for f in spec.families]))
        matrix = tf_idf_matrix(counts, rarity, block_weights)
        gram, members = gram_matrix(matrix).astype(np.float64), np.eye(len(labels))[truth]
        duals, left_out = _ridge(gram, members, groups)

        def scorer(by_piece: Floats, intercepts: Floats) -> LinearScorer:
            weights = (matrix.T @ by_piece.astype(np.float32)) * block_weights[:, None]
            return LinearScorer.quantise(rarity, weights, intercepts)

        is_own, shares = members > 0, members / sizes
        # With more features than pieces, class weights do little, and a prolific candidate's scores run high.
        biases = (shares.T @ left_out).mean(axis=0)
        left_out -= biases
        apart = (groups[:, None] != groups) * 1.0
        cosines = (gram * apart) @ members / np.maximum(apart @ members, 1)
        words, own_scores = np.bincount(truth, counts.words).astype(int), left_out[is_own] @ shares
        others = (1 - members) * shares.sum(axis=1, keepdims=True) / (len(labels) - 1)
        validation = CrossValidation(
            words=words,
            piece_words=words / sizes,
            is_divided=np.array([own.is_divided for own in pieces], float),
            own_scores=own_scores,
            own_cosines=cosines[is_own] @ shares,
            other_cosines=(cosines * others).sum(axis=0),
            own_spread=float(np.std(left_out[is_own] - own_scores[truth])),
            other_spread=float(np.std(left_out[~is_own])),
            accuracy=float(((left_out.argmax(axis=1) == truth) @ shares).mean()),
        )
        highest_texture = Texture(*np.max([passage.texture for passage in passages], axis=0).tolist())
        by_ridge, by_cosine = scorer(duals, duals.sum(axis=0) - biases), scorer(shares, np.zeros(len(labels)))
        return cls(labels, extractor, by_ridge, by_cosine, validation, highest_texture)

    def observe(self, counts: Counts) -> tuple[ExplainedScores, Observation]:
        evidence, cosines = self.scorer.weigh(counts), self.cosines.weigh(counts).scores
        return evidence, Observation(evidence.scores, cosines, int(counts.words.sum()), self.validation)


def _ridge(gram: Floats, members: Floats, groups: Ints) -> tuple[Floats, Floats]:
    """Class-balanced kernel ridge regression: the duals, and the leave-one-group-out scores in closed form.

        A = (gram + 1 + diag(penalty))^-1,  duals = A Y,  left_out[g] = Y[g] - A[g, g]^-1 duals[g]

    `gram` is (pieces, pieces), and the one-hot `members`, Y and both results are (pieces, candidates). A piece's target
    is 1 for its own candidate, and its targets add up to 0. Adding one to the kernel fits intercepts.
    """
    pieces, classes = members.shape
    targets = (members * classes - 1) / (classes - 1)
    penalty = _RIDGE * (members @ members.sum(axis=0)) * classes / pieces
    inverse = linalg.inv(gram + 1 + np.diag(penalty))
    duals, left_out = inverse @ targets, targets.copy()
    for group in range(groups.max() + 1):
        own = np.flatnonzero(groups == group)
        left_out[own] -= np.linalg.solve(inverse[np.ix_(own, own)], duals[own])
    return duals, left_out
