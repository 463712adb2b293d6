"""What is usual in a population of writers, and its calibration. Quick enough to do for a single request."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from whowrote.analysis.verification.calibration import length_terms
from whowrote.analysis.verification.fitting.background import feature_weights
from whowrote.analysis.verification.fitting.calibration import empirical_bound, minimise_cllr
from whowrote.analysis.verification.fitting.trials import Trials
from whowrote.analysis.verification.fitting.validation import validate
from whowrote.analysis.verification.style.calibration import CentredFusion, StyleCalibrator, Typicality, powers
from whowrote.analysis.verification.style.measure import Encoder, Profiles, StyleSpace, compare, unit
from whowrote.analysis.verification.style.scorer import Population, Prior
from whowrote.analysis.verification.style.writings import Rows, Sides, Writings
from whowrote.arrays import Floats, Ints

# In threads. Eight is twice as likely, since a case has as much known text as can be found.
KNOWN_SIZES = (1, 2, 4, 8, 8, 20)
_MOST_MEMBERS, _MOST_WRITERS, _PARTS_A_WRITER = 300, 600, 12
_DIFFERENT_FOR_EACH_SAME = 4
# Tuned. A population's own feature weights count as much as the prior's when it has this many writers.
_PRIOR_WRITERS = 30
# Tuned. It holds a calibration to the prior's, and is divided by the number of writers.
_PRIOR_PENALTY = 0.25
# Tuned. One use of a feature weighs at most this many times the mean use in its block.
_HEAVIEST = 2


def profiles_of(encoder: Encoder, writings: Writings, sides: Sequence[Rows]) -> Profiles:
    return encoder.profiles(*writings.pool(sides))


def feature_statistics(encoder: Encoder, writings: Writings) -> tuple[Floats, Floats, Floats]:
    """Of short parts of the texts: the features' weights, the mean profile and the mean embedding."""
    spread = [rows[:: len(rows) // _PARTS_A_WRITER + 1] for rows in _sample(writings)]
    parts = profiles_of(encoder, writings, [[row] for rows in spread for row in rows])
    matrix = sparse.hstack(parts.blocks, format="csr")
    return feature_weights(matrix, np.array([*map(len, spread)])), matrix.mean(axis=0), parts.embeddings.mean(axis=0)


def fit_space(encoder: Encoder, prior: Prior, writings: Writings) -> StyleSpace:
    emphasis, mean, centre = feature_statistics(encoder, writings)
    pooled = profiles_of(encoder, writings, _sample(writings))
    share = len(pooled.words) / (len(pooled.words) + _PRIOR_WRITERS)
    emphasis = _capped(encoder, emphasis**share * prior.emphasis.astype(np.float32) ** (1 - share), mean)
    means = np.array([mean, np.concatenate([block.mean(axis=0) for block in pooled.blocks])]) * emphasis
    centres = np.hstack([np.linalg.qr(means[:, own].T)[0].T for own in encoder.blocks])
    centre = (centre + pooled.embeddings.mean(axis=0)) / 2
    cohort = unit(pooled.embeddings[:_MOST_MEMBERS] - centre)
    contrast = (mean - prior.mean) / np.linalg.norm(mean - prior.mean)
    return StyleSpace(emphasis, centres.astype(np.float16), contrast.astype(np.float16), centre, cohort.astype("f2"))


def _capped(encoder: Encoder, emphasis: Floats, mean: Floats) -> Floats:
    """In a short text, one rare word would otherwise outweigh all its habits."""
    weights, uses = emphasis * encoder.rarity, mean / encoder.rarity + 1e-12
    for own in encoder.blocks:
        weights[own] = np.minimum(weights[own], _HEAVIEST * np.average(weights[own], weights=uses[own]))
    capped: Floats = (weights / encoder.rarity).astype(np.float16)
    return capped


def _sample(writings: Writings) -> list[Rows]:
    return writings.whole[:: len(writings.threads) // _MOST_WRITERS + 1]


def draw_sides(writings: Writings, writers: Sequence[int], trials: int) -> tuple[Sides, Sides]:
    """About `trials` pairs, but few from a writer who has few threads to draw."""
    turns = -(-trials // len(writers))
    chosen = [writer for writer in writers for _ in range(min(turns, 2 * len(writings.threads[writer])))]
    return writings.draw(chosen, KNOWN_SIZES, np.random.default_rng(0))


def try_pairs(encoder: Encoder, space: StyleSpace, writings: Writings, known: Sides, questioned: Sides) -> Trials:
    """Each known side against its own questioned side, and against a few by other writers."""
    first, second = (space.place(encoder, profiles_of(encoder, writings, side.rows)) for side in (known, questioned))
    size, writers = len(known.rows), known.writers
    rows = np.tile(np.arange(size), 1 + _DIFFERENT_FOR_EACH_SAME)
    columns = np.append(np.arange(size), np.random.default_rng(0).integers(size, size=len(rows) - size))
    is_kept = (writers[rows] != writers[columns]) | (np.arange(len(rows)) < size)
    rows, columns = rows[is_kept], columns[is_kept]
    sources = np.column_stack([writers, questioned.threads])[columns]
    return Trials(compare(first, second, rows, columns), np.column_stack([writers[rows], writers[columns]]), sources)


def standardised(trials: Trials) -> tuple[Floats, Floats, Floats]:
    """The values in standard deviations of strangers', with those means and deviations."""
    others = trials.pairs.values[~trials.is_same]
    means, units = others.mean(axis=0), np.maximum(others.std(axis=0), 1e-6)
    return (trials.pairs.values - means) / units, means, units


def fit_typicality(words: Ints, measures: Floats) -> Typicality:
    terms = powers(words)
    # A little ridge on the bend, for texts that are all of about one length.
    trends = np.linalg.solve(terms.T @ terms + np.diag([0, 0.01, 0.05]) * len(words), terms.T @ measures)
    return Typicality(np.array([words.min(), words.max()]), trends, (measures - terms @ trends).std(axis=0) + 1e-6)


def fit_calibrator(encoder: Encoder, prior: Prior, support: float, trials: Trials) -> StyleCalibrator:
    """Maximum a posteriori: a few writers move the prior's calibration a little, and many replace it."""
    pairs, is_same = trials.pairs, trials.is_same
    values, means, units = standardised(trials)
    terms, penalty = length_terms(pairs.words, prior.word_ranges), _PRIOR_PENALTY / trials.authors
    typicality = fit_typicality(pairs.words[is_same].ravel(), np.concatenate(pairs.atypicality[is_same]))
    shifts = prior.mismatch.shifts(typicality.z_scores(pairs.words, pairs.atypicality))

    def fusion(values: Floats, start: Floats) -> CentredFusion:
        best = minimise_cllr(values, terms, is_same, np.full(len(start), penalty), start, -shifts * np.log(10))
        weights, slopes, offsets = np.split(best, [len(units), len(units) + terms.shape[1]])
        return CentredFusion(prior.word_ranges, weights / units / np.log(10), slopes, offsets / np.log(10), means)

    fusions = fusion(values, prior.fusion), fusion(values * encoder.is_style, prior.style)
    calibrator = StyleCalibrator(*fusions, typicality, prior.mismatch, np.array([support]), np.array([np.inf]))
    return replace(calibrator, bound=np.array([empirical_bound(calibrator.ratios(pairs).log10_lrs, trials)]))


def fit_population(
    description: str, encoder: Encoder, prior: Prior, space: StyleSpace, folds: Sequence[Trials], support: float = 1
) -> Population:
    fit = partial(fit_calibrator, encoder, prior, support)
    calibrator = fit(Trials.join(folds))
    return Population(description, space, calibrator, validate(folds, fit, calibrator.bound.item()))
