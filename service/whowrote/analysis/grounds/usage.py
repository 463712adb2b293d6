"""How often other writers use each word and habit."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, NamedTuple, Self

from pydantic import BaseModel, Field

from whowrote.analysis.grounds.concordance import Concordance
from whowrote.analysis.grounds.spotting import Item
from whowrote.languages.habits import Category
from whowrote.text.text import Text, text_sha256

# More is not read, which bounds the time.
_CHARACTERS_IN_ALL, _FEWEST_CHARACTERS_EACH, _FEWEST_CHARACTERS_A_TEXT = 500_000, 5000, 1500
_MOST_STORED_BYTES = 10_000_000
_Count = Annotated[int, Field(ge=0, lt=2**40)]


class Tally(NamedTuple):
    """One writer's."""

    words: int
    uses: Counter[Item]

    @classmethod
    def of(cls, texts: Iterable[str], language: str, characters: int) -> Self:
        text = Text(some_of(texts, characters, may_cut=True))
        return cls(text.normal.words, Concordance(text, text.normal, language).uses)


def some_of(texts: Iterable[str], characters: int, may_cut: bool) -> list[str]:
    """About that many characters, whatever the order of the texts."""
    ordered, chosen = sorted(set(texts), key=text_sha256), []
    must_cut = may_cut and sum(map(len, ordered)) > characters
    each = max(characters // max(len(ordered), 1), _FEWEST_CHARACTERS_A_TEXT)
    for text in ordered:
        if characters > 0:
            chosen.append(text[:each].rsplit(" ", 1)[0] if must_cut and len(text) > each else text)
            characters -= len(chosen[-1])
    return chosen


def characters_each(writers: int) -> int:
    return max(_CHARACTERS_IN_ALL // max(writers, 1), _FEWEST_CHARACTERS_EACH)


class _Stored(BaseModel):
    writers: _Count
    words: _Count
    fewest_writers: _Count
    rows: list[tuple[str, str, _Count, _Count]]


@dataclass(frozen=True)
class Usage:
    """`counts` has the uses of each item and how many writers have it, if that is `fewest_writers` or more.

    Their texts had lost the `uncounted` kinds of habit, so nothing is known of those.
    """

    writers: int
    words: int
    counts: dict[Item, tuple[int, int]]
    fewest_writers: int = 0
    uncounted: tuple[Category, ...] = ()

    @classmethod
    def of(cls, tallies: Iterable[Tally], fewest_writers: int = 0) -> Self:
        uses: Counter[Item] = Counter()
        users: Counter[Item] = Counter()
        read = [tally for tally in tallies if tally.words]
        for tally in read:
            uses.update(tally.uses)
            users.update(item for item, count in tally.uses.items() if count)
        counts = {item: (uses[item], count) for item, count in sorted(users.items()) if count >= fewest_writers}
        return cls(len(read), sum(tally.words for tally in read), counts, fewest_writers)

    def rate(self, item: Item) -> float | None:
        return None if self.users(item) is None else 1000 * self.counts.get(item, (0, 0))[0] / max(self.words, 1)

    def users(self, item: Item) -> int | None:
        if item.category in self.uncounted:
            return None
        if item in self.counts:
            return self.counts[item][1]
        return None if self.fewest_writers or not self.writers else 0

    def to_bytes(self) -> bytes:
        rows = [(*item, *counts) for item, counts in self.counts.items()]
        stored = _Stored(writers=self.writers, words=self.words, fewest_writers=self.fewest_writers, rows=rows)
        return zlib.compress(stored.model_dump_json().encode(), 9)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        stored = _Stored.model_validate_json(zlib.decompressobj().decompress(content, _MOST_STORED_BYTES))
        counts = {Item(category, name): (uses, users) for category, name, uses, users in stored.rows}
        return cls(stored.writers, stored.words, counts, stored.fewest_writers)


NOBODY = Usage(0, 0, {})


@dataclass(frozen=True)
class Writers:
    """Each writer's texts, which are not counted until an explanation needs them."""

    texts: Sequence[Sequence[str]]
    language: str

    @cached_property
    def usage(self) -> Usage:
        return Usage.of(Tally.of(own, self.language, characters_each(len(self.texts))) for own in self.texts)
