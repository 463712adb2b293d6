"""Feature names in one string: a tenth of the memory of a list, and shared between forked workers."""

from collections.abc import Iterable, Iterator
from typing import Self

import numpy as np

from whowrote.text.characters import encode


class NameList:
    def __init__(self, lines: str) -> None:
        """`lines` ends each name with a line feed, which no normal form contains."""
        self.lines = lines
        self.ends = np.flatnonzero(encode(lines) == ord("\n")).astype(np.int32)
        self.starts = np.append(np.int32(0), self.ends + 1)[:-1]

    @classmethod
    def of(cls, names: Iterable[str]) -> Self:
        return cls("".join(f"{name}\n" for name in names))

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, index: int) -> str:
        return self.lines[self.starts.item(index) : self.ends.item(index)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.lines.split("\n")[:-1])
