"""The scorer of the bundled verifiers: one measure of style, and a population of writers for each genre."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whowrote.analysis.grounds.usage import NOBODY, Usage, Writers
from whowrote.analysis.names import genre_name
from whowrote.analysis.verification.background import TextFeatures
from whowrote.analysis.verification.style.calibration import Mismatch, StyleCalibrator
from whowrote.analysis.verification.style.measure import (
    Encoder,
    Exposure,
    Placed,
    Profiles,
    StyleSpace,
    compare,
    count_matrix,
)
from whowrote.analysis.verification.weighing import Weighing, block_names, method_shares
from whowrote.arrays import Array, Floats, Ints
from whowrote.features.counts import Counts
from whowrote.features.extractor import FeatureSpec
from whowrote.learning.card import VerifierCard, VerifierValidation

# Smaller corrections are within what the population's own texts get. The first is in log10.
_NOTABLE_SHIFT, _NOTABLE_SUPPORT = 0.5, 0.6
# Tuned. Texts keep the least share of their population's support up to the first lead, all of it at the second, and
# more from there on. Below the last lead they are declined.
_LEADS, _LEAST_SUPPORT, _LEAST_LEAD = (0.15, 0.55), 0.3, -0.2
_SHOWING = {
    Exposure.NONE: "that show no content word",
    Exposure.LETTER_PAIR: "with two letters",
    Exposure.FRAGMENT: "with more letters, that function words have too",
    Exposure.CONTENT: "of content words",
}
# The corpora of mail have lost their greetings and sign-offs.
_WITHOUT_GREETINGS = ("work-email", "mailing-list")


@dataclass(frozen=True)
class Population:
    description: str
    space: StyleSpace
    calibrator: StyleCalibrator
    validation: VerifierValidation
    warnings: Sequence[str] = ()
    # For explanations only. A bundled population has statistics, and the user's own has texts.
    usage: Usage | Writers = NOBODY


class Nearest(NamedTuple):
    """`lead` is the population's genre score less the highest of any genre that has no population."""

    population: Population
    lead: float

    @property
    def support(self) -> float:
        """Strangers are more alike in a genre that is only near the population's, as in essays to one prompt."""
        return _LEAST_SUPPORT + (1 - _LEAST_SUPPORT) * max(self.lead - _LEADS[0], 0) / (_LEADS[1] - _LEADS[0])

    @property
    def calibrator(self) -> StyleCalibrator:
        own = self.population.calibrator
        return replace(own, support=np.minimum(own.support * self.support, 1))


@dataclass(frozen=True)
class Prior:
    """What holds in all genres, and stands in for what a few writers cannot show."""

    emphasis: Floats  # (features,)
    mean: Floats  # (features,): of the profiles.
    word_ranges: Ints  # (2, 2): the least and the most known, then questioned words.
    fusion: Floats  # The parameters of a `Fusion`, for values in standard deviations of strangers'.
    style: Floats  # The same, for the fusion of style alone.
    mismatch: Mismatch


