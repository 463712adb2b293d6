"""Compares every account with those nearest to it, against a population made of the accounts themselves."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from threadpoolctl import threadpool_limits

from whowrote.analysis.linking.answer import LinkedPair, Linking
from whowrote.analysis.names import language_name
from whowrote.analysis.registry import Registry
from whowrote.analysis.screening import Case
from whowrote.analysis.verification.comparison import in_words
from whowrote.analysis.verification.model import Verifier
from whowrote.analysis.verification.question import Grouped, Reference, bundled_verifier
from whowrote.analysis.verification.style.measure import PAIRS_AT_ONCE, Placed, compare
from whowrote.analysis.verification.style.reference import MOST_WRITERS, fit_reference, language_of, threads_of
from whowrote.analysis.verification.style.scorer import Population, StyleScorer
from whowrote.analysis.verification.style.writings import Writings
from whowrote.arrays import Flags, Floats, Ints
from whowrote.errors import InvalidInputError
from whowrote.learning.card import ModelId
from whowrote.learning.model import MIN_WORDS
from whowrote.learning.progress import Progress, part, tracked
from whowrote.text.passage import Passage
from whowrote.text.text import text_sha256

# Of each account, so much is read as keeps the whole within the first figure, and the time and memory with it.
_CHARACTERS_IN_ALL, _MOST_CHARACTERS = 45_000_000, 16_000
# With fewer, a pair's own likeness would be taken for the population's.
_FEWEST_AS_POPULATION = 12
# Each account is compared in full with its nearest by the learned measure: with all of them, if they are few.
_FULL_COMPARISONS, _FEWEST_NEIGHBOURS = 60_000, 8
_AT_ONCE = 500
# Before the texts are read, the odds that an account has another among the rest.
_PRIOR_ODDS = 1
_PROBABLE = 0.7
_COPIES = "Texts that stand under two accounts were left out of both, since a copy is not style: {:,}."
_BRIEF = f"It has under {MIN_WORDS} words of its own."
_AMPLE_CHARACTERS = 1000


def link(registry: Registry, accounts: Reference, progress: Progress) -> Linking:
    own, copies = _without_copies(accounts)
    names = sorted(own, key=text_sha256)
    languages = {name: language_of(own[name]) for name in tracked(names, part(progress, 0, 0.15), "reading")}
    brief = {name for name in names if _is_too_brief_to_tell(own[name])}
    if not (votes := Counter(found for name, found in languages.items() if name not in brief)):
        raise _too_few(copies)
    language = votes.most_common(1)[0][0]
    verifier = bundled_verifier(registry, language)
    if language not in verifier.languages:
        detail = f"Most accounts seem to be in {language_name(language)}, which cannot be linked."
        raise InvalidInputError(detail, "accounts")
    left_out = {
        name: _BRIEF if name in brief else f"It seems to be in {language_name(found)}."
        for name, found in languages.items()
        if found != language
    }
    characters = min(_CHARACTERS_IN_ALL // len(names), _MOST_CHARACTERS)
    sample: list[list[list[Passage]]] = []
    compared, counts = [], []
    for name in tracked([name for name in names if name not in left_out], part(progress, 0.15, 0.7), "counting"):
        if not (threads := threads_of(verifier.extractor.spec, own[name], characters)):
            left_out[name] = _BRIEF
            continue
        compared.append(name)
        counts.append(verifier.extractor.count([Passage.of(" ".join(t.string for each in threads for t in each))]))
        sample += [threads] * (len(sample) < MOST_WRITERS)
    if len(compared) < 2:
        raise _too_few(copies)
    scorer = verifier.scorer
    assert isinstance(scorer, StyleScorer)
    # The last digits of a product depend on the number of threads.
    with threadpool_limits(1):
        progress(0.7, "calibrating")
        population = _population(verifier, scorer, Writings.count(verifier.extractor, sample), len(compared))
        parts = []
        while counts:
            parts.append(population.space.place(scorer.encoder, scorer.profiles(counts[:_AT_ONCE])))
            del counts[:_AT_ONCE]
        placed = _joined(parts)
        del parts
        pairs = _neighbours(placed.embeddings)
        scores = np.concatenate(list(_scores(population, placed, pairs, part(progress, 0.8, 1))))
    listed, probabilities = _best(pairs, scores), _probabilities(pairs, scores, len(compared))
    bound = population.calibrator.bound.item()
    return Linking(
        pairs=[
            LinkedPair(
                accounts=sorted(compared[account] for account in pairs[row]),
                log10_lr=(ratio := min(max(scores.item(row), -bound), bound)),
                verbal=in_words(ratio),
                probability=round(probabilities.item(row), 4),
            )
            for row in np.argsort(-scores, kind="stable").tolist()
            if listed[row] or probabilities[row] >= _PROBABLE
        ],
        groups=_groups(compared, pairs[probabilities >= _PROBABLE]),
        compared=len(compared),
        left_out=dict(sorted(left_out.items())),
        language=language,
        population=population.description,
        warnings=[*population.warnings, *[_COPIES.format(copies)] * bool(copies)],
        validation=population.validation,
        model=ModelId(name=verifier.name, version=verifier.version),
    )


def _is_too_brief_to_tell(texts: Sequence[Grouped]) -> bool:
    """Most accounts of a forum can be one-liners, and the language found for those is arbitrary."""
    own = {text for text, _ in texts}
    return sum(map(len, own)) < _AMPLE_CHARACTERS and Case(" ".join(sorted(own))).language is None


def _too_few(copies: int) -> InvalidInputError:
    need = f"Linking needs two accounts with {MIN_WORDS} words each in one language."
    return InvalidInputError(f"{need} {_COPIES.format(copies)}" if copies else need, "accounts")


def _without_copies(accounts: Reference) -> tuple[Reference, int]:
    holders = Counter(text for texts in accounts.values() for text in {text for text, _ in texts})
    own = {name: [each for each in texts if holders[each[0]] == 1] for name, texts in accounts.items()}
    return own, sum(count > 1 for count in holders.values())


def _population(verifier: Verifier, scorer: StyleScorer, sample: Writings, accounts: int) -> Population:
    if len(sample.comparable) >= _FEWEST_AS_POPULATION:
        return fit_reference(scorer, sample, f"the {accounts:,} accounts themselves")
    profiles = scorer.encoder.profiles(*sample.pool(sample.whole))
    if (nearest := scorer.rank(scorer.genre_scores(profiles), profiles.words)[0]).lead <= 0:
        raise InvalidInputError(
            f"No other writers of this kind of text are bundled, so linking needs {_FEWEST_AS_POPULATION} accounts or "
            f"more, of {2 * MIN_WORDS} words each, to show what is usual in it.",
            "accounts",
        )
    few = "The accounts are too few to be their own population, so a bundled one stood in. More would say more."
    return replace(nearest.population, calibrator=nearest.calibrator, warnings=[few])


def _joined(parts: Sequence[Placed]) -> Placed:
    blocks = [sparse.vstack(own, format="csr") for own in zip(*(each.weighted for each in parts), strict=True)]
    others = {
        key: np.concatenate([getattr(each, key) for each in parts]) for key in Placed._fields if key != "weighted"
    }
    return Placed(weighted=blocks, **others)


def _neighbours(embeddings: Floats) -> Ints:
    """(pairs, 2), each once."""
    size, found = len(embeddings), []
    vectors = embeddings.reshape(size, -1).astype(np.float32)
    most = min(max(2 * _FULL_COMPARISONS // size, _FEWEST_NEIGHBOURS), size - 1)
    for first in range(0, size, _AT_ONCE):
        cosines = vectors[first : first + _AT_ONCE] @ vectors.T
        rows = np.arange(first, first + len(cosines))
        cosines[rows - first, rows] = -np.inf
        found.append(np.column_stack([rows.repeat(most), np.argpartition(-cosines, most - 1)[:, :most].ravel()]))
    return np.unique(np.sort(np.concatenate(found), axis=1), axis=0)


def _scores(population: Population, placed: Placed, pairs: Ints, progress: Progress) -> Iterator[Floats]:
    """Unbounded log10 ratios. The longer account is the known side, as in the calibration's trials."""
    for some in tracked(np.array_split(pairs, len(pairs) // PAIRS_AT_ONCE + 1), progress, "comparing"):
        is_longer = placed.words[some[:, 0]] >= placed.words[some[:, 1]]
        known, questioned = np.where(is_longer[:, None], some, some[:, ::-1]).T
        ratios = population.calibrator.ratios(compare(placed, placed, known, questioned))
        yield np.where(ratios.is_answered, ratios.scores, np.minimum(ratios.scores, 0))


def _best(pairs: Ints, scores: Floats) -> Flags:
    """Whether each pair is the best of one of its accounts."""
    highest = np.full(pairs.max() + 1, -np.inf)
    np.maximum.at(highest, pairs.ravel(), scores.repeat(2))
    is_best: Flags = (highest[pairs] == scores[:, None]).any(axis=1)
    return is_best


def _probabilities(pairs: Ints, scores: Floats, accounts: int) -> Floats:
    """Bayes' rule over an account's rivals: odds = LR / (others / prior odds + the rivals' LRs), for the worse side.

    An account that is itself linked to both is no rival, so that three accounts of one writer do not cancel out.
    """
    ratios, others = 10.0 ** scores.clip(-30, 30), (accounts - 1) / _PRIOR_ODDS
    totals = np.bincount(pairs.ravel(), ratios.repeat(2), accounts)
    both_ways = np.tile(ratios, 2), np.hstack([pairs.T, pairs.T[::-1]])
    table = sparse.csr_array((both_ways[0], tuple(both_ways[1])), shape=(accounts, accounts))
    is_linked = table >= others * _PROBABLE / (1 - _PROBABLE)
    probabilities: Floats = np.minimum(ratios / (others + totals[pairs].max(axis=1)), 1)
    for row in np.flatnonzero(ratios >= others).tolist():
        sides = pairs[row].tolist()
        allies = (table[sides].multiply(is_linked[sides[::-1]])).sum(axis=1)
        rivals = np.maximum(totals[sides] - allies - ratios[row], 0).max()
        probabilities[row] = ratios[row] / (ratios[row] + others + rivals)
    return probabilities


def _groups(names: Sequence[str], links: Ints) -> list[list[str]]:
    graph = sparse.coo_array((np.ones(len(links)), tuple(links.T)), shape=(len(names), len(names)))
    members: dict[int, list[str]] = {}
    for name, group in zip(names, connected_components(graph, directed=False)[1].tolist(), strict=True):
        members.setdefault(group, []).append(name)
    return sorted(sorted(own) for own in members.values() if len(own) > 1)
