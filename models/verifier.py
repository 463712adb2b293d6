"""Builds a bundled verifier: the measure of style, and a calibrated population for each genre.

Writers are dealt into fifths by a hash. Three train the measure and give the populations' statistics, one gives the
calibration trials, and the last is kept for `benchmarks.verification`.
"""

import tomllib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy import linalg, sparse
from sklearn.linear_model import Ridge

from models import corpora
from models.style_encoder import fit_encoder, learn_vocabulary
from whowrote.analysis.grounds.usage import Tally, Usage
from whowrote.analysis.verification.calibration import LENGTH_TERMS, length_terms
from whowrote.analysis.verification.fitting.calibration import minimise_cllr
from whowrote.analysis.verification.fitting.trials import Trials, without_shared_passages
from whowrote.analysis.verification.fitting.validation import LIMITS, summarise
from whowrote.analysis.verification.model import Verifier
from whowrote.analysis.verification.style import fitting
from whowrote.analysis.verification.style.calibration import Mismatch
from whowrote.analysis.verification.style.measure import Encoder, StyleSpace
from whowrote.analysis.verification.style.scorer import Prior, StyleScorer
from whowrote.analysis.verification.style.writings import Writings
from whowrote.arrays import Flags, Floats
from whowrote.features.extractor import Extractor, FeatureSpec
from whowrote.learning.card import VerifierCard
from whowrote.learning.data.corpus import CorpusDocument
from whowrote.learning.domain import Domain
from whowrote.learning.learners.matrices import gram_matrix
from whowrote.learning.model import MIN_WORDS
from whowrote.learning.recipe import Recipe
from whowrote.text.passage import Passage
from whowrote.text.spelling import word_list
from whowrote.text.text import Text

PLANS = tomllib.loads((Path(__file__).parent / "verifier.toml").read_text("utf-8"))
TRAINING, CALIBRATION = (2, 3, 4), (1,)
_MOST_TEXTS, _CHARACTERS_A_TEXT = 24, 7000
_VOCABULARY_WRITERS, _VOCABULARY_CHARACTERS = 250, 3000
_WORD_RANGES = np.array([[20, 6000], [20, 2500]])
_TRIALS, _FOREIGN_TRIALS, _GENRE_EXAMPLES, _FOLDS = 750, 100, 120, 3
# Tuned. In full, the correction for a strange genre costs a population's own texts more than it saves.
_STRANGERS_A_GENRE, _MISMATCH_PENALTY, _MISMATCH_SHARE = 300, 0.5, 0.5
_USAGE_WRITERS, _USAGE_CHARACTERS, _USAGE_WORDS, _FEWEST_USERS = 300, 6000, 3000, 5


@dataclass(frozen=True)
class Counted:
    """By corpus, the writers' names and their texts."""

    extractor: Extractor
    corpora: dict[str, tuple[list[str], Writings]]

    def part(self, corpus: str, fifths: Sequence[int]) -> Writings:
        names, writings = self.corpora[corpus]
        return writings.of_writers(n for n, name in enumerate(names) if corpora.fifth(name) in fifths)


