"""The candidates' texts: each read once, searched for quotations, and cut into pieces to fit on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np

from whowrote.analysis.attribution.answer import KnownCopy
from whowrote.arrays import Ints, Keys
from whowrote.features.extractor import FeatureSpec
from whowrote.learning.model import MIN_WORDS
from whowrote.text.detection import detect_language
from whowrote.text.hashing import KeyIndex, first_of_each
from whowrote.text.normal_form import normalise, without_repeats
from whowrote.text.overlap import QUOTED_WORDS, SAME_TEXT_SHARE, Quotations, blanked, find_copies, shingles
from whowrote.text.passage import Passage
from whowrote.text.text import Text

# Shorter texts are joined, since their frequencies are mostly noise.
_FEWEST_PIECE_WORDS = 100
_PARTS_OF_A_LONE_GROUP = 4
_SHARE_TO_POINT_OUT = 0.25


@dataclass(frozen=True)
class Known:
    """A candidate's text. Texts of one `group`, such as a thread or a work, are not independent."""

    text: str
    group: str | None = None


class Indexed(NamedTuple):
    """What a case needs of a known text's normal form. The `Passage` itself is too large to keep for every text.

    `language` is None if the text is too short to tell.
    """

    text: str
    group: str | None
    form: str
    shingles: Keys
    words: int
    language: str | None

    @classmethod
    def of(cls, known: Known) -> Self:
        whole = normalise(known.text)
        keys, normal = shingles(whole), without_repeats(whole)
        language = detect_language(normal) if normal.words >= MIN_WORDS else None
        return cls(known.text, known.group, whole.string, keys, normal.words, language)


def pooled(texts: Sequence[Indexed]) -> Text:
    return Text([known.text for known in texts], [known.form for known in texts])


class Overlap(NamedTuple):
    """`own` is the text without its `copied` spans. Of a text that `is_known` as a whole, nothing is taken out."""

    own: Text
    copied: list[list[int]]
    also_known: list[KnownCopy]
    is_known: bool


class Shared(NamedTuple):
    """A candidate's text, by its position, that is among the `other` candidate's too."""

    candidate: str
    position: int
    other: str


class ShingleIndex:
    """Finds what a questioned text has from the known ones. A quotation is not the style of whoever quotes it."""

    def __init__(self, candidates: Mapping[str, Sequence[Indexed]]) -> None:
        self._places = [(name, index) for name, texts in candidates.items() for index in range(len(texts))]
        runs = [known.shingles for texts in candidates.values() for known in texts]
        self._runs = runs
        keys, texts = np.concatenate(runs), np.arange(len(runs)).repeat([len(own) for own in runs])
        order = keys.argsort()
        self._keys, self._texts = keys[order], texts[order]
        self._index = KeyIndex(np.unique(keys))

    def shared(self) -> list[Shared]:
        """The known texts that one text of another candidate holds nearly whole. Stock phrases are too short."""
        if not len(self._keys):
            return []
        owners = np.unique([name for name, _ in self._places], return_inverse=True)[1]
        firsts, by_key = first_of_each(self._keys), owners[self._texts]
        is_contested = np.minimum.reduceat(by_key, firsts) != np.maximum.reduceat(by_key, firsts)
        contested = np.bincount(self._texts, is_contested.repeat(np.diff(firsts, append=len(by_key))), len(owners))
        sizes, found = np.array([len(own) for own in self._runs]), []
        for row in np.flatnonzero((contested >= SAME_TEXT_SHARE * sizes) & (sizes >= QUOTED_WORDS)).tolist():
            held = self._held(self._runs[row]) * (owners != owners[row])
            if held.max() >= SAME_TEXT_SHARE * sizes[row]:
                found.append(Shared(*self._places[row], self._places[held.argmax()][0]))
        return found

    def _held(self, runs: Keys) -> Ints:
        """How many of `runs` each known text has."""
        ranges = zip(self._keys.searchsorted(runs), self._keys.searchsorted(runs, "right"), strict=True)
        holders = np.concatenate([self._texts[:0], *(self._texts[start:end] for start, end in ranges)])
        return np.bincount(holders, minlength=len(self._places))

    def overlap(self, text: Text) -> Overlap:
        sent = text.content
        passages = [text.with_repeats] if isinstance(sent, str) else [normalise(piece) for piece in sent]
        runs = np.unique(np.concatenate([shingles(passage) for passage in passages]))
        shared = runs[self._index.find(runs)[0]]
        shares = self._held(shared) / max(len(runs), 1)
        also_known = [
            KnownCopy(candidate=self._places[row][0], index=self._places[row][1], share=round(shares.item(row), 3))
            for row in np.flatnonzero(shares >= _SHARE_TO_POINT_OUT).tolist()
        ]
        if also_known and len(shared) >= SAME_TEXT_SHARE * len(runs):
            return Overlap(text, [], also_known, is_known=True)
        spans = [Quotations.find(passage, self._index).spans(with_signs=False) for passage in passages]
        if not any(spans):
            return Overlap(text, [], also_known, is_known=False)
        if isinstance(sent, str):
            return Overlap(Text(blanked(sent, spans[0])), spans[0], also_known, is_known=False)
        copied = [[*span, piece] for piece, found in enumerate(spans) for span in found]
        return Overlap(Text(list(map(blanked, sent, spans))), copied, also_known, is_known=False)


@dataclass(frozen=True)
class Pieces:
    """`is_divided` if they all come from one text or group, whose parts then stand in for groups."""

    passages: list[Passage]
    groups: list[int]
    is_divided: bool


def cut_pieces(spec: FeatureSpec, texts: Sequence[Indexed], most: int) -> Pieces:
    """At most `most` pieces of comparable size, in groups that can be left out one at a time.

    The order of the texts has no effect, and one that is sent twice counts once.
    """
    ordered = sorted(texts, key=lambda known: (known.group or "", known.text))
    is_copy = find_copies([known.shingles for known in ordered], np.arange(len(ordered)))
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
