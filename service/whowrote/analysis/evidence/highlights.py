"""A text cut into runs, so that overlapping spans can be marked without nesting."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

WHOLE_CHARACTERS = 20_000
_CONTEXT = 120


@dataclass(frozen=True)
class Mark:
    """`styles` of the marks over a run are joined. `tag` is shown where the mark ends."""

    start: int
    end: int
    style: str
    tag: str = ""


@dataclass(frozen=True)
class Run:
    """A run with `omitted` stands for that many characters that are not shown."""

    text: str = ""
    styles: str = ""
    tags: str = ""
    omitted: int = 0


def marks_in(piece: int, spans: Iterable[Sequence[int]], style: str, tag: str = "") -> list[Mark]:
    return [Mark(span[0], span[1], style, tag) for span in spans if (span[2] if len(span) > 2 else 0) == piece]


def runs(text: str, marks: Sequence[Mark]) -> Iterator[Run]:
    """Offsets are code points, as Python's are. Of a long text, only the surroundings of the marks are kept."""
    starting: dict[int, list[Mark]] = {}
    for mark in marks:
        starting.setdefault(mark.start, []).append(mark)
    edges = sorted({0, len(text), *starting, *(mark.end for mark in marks)})
    over: list[Mark] = []
    for start, end in pairwise(edges):
        over = [mark for mark in [*over, *starting.get(start, ())] if mark.end > start]
        styles = " ".join(sorted({mark.style for mark in over}))
        tags = ",".join(dict.fromkeys(mark.tag for mark in over if mark.end == end and mark.tag))
        if len(text) > WHOLE_CHARACTERS and end - start > 5 * _CONTEXT:
            yield Run(text[start : start + _CONTEXT], styles)
            yield Run(omitted=end - start - 2 * _CONTEXT)
            yield Run(text[end - _CONTEXT : end], styles, tags)
        else:
            yield Run(text[start:end], styles, tags)
