"""What a tagger sees of each word. The bundled taggers must be retrained when this changes."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from whowrote.text.accents import without_accents

_RUN = re.compile(r"(.)\1+")
_ENCLITIC = re.compile(r"(?:[aei]r|ndo)(?:me|te|se|nos|os|l[aeo]s?){1,2}$")
_LONGEST_WORD = 32


class _Cues(NamedTuple):
    """Cues are bytes because the tagger would otherwise encode each at every use."""

    plain: bytes
    own: list[bytes]
    as_previous: list[bytes]
    as_next: list[bytes]


_EDGE = _Cues(b"", [], [b"first"], [b"last"])


def sentence_cues(words: Sequence[str]) -> list[list[bytes]]:
    padded = [_EDGE, _EDGE, *(_word_cues(word[-_LONGEST_WORD:]) for word in words), _EDGE, _EDGE]
    return [
        [
            *word.own,
            *previous.as_previous,
            *following.as_next,
            b"-2=" + earlier.plain,
            b"+2=" + later.plain,
            b"-b=%b %b" % (previous.plain, word.plain),
            b"+b=%b %b" % (word.plain, following.plain),
        ]
        for earlier, previous, word, following, later in zip(*(padded[at:] for at in range(5)), strict=False)
    ]


@lru_cache(maxsize=8192)
def _word_cues(word: str) -> _Cues:
    lower = word.lower()
    plain, shape = without_accents(lower), _shape(word)
    own = [f"w={plain}", f"h={shape}", f"hs={shape[:2]} {plain[-1]}", f"n={min(len(plain), 8)}"]
    own += [f"s={plain[-length:]}" for length in range(1, min(len(plain), 6))]
    own += [f"p={plain[:length]}" for length in range(1, min(len(plain), 5))]
    if lower != plain:
        own += [f"a={lower[-length:]}" for length in (1, 2, 3)]
    if _ENCLITIC.search(plain):
        own.append("enclitic")
    as_neighbour = [f"w={plain}".encode(), f"h={shape}".encode(), f"s={plain[-2:]}".encode()]
    return _Cues(
        plain.encode(),
        [cue.encode() for cue in own],
        [b"-" + cue for cue in as_neighbour],
        [b"+" + cue for cue in as_neighbour],
    )


def _shape(word: str) -> str:
    """`McCoy2` is `AaAa0`, and every sign is `.`."""
    classes = ("A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else "." for c in word)
    return _RUN.sub(r"\1", "".join(classes))
