"""Parts of speech: Penn tags for English and Universal Dependencies tags for Spanish."""

import hashlib
import lzma
import re
import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from whowrote.text.characters import NAME_MASK, without_accents
from whowrote.text.clitics import split_clitics
from whowrote.text.passage import Passage
from whowrote.text.sentences import sentence_starts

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


_PROPER_NOUN = {"en": "NNP", "es": "PROPN"}
# Bounds the memory, and the wait of other threads, on a text with no sentence end.
_LONGEST_SENTENCE = 300

_PENN_TAGS = {
    "ADJ": "JJ JJR JJS AFX",
    "ADP": "IN RP",
    "ADV": "RB RBR RBS WRB",
    "AUX": "MD",
    "CCONJ": "CC",
    "DET": "DT PDT WDT",
    "INTJ": "UH",
    "NOUN": "NN NNS",
    "NUM": "CD LS",
    "PART": "TO POS",
    "PRON": "PRP PRP$ WP WP$ EX",
    "PROPN": "NNP NNPS",
    "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
    "SYM": "SYM $",
    "VERB": "VB VBD VBG VBN VBP VBZ",
}
_UNIVERSAL = {tag: name for name, penn in _PENN_TAGS.items() for tag in penn.split()}


class Tagger:
    """A linear-chain conditional random field."""

    def __init__(self, weights: bytes, language: str) -> None:
        import pycrfsuite

        self._language = language
        # CRFsuite reads this buffer in place, and keeps the current sentence in the tagger.
        self._weights = weights
        self._lock = threading.Lock()
        self._field = pycrfsuite.Tagger()
        self._field.open_inmemory(weights)

    def tag(self, passage: Passage) -> list[str]:
        tokens = token_strings(passage)
        found: list[str] = []
        for start, end in pairwise([*sentence_starts(passage, self._language).tolist(), len(tokens)]):
            for first in range(start, end, _LONGEST_SENTENCE):
                found += self._tag_sentence(tokens[first : min(first + _LONGEST_SENTENCE, end)])
        return found

    def _tag_sentence(self, tokens: Sequence[str]) -> list[str]:
        split = [split_clitics(token, self._language) for token in tokens]
        words = [word for parts in split for word in parts]
        cues = sentence_cues(words)
        with self._lock:
            labels = self._field.tag(cues)
        name = _PROPER_NOUN[self._language]
        in_turn = (name if word == NAME_MASK else label for word, label in zip(words, labels, strict=True))
        return ["+".join(islice(in_turn, len(parts))) for parts in split]


def tags(passage: Passage, language: str) -> list[str]:
    """A tag for each of `passage.tokens`. A contraction has those of its parts: `don't` is `VBP+RB`."""
    if ("tags", language) not in passage.views:
        passage.views["tags", language] = _tagger(language).tag(passage)
    found: list[str] = passage.views["tags", language]
    return found


def universal(tag: str, language: str) -> str:
    """The Universal Dependencies class of a tag, or of a contraction's first part. Of Penn verbs only MD is AUX."""
    first = tag.partition("+")[0]
    return _UNIVERSAL.get(first, "X") if language == "en" else first


@cache
def tagger_digest(language: str) -> str:
    return hashlib.sha256(tagger_path(language).read_bytes()).hexdigest()


def tagger_path(language: str) -> Path:
    return Path(__file__).parent.parent / "resources" / f"tagger-{language}.crfsuite.xz"


def token_strings(passage: Passage) -> list[str]:
    string, tokens = passage.string, passage.tokens
    return [string[start:end] for start, end in zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True)]


@cache
def _tagger(language: str) -> Tagger:
    return Tagger(lzma.decompress(tagger_path(language).read_bytes()), language)
