"""Words and signs as arrays of offsets."""

from dataclasses import dataclass, field

import numpy as np

from whowrote.arrays import Flags, Ints, Keys
from whowrote.kernels import loops
from whowrote.lazy import cached_property
from whowrote.text.characters import BLANK, KIND, LOWER, UNSPACED, encode
from whowrote.text.hashing import run_keys, window_keys

_LOWER_WITHOUT_BLANKS = np.where(KIND == BLANK, np.uint32(0), LOWER)


@dataclass(frozen=True)
class Tokens:
    """A token is a word (letters and digits, with inner apostrophes) or any other single character."""

    codes: Ints
    kinds: Ints
    starts: Ints
    ends: Ints
    _ngram_keys: dict[int, Keys] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def is_word(self) -> Flags:
        return self.kinds.take(self.starts) >= UNSPACED

    @cached_property
    def keys(self) -> Keys:
        """One key a token, whatever its letter case."""
        return run_keys(self.codes, _LOWER_WITHOUT_BLANKS, self.starts)

    @cached_property
    def started(self) -> Ints:
        """For each character, how many tokens have begun by then."""
        is_start = np.zeros(len(self.codes), np.int32)
        is_start[self.starts] = 1
        return is_start.cumsum(dtype=np.int32)

    def ngram_keys(self, length: int) -> Keys:
        if length not in self._ngram_keys:
            self._ngram_keys[length] = loops.ngram_keys(self.keys, length, length)
        return self._ngram_keys[length]

    def word_runs(self, length: int) -> Keys:
        """A key for each run of words, whatever their case and the signs between them."""
        return window_keys(self.keys[self.is_word], length)


def tokenise(codes: Ints) -> Tokens:
    return Tokens(codes, *loops.token_edges(codes, KIND))


def token_keys(string: str) -> Keys:
    return tokenise(encode(string)).keys
