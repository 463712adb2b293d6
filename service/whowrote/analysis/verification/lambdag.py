"""LambdaG (Nini and others): is a masked text more probable by the known writer's grammar than by other people's?

    lambda = sum over symbols of log10 P(symbol | known) - mean over samples of log10 P(symbol | reference sample)

A grammar is an interpolated Kneser-Ney model of order 10. Only the n-grams that the questioned text has are counted.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from whowrote.arrays import Floats, Ints, Keys
from whowrote.languages import get_language
from whowrote.text.function_words import function_words
from whowrote.text.hashing import KeyIndex, first_of_each
from whowrote.text.passage import Passage
from whowrote.text.sentences import sentence_starts
from whowrote.text.tagging import tagger_digest, tags, universal

END, _OTHER = 0, 1
_CLASSES = ("ADJ", "ADV", "NOUN", "NUM", "PROPN", "VERB", "INTJ")
_MOST_SIGNS, _COMMON_WORDS = 60, 200
# The order and the number of reference samples are the paper's, and the discount is the usual one for Kneser-Ney.
ORDER, SAMPLES, DISCOUNT = 10, 30, 0.75
_ODD, _START = np.uint64(0x9E3779B97F4A7C15), np.uint64(1 << 20)


@dataclass(frozen=True)
class Mask:
    """A language with no tagger keeps the words that most writers use, and has one symbol for the others."""

    language: str
    kept: Sequence[str]

    @classmethod
    def learn(cls, language: str, by_author: Sequence[Passage]) -> Self:
        users = Counter(token for passage in by_author for token in set(_lower_tokens(passage)))
        shared = sorted((token for token in users if users[token] > 1), key=lambda token: (-users[token], token))
        signs = [token for token in shared if not token[0].isalnum()][:_MOST_SIGNS]
        common = [token for token in shared if token[0].isalpha()][:_COMMON_WORDS]
        return cls(language, sorted({*signs, *(function_words(language) if _has_tagger(language) else common)}))

    @property
    def symbols(self) -> int:
        return len(self._numbers) + 2

    @property
    def fingerprint(self) -> str:
        return tagger_digest(self.language) if _has_tagger(self.language) else ""

    def apply(self, passage: Passage) -> Ints:
        """A symbol for each token, and `END` after each sentence."""
        numbers, tokens = self._numbers, _lower_tokens(passage)
        if _has_tagger(self.language):
            classes = [universal(tag, self.language) for tag in tags(passage, self.language)]
        else:
            classes = ["NUM" if token.isdecimal() else "" for token in tokens]
        symbols = [numbers.get(token) or numbers.get(kind, _OTHER) for token, kind in zip(tokens, classes, strict=True)]
        ends = [*sentence_starts(passage, self.language)[1:], len(tokens)]
        return np.insert(np.array(symbols, np.uint16), ends, END)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate([*_CLASSES, *self.kept], 2)}


def _has_tagger(language: str) -> bool:
    return bool((known := get_language(language)).tagging and known.function_words)


def _lower_tokens(passage: Passage) -> list[str]:
    lower, tokens = passage.lower, passage.tokens
    return [lower[start:end] for start, end in zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True)]


class Grams(NamedTuple):
    """Row `n` has, for each symbol, a key of the `n` before it in its sentence: alone, and with the symbol."""

    contexts: Keys
    grams: Keys

    @classmethod
    def of(cls, symbols: Ints) -> Self:
        places, wide = np.arange(len(symbols)), symbols.astype(np.uint64)
        firsts = np.maximum.accumulate(np.where(np.roll(symbols, 1) == END, places, 0))
        contexts = np.zeros((ORDER, len(symbols)), np.uint64)
        for back in range(1, ORDER):
            earlier = np.where(places - back >= firsts, np.roll(wide, back), _START)
            contexts[back] = _mixed(contexts[back - 1], earlier)
        return cls(contexts, _mixed(contexts, wide))

    def window(self, start: int, size: int) -> "Grams":
        return Grams(self.contexts[:, start : start + size], self.grams[:, start : start + size])


class _Types(NamedTuple):
    """The distinct keys of a row, and which of them each place has."""

    finder: KeyIndex
    of_place: Ints
    size: int

    @classmethod
    def of(cls, keys: Keys) -> Self:
        distinct, of_place = np.unique(keys, return_inverse=True)
        return cls(KeyIndex(distinct), of_place, len(distinct))


class Query:
    """Masked sentences whose probability is wanted under many grammars."""

    def __init__(self, symbols: Ints, alphabet: int) -> None:
        own = Grams.of(symbols)
        self._contexts = [_Types.of(row) for row in own.contexts]
        self._grams = [_Types.of(row) for row in own.grams]
        self._size, self._alphabet = len(symbols), alphabet

    def log10_probabilities(self, training: Grams) -> Floats:
        """Of each symbol, under the grammar of `training`. From the uniform distribution upwards, with D the discount:

        P(s | context) = (max(count(context, s) - D, 0) + D * variety(context) * P(s | shorter context)) / total
        """
        probabilities = np.full(self._size, 1 / self._alphabet)
        # A context that one side lacks cannot be part of a longer one that it has, so both lists shrink.
        places, asked = np.arange(training.grams.shape[1]), np.arange(self._size)
        for order, (contexts, grams) in enumerate(zip(self._contexts, self._grams, strict=True)):
            found, context_types = contexts.finder.find(training.contexts[order].take(places))
            if not len(found):
                break
            places = places.take(found)
            # Below the top order, an n-gram counts once for each symbol that it has followed.
            events = _one_of_each(training.grams[order + 1].take(places)) if order < ORDER - 1 else slice(None)
            keys, context_types = training.grams[order].take(places[events]), context_types[events]
            totals = np.bincount(context_types, minlength=contexts.size)
            variety = np.bincount(context_types.take(_one_of_each(keys)), minlength=contexts.size)
            counts = np.bincount(grams.finder.find(keys)[1], minlength=grams.size)
            asked = asked[totals.take(contexts.of_place.take(asked)) > 0]
            context = contexts.of_place.take(asked)
            kept = np.maximum(counts.take(grams.of_place.take(asked)) - DISCOUNT, 0)
            probabilities[asked] = (kept + DISCOUNT * variety[context] * probabilities[asked]) / totals[context]
        logarithms: Floats = np.log10(probabilities)
        return logarithms


@dataclass(frozen=True)
class Grammar:
    """`reference` holds masked sentences of the population, shuffled, so that any stretch of it is a random sample."""

    mask: Mask
    reference: Ints

    def log10_ratios(self, known: Sequence[Ints], questioned: Ints) -> list[Floats]:
        """For each masked known text, each questioned symbol's term of LambdaG."""
        query = Query(questioned, self.mask.symbols)
        ratios: list[Floats] = []
        by_size: dict[int, Floats] = {}
        for symbols in known:
            if (tokens := int(np.count_nonzero(symbols != END))) not in by_size:
                by_size[tokens] = sum(map(query.log10_probabilities, self._samples(tokens)), np.zeros(1)) / SAMPLES
            ratios.append(query.log10_probabilities(Grams.of(symbols)) - by_size[tokens])
        return ratios

    def _samples(self, tokens: int) -> list[Grams]:
        whole = len(self.reference)
        size = min(tokens * whole // int(np.count_nonzero(self.reference != END)), whole)
        return [self._grams.window(sample * (whole - size) // (SAMPLES - 1), size) for sample in range(SAMPLES)]

    @cached_property
    def _grams(self) -> Grams:
        return Grams.of(self.reference)


def _mixed(keys: Keys, symbols: Keys) -> Keys:
    return ((keys ^ (keys >> np.uint64(29))) + symbols + np.uint64(1)) * _ODD


def _one_of_each(keys: Keys) -> Ints:
    order = keys.argsort()
    return order.take(first_of_each(keys.take(order)))
