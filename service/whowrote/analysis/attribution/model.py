"""Linear models of the candidates in one language, with what their own texts score when they are left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from whowrote.analysis.attribution.known import Indexed, cut_pieces
from whowrote.analysis.attribution.observation import Amounts, LeftOut, Observation, Scores
from whowrote.analysis.attribution.ridge import fit_ridge
from whowrote.analysis.attribution.style import CandidateStyles
from whowrote.analysis.verification.model import Verifier
from whowrote.analysis.verification.style.scorer import StyleScorer
from whowrote.arrays import Floats
from whowrote.errors import InvalidInputError
from whowrote.features.counts import Counts
from whowrote.features.extractor import Extractor, FeatureSpec
from whowrote.features.families import FAMILIES
from whowrote.features.family import FamilySpec
from whowrote.learning.learners.linear import LinearScorer
from whowrote.learning.learners.matrices import gram_matrix, rarities, tf_idf_matrix
from whowrote.learning.learners.scorer import ExplainedScores, Terms
from whowrote.text.passage import Texture
from whowrote.text.text import Form, Text

# The dual problem inverts a square matrix with a row for each piece.
_MOST_PIECES, _MOST_PIECES_EACH = 2000, 150
_FEWEST_WORDS = 8
_FEATURES_A_BLOCK = 50_000
# Tuned, as were the weights of the n-grams' blocks, on the PAN 2018 and 2019 problems.
_IDF_POWER, _RIDGE = 0.75, 0.03
_FAMILIES = [
    FamilySpec(family="word", max_features=_FEATURES_A_BLOCK),
    FamilySpec(family="word", shortest=2, longest=2, max_features=_FEATURES_A_BLOCK),
    FamilySpec(family="char", longest=3, max_features=_FEATURES_A_BLOCK),
    FamilySpec(family="distorted", longest=5, max_features=_FEATURES_A_BLOCK),
    FamilySpec(family="function"),
]
# The main regression's weights for those blocks. Printed works also have one for each of the last two.
_NGRAMS = (1, 0.7, 1.4, 1.4, 0)
_OF_PRINTED = {"distorted": 3, "function": 4}
# Tuned. Added to each feature's variance within candidates, as a share of the block's mean variance.
_VARIANCE_FLOOR = 0.3


def _feature_spec(language: str, form: Form) -> FeatureSpec:
    """Names are masked, because the known and the questioned texts are seldom about the same people."""
    families = _FAMILIES if FAMILIES["distorted"].reads(language) else _FAMILIES[:3]
    return FeatureSpec(form=form, mask_names=True, segment_words=800, families=families).for_languages([language])


def _fisher_weights(block: sparse.csr_matrix, members: Floats) -> Floats:
    """The root of each feature's variance between candidates over that within them, keeping the pieces' mean length.

    It favours what a writer does in every work over what the subject of one work calls for.
    """
    shares, squares = members / members.sum(axis=0), np.asarray(block.power(2).mean(axis=0)).ravel()
    means = block.T @ shares
    within = np.maximum(squares - np.square(means) @ members.mean(axis=0), 0)
    floor = _VARIANCE_FLOOR * within.mean() + 1e-12
    weights: Floats = np.sqrt((means.var(axis=1) + floor / len(members)) / (within + floor))
    return weights / max(weights @ squares, 1e-12)


@dataclass(frozen=True)
class CandidateModel:
    """One-against-rest ridge regressions on tf-idf vectors, and the mean cosine with each candidate's pieces.

    `highest_texture` has the highest rates of syntax, numbers and repetition in any piece.
    """

    labels: list[str]
    extractor: Extractor
    methods: Mapping[str, tuple[LinearScorer, LeftOut]]
    styles: CandidateStyles | None
    known: Amounts
    highest_texture: Texture

    @classmethod
    def fit(cls, candidates: Mapping[str, Sequence[Indexed]], language: str, verifier: Verifier, form: Form) -> Self:
        spec, labels = _feature_spec(language, form), sorted(candidates)
        most = min(_MOST_PIECES // len(labels), _MOST_PIECES_EACH)
        pieces = [cut_pieces(spec, candidates[label], most) for label in labels]
        if any(sum(passage.words for passage in own.passages) < _FEWEST_WORDS for own in pieces):
            raise InvalidInputError("A candidate's texts are little more than greetings. Add more.", "candidates")
        passages = [passage for own in pieces for passage in own.passages]
        extractor = Extractor.learn(spec, [own.passages for own in pieces])
        if not len(extractor):
            raise InvalidInputError("The known texts have nothing in common to compare. Add more.", "candidates")
        counts, sizes = extractor.count(passages), np.array([len(own.passages) for own in pieces])
        truth = np.arange(len(labels)).repeat(sizes)
        groups = np.unique([truth, np.concatenate([own.groups for own in pieces])], axis=1, return_inverse=True)[1]
        members, rarity = np.eye(len(labels))[truth], rarities(counts, len(extractor), _IDF_POWER)
        matrix, edges = tf_idf_matrix(counts, rarity, np.ones(len(extractor), np.float32)), extractor.edges

        def scorer(emphasis: Floats, by_piece: Floats, intercepts: Floats) -> LinearScorer:
            weights = (matrix.T @ by_piece.astype(np.float32)) * emphasis[:, None]
            return LinearScorer.quantise(rarity, weights, intercepts)

        def regress(emphasis: Floats) -> tuple[Floats, tuple[LinearScorer, LeftOut]]:
            """`emphasis` is each feature's weight in the inner product of two pieces."""
            used = emphasis.nonzero()[0]
            gram = gram_matrix(matrix[:, used] @ sparse.diags(np.sqrt(emphasis[used], dtype=np.float32)))
            ridge = fit_ridge(gram, members, groups, _RIDGE)
            return gram, (scorer(emphasis, ridge.duals, ridge.intercepts), LeftOut.of(ridge.left_out, truth))

        squares = np.square(_NGRAMS[: len(extractor.blocks)], dtype=np.float32)
        gram, ngrams = regress(shares := (squares / squares.sum()).repeat(np.diff(edges)))
        apart = (groups[:, None] != groups) * 1.0
        cosines = LeftOut.of((gram * apart) @ members / np.maximum(apart @ members, 1), truth)
        methods = {"ngrams": ngrams, "cosine": (scorer(shares, members / sizes, np.zeros(len(labels))), cosines)}
        for name, block in _OF_PRINTED.items() if form == "literary" else ():
            emphasis, own = np.zeros(len(extractor), np.float32), slice(*edges[block : block + 2])
            emphasis[own] = _fisher_weights(matrix[:, own], members)
            methods[name] = regress(emphasis)[1]

        styles = None
        if language in verifier.languages and isinstance(verifier.scorer, StyleScorer):
            styles = CandidateStyles(verifier.extractor, verifier.scorer, passages, truth, groups)
        words = np.bincount(truth, counts.words).astype(int)
        known = Amounts(words, words / sizes, np.array([own.is_divided for own in pieces], float))
        highest_texture = Texture(*np.max([passage.texture for passage in passages], axis=0).tolist())
        return cls(labels, extractor, methods, styles, known, highest_texture)

    @property
    def is_printed(self) -> bool:
        return self.extractor.spec.form == "literary"

    def observe(self, text: Text, counts: Counts) -> Observation:
        scores = {name: Scores(own.weigh(counts).scores, left_out) for name, (own, left_out) in self.methods.items()}
        by_style, comparison = self.styles.observe(self.extractor.spec.read(text)) if self.styles else ({}, None)
        return Observation(scores | by_style, int(counts.words.sum()), self.known, comparison)

    def weigh(self, counts: Counts, shares: Mapping[str, float]) -> ExplainedScores:
        """A weighted sum of regressions. They read the same values, so it is linear in those too."""
        parts = [(share, self.methods[name][0].weigh(counts)) for name, share in shares.items()]

        def terms(label: int) -> Terms:
            own = [(share, part.terms(label)) for share, part in parts]
            features, values = own[0][1].features, own[0][1].values
            weights = np.sum([share * np.asarray(each.weights, float) for share, each in own], axis=0)
            return Terms(sum(share * each.base for share, each in own), features, values, values * weights, weights)

        return ExplainedScores(np.sum([share * part.scores for share, part in parts], axis=0), terms)
