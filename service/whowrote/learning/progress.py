"""How long work reports on itself."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

_Item = TypeVar("_Item")
_MOST_REPORTS = 200

# Takes the share done, from 0 to 1, and the step in hand. It may raise to stop the work.
Progress = Callable[[float, str], None]


def silent(share: float, step: str) -> None:
    pass


def part(progress: Progress, start: float, end: float) -> Progress:
    """For a step that makes up this stretch of the whole."""
    return lambda share, step: progress(start + share * (end - start), step)


def tracked(items: Sequence[_Item], progress: Progress, step: str) -> Iterator[_Item]:
    for index, item in enumerate(items):
        if index % (len(items) // _MOST_REPORTS + 1) == 0:
            progress(index / len(items), step)
        yield item
