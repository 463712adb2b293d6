"""A population made of the user's own writers, for one question."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from threadpoolctl import threadpool_limits

from whowrote.analysis.verification.fitting.trials import without_shared_passages
from whowrote.analysis.verification.fitting.writers import FEWEST_AUTHORS, folds_of
from whowrote.analysis.verification.question import Grouped, Reference
from whowrote.analysis.verification.style.fitting import draw_sides, fit_population, fit_space, try_pairs
from whowrote.analysis.verification.style.scorer import Population, StyleScorer
from whowrote.analysis.verification.style.writings import Writings
from whowrote.errors import InvalidInputError
from whowrote.features.extractor import Extractor, FeatureSpec
from whowrote.learning.model import MIN_WORDS
from whowrote.text.passage import Passage
from whowrote.text.text import Text, text_sha256

# More is not read, which bounds the time.
MOST_WRITERS, _MOST_TEXTS, _CHARACTERS_IN_ALL, _CHARACTERS_A_TEXT = 200, 24, 2_000_000, 6000
_AMPLE_WRITERS, _LANGUAGE_TEXTS, _LANGUAGE_CHARACTERS = 30, 8, 300
_FOLDS, _TRIALS = 3, 450
_WORD = re.compile(r"\w+")
_DIVIDED = (
    "Most reference writers have one text, so its parts stood for separate texts in the calibration. Separate texts "
    "differ more, so support for a different writer may be overstated."
)


def language_of(texts: Sequence[Grouped]) -> str:
    """One writer's texts are judged together, since a short one does not show its language."""
    return Text(" ".join(sorted(text[:_LANGUAGE_CHARACTERS] for text, _ in texts)[:_LANGUAGE_TEXTS])).language


def threads_of(spec: FeatureSpec, texts: Sequence[Grouped], characters: int) -> list[list[Passage]]:
    """Up to about `characters` of one writer's texts, by thread. Their order has no effect."""
    ordered, chosen = sorted(set(texts), key=lambda each: (text_sha256(each[0]), each[1] or "")), []
    each = max(min(_CHARACTERS_A_TEXT, characters // 6), characters // max(len(ordered), 1))
    for text, group in ordered[:_MOST_TEXTS]:
        if characters > 0:
            chosen.append((Text(text[:each]), group))
            characters -= len(text[:each])
    if not chosen:
        return []
    passages = without_shared_passages([spec.read(text) for text, _ in chosen])
    threads = defaultdict(list)
    for number, ((_, group), passage) in enumerate(zip(chosen, passages, strict=True)):
        if passage.words:
            threads[group or number].append(passage)
    return _long_enough(list(threads.values()))


def _long_enough(threads: list[list[Passage]]) -> list[list[Passage]]:
    """A thread too short to be compared joins the next."""
    joined: list[list[Passage]] = [[]]
    for thread in threads:
        joined[-1] += thread
        if sum(passage.words for passage in joined[-1]) >= MIN_WORDS:
            joined.append([])
    rest = joined.pop()
    return [*joined[:-1], joined[-1] + rest] if joined else []


def writers_in(language: str, writers: Reference) -> list[str]:
    names = sorted(writers, key=text_sha256)
    return list(islice((name for name in names if language_of(writers[name]) == language), MOST_WRITERS))


def holders_of(sides: Sequence[Sequence[str]], writers: Reference) -> list[list[str]]:
    """For each side, who has one of its texts, whatever its case, signs and layout. Short ones recur by chance."""
    sought = [{words for text in texts if len(words := _words_of(text)) >= MIN_WORDS} for texts in sides]
    wanted = {words for side in sought for words in side}
    held = {name: wanted.intersection(_words_of(text) for text, _ in own) for name, own in writers.items() if wanted}
    return [sorted(name for name, own in held.items() if own & side) for side in sought]


def _words_of(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.lower()))


def read_writers(extractor: Extractor, language: str, writers: Reference) -> Writings:
    """Those with too few words, or in another language, are left out."""
    names = writers_in(language, writers)
    characters = _CHARACTERS_IN_ALL // max(len(names), _AMPLE_WRITERS)
    read = [own for name in names if (own := threads_of(extractor.spec, writers[name], characters))]
    if len(read) < FEWEST_AUTHORS or len((writings := Writings.count(extractor, read)).comparable) < FEWEST_AUTHORS:
        raise InvalidInputError(
            f"A reference needs {FEWEST_AUTHORS} writers or more, with {2 * MIN_WORDS} words each in the language of "
            "the case. More writers give steadier and larger ratios.",
            "reference",
        )
    return writings


def fit_reference(scorer: StyleScorer, writings: Writings, description: str) -> Population:
    """Trials are among the writers of one fold, against a population of the others."""
    encoder, prior, folds = scorer.encoder, scorer.prior, []
    # The last digits of a product depend on the number of threads.
    with threadpool_limits(1):
        for fold in (teams := folds_of(writings.comparable, _FOLDS)):
            others = writings.of_writers(writer for writer in range(len(writings.threads)) if writer not in fold)
            sides = draw_sides(writings, fold, _TRIALS // len(teams))
            folds.append(try_pairs(encoder, fit_space(encoder, prior, others), writings, *sides))
        population = fit_population(description, encoder, prior, fit_space(encoder, prior, writings), folds)
    return replace(population, warnings=[_DIVIDED] * (2 * sum(writings.is_divided) > len(writings.threads)))