@dataclass(frozen=True)
class StyleScorer:
    """`genre_weights`, (genres, features), score a profile for each of `genres`, of which only some have a population.

    `reference` is the user's own population, which then serves for every text. `attribution` has the weights with which
    attribution turns its scores into probabilities.
    """

    encoder: Encoder
    prior: Prior
    genres: list[str]
    genre_weights: Floats
    populations: Mapping[str, Population]
    attribution: Mapping[str, Array] = field(default_factory=dict)
    reference: Population | None = None

    @property
    def most_words(self) -> Ints:
        return self.prior.word_ranges[:, 1]

    def usage_of(self, description: str) -> Usage:
        """Of the population that an answer names. Before the genre is known, it names no single one."""
        populations = [self.reference] if self.reference else self.populations.values()
        usage = next((each.usage for each in populations if each.description == description), NOBODY)
        usage = usage.usage if isinstance(usage, Writers) else usage
        mail = (each.description for genre, each in self.populations.items() if genre in _WITHOUT_GREETINGS)
        return replace(usage, uncounted=("greeting",)) if description in mail else usage

    def profiles(self, texts: Sequence[Counts]) -> Profiles:
        words = np.array([text.words.sum() for text in texts])
        return self.encoder.profiles(count_matrix(texts, len(self.encoder.rarity)), words)

    def genre_scores(self, profiles: Profiles) -> Floats:
        """(texts, genres)."""
        pairs = zip(self.encoder.blocks, profiles.blocks, strict=True)
        scores: Floats = np.sum([block @ self._genre_columns[own] for own, block in pairs], axis=0)
        return scores

    @cached_property
    def _genre_columns(self) -> Floats:
        return np.ascontiguousarray(self.genre_weights.T, np.float32)

    def rank(self, genre_scores: Floats, words: Ints) -> list[Nearest]:
        """The populations, from the one that some texts are most like. The longer texts count more."""
        if self.reference:
            return [Nearest(self.reference, np.inf)]
        scores = dict(zip(self.genres, np.average(genre_scores, 0, np.sqrt(words.clip(min=1))).tolist(), strict=True))
        rival = max((score for each, score in scores.items() if each not in self.populations), default=0)
        ranked = sorted(self.populations, key=lambda genre: -scores[genre])
        return [Nearest(self.populations[genre], scores[genre] - rival) for genre in ranked]

    def weigh(self, spec: FeatureSpec, card: VerifierCard, known: TextFeatures, questioned: TextFeatures) -> Weighing:
        """Against the nearest population or, if the texts are too unlike its writers, the next."""
        profiles = self.profiles([known.counts, questioned.counts])
        first, *others = self.rank(genre_scores := self.genre_scores(profiles), profiles.words)
        found = self._against(first, spec, profiles, genre_scores)
        if found.is_answered or not others:
            return found
        second = self._against(others[0], spec, profiles, genre_scores)
        return second if second.is_answered else found

    def _against(self, nearest: Nearest, spec: FeatureSpec, profiles: Profiles, genre_scores: Floats) -> Weighing:
        population = nearest.population
        placed = population.space.place(self.encoder, profiles)
        pair = compare(placed, placed, np.array([0]), np.array([1]))
        ratio = nearest.calibrator.ratios(pair)
        factor, shift = ratio.factors.item(), ratio.shifts.item()
        is_answered = nearest.lead > _LEAST_LEAD and ratio.is_answered.item()
        weights = factor * ratio.weights[0]
        values, slopes = self._linear_form(population.space, profiles, placed, weights)
        warnings = [*population.warnings]
        if is_answered and shift > _NOTABLE_SHIFT:
            warnings.append(
                "The texts lean away from the reference population, which alone can make them alike. The score was "
                f"therefore lowered by {shift:.2g}. Reference writers who are more like the suspect would say more."
            )
        if is_answered and ratio.scores.item() > 0 and nearest.support < _NOTABLE_SUPPORT:
            warnings.append(
                "The texts are only partly like the population's genre, where strangers can be more alike. The score "
                f"was therefore multiplied by {nearest.support:.2g}. Reference writers like the suspect would say more."
            )
        if not self.reference and len(set(own := genre_scores.argmax(axis=1).tolist())) > 1:
            warnings.append(
                f"The known texts read as {genre_name(self.genres[own[0]])}, and the questioned one is more like "
                f"{genre_name(self.genres[own[1]])}. One writer's texts of two genres can pass for two writers'."
            )
        return Weighing(
            population=population.description,
            validation=population.validation,
            is_answered=is_answered,
            base=factor * (ratio.constants.item() - shift),
            methods=method_shares(self._methods(spec), pair.values[0], weights),
            values=values,
            slopes=slopes,
            warnings=warnings,
        )

    def _methods(self, spec: FeatureSpec) -> list[tuple[str, str]]:
        names, blocks = block_names(spec), zip(self.encoder.families, self.encoder.exposures, strict=True)
        parts = [f"{names[family]} {_SHOWING[exposure]}" for family, exposure in blocks]
        learned = "all features but those of content words", "the features of content words"
        return [("similarity", f"The cosine of the departures from the population in {part}.") for part in parts] + [
            ("style", f"The cosine in a learned projection of {part}, in standard deviations of the cohort's.")
            for part in learned
        ]

    def _linear_form(
        self, space: StyleSpace, profiles: Profiles, placed: Placed, weights: Floats
    ) -> tuple[Floats, Floats]:
        """The second text's departure from the population in each feature, and the score's slope in it."""
        encoder, values, slopes = self.encoder, [], []
        by_block, by_view = np.split(weights, [len(encoder.blocks)])
        lengths = np.linalg.norm(encoder.project(profiles.blocks)[1], axis=-1)
        lengths *= np.linalg.norm(profiles.embeddings[1] - space.centre, axis=-1)
        by_view = by_view * (0.5 / placed.spreads).sum(axis=0) / np.maximum(lengths, 1e-9)
        for block, (own, view) in enumerate(zip(encoder.blocks, encoder.views, strict=True)):
            emphasis = space.emphasis[own].astype(np.float64)
            usual = np.einsum("tc,cf->tf", placed.along[:, block], space.centres[:, own].astype(np.float32))
            known, questioned = placed.weighted[block].toarray() - usual
            learned = np.einsum("fw,w->f", encoder.projection[own], placed.embeddings[0, view].astype(np.float32))
            values.append(questioned / emphasis)
            slopes.append(
                by_block[block] * known * emphasis / placed.lengths[:, block].prod() + by_view[view] * learned
            )
        return np.concatenate(values), np.concatenate(slopes)