def writers_of(corpus: str, language: str) -> dict[str, list[CorpusDocument]]:
    found = defaultdict(list)
    for document in corpora.load(corpus, language):
        if document.keys.get("writer") != "machine":
            found[document.author].append(document)
    step = -(-len(found) // PLANS[language]["most"].get(corpus, len(found)))
    return {author: found[author][:_MOST_TEXTS] for author in list(found)[::step]}


def population_corpora(language: str) -> list[str]:
    return [corpus for population in PLANS[language]["populations"].values() for corpus in population["corpora"]]


def count(spec: FeatureSpec, language: str) -> Counted:
    plan = PLANS[language]
    writers = {name: writers_of(name, language) for name in (*population_corpora(language), *plan["others"].values())}
    samples = [
        [
            "\n".join(d.text for d in own)[:_VOCABULARY_CHARACTERS]
            for author, own in writers[population["corpora"][0]].items()
            if not corpora.is_held_out(author)
        ]
        for population in plan["populations"].values()
    ]
    extractor = learn_vocabulary(
        spec, language, [[spec.read(Text(t)) for t in own[:_VOCABULARY_WRITERS]] for own in samples]
    )
    counted = {}
    for corpus, own in writers.items():
        threads = {author: found for author, documents in own.items() if (found := _threads(spec, documents))}
        counted[corpus] = list(threads), Writings.count(extractor, threads.values())
    return Counted(extractor, counted)


def _threads(spec: FeatureSpec, documents: Sequence[CorpusDocument]) -> list[list[Passage]]:
    passages = without_shared_passages([spec.read(Text(d.text[:_CHARACTERS_A_TEXT])) for d in documents])
    threads = defaultdict(list)
    for document, passage in zip(documents, passages, strict=True):
        if passage.words >= MIN_WORDS // 2:
            threads[document.keys.get("thread", document.id)].append(passage)
    return list(threads.values())


def learn_encoder(counted: Counted, language: str) -> Encoder:
    genres = [counted.part(corpus, TRAINING) for corpus in population_corpora(language)]
    return fit_encoder(counted.extractor, language, genres)


def assemble(recipe: Recipe, language: str, counted: Counted, encoder: Encoder) -> Verifier:
    plans, others = PLANS[language]["populations"], PLANS[language]["others"]
    training = {genre: counted.part(plan["corpora"][0], TRAINING) for genre, plan in plans.items()}
    trying = {genre: counted.part(plan["corpora"][-1], CALIBRATION) for genre, plan in plans.items()}
    foreign = {genre: counted.part(corpus, TRAINING + CALIBRATION) for genre, corpus in others.items()}

    emphases, means, _ = zip(*(fitting.feature_statistics(encoder, own) for own in training.values()), strict=True)
    emphasis, mean = np.exp(np.log(emphases).mean(axis=0)), np.mean(means, axis=0)
    unfitted = np.zeros(0), np.zeros(0), Mismatch(np.zeros(1))
    prior = Prior(emphasis.astype(np.float16), mean.astype(np.float16), _WORD_RANGES, *unfitted)
    spaces = {genre: fitting.fit_space(encoder, prior, own) for genre, own in training.items()}
    folds = {
        genre: [_try(encoder, spaces[genre], own, own.comparable[n::_FOLDS], _TRIALS // _FOLDS) for n in range(_FOLDS)]
        for genre, own in trying.items()
    }
    trials = {genre: Trials.join(own) for genre, own in folds.items()}
    every, style = (_general_fusion(list(trials.values()), read) for read in (True, encoder.is_style))
    prior = replace(prior, fusion=every, style=style)

    genres = training | foreign
    scorer = StyleScorer(encoder, prior, list(genres), _genre_weights(encoder, list(genres.values())), {})
    misplaced = []
    # Forums, mail and reviews in each other's populations are like the new genres that the verifier answers for.
    for genre, own in trying.items():
        scores = scorer.genre_scores(fitting.profiles_of(encoder, own, own.whole[:50])).mean(axis=0)
        nearest = max(set(plans) - {genre}, key=lambda other: scores[scorer.genres.index(other)])
        misplaced.append((nearest, _try(encoder, spaces[nearest], own, own.comparable[:100], _FOREIGN_TRIALS)))
    prior = replace(prior, mismatch=_fit_mismatch(encoder, prior, trials, misplaced))

    populations = {
        genre: fitting.fit_population(
            plan["writers"], encoder, prior, spaces[genre], folds[genre], plan.get("support", 1)
        )
        for genre, plan in plans.items()
    }
    populations = {
        genre: replace(each, usage=usage_of(plans[genre]["corpora"][0], language))
        for genre, each in populations.items()
    }
    return Verifier(
        recipe=recipe,
        languages=[language],
        min_words=MIN_WORDS,
        extractor=counted.extractor,
        scorer=replace(scorer, prior=prior, populations=populations),
        domain=_domain(recipe.features, language),
        card=VerifierCard(
            population=f"writers of the texts' own genre: {', '.join(plans)}",
            validation=summarise([population.validation for population in populations.values()]),
            limits=list(LIMITS),
            features_used=len(counted.extractor),
        ),
    )


def usage_of(corpus: str, language: str) -> Usage:
    """Habits and the most widespread words, by a sample of the training writers. Names are not kept."""
    writers = [own for author, own in writers_of(corpus, language).items() if corpora.fifth(author) in TRAINING]
    sample = writers[:: -(-len(writers) // _USAGE_WRITERS)]
    usage = Usage.of((Tally.of([d.text for d in own], language, _USAGE_CHARACTERS) for own in sample), _FEWEST_USERS)
    listed, habits = word_list(language), {item.name for item in usage.counts if item.category != "token"}
    tokens = sorted((item for item in usage.counts if item.category == "token"), key=lambda t: -usage.counts[t][1])
    words = [t for t in tokens if len(t.name) == 1 or t.name in listed.rank or t.name in habits]
    dropped = set(tokens) - set(words[:_USAGE_WORDS])
    return replace(usage, counts={item: counts for item, counts in usage.counts.items() if item not in dropped})


def _try(encoder: Encoder, space: StyleSpace, writings: Writings, writers: Sequence[int], trials: int) -> Trials:
    return fitting.try_pairs(encoder, space, writings, *fitting.draw_sides(writings, writers, trials))


def _general_fusion(genres: Sequence[Trials], is_read: Flags | bool) -> Floats:
    values, joined = np.concatenate([fitting.standardised(own)[0] for own in genres]) * is_read, Trials.join(genres)
    start = np.zeros(values.shape[1] + 2 * LENGTH_TERMS)
    return minimise_cllr(values, length_terms(joined.pairs.words, _WORD_RANGES), joined.is_same, start + 2e-4, start)


def _genre_weights(encoder: Encoder, genres: Sequence[Writings]) -> Floats:
    """Ridge regression, on sides of many lengths."""
    examples = []
    for own in genres:
        sides = fitting.draw_sides(own, own.comparable[:_GENRE_EXAMPLES], _GENRE_EXAMPLES)
        rows = [side for each in sides for side in each.rows[:_GENRE_EXAMPLES]]
        examples.append(sparse.hstack(fitting.profiles_of(encoder, own, rows).blocks, format="csr"))
    matrix = sparse.csr_matrix(sparse.vstack(examples))
    targets = np.eye(len(genres)).repeat([each.shape[0] for each in examples], axis=0)
    duals = linalg.solve(gram_matrix(matrix) + np.eye(len(targets)), targets, assume_a="pos")
    return (matrix.T @ duals).T.astype(np.float16)


def _fit_mismatch(
    encoder: Encoder, prior: Prior, own: dict[str, Trials], misplaced: Sequence[tuple[str, Trials]]
) -> Mismatch:
    """Ridge regression, on each population's own strangers and on other genres' in the population nearest to them."""
    plain = {genre: fitting.fit_calibrator(encoder, prior, 1, trials) for genre, trials in own.items()}
    inputs, excesses = [], []
    for genre, trials in (*own.items(), *misplaced):
        pairs, calibrator, rows = trials.pairs, plain[genre], np.flatnonzero(~trials.is_same)[:_STRANGERS_A_GENRE]
        weights = calibrator.line(pairs)[0]
        inputs.append(calibrator.typicality.z_scores(pairs.words, pairs.atypicality).mean(axis=1)[rows])
        excesses.append((weights * (pairs.values - calibrator.fusion.means)).sum(axis=1)[rows])
    ridge = Ridge(_MISMATCH_PENALTY * sum(map(len, inputs)), fit_intercept=False)
    return Mismatch(_MISMATCH_SHARE * ridge.fit(np.concatenate(inputs), np.concatenate(excesses)).coef_)


def _domain(spec: FeatureSpec, language: str) -> Domain:
    documents = [d for corpus in population_corpora(language) for d in corpora.load(corpus, language)[:3000:6]]
    passages = [spec.read(Text(d.text[:_CHARACTERS_A_TEXT])) for d in documents]
    words, textures = np.array([p.words for p in passages]), np.array([p.texture for p in passages])
    return Domain.fit(words, textures, np.array([20, 50, 150]))
