"""A rewritten stretch of text that remembers where each of its characters came from."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np

from whowrote.arrays import Flags, Ints
from whowrote.kernels import loops
from whowrote.lazy import cached_property
from whowrote.text.characters import LOWER, decode, encode
from whowrote.text.tokens import Tokens, Types, tokenise

# A sample of one size, so that a long text does not look repetitive for its length alone.
_SAMENESS_WORDS = 200
# About a paragraph, so that most sentences of a sample are whole.
_STRETCH_WORDS = 250

Span = tuple[int, int]


class Texture(NamedTuple):
    """Signs of program syntax a word, numbers a word, and one minus Herdan's C (log types / log words)."""

    syntax: float
    numbers: float
    sameness: float


def measure_texture(tokens: Tokens) -> Texture:
    syntax, numbers = loops.count_oddities(tokens.codes, tokens.kinds, tokens.starts, tokens.ends)
    keys = tokens.keys[tokens.is_word]
    spread = keys[:: len(keys) // _SAMENESS_WORDS + 1]
    variety = math.log(loops.distinct_keys(spread)) / math.log(len(spread)) if len(spread) > 1 else 1
    words = max(len(keys), 1)
    return Texture(syntax / words, numbers / words, 1 - variety)


class Passage:
    """Character `i` stands for `[origin_starts[i], origin_ends[i])` of the text as it was sent."""

    def __init__(self, codes: Ints, origin_starts: Ints, origin_ends: Ints) -> None:
        self.codes = codes
        self.origin_starts = origin_starts
        self.origin_ends = origin_ends
        # Costly views that need a language, such as tags, kept by the modules that compute them.
        self.views: dict[tuple[str, str], Any] = {}

    @classmethod
    def of(cls, string: str, start: int = 0) -> Self:
        """`start` is where the string begins in the text as it was sent."""
        offsets = np.arange(start, start + len(string) + 1, dtype=np.int32)
        passage = cls(encode(string), offsets[:-1], offsets[1:])
        passage.string = string
        return passage

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        columns = zip(*((part.codes, part.origin_starts, part.origin_ends) for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def string(self) -> str:
        return decode(self.codes)

    @cached_property
    def lower(self) -> str:
        """Lower case of the same length, which `str.lower` does not promise."""
        return decode(LOWER.take(self.codes))

    @cached_property
    def tokens(self) -> Tokens:
        return tokenise(self.codes)

    @cached_property
    def types(self) -> Types:
        return self.tokens.types(self.string)

    @cached_property
    def lower_types(self) -> Types:
        """The same types, spelt as in `lower`."""
        strings, numbers = self.types
        return Types(decode(LOWER.take(encode(" ".join(strings)))).split(), numbers)

    @cached_property
    def words(self) -> int:
        return int(np.count_nonzero(self.tokens.is_word))

    @cached_property
    def texture(self) -> Texture:
        return measure_texture(self.tokens)

    def origins(self, spans: list[Span]) -> list[list[int]]:
        return loops.map_spans(spans, self.origin_starts, self.origin_ends)

    def select(self, which: Flags | slice) -> "Passage":
        if not isinstance(which, slice) and np.count_nonzero(which) == len(which):
            return self
        return Passage(self.codes[which], self.origin_starts[which], self.origin_ends[which])

    def translate(self, table: Ints) -> "Passage":
        return Passage(table.take(self.codes), self.origin_starts, self.origin_ends)

    def substitute(self, pattern: re.Pattern[str], replace: Callable[[str], str]) -> "Passage":
        """Rewrite each match. All characters of a replacement stand for the whole match."""
        edits = [
            (*match.span(), new) for match in pattern.finditer(self.string) if (new := replace(match[0])) != match[0]
        ]
        if not edits:
            return self
        starts, ends, replacements = zip(*edits, strict=True)
        return self.splice(np.array(starts), np.array(ends), replacements)

    def splice(self, starts: Ints, ends: Ints, replacements: tuple[str, ...]) -> "Passage":
        """Replace ordered, disjoint, non-empty ranges."""
        sizes = np.fromiter(map(len, replacements), np.int32, len(replacements))
        is_kept = ~covered(starts + 1, ends, len(self))
        codes, origin_starts, origin_ends = self.codes[is_kept], self.origin_starts[is_kept], self.origin_ends[is_kept]
        # Each range is now its first character.
        places = ends - 1 - np.cumsum(ends - starts - 1)
        origin_ends[places] = self.origin_ends[ends - 1]
        if (sizes != 1).any():
            copies = np.ones(len(codes), np.intp)
            copies[places] = sizes
            codes, origin_starts, origin_ends = (each.repeat(copies) for each in (codes, origin_starts, origin_ends))
            places = (places - np.arange(len(places))).repeat(sizes) + np.arange(sizes.sum())
        codes[places] = encode("".join(replacements))
        return Passage(codes, origin_starts, origin_ends)

    def crop(self, first_word: int, words: int) -> "Passage":
        """A run of words, with the signs that follow the last one."""
        edges = self._word_edges
        return self._between(edges[first_word], edges[min(first_word + words, self.words)])

    def without_tokens(self, flags: Flags) -> "Passage":
        """A token takes the space after it along."""
        return self.select(~flags[(self.tokens.started - 1).clip(min=0)]) if flags.any() else self

    def sample(self, words: int) -> "Passage":
        """Evenly spaced stretches that have about `words` words in all, or the whole of a shorter passage."""
        if self.words <= words:
            return self
        places = (self.tokens.is_word.cumsum() - 1).clip(min=0) * max(words // _STRETCH_WORDS, 1)
        return self.without_tokens(places % self.words >= words)

    def segments(self, words: int) -> Iterator["Passage"]:
        """Equal parts of about `words` words that together hold the whole passage."""
        parts = round(self.words / words)
        if parts <= 1:
            return iter([self])
        edges = self._word_edges[np.arange(parts + 1) * self.words // parts]
        return (self._between(start, end) for start, end in pairwise(edges))

    @cached_property
    def _word_edges(self) -> Ints:
        edges = np.append(self.tokens.starts[self.tokens.is_word], len(self))
        edges[0] = 0
        return edges

    def _between(self, start: int, end: int) -> "Passage":
        return self.select(slice(start, end))


def covered(starts: Ints, ends: Ints, length: int) -> Flags:
    """Flags for the positions inside any of the ranges, whose starts are distinct, as are their ends."""
    steps = np.zeros(length + 1, np.int8)
    steps[starts] = 1
    steps[ends] -= 1
    return steps.cumsum(out=steps)[:-1] > 0
