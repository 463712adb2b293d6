"""64-bit keys for tokens and n-grams. Keys are never stored: vocabularies are saved by name."""

import hashlib

import numpy as np

from whowrote.arrays import Array, Floats, Ints, Keys
from whowrote.kernels import loops

_POSITIONS = 4096
_BY_POSITION = np.frombuffer(hashlib.shake_128(b"whowrote").digest(8 * _POSITIONS), "<u8") | np.uint64(1)


def run_keys(codes: Ints, table: Ints, starts: Ints) -> Keys:
    """A key for each run of `table[codes]` from one start to the next."""
    return loops.run_keys(codes, table, starts, _BY_POSITION)


window_keys = loops.window_keys


def first_of_each(ordered: Array) -> Ints:
    """Where each distinct value of a sorted array begins."""
    is_first = np.empty(len(ordered), bool)
    is_first[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return is_first.nonzero()[0]


def tally(keys: Keys) -> tuple[Keys, Ints]:
    """Distinct keys in order and their counts, with less overhead than `np.unique`."""
    ordered = np.sort(keys)
    firsts = first_of_each(ordered)
    counts = np.empty_like(firsts)
    counts[:-1] = firsts[1:]
    counts[-1:] = len(ordered)
    counts -= firsts
    return ordered.take(firsts), counts


def number_keys(keys: Keys) -> tuple[Ints, Ints]:
    """Where each distinct key first occurs, and for every key which of those it is."""
    places = loops.first_places(keys)
    is_first = places == np.arange(len(keys), dtype=np.int32)
    return is_first.nonzero()[0], is_first.cumsum(dtype=np.int32).take(places) - 1


class KeyIndex:
    """Finds many keys at once in a fixed set."""

    def __init__(self, keys: Keys) -> None:
        self._positions = np.argsort(keys).astype(np.int32)
        self._keys = np.append(keys[self._positions], np.uint64(2**64 - 1))
        bits = len(keys).bit_length() + 2
        buckets = (self._keys >> np.uint64(64 - bits)).view(np.int64)
        # A key is the start of its own bucket, if it is the first there, and of the empty ones before that.
        self._bucket_starts = np.arange(len(buckets), dtype=np.int32).repeat(np.diff(buckets, prepend=-1))

    def find(self, keys: Keys) -> tuple[Ints, Ints]:
        """Which of `keys` are in the set, and the position that each of those had in it."""
        return loops.find_keys(keys, self._keys, self._positions, self._bucket_starts)

    def count(self, keys: Keys) -> tuple[Ints, Floats]:
        """The positions of the set's keys that occur, and how often each does."""
        return loops.count_keys(keys, self._keys, self._positions, self._bucket_starts)
