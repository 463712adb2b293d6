"""What texts share word for word, found by shingles: runs of words, whatever their case and the signs between."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from whowrote.arrays import Flags, Ints, Keys
from whowrote.text.hashing import KeyIndex, first_of_each, tally
from whowrote.text.passage import Passage, covered

SHINGLE_WORDS = 5
# Shorter runs recur by habit.
QUOTED_WORDS = 10
# A text that has this much from others is one of them.
SAME_TEXT_SHARE = 0.8
_COPIED_SHARE = 0.5
# Every form but the raw one drops it.
_ZERO_WIDTH_SPACE = "\u200b"


def shingles(passage: Passage) -> Keys:
    """The distinct ones, in order. A passage that is shorter than a shingle makes one."""
    return tally(passage.tokens.word_runs(min(SHINGLE_WORDS, passage.words)))[0]


def find_copies(texts: Sequence[Keys], groups: Ints) -> Flags:
    """The texts that have half of their shingles from longer or earlier texts of other groups."""
    sizes = np.array([len(own) for own in texts])
    longest_first = np.argsort(-sizes, kind="stable").astype(np.int32)
    keys = np.concatenate([texts[row] for row in longest_first])
    order = keys.argsort(kind="stable")
    rows, firsts = longest_first.repeat(sizes[longest_first])[order], first_of_each(keys[order])
    originals = rows[firsts].repeat(np.diff(firsts, append=len(rows)))
    copied = np.bincount(rows[groups[rows] != groups[originals]], minlength=len(texts))
    is_copy: Flags = copied >= np.maximum(_COPIED_SHARE * sizes, 1)
    return is_copy


class Quotations(NamedTuple):
    """What a passage has from other texts. `is_quoted` has a flag for each of its words."""

    passage: Passage
    is_quoted: Flags

    @classmethod
    def find(cls, passage: Passage, known: KeyIndex, length: int = SHINGLE_WORDS, fewest: int = QUOTED_WORDS) -> Self:
        """Stretches of `fewest` words or more, in which every run of `length` words is `known`."""
        firsts, further = known.find(passage.tokens.word_runs(length))[0], fewest - length
        if further:
            firsts = firsts[:-further][firsts[further:] - firsts[:-further] == further]
        return cls(passage, covered(firsts, firsts + fewest, passage.words))

    @classmethod
    def between(cls, passage: Passage, source: Passage, fewest: int = QUOTED_WORDS) -> Self:
        """Runs of `fewest` words that `source` has too."""
        return cls.find(passage, KeyIndex(tally(source.tokens.word_runs(fewest))[0]), fewest, fewest)

    @property
    def share(self) -> float:
        return int(self.is_quoted.sum()) / max(self.passage.words, 1)

    def spans(self, with_signs: bool) -> list[list[int]]:
        """In the string that the passage was made from. Each ends at its last word, or at the signs after that."""
        tokens = self.passage.tokens
        words = np.append(np.flatnonzero(tokens.is_word), len(tokens))
        firsts, afters = np.flatnonzero(np.diff(self.is_quoted, prepend=False, append=False)).reshape(-1, 2).T
        starts, ends = tokens.starts[words[firsts]], tokens.ends[words[afters] - 1 if with_signs else words[afters - 1]]
        return self.passage.origins(list(zip(starts.tolist(), ends.tolist(), strict=True)))

    def remainder(self) -> Passage:
        """The passage without the quoted words and the signs after them."""
        return self.passage.without_tokens(np.append(False, self.is_quoted)[self.passage.tokens.is_word.cumsum()])


def blanked(string: str, spans: Sequence[Sequence[int]]) -> str:
    """For a text that is still to be read in other forms: the spans vanish from those, and offsets stay as sent."""
    parts, done = [], 0
    for start, end in spans:
        parts += [string[done:start], _ZERO_WIDTH_SPACE * (end - max(start, done))]
        done = end
    return "".join([*parts, string[done:]])
