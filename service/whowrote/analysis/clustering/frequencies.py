"""From documents to the table of frequencies: pooling, sampling, n-grams, pronouns and culling."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from whowrote.analysis.clustering.options import ClusterDocument, ClusterOptions
from whowrote.analysis.word_counts import WordCounts, bare_words, count_terms
from whowrote.arrays import Ints
from whowrote.errors import InvalidInputError, LimitError
from whowrote.languages import LANGUAGES, get_language
from whowrote.learning.progress import Progress, tracked
from whowrote.text.detection import detect_language
from whowrote.text.normal_form import normalise
from whowrote.text.text import Text

_CHUNK = 100_000
_MOST_DRAWN_WORDS = 20_000_000
_FEW_WORDS = 500


@dataclass(frozen=True)
class Row:
    id: str
    author: str | None
    words: int


@dataclass(frozen=True)
class Frequencies:
    """For each culling, lowest first, `ranked` has the columns of `counts` that may be compared, commonest first."""

    rows: list[Row]
    counts: WordCounts
    ranked: list[Ints]
    warnings: list[str]


@dataclass(frozen=True)
class _Source:
    id: str
    author: str | None
    text: str


def count_frequencies(
    documents: Sequence[ClusterDocument], options: ClusterOptions, most_rows: int, progress: Progress
) -> Frequencies:
    sources = _sources(documents, options.pool)
    if len(sources) > most_rows:
        raise LimitError(
            f"There are {len(sources):,} texts, and the limit is {most_rows:,}. Pool them by author, or use fewer.",
            "documents",
        )
    pronouns = _pronouns(sources, options.language) if options.remove_pronouns else frozenset()
    rows: list[Row] = []
    too_short: list[str] = []

    def terms() -> Iterator[Iterator[Sequence[str]]]:
        for source in tracked(sources, progress, "counting"):
            words = [*chain.from_iterable(bare_words(Text(source.text), options.mask_names))]
            if len(words) < (options.sample_words or 0):
                too_short.append(source.id)
                continue
            if not words:
                raise InvalidInputError(
                    f"{source.id!r} has no words, so it has no distance from the others.", "documents"
                )
            for number, sample in enumerate(_samples(words, options, len(rows), most_rows), 1):
                rows.append(
                    Row(f"{source.id}_{number}" if options.sample_words else source.id, source.author, len(sample))
                )
                yield _ngrams(sample, options)

    counts = count_terms(terms())
    if bare := set(range(len(rows))).difference(counts.sources.tolist()):
        raise InvalidInputError(f"{rows[min(bare)].id!r} is shorter than one n-gram.", "ngram")
    if len(rows) < 2:
        why = " Make the samples smaller." if too_short else ""
        field = "sample_words" if too_short else "documents"
        raise InvalidInputError(f"Clustering needs at least 2 texts with words, and has {len(rows)}.{why}", field)

    warnings = [f"Left out, because they are shorter than one sample: {_some(too_short)}"] if too_short else []
    if few := [row.id for row in rows if row.words < _FEW_WORDS]:
        warnings.append(f"Under {_FEW_WORDS} words, rates are mostly chance. These are shorter: {_some(few)}")
    ranked = counts.most_frequent(min_share=options.cullings[0] / 100)
    if options.words is not None:
        listed = {word.lower() for word in options.words}
        ranked = ranked[np.isin(ranked, counts.columns(listed))]
        if unseen := sorted(listed.difference(counts.words)):
            warnings.append(f"Left out, because no text has them: {', '.join(unseen)}")
    if pronouns:
        ranked = ranked[np.array([pronouns.isdisjoint(counts.words[column].split()) for column in ranked], bool)]
    shares = counts.shares[ranked]
    culled = [ranked[shares >= culling / 100] for culling in options.cullings]
    if options.cullings[-1] and not len(culled[-1]):
        raise InvalidInputError("No feature is in that many of the texts. Lower the culling.", "culling")
    return Frequencies(rows, counts, culled, warnings)


def _sources(documents: Sequence[ClusterDocument], pool: bool) -> list[_Source]:
    """Names that repeat are numbered, so that each leaf of the tree has its own."""
    groups: dict[str | int, list[ClusterDocument]] = {}
    for place, document in enumerate(documents, 1):
        groups.setdefault(document.author if pool and document.author else place, []).append(document)
    names = [str(key if isinstance(key, str) or own[0].id in (None, "") else own[0].id) for key, own in groups.items()]
    taken, uses, sources = set(names), Counter[str](), []
    for name, own in zip(names, groups.values(), strict=True):
        uses[name] += 1
        unique = name
        while uses[name] > 1 and (unique := f"{name} ({uses[name]})") in taken:
            uses[name] += 1
        sources.append(_Source(unique, own[0].author or None, "\n\n".join(document.text for document in own)))
    return sources


def _pronouns(sources: Sequence[_Source], code: str | None) -> frozenset[str]:
    code = code or detect_language(normalise(" ".join(source.text[:2000] for source in sources[:50])))
    if not (pronouns := get_language(code).pronouns):
        known = " and ".join(language.name for language in LANGUAGES.values() if language.pronouns)
        raise InvalidInputError(
            f"Pronouns can be removed from {known}, and the texts' language is {get_language(code).name!r}.", "language"
        )
    return frozenset(pronouns.split())


def _samples(words: list[str], options: ClusterOptions, rows: int, most_rows: int) -> Iterator[list[str]]:
    """What is left after the last whole sample is dropped. `rows` is how many there are so far."""
    size = options.sample_words or len(words)
    count = options.random_samples or len(words) // size
    if rows + count > most_rows:
        raise LimitError(f"There are over {most_rows:,} samples, which is the limit. Take fewer.", "sample_words")
    if not options.random_samples:
        return (words[number * size : (number + 1) * size] for number in range(count))
    if (rows + count) * size > _MOST_DRAWN_WORDS:
        raise LimitError(f"Random samples may hold {_MOST_DRAWN_WORDS:,} words in all. Take fewer.", "random_samples")
    # Seeded by the text alone, so that its samples do not depend on the other texts.
    random = np.random.default_rng(len(words))
    return ([words[at] for at in random.choice(len(words), size, replace=False).tolist()] for _ in range(count))


def _ngrams(words: list[str], options: ClusterOptions) -> Iterator[Sequence[str]]:
    """A chunk at a time. Characters are those of the words, with one space between two words."""
    units, between = (words, " ") if options.unit == "words" else (" ".join(words), "")
    for start in range(0, len(units), _CHUNK):
        shifted = (units[start + shift : start + shift + _CHUNK] for shift in range(options.ngram))
        yield [*map(between.join, zip(*shifted, strict=False))]


def _some(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more." if len(names) > most else ".")
