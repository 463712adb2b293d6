"""The candidates as a verifier's measure of style sees them. Unlike their own model, it knows how others write."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from whowrote.analysis.attribution.observation import Comparison, LeftOut, Scores
from whowrote.analysis.attribution.ridge import fit_ridge
from whowrote.analysis.verification.style.measure import Placed, Profiles, StyleSpace, compare, unit
from whowrote.analysis.verification.style.scorer import StyleScorer
from whowrote.arrays import Floats, Ints
from whowrote.features.counts import Counts
from whowrote.features.extractor import Extractor
from whowrote.learning.learners.scorer import ExplainedScores, Terms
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
        self.extractor, self._scorer = extractor, scorer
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
        by_row = zip(scorer.genre_scores(pooled)[:, None], pooled.words[:, None], strict=True)
        chosen = [scorer.rank(*row)[0] for row in by_row]
        self._leads = np.array([each.lead for each in chosen])
        self._supports = np.minimum([each.support for each in chosen], 1)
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
        parts, order = [], []
        for population, rows, known in self._populations:
            pairs = compare(known, population.space.place(scorer.encoder, profile), rows, np.zeros_like(rows))
            ratios = replace(population.calibrator, support=self._supports[rows]).ratios(pairs)
            typicality = population.calibrator.typicality.z_scores(pairs.words, pairs.atypicality)
            parts.append((pairs.values, ratios.scores, typicality))
            order.append(rows)
        back, vector = np.concatenate(order).argsort(), self._vectors(profile.embeddings)[0]
        values, log10_lrs, typicality = (np.concatenate(each)[back] for each in zip(*parts, strict=True))
        distances = np.linalg.norm(self._genres - scorer.genre_scores(profile), axis=1)
        return (
            {name: Scores(vector @ w + base, left_out) for name, (w, base, left_out) in self._methods.items()},
            Comparison(values, log10_lrs, typicality, self._leads, self._isolation, distances),
        )

    def weigh(self, passage: Passage, weights: Mapping[str, float], scores: Floats) -> ExplainedScores:
        """Divides `scores`, the weighted sums of the embedding's and the departures', among the text's features.

        With its norms held fixed, each is linear in the text's profile. What centring takes off is the base.
        """
        encoder, profile = self._scorer.encoder, self._profile(passage)
        pairs = list(zip(encoder.blocks, profile.blocks, strict=True))
        features = np.concatenate([own.start + block.indices for own, block in pairs])
        values = np.concatenate([block.data for _, block in pairs]).astype(np.float64)
        views = encoder.views.repeat([block.nnz for _, block in pairs])
        lengths = np.linalg.norm(encoder.project(profile.blocks)[0], axis=-1)
        lengths *= np.linalg.norm(profile.embeddings[0] - self._centre, axis=-1) * np.sqrt(len(lengths))
        slopes = np.zeros((len(scores), len(features)))
        for view, own in enumerate(np.split(self._methods["embedding"][0], len(lengths))):
            projection = encoder.projection[features[views == view]]
            slopes[:, views == view] = weights["embedding"] * (projection @ own).T / max(lengths[view], 1e-9)
        for population, rows, known in self._populations:
            slopes[rows] += weights["departure"] * self._cosine_slopes(population.space, known, profile)[rows]

        def terms(label: int) -> Terms:
            contributions = values * slopes[label]
            return Terms(scores.item(label) - contributions.sum(), features, values, contributions, slopes[label])

        return ExplainedScores(scores, terms)

    def _cosine_slopes(self, space: StyleSpace, known: Placed, profile: Profiles) -> Floats:
        """(candidates, the text's features). A departure is orthogonal to the centres, so the text keeps its own."""
        lengths, slopes = known.lengths * space.place(self._scorer.encoder, profile).lengths, []
        for number, (own, block) in enumerate(zip(self._scorer.encoder.blocks, profile.blocks, strict=True)):
            features = own.start + block.indices
            usual = known.along[:, number] @ space.centres[:, features].astype(np.float32)
            departures = known.weighted[number][:, block.indices].toarray() - usual
            slopes.append(departures * space.emphasis[features] / lengths[:, [number]])
        return np.hstack(slopes)

    def differing_genres(self) -> dict[str, list[int]]:
        """The candidates by genre, or nothing unless two of different genres are also far apart."""
        own = self._genres.argmax(axis=1)
        if not (self._distances[own[:, None] != own] > _OTHER_GENRE).any():
            return {}
        return {self._scorer.genres[genre]: np.flatnonzero(own == genre).tolist() for genre in np.unique(own)}

    def _profile(self, passage: Passage) -> Profiles:
        return self._scorer.profiles([self.extractor.count([passage.sample(self._scorer.most_words.item(1))])])

    def _vectors(self, embeddings: Floats) -> Floats:
        """The views side by side, as one vector of length one."""
        return unit(unit(embeddings - self._centre).reshape(len(embeddings), -1).astype(np.float64))


def _spread(pieces: list[Counts], words: int) -> list[Counts]:
    """Evenly spaced pieces that have about `words` words in all."""
    share = min(words / max(sum(int(piece.words.sum()) for piece in pieces), 1), 1)
    return [pieces[n] for n in np.linspace(0, len(pieces) - 1, max(round(share * len(pieces)), 1)).round().astype(int)]
