"""Comparisons whose answers are known, drawn from a corpus for many amounts of text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from whowrote.analysis.verification.background import PairScores
from whowrote.analysis.verification.calibration import Pairs
from whowrote.arrays import Flags, Ints
from whowrote.text.normal_form import without_repeats
from whowrote.text.passage import Passage

# In tokens, of which a word makes about 1.2. Known texts of one size share LambdaG's reference samples.
_KNOWN_SIZES = (25, 120, 300, 800, 2400, 6000)
_QUESTIONED_SIZES = (25, 60, 60, 120, 120, 120, 250, 250, 250, 600, 600, 1800)
_DIFFERENT_FOR_EACH_SAME = 5


class Excerpt(NamedTuple):
    """`source` numbers the author's thread or work that it begins in."""

    passage: Passage
    author: int
    source: int
    size: int


@dataclass(frozen=True)
class Trials:
    """Target and non-target trials. Both arrays are (trials, 2).

    `writers` has the known and the questioned text's author, and `sources` the latter with its thread or work.
    """

    pairs: Pairs
    writers: Ints
    sources: Ints

    @classmethod
    def of(cls, comparison: PairScores, known: Sequence[Excerpt], questioned: Sequence[Excerpt]) -> Self:
        """Every same-author pair, and a sample of the others."""
        first, second = (np.array([each.author for each in side]) for side in (known, questioned))
        is_same = first[:, None] == second
        share = _DIFFERENT_FOR_EACH_SAME * is_same.sum() / max((~is_same).sum(), 1)
        rows, columns = np.nonzero(is_same | (np.random.default_rng(0).random(is_same.shape) < share))
        sources = np.array([(each.author, each.source) for each in questioned])
        return cls(comparison.pairs(rows, columns), np.column_stack([first[rows], second[columns]]), sources[columns])

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        pairs = Pairs(*map(np.concatenate, zip(*(part.pairs for part in parts), strict=True)))
        return cls(pairs, np.concatenate([p.writers for p in parts]), np.concatenate([p.sources for p in parts]))

    @property
    def is_same(self) -> Flags:
        is_same: Flags = self.writers[:, 0] == self.writers[:, 1]
        return is_same

    @property
    def authors(self) -> int:
        return len(np.unique(self.writers))


class Draw(NamedTuple):
    """No questioned text shares a thread or work with a known text of its author."""

    known: list[Excerpt]
    questioned: list[Excerpt]


def draw(authors: dict[int, list[list[Passage]]], turn: int) -> Draw:
    """Half of each author's groups of texts give the known side. In the next turn, the halves change places."""
    known, questioned = [], []
    for author, groups in authors.items():
        order = np.random.default_rng([author, turn // 2]).permutation(len(groups)).tolist()
        halves = [[(group, text) for group in order[side::2] for text in groups[group]] for side in (0, 1)]
        random = np.random.default_rng([author, turn, 1])
        known += [e for size in _KNOWN_SIZES if (e := _excerpt(author, halves[turn % 2], size, random))]
        questioned += [e for size in _QUESTIONED_SIZES if (e := _excerpt(author, halves[1 - turn % 2], size, random))]
    return Draw(_of_common_sizes(known, len(authors)), _of_common_sizes(questioned, len(authors)))


def _excerpt(author: int, texts: list[tuple[int, Passage]], size: int, random: np.random.Generator) -> Excerpt | None:
    """Texts in random order until there are `size` tokens, with a random stretch of the last."""
    order, parts, wanted = random.permutation(len(texts)), [], size
    for index in order:
        text = texts[index][1]
        taken = min(wanted, len(text.tokens))
        first = random.integers(len(text.tokens) - taken + 1)
        parts.append(text.string[text.tokens.starts[first] : text.tokens.ends[first + taken - 1]])
        if not (wanted := wanted - taken):
            return Excerpt(Passage.of(" ".join(parts)), author, texts[order[0]][0], size)
    return None


def _of_common_sizes(excerpts: list[Excerpt], authors: int) -> list[Excerpt]:
    """Were an amount of text to be had from few authors, the amount itself would tell who wrote it."""
    suppliers = Counter(size for _, size in {(each.author, each.size) for each in excerpts})
    return [each for each in excerpts if 2 * suppliers[each.size] >= authors]


def without_shared_passages(texts: Sequence[Passage]) -> list[Passage]:
    """One author's texts, each without what an earlier one has, such as a signature. A comparison leaves that out."""
    ends = np.cumsum([len(text) + 1 for text in texts])
    joined = without_repeats(Passage.of(" ".join(text.string for text in texts)))
    cuts = joined.origin_starts.searchsorted(ends).tolist()
    return [Passage.of(joined.string[start:end].strip()) for start, end in zip([0, *cuts], cuts, strict=False)]
