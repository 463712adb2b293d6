"""64-bit keys for runs of units, and finding and counting them."""

import numpy as np

from whowrote.arrays import Array, Floats, Ints, Keys

_ODD = np.uint64(0x9E3779B97F4A7C15)
_MIX = np.uint64(29)


def run_keys(codes: Ints, table: Ints, starts: Ints, by_position: Keys) -> Keys:
    """A key for each run of `table[codes]` from one start to the next. Trailing zeros do not change a key.

    The length of `by_position` is a power of two.
    """
    if not len(starts):
        return np.zeros(0, np.uint64)
    lengths = np.diff(starts, append=len(codes))
    positions = np.arange(starts[0], len(codes)) - starts.repeat(lengths)
    terms = by_position.take(positions & (len(by_position) - 1))
    terms *= table.take(codes[starts[0] :])
    keys: Keys = np.add.reduceat(terms, starts - starts[0])
    # Without a non-linear step, n-grams of these keys could swap letters between tokens unnoticed.
    keys ^= keys >> _MIX
    return keys


def ngram_keys(units: Array, shortest: int, longest: int) -> Keys:
    """The keys of all the shortest n-grams of `units` in text order, then of all the next longer, and so on."""
    wide = units.astype(np.uint64, copy=False)
    by_length = [(wide + _ODD) * _ODD]
    for length in range(2, longest + 1):
        by_length.append((by_length[-1][:-1] + wide[length - 1 :]) * _ODD)
    return np.concatenate(by_length[shortest - 1 :])


def find_keys(keys: Keys, ordered: Keys, positions: Ints, bucket_starts: Ints) -> tuple[Ints, Ints]:
    """Which of `keys` are in `ordered`, and their `positions`.

    `ordered` ends with the largest key as a guard. A key's top bits number its bucket.
    """
    shift = np.uint64(65 - len(bucket_starts).bit_length())
    at = bucket_starts.take((keys >> shift).view(np.int64)).astype(np.intp)
    nearest = ordered.take(at)
    # Buckets are mostly empty, so few keys need a second look.
    behind = (nearest < keys).nonzero()[0]
    while len(behind):
        at[behind] = further = at.take(behind) + 1
        nearest[behind] = candidates = ordered.take(further)
        behind = behind[candidates < keys.take(behind)]
    found = ((nearest == keys) & (at < len(positions))).nonzero()[0]
    return found, positions.take(at.take(found))


def count_keys(keys: Keys, ordered: Keys, positions: Ints, bucket_starts: Ints) -> tuple[Ints, Floats]:
    """The distinct positions that `find_keys` gives, in the order of their last occurrences, and their counts."""
    features = find_keys(keys, ordered, positions, bucket_starts)[1]
    last = np.empty(len(positions), np.int32)
    last[features] = np.arange(len(features), dtype=np.int32)
    counts = np.bincount(last.take(features))
    distinct = (counts > 0).nonzero()[0]
    return features.take(distinct), counts.take(distinct).astype(np.float32)


def window_keys(keys: Keys, length: int) -> Keys:
    """A key for each run of `length` keys, in a few steps that each double the run."""
    reach = 1
    while reach < length:
        step = min(reach, length - reach)
        keys = (keys[:-step] ^ (keys[:-step] >> _MIX)) * _ODD + keys[step:]
        reach += step
    return keys


def distinct_keys(keys: Keys) -> int:
    ordered = np.sort(keys)
    return len(keys) - int(np.count_nonzero(ordered[1:] == ordered[:-1]))


def first_places(keys: Keys) -> Ints:
    """For each key, where it first occurs."""
    _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    return firsts.astype(np.int32).take(numbers)
