"""A candidate's texts as pieces of comparable size, in groups that can be left out one at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from whowrote.features.extractor import FeatureSpec
from whowrote.learning.data.independence import find_copies
from whowrote.text.passage import Passage
from whowrote.text.text import Text

_FEWEST_PIECE_WORDS = 100
_PARTS_OF_A_LONE_GROUP = 4


@dataclass(frozen=True)
class Known:
    """A candidate's text. Texts of one `group`, such as a thread or a work, are not independent."""

    text: str
    group: str | None = None


@dataclass(frozen=True)
class Pieces:
    """`is_divided` if they all come from one text or group, whose parts then stand in for groups."""

    passages: list[Passage]
    groups: list[int]
    is_divided: bool


def cut_pieces(spec: FeatureSpec, texts: Sequence[Known], most: int) -> Pieces:
    """The order of the texts has no effect, and one that is sent twice counts once."""
    ordered = sorted(texts, key=lambda known: (known.group or "", known.text))
    is_copy = find_copies([known.text for known in ordered], np.arange(len(ordered)))
    originals = [known for known, copied in zip(ordered, is_copy, strict=True) if not copied]
    runs: list[list[Passage]] = []
    waiting: list[Passage] = []
    for _, members in groupby(originals, lambda known: known.group or id(known)):
        run: list[Passage] = []
        for known in members:
            waiting.append(spec.read(Text(known.text)))
            if sum(passage.words for passage in waiting) >= _FEWEST_PIECE_WORDS:
                run += _joined(waiting).segments(spec.segment_words)
                waiting = []
        runs += [run] if run else []
    if waiting and runs:
        runs[-1][-1] = _joined([runs[-1][-1], *waiting])
    runs = runs or [[_joined(waiting)]]
    passages, groups = [p for run in runs for p in run], [n for n, run in enumerate(runs) for _ in run]
    if len(passages) == 1:
        passages = list(passages[0].segments(max(passages[0].words // 2, 1)))
    if len(runs) == 1:
        groups = [n * _PARTS_OF_A_LONE_GROUP // len(passages) for n in range(len(passages))]
    spread = np.linspace(0, len(passages) - 1, min(len(passages), most)).round().astype(int)
    return Pieces([passages[n] for n in spread], [groups[n] for n in spread], len(runs) == 1)


def _joined(passages: list[Passage]) -> Passage:
    return passages[0] if len(passages) == 1 else Passage.of(" ".join(passage.string for passage in passages))
