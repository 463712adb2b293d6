"""The document-by-word table behind characteristic features and clustering. It is sparse, so it grows with the text."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any, Self

import numpy as np

from whowrote.arrays import Flags, Floats, Ints
from whowrote.errors import InvalidInputError, LimitError
from whowrote.text.characters import NAME_MASK
from whowrote.text.normal_form import HANDLE, LINK, mask_names
from whowrote.text.text import Text

_PLACEHOLDER = re.compile(f"{re.escape(LINK)}|{re.escape(HANDLE)}")
_CHUNK_WORDS = 100_000


def bare_words(text: Text, names_masked: bool = False) -> Iterator[list[str]]:
    """Lower-cased words in order, a chunk at a time. "don't" and "to-day" are one word each, "so--no" is two.

    Repeated passages stay, since a rate describes the text as it stands. Links and handles are not words.
    """
    passage = text.with_repeats.substitute(_PLACEHOLDER, lambda _: " ")
    if names_masked:
        passage = mask_names(passage)
    tokens, lower = passage.tokens, passage.lower
    is_word, touch = tokens.is_word, tokens.ends[:-1] == tokens.starts[1:]
    joins = (passage.codes[tokens.starts[1:-1]] == ord("-")) & is_word[:-2] & is_word[2:] & touch[:-1] & touch[1:]
    opens, closes = is_word.copy(), is_word.copy()
    opens[2:] &= ~joins
    closes[:-2] &= ~joins
    spans = np.column_stack([tokens.starts[opens], tokens.ends[closes]])
    for first in range(0, len(spans), _CHUNK_WORDS):
        starts, ends = spans[first : first + _CHUNK_WORDS].T.tolist()
        yield [lower[start:end] for start, end in zip(starts, ends, strict=True)]


# Far past any language's needs. Without it, a log of random identifiers would take gigabytes as Python strings.
_MAX_DISTINCT_WORDS = 2_000_000
_BLOCK_CELLS = 1 << 21


@dataclass(frozen=True)
class WordCounts:
    """A row for each text or segment that has a word, and a column for each of `words`, in alphabetical order.

    `counts` is a SciPy CSR array. `lengths` is each row's size in words, masked names included, and `sources` is the
    index of the text that it came from.
    """

    words: list[str]
    counts: Any
    lengths: Ints
    sources: Ints

    def __len__(self) -> int:
        return len(self.lengths)

    def rows(self, which: Flags | Ints) -> Self:
        return replace(self, counts=self.counts[which], lengths=self.lengths[which], sources=self.sources[which])

    @cached_property
    def totals(self) -> Ints:
        totals: Ints = self.counts.sum(axis=0)
        return totals

    @cached_property
    def shares(self) -> Floats:
        """For each word, the share of the rows that hold it."""
        return np.bincount(self.counts.indices, minlength=len(self.words)) / len(self)

    @cached_property
    def mean_rates(self) -> Floats:
        rates: Floats = (100 / self.lengths) @ self.counts / len(self)
        return rates

    def most_frequent(self, limit: int | None = None, min_share: float = 0) -> Ints:
        """The columns of the `limit` commonest words, commonest first, less those in under `min_share` of the rows."""
        columns = np.argsort(-self.totals, kind="stable")[:limit]
        return columns[(self.totals[columns] > 0) & (self.shares[columns] >= min_share)]

    def columns(self, words: Iterable[str]) -> Ints:
        """The columns of those of `words` that were seen, in the table's order."""
        wanted = set(words)
        return np.flatnonzero([word in wanted for word in self.words])

    def rates(self, columns: Ints) -> Floats:
        """A dense table of uses in 100 words."""
        return self._as_rates(self.counts[:, columns])

    def rate_blocks(self, columns: Ints) -> Iterator[Floats]:
        """The same table a few columns at a time, for when all of it might not fit in memory."""
        by_column = self.counts[:, columns].tocsc()
        width = max(1, _BLOCK_CELLS // len(self))
        return (self._as_rates(by_column[:, start : start + width]) for start in range(0, len(columns), width))

    def _as_rates(self, counts: Any) -> Floats:
        # Dividing last makes equal proportions equal floats, so a word that never varies is seen not to.
        rates: Floats = counts.toarray() * 100.0 / self.lengths[:, None]
        return rates


def count_words(texts: Iterable[str], segment_words: int | None = None, mask_names: bool = False) -> WordCounts:
    """Count each text whole, or in equal segments of about `segment_words` words. No word is left out."""
    return count_terms((bare_words(Text(text), mask_names) for text in texts), segment_words)


def count_terms(texts: Iterable[Iterable[Iterable[str]]], segment_words: int | None = None) -> WordCounts:
    """The same for texts that are already cut into chunks of words or n-grams."""
    from scipy.sparse import csr_array

    if segment_words is not None and segment_words < 1:
        raise InvalidInputError("A segment needs at least one word.", "segment_words")
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    stream, sizes = array("i"), []
    for text in texts:
        before = len(stream)
        for chunk in text:
            stream.extend(map(numbers.__getitem__, chunk))
            if len(numbers) > _MAX_DISTINCT_WORDS:
                raise LimitError(f"The texts hold over {_MAX_DISTINCT_WORDS:,} different words. Use fewer texts.")
        sizes.append(len(stream) - before)
    lengths, sources = _segments(sizes, segment_words)
    edges = np.append(0, lengths.cumsum()).astype(np.int32)
    uses = csr_array((np.ones(len(stream), np.int32), np.asarray(stream), edges), shape=(len(lengths), len(numbers)))
    uses.sum_duplicates()
    words = sorted(word for word in numbers if NAME_MASK not in word)
    return WordCounts(words, uses[:, np.array([numbers[word] for word in words], int)], lengths, sources)


def _segments(text_sizes: Sequence[int], segment_words: int | None) -> tuple[Ints, Ints]:
    """Each segment's length and text, cut as `Passage.segments` cuts but with no object for each."""
    sizes = np.array(text_sizes, np.int64)
    parts = (sizes > 0).astype(np.int64)
    if segment_words is not None and segment_words < sizes.max(initial=0):
        parts = np.maximum(parts, np.rint(sizes / segment_words).astype(np.int64))
    sources = np.arange(len(sizes), dtype=np.int32).repeat(parts)
    part = np.arange(len(sources)) - (parts.cumsum() - parts)[sources]
    size, of = sizes[sources], parts[sources]
    return (part + 1) * size // of - part * size // of, sources
