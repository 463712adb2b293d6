"""The inner loops in numpy. This is their definition, and `compiled.c` follows it function by function.

Every sum of floats is taken in order, in double precision. BLAS and numpy's own sums choose an order that depends
on the processor.
"""

import numpy as np

from whowrote.arrays import Array, Floats, Ints, Keys

ODD = np.uint64(0x9E3779B97F4A7C15)
MIX = np.uint64(29)

# A token is a run of LETTER and DIGIT, or one SIGN, or one UNSPACED character.
BLANK, SIGN, UNSPACED, LETTER, DIGIT = range(5)

# Only the raw form has the curly one.
_APOSTROPHE, _CURLY_APOSTROPHE = ord("'"), ord("’")
_TINY = 1e-30


def token_edges(codes: Ints, kind_table: Ints) -> tuple[Ints, Ints, Ints]:
    """The kind of each character, and where each token starts and ends. An apostrophe inside a word is part of it."""
    kinds = kind_table.take(codes)
    in_word = kinds >= LETTER
    inner = codes[1:-1]
    in_word[1:-1] |= ((inner == _APOSTROPHE) | (inner == _CURLY_APOSTROPHE)) & in_word[:-2] & in_word[2:]
    is_break = np.ones(len(codes) + 1, bool)
    is_break[1:-1] = ~(in_word[1:] & in_word[:-1])
    visible = kinds != BLANK
    return kinds, (visible & is_break[:-1]).nonzero()[0], (visible & is_break[1:]).nonzero()[0] + 1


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
    keys ^= keys >> MIX
    return keys


def ngram_keys(units: Array, shortest: int, longest: int) -> Keys:
    """The keys of all the shortest n-grams of `units` in text order, then of all the next longer, and so on."""
    wide = units.astype(np.uint64, copy=False)
    by_length = [(wide + ODD) * ODD]
    for length in range(2, longest + 1):
        by_length.append((by_length[-1][:-1] + wide[length - 1 :]) * ODD)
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


def first_places(keys: Keys, key: int, most: int) -> list[int]:
    places: list[int] = (keys == key).nonzero()[0][:most].tolist()
    return places


def count_distinct(features: Ints, size: int) -> tuple[Ints, Floats]:
    """Features below `size` in the order of their last occurrences, which is faster than sorting, and their counts."""
    last = np.empty(size, np.int32)
    last[features] = np.arange(len(features), dtype=np.int32)
    counts = np.bincount(last.take(features))
    distinct = (counts > 0).nonzero()[0]
    return features.take(distinct), counts.take(distinct).astype(np.float32)


def tf_idf(features: Ints, damped: Floats, sizes: Ints, rows: Floats) -> Floats:
    """`damped` times the first column of each feature's row, with each run of `sizes` brought to unit length."""
    values = damped * rows[features, 0].astype(np.float64)
    runs = np.arange(len(sizes)).repeat(sizes)
    scaled: Floats = values * (1 / np.sqrt(np.bincount(runs, values * values) + _TINY)).take(runs)
    return scaled


def weighted_sums(features: Ints, values: Floats, rows: Floats) -> Floats:
    """For each column but the first, the sum of the features' entries times `values`."""
    terms = np.zeros((rows.shape[1] - 1, len(features) + 1))
    np.multiply(rows.take(features, axis=0).T[1:], values, out=terms[:, 1:])
    return terms.cumsum(axis=1)[:, -1]


def strongest(values: Floats, most: int, least: float) -> list[int]:
    """Where the `most` largest magnitudes of at least `least` are, largest first. Ties go to the earlier."""
    strengths = np.abs(values)
    # The least of `most` maxima is a bar that this many reach, found in a tenth of a partition's time.
    rows = len(strengths) // most
    bar = strengths[: rows * most].reshape(rows, most).max(axis=0).min() if rows else 0
    chosen = (strengths >= max(bar, least)).nonzero()[0]
    places: list[int] = chosen[(-strengths[chosen]).argsort(kind="stable")[:most]].tolist()
    return places
