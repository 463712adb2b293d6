"""The candidates as a verifier's measure of style sees them. Unlike their own model, it knows how others write."""

from collections.abc import Sequence

import numpy as np

from whowrote.analysis.attribution.observation import Comparison, LeftOut, Scores
from whowrote.analysis.attribution.ridge import fit_ridge
from whowrote.analysis.verification.style.measure import Profiles, compare, unit
from whowrote.analysis.verification.style.scorer import StyleScorer
from whowrote.arrays import Floats, Ints
from whowrote.features.counts import Counts
from whowrote.features.extractor import Extractor
from whowrote.text.passage import Passage

# A choice: an embedding has few dimensions, so it needs more than the n-grams do.
_RIDGE = 1.0
_PIECES_AT_ONCE = 200
# Tuned. Between the genre scores of two candidates.
_OTHER_GENRE = 0.65


class CandidateStyles:
    """`passages` are the known pieces, each with its candidate in `truth`."""

    def __init__(
        self, extractor: Extractor, scorer: StyleScorer, passages: Sequence[Passage], truth: Ints, groups: Ints
    ) -> None:
        self._extractor, self._scorer = extractor, scorer
        counts, members = [extractor.count([passage]) for passage in passages], np.eye(truth.max() + 1)[truth]
        own = [[counts[row] for row in np.flatnonzero(column)] for column in members.T]
        pooled = scorer.profiles([Counts.join(_spread(each, scorer.most_words.item(0))) for each in own])
        batches = (scorer.profiles(counts[n : n + _PIECES_AT_ONCE]) for n in range(0, len(counts), _PIECES_AT_ONCE))
        by_batch = ((batch.embeddings, scorer.genre_scores(batch)) for batch in batches)
        embeddings, genres = map(np.concatenate, zip(*by_batch, strict=True))
        shares = members / members.sum(axis=0)

        self._genres: Floats = shares.T @ genres
        self._distances = np.linalg.norm(self._genres[:, None] - self._genres, axis=-1)
        self._isolation = np.sort(self._distances, axis=1)[:, 1]
        chosen = [scorer.choose(_row(pooled, row)) for row in range(len(own))]
        self._is_vouched_for = np.array([is_vouched_for for _, is_vouched_for in chosen], float)
        self._populations = [
            (population, np.array(rows), population.space.place(scorer.encoder, pooled))
            for population in scorer.populations.values()
            if (rows := [row for row, (each, _) in enumerate(chosen) if each is population])
        ]

        self._centre = np.mean([population.space.centre for population, _ in chosen], axis=0)
        vectors = self._vectors(embeddings)
        gram, apart = vectors @ vectors.T, (groups[:, None] != groups) * 1.0
        ridge = fit_ridge(gram, members, groups, _RIDGE)
        cosines = (gram * apart) @ members / np.maximum(apart @ members, 1)
        self._methods = {
            "embedding": (vectors.T @ ridge.duals, ridge.intercepts, LeftOut.of(ridge.left_out, truth)),
            "embedding_cosine": (vectors.T @ shares, np.zeros(len(own)), LeftOut.of(cosines, truth)),
        }

    def observe(self, passage: Passage) -> tuple[dict[str, Scores], Comparison]:
        scorer, profile = self._scorer, self._profile(passage)
        values, typicality, order = [], [], []
        for population, rows, known in self._populations:
            pairs = compare(known, population.space.place(scorer.encoder, profile), rows, np.zeros_like(rows))
            values.append(pairs.values)
            typicality.append(population.calibrator.typicality.z_scores(pairs.words, pairs.atypicality))
            order.append(rows)
        back, vector = np.concatenate(order).argsort(), self._vectors(profile.embeddings)[0]
        distances = np.linalg.norm(self._genres - scorer.genre_scores(profile), axis=1)
        return (
            {name: Scores(vector @ w + base, left_out) for name, (w, base, left_out) in self._methods.items()},
            Comparison(
                np.concatenate(values)[back],
                np.concatenate(typicality)[back],
                self._is_vouched_for,
                self._isolation,
                distances,
            ),
        )

    def differing_genres(self) -> dict[str, list[int]]:
        """The candidates by genre, or nothing unless two of different genres are also far apart."""
        own = self._genres.argmax(axis=1)
        if not (self._distances[own[:, None] != own] > _OTHER_GENRE).any():
            return {}
        return {self._scorer.genres[genre]: np.flatnonzero(own == genre).tolist() for genre in np.unique(own)}

    def _profile(self, passage: Passage) -> Profiles:
        return self._scorer.profiles([self._extractor.count([passage.sample(self._scorer.most_words.item(1))])])

    def _vectors(self, embeddings: Floats) -> Floats:
        """The views side by side, as one vector of length one."""
        return unit(unit(embeddings - self._centre).reshape(len(embeddings), -1).astype(np.float64))


def _spread(pieces: list[Counts], words: int) -> list[Counts]:
    """Evenly spaced pieces that have about `words` words in all."""
    share = min(words / max(sum(int(piece.words.sum()) for piece in pieces), 1), 1)
    return [pieces[n] for n in np.linspace(0, len(pieces) - 1, max(round(share * len(pieces)), 1)).round().astype(int)]


def _row(profiles: Profiles, row: int) -> Profiles:
    own = slice(row, row + 1)
    return Profiles([block[own] for block in profiles.blocks], profiles.embeddings[own], profiles.words[own])
