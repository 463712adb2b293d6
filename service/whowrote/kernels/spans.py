"""Where features occur."""

from bisect import bisect_right

from whowrote.arrays import Ints, Keys

_SPACE = ord(" ")


def find_spans(keys: Keys, key: int, most: int, starts: Ints, ends: Ints, further: int) -> list[tuple[int, int]]:
    """For the first `most` places of `key`, the start there and the end `further` places on."""
    firsts = (keys == key).nonzero()[0][:most]
    return list(zip(starts.take(firsts).tolist(), ends.take(firsts + further).tolist(), strict=True))


def map_spans(spans: list[tuple[int, int]], starts: Ints, ends: Ints) -> list[list[int]]:
    """From the start of each span's first character to the end of its last."""
    return [[starts.item(start), ends.item(end - 1)] for start, end in spans]


def claim_tokens(spans: list[tuple[int, int]], codes: Ints, starts: Ints, is_claimed: Ints) -> bool:
    """Flags the tokens at the ends of the spans, unless for more than half of the spans one end's were flagged.

    A token's flag is at one more than its number. A span's leading space goes with the next token.
    """
    firsts = list({bisect_right(starts.data, start) + (codes.item(start) == _SPACE) for start, _ in spans})
    lasts = list({bisect_right(starts.data, end - 1) for _, end in spans})
    if 2 * max(sum(map(is_claimed.item, firsts)), sum(map(is_claimed.item, lasts))) > len(spans):
        return False
    is_claimed[firsts + lasts] = 1
    return True
