"""Part-of-speech tagging, in the tag set of each language's treebank."""

import hashlib
import lzma
import re
import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from whowrote.languages import get_language
from whowrote.languages.base import Tagging
from whowrote.text.characters import NAME_MASK, without_accents
from whowrote.text.passage import Passage
from whowrote.text.sentences import sentence_starts

_RUN = re.compile(r"(.)\1+")
# Made for Spanish, but every bundled tagger was trained with this attribute.
_ENCLITIC = re.compile(r"(?:[aei]r|ndo)(?:me|te|se|nos|os|l[aeo]s?){1,2}$")
_LONGEST_WORD = 32
# Bounds the memory, and the wait of other threads, on a text with no sentence end.
_LONGEST_SENTENCE = 300


class _Attributes(NamedTuple):
    """A word's CRF attributes, as bytes because CRFsuite would otherwise encode each at every use."""

    plain: bytes
    own: list[bytes]
    as_previous: list[bytes]
    as_next: list[bytes]


_EDGE = _Attributes(b"", [], [b"first"], [b"last"])


def sentence_attributes(words: Sequence[str]) -> list[list[bytes]]:
    padded = [_EDGE, _EDGE, *(_word_attributes(word[-_LONGEST_WORD:]) for word in words), _EDGE, _EDGE]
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
def _word_attributes(word: str) -> _Attributes:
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
    return _Attributes(
        plain.encode(),
        [each.encode() for each in own],
        [b"-" + each for each in as_neighbour],
        [b"+" + each for each in as_neighbour],
    )


def _shape(word: str) -> str:
    """`McCoy2` is `AaAa0`, and every sign is `.`."""
    classes = ("A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else "." for c in word)
    return _RUN.sub(r"\1", "".join(classes))


class Tagger:
    """A linear-chain conditional random field."""

    def __init__(self, weights: bytes, language: str) -> None:
        import pycrfsuite

        self._language, self._rules = language, tagging_rules(language)
        # CRFsuite reads this buffer in place, and keeps the current sentence in the tagger.
        self._weights = weights
        self._lock = threading.Lock()
        self._crf = pycrfsuite.Tagger()
        self._crf.open_inmemory(weights)

    def tag(self, passage: Passage) -> list[str]:
        tokens = token_strings(passage)
        found: list[str] = []
        for start, end in pairwise([*sentence_starts(passage, self._language).tolist(), len(tokens)]):
            for first in range(start, end, _LONGEST_SENTENCE):
                found += self._tag_sentence(tokens[first : min(first + _LONGEST_SENTENCE, end)])
        return found

    def _tag_sentence(self, tokens: Sequence[str]) -> list[str]:
        split = [self._rules.split_clitics(token) for token in tokens]
        words = [word for parts in split for word in parts]
        attributes = sentence_attributes(words)
        with self._lock:
            labels = self._crf.tag(attributes)
        name = self._rules.proper_noun
        in_turn = (name if word == NAME_MASK else label for word, label in zip(words, labels, strict=True))
        return ["+".join(islice(in_turn, len(parts))) for parts in split]


def tags(passage: Passage, language: str) -> list[str]:
    """A tag for each of `passage.tokens`. A contraction has those of its parts: `don't` is `VBP+RB`."""
    if ("tags", language) not in passage.views:
        passage.views["tags", language] = _tagger(language).tag(passage)
    found: list[str] = passage.views["tags", language]
    return found


def universal(tag: str, language: str) -> str:
    """The Universal Dependencies class of a tag, or of a contraction's first part."""
    first, classes = tag.partition("+")[0], tagging_rules(language).universal
    return first if classes is None else classes.get(first, "X")


@cache
def tagger_digest(language: str) -> str:
    return hashlib.sha256(tagging_rules(language).weights.read_bytes()).hexdigest()


@cache
def tagging_rules(language: str) -> Tagging:
    if (rules := get_language(language).tagging) is None:
        raise ValueError(f"'{language}' has no tagger")
    return rules


def token_strings(passage: Passage) -> list[str]:
    string, tokens = passage.string, passage.tokens
    return [string[start:end] for start, end in zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True)]


@cache
def _tagger(language: str) -> Tagger:
    return Tagger(lzma.decompress(tagging_rules(language).weights.read_bytes()), language)
