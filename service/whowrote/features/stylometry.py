"""Ashraf, Iqbal and Nawab's 56 measures, as the paper counts them and as rates. A ratio over nothing is 0."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import ClassVar, NamedTuple, Self

import numpy as np

from whowrote.arrays import Flags, Floats, Ints
from whowrote.features.family import Family, FamilySpec, NameList
from whowrote.kernels import loops
from whowrote.text.characters import BLANK, DIGIT, KIND, LETTER, LOWER, SIGN, UNSPACED, encode
from whowrote.text.hashing import number_keys
from whowrote.text.passage import Passage, Span
from whowrote.text.sentences import sentence_starts
from whowrote.text.tagging import tag_types, tagger_digest, tagging_rules, universal

Spans = tuple[Ints, Ints]

_WORD_CLASSES = {
    "adjectives": ("ADJ",),
    "nouns": ("NOUN", "PROPN"),
    "adverbs": ("ADV",),
    "verbs": ("VERB", "AUX"),
    "cardinal numbers": ("NUM",),
    "prepositions": ("ADP",),
    "particles": ("PART",),
    "symbols": ("SYM",),
    "conjunctions": ("CCONJ", "SCONJ"),
    "determiners": ("DET",),
    "foreign words": ("X",),
    "pronouns": ("PRON",),
}
_SIGNS = {
    "apostrophes": "'’",
    "brackets": "()[]{}",
    "colons": ":",
    "commas": ",",
    "dashes": "-‐‑‒–—―",
    "exclamation marks": "!",
    "question marks": "?",
    "semicolons": ";",
    "slashes": "/\\",
    "tabs": "\t",
}
_ELLIPSIS = re.compile(r"\.\.\.+|…")
_FULL_STOP = re.compile(r"\.(?<!\.\.)\.?(?!\.)")
# Unicode files these under punctuation, but they do not punctuate.
_SPECIAL = "#%&*@_/\\"


class Measure(NamedTuple):
    value: float
    spans: Spans | None = None
    is_total: bool = False


_Named = Iterator[tuple[str, Measure]]


def measure(passage: Passage, language: str, as_rates: bool) -> dict[str, Measure]:
    """With `as_rates`, each total is given per 100 words."""
    firsts = sentence_starts(passage, language)
    if ("measures", language) not in passage.views:
        parts = (_lexical(passage, firsts), _syntactic(passage, language), _characters(passage), _richness(passage))
        passage.views["measures", language] = [named for part in parts for named in part]
    measures = {}
    for name, found in passage.views["measures", language]:
        if as_rates and found.is_total:
            # Words per 100 words would say nothing.
            name, total = ("sentences", len(firsts)) if name == "words" else (name, found.value)
            measures[f"{name} per 100 words"] = Measure(_ratio(100 * total, passage.words), found.spans)
        else:
            measures[name] = found
    return measures


def _lexical(passage: Passage, firsts: Ints) -> _Named:
    tokens, words = passage.tokens, passage.words
    lengths = tokens.ends - tokens.starts
    lasts = np.append(firsts[1:], len(tokens))[: len(firsts)] - 1
    starts, ends = tokens.starts[firsts], tokens.ends[lasts]
    marks = np.flatnonzero(passage.codes == ord("?"))
    asks = marks.searchsorted(starts) < marks.searchsorted(ends)
    yield "mean sentence length in characters", Measure(_ratio((ends - starts).sum(), len(firsts)))
    yield "mean sentence length in words", Measure(_ratio(words, len(firsts)))
    yield "mean word length", Measure(_ratio(lengths[tokens.is_word].sum(), words))
    yield "percentage of questions", Measure(_ratio(100 * asks.sum(), len(firsts)), (starts[asks], ends[asks]))
    yield "words", Measure(float(words), is_total=True)
    yield "distinct words", Measure(float(loops.distinct_keys(tokens.keys[tokens.is_word])), is_total=True)
    yield "share of three-letter words", _share(_of_tokens(passage, tokens.is_word & (lengths == 3)), words)


def _syntactic(passage: Passage, language: str) -> _Named:
    tags = tag_types(passage, language)

    def tagged(test: Callable[[str], bool]) -> Spans:
        # A contraction belongs to the class of each of its parts.
        return _of_tokens(passage, tags.flags(lambda tag: any(map(test, tag.split("+")))))

    def in_classes(classes: tuple[str, ...]) -> Spans:
        return tagged(lambda tag: universal(tag, language) in classes)

    for name, classes in _WORD_CLASSES.items():
        yield name, _total(in_classes(classes))
    rules = tagging_rules(language)
    if rules.interrogative_words:
        yield "interrogatives", _total(_matches(rules.interrogative_words, passage.lower))
    else:
        yield "interrogatives", _total(tagged(rules.interrogative_tags.__contains__))
    ngrams = tags.numbers.astype(np.int64)
    for length, name in enumerate(("unigram", "bigram", "trigram"), 1):
        yield f"POS {name} density", Measure(_ratio(loops.distinct_keys(ngrams.view(np.uint64)), len(ngrams)))
        ngrams = ngrams[:-1] * len(tags.strings) + tags.numbers[length:]


def _characters(passage: Passage) -> _Named:
    codes, size = passage.codes, len(passage)
    kinds = KIND.take(codes)
    signs = {name: _where(_is_any(codes, characters)) for name, characters in _SIGNS.items()}
    present = map(chr, np.bincount(codes[kinds == SIGN]).nonzero()[0].tolist())
    punctuation = "".join(c for c in present if unicodedata.category(c)[0] == "P" and c not in _SPECIAL)
    is_punctuation = np.isin(codes, encode(punctuation))
    blanks, digits, capitals = _where(kinds == BLANK), _where(kinds == DIGIT), _where(LOWER.take(codes) != codes)
    yield "characters", Measure(float(size), is_total=True)
    yield "characters without spaces", Measure(float(size - len(blanks[0])), is_total=True)
    yield "share of letters", Measure(_ratio(np.sum((kinds == LETTER) | (kinds == UNSPACED)), size))
    yield "share of white space", Measure(_ratio(len(blanks[0]), size))
    yield "share of punctuation", _share(_where(is_punctuation), size)
    yield "share of special characters", _share(_where((kinds == SIGN) & ~is_punctuation), size)
    yield "share of capitals", _share(capitals, size)
    yield "share of digits", _share(digits, size)
    for name in ("commas", "semicolons", "tabs"):
        yield f"share of {name}", _share(signs[name], size)
    yield "white-space characters", Measure(float(len(blanks[0])), is_total=True)
    yield "capitals", _total(capitals)
    yield "digits", _total(digits)
    yield "ellipses", _total(_matches(_ELLIPSIS, passage.string))
    yield "full stops", _total(_matches(_FULL_STOP, passage.string))
    for name, spans in signs.items():
        yield name, _total(spans)


def _richness(passage: Passage) -> _Named:
    tokens = passage.tokens
    words = tokens.is_word.nonzero()[0]
    firsts, numbers = number_keys(tokens.keys.take(words))
    n, types, uses = passage.words, len(firsts), np.bincount(numbers)
    once, twice = int((uses == 1).sum()), int((uses == 2).sum())
    pairs = int(uses @ (uses - 1))
    yield "hapax legomena", _total(_of_tokens(passage, words.take(firsts[uses == 1])))
    yield "Brunet's W", Measure(n ** (types**-0.165) if n else 0.0)
    yield "Honoré's R", Measure(100 * math.log(n) / (1 - min(once, types - 1) / types) if n else 0.0)
    yield "Sichel's S", Measure(_ratio(twice, types))
    yield "Simpson's D", Measure(_ratio(pairs, n * (n - 1)))
    yield "Yule's K", Measure(_ratio(10_000 * pairs, n * n))
    yield "type-token ratio", Measure(_ratio(types, n))


def _ratio(part: float, whole: int) -> float:
    return float(part / whole) if whole else 0.0


def _total(spans: Spans) -> Measure:
    return Measure(float(len(spans[0])), spans, is_total=True)


def _share(spans: Spans, whole: int) -> Measure:
    return Measure(_ratio(len(spans[0]), whole), spans)


def _is_any(codes: Ints, characters: str) -> Flags:
    flags: Flags = np.logical_or.reduce([codes == ord(character) for character in characters])
    return flags


def _where(characters: Flags) -> Spans:
    starts = np.flatnonzero(characters)
    return starts, starts + 1


def _of_tokens(passage: Passage, chosen: Flags | Ints) -> Spans:
    return passage.tokens.starts[chosen], passage.tokens.ends[chosen]


def _matches(pattern: re.Pattern[str], string: str) -> Spans:
    spans = np.fromiter(chain.from_iterable(map(re.Match.span, pattern.finditer(string))), np.int64).reshape(-1, 2)
    return spans[:, 0], spans[:, 1]


class _Stylometric(Family):
    title = "measure of style"
    # The normal form changes the tabs, spaces and length that are measured.
    listed_form = "raw"
    needs = ("tagging",)
    is_count = False
    as_rates: ClassVar[bool]

    @classmethod
    def learn(cls, spec: FamilySpec, by_author: Sequence[Iterable[Passage]], min_authors: int) -> Self:
        """Every text has every measure, so there is nothing to choose."""
        return cls(spec, NameList.of(cls._measures(spec, Passage.of(""))))

    @classmethod
    def describe(cls, spec: FamilySpec, passage: Passage) -> dict[str, float]:
        return {name: found.value for name, found in cls._measures(spec, passage).items()}

    def count(self, passage: Passage) -> tuple[Ints, Floats]:
        values = self.describe(self.spec, passage)
        return np.arange(len(self.names), dtype=np.int32), np.array([values[name] for name in self.names])

    def locate(self, feature: int, passage: Passage, most: int) -> list[Span]:
        spans = self._measures(self.spec, passage)[self.names[feature]].spans
        return [] if spans is None else list(zip(spans[0][:most].tolist(), spans[1][:most].tolist(), strict=True))

    def resources(self) -> str:
        return tagger_digest(self.spec.required_language())

    @classmethod
    def _measures(cls, spec: FamilySpec, passage: Passage) -> dict[str, Measure]:
        key = (cls.__name__, spec.required_language())
        if key not in passage.views:
            passage.views[key] = measure(passage, key[1], cls.as_rates)
        measures: dict[str, Measure] = passage.views[key]
        return measures


class StylometricRates(_Stylometric):
    """Counts are divided by the words, so that a model does not learn the length of its training texts."""

    as_rates = True


class StylometricCounts(_Stylometric):
    as_rates = False
