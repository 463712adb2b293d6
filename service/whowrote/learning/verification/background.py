"""What is known of a reference population, and each method's score for pairs of texts against it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whowrote.arrays import Array, Floats, Ints
from whowrote.features.counts import Counts
from whowrote.learning.verification.cohort import Cohort
from whowrote.learning.verification.lambdag import Grammar
from whowrote.learning.verification.space import Directions, Space, products


class Writing(NamedTuple):
    """One side of a comparison. `marks` counts its punctuation, and `symbols` is empty without LambdaG."""

    counts: Counts
    marks: int
    symbols: Ints

    @property
    def words(self) -> int:
        return int(self.counts.words.sum())


class Side(NamedTuple):
    """By text. The higher a `strangeness`, the less the text is like the population's in that respect."""

    words: Ints
    directions: Directions
    strangeness: Floats


class Comparison(NamedTuple):
    """`values[known, questioned]` has each block's similarity, then impostors, then LambdaG if it is used."""

    known: Side
    questioned: Side
    values: Floats
    scales: Floats
    grammar_terms: list[Floats]


@dataclass(frozen=True)
class Background:
    """`cohort_levels` are the cohort's directions in 8 bits. Each of `other_genres` tells a genre from this one."""

    space: Space
    cohort_levels: Array
    other_genres: Floats
    grammar: Grammar | None

    def compare(self, known: Sequence[Writing], questioned: Sequence[Writing]) -> Comparison:
        first, second = self._side(known), self._side(questioned)
        similarity = self._cohort.similarity(first.directions, second.directions)
        values = [similarity.values, self._cohort.impostors(first.directions, second.directions)]
        terms = []
        if self.grammar:
            sizes = np.array([len(writing.symbols) for writing in questioned])
            symbols = np.concatenate([writing.symbols for writing in questioned])
            # Each further symbol adds less evidence than the last, since they are not independent.
            damping = np.sqrt(sizes).repeat(sizes)
            terms = [row / damping for row in self.grammar.log10_ratios([each.symbols for each in known], symbols)]
            values.append(np.array([np.add.reduceat(row, sizes.cumsum() - sizes) for row in terms]))
        return Comparison(first, second, np.dstack(values), similarity.scales, terms)

    def _side(self, texts: Sequence[Writing]) -> Side:
        precision = np.float64 if len(texts) == 1 else np.float32
        profiles: Floats = np.array([self.space.profile(text.counts) for text in texts], precision)
        words = np.array([text.words for text in texts])
        familiar = np.array([text.counts.values[self.space.rarity[text.counts.features] > 0].sum() for text in texts])
        familiar = familiar / np.maximum(words, 1)
        signs = [-familiar, -products(profiles, self.space.unit(self.space.mean[None]))]
        if len(self.other_genres):
            # Schooled prose, with long, well-spelt words and few marks, is a genre that no corpus stands for.
            plain = np.log((words + 1) / np.array([text.marks + 1 for text in texts]))
            signs += [familiar, plain, products(profiles, self.other_genres.astype(precision))]
        return Side(words, self.space.directions(profiles), np.column_stack(signs))

    @cached_property
    def _cohort(self) -> Cohort:
        return Cohort(self.space, self.space.unit(self.cohort_levels.astype(np.float32)))
