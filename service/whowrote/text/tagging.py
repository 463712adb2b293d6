"""Part-of-speech tagging, in the tag set of each language's treebank."""

import hashlib
import lzma
import re
from array import array
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np

from whowrote.arrays import Ints, Keys
from whowrote.kernels import loops
from whowrote.languages import get_language
from whowrote.languages.base import Tagging
from whowrote.text.characters import NAME_MASK, without_accents
from whowrote.text.crf import Crf
from whowrote.text.hashing import KeyIndex, number_keys
from whowrote.text.passage import Passage
from whowrote.text.sentences import sentence_starts
from whowrote.text.tokens import Types

_REPEAT = re.compile(r"(.)(?=\1)")
# Made for Spanish, but every bundled tagger was trained with this attribute.
_ENCLITIC = re.compile(r"(?:[aei]r|ndo)(?:me|te|se|nos|os|l[aeo]s?){1,2}$")
_LONGEST_WORD = 32
# Bound the memory, and the wait of other threads, on a long text or one with no sentence end.
_LONGEST_SENTENCE, _SENTENCES_AT_ONCE = 300, 200
_REMEMBERED_WORDS = 50_000


class _Attributes(NamedTuple):
    """The CRF attributes that a word gives to itself and to its neighbours."""

    plain: str
    own: list[str]
    as_previous: list[str]
    as_next: list[str]


_EDGE = _Attributes("", [], ["first"], ["last"])
# The most attributes that a word gives to itself, and to a neighbour.
_OWN, _NEAR = 17, 3


def sentence_attributes(words: Sequence[str]) -> list[list[str]]:
    """What a tagger is trained on. `Tagger` gathers the same attributes by number, in the same order."""
    padded = [_EDGE, _EDGE, *(_word_attributes(word[-_LONGEST_WORD:]) for word in words), _EDGE, _EDGE]
    return [
        [
            *word.own,
            *previous.as_previous,
            *following.as_next,
            f"-2={earlier.plain}",
            f"+2={later.plain}",
            f"-b={previous.plain} {word.plain}",
            f"+b={word.plain} {following.plain}",
        ]
        for earlier, previous, word, following, later in zip(*(padded[at:] for at in range(5)), strict=False)
    ]


def _word_attributes(word: str) -> _Attributes:
    lower = word.lower()
    plain, shape = lower if lower.isascii() else without_accents(lower), _shape(word)
    own = [f"w={plain}", f"h={shape}", f"hs={shape[:2]} {plain[-1]}", f"n={min(len(plain), 8)}"]
    own += [f"s={plain[-length:]}" for length in range(1, min(len(plain), 6))]
    own += [f"p={plain[:length]}" for length in range(1, min(len(plain), 5))]
    if lower != plain:
        own += [f"a={lower[-length:]}" for length in (1, 2, 3)]
    if _ENCLITIC.search(plain):
        own.append("enclitic")
    end = plain[-2:]
    return _Attributes(
        plain, own, [f"-w={plain}", f"-h={shape}", f"-s={end}"], [f"+w={plain}", f"+h={shape}", f"+s={end}"]
    )


def _shape(word: str) -> str:
    """`McCoy2` is `AaAa0`, and every sign is `.`."""
    if word.isalpha() and word.islower():
        return "a"
    classes = ["A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else "." for c in word]
    return _REPEAT.sub("", "".join(classes))


class Tagger:
    """A linear-chain conditional random field, from CRFsuite's `weights`."""

    def __init__(self, weights: bytes, language: str) -> None:
        self._language, self._rules, self._crf = language, tagging_rules(language), Crf(weights)
        # The words of the bigram attributes, numbered from 1.
        self._paired: dict[str, int] = {}
        self._bigrams = [self._bigram_index(prefix) for prefix in ("-b=", "+b=")]
        self._row = lru_cache(_REMEMBERED_WORDS)(lambda word: self._numbered(_word_attributes(word)))

    def tag(self, passage: Passage) -> list[str]:
        return (found := self.tag_types(passage)).spread(found.strings)

    def tag_types(self, passage: Passage) -> Types:
        """The distinct tags, and which of them each token has."""
        split, types = [*map(self._rules.split_clitics, passage.types.strings)], passage.types.numbers
        if not split:
            return Types([], types)
        parts = [part for own in split for part in own]
        sizes = np.fromiter(map(len, split), np.intp, len(split))
        token_sizes = sizes.take(types)
        token_edges = np.append(0, token_sizes.cumsum())
        # Each word of the passage, as a position in `parts`.
        words = np.arange(token_edges[-1]) + (sizes.cumsum().take(types) - token_edges[1:]).repeat(token_sizes)
        starts = [*sentence_starts(passage, self._language).tolist(), len(types)]
        cuts = [cut for start, end in pairwise(starts) for cut in range(start, end, _LONGEST_SENTENCE)]
        labels = self._labels(parts, words, token_edges.take([*cuts, len(types)]))
        names = [*self._crf.labels, self._rules.proper_noun]
        labels[Types(parts, words).flags(NAME_MASK.__eq__)] = len(names) - 1
        # A token's labels are the digits of one number.
        places = np.arange(len(words)) - token_edges[:-1].repeat(token_sizes)
        digits = ((len(names) + 1) ** np.arange(sizes.max())).take(places) * (labels + 1)
        firsts, numbers = number_keys(np.add.reduceat(digits, token_edges[:-1]).view(np.uint64))
        spans = zip(token_edges.take(firsts).tolist(), token_edges.take(firsts + 1).tolist(), strict=True)
        found = ["+".join(names[label] for label in labels[start:end].tolist()) for start, end in spans]
        # A masked name has the tag of any other name.
        distinct = {tag: number for number, tag in enumerate(dict.fromkeys(found))}
        return Types([*distinct], np.array([distinct[tag] for tag in found], np.int32).take(numbers))

    def _labels(self, parts: list[str], words: Ints, edges: Ints) -> Ints:
        rows = [*(self._row(part[-_LONGEST_WORD:]) for part in parts), self._numbered(_EDGE)]
        table = np.frombuffer(b"".join(rows), np.intc).reshape(len(rows), -1)
        batches = (edges[at : at + _SENTENCES_AT_ONCE + 1] for at in range(0, len(edges) - 1, _SENTENCES_AT_ONCE))
        return np.concatenate([self._decode(table, words[own[0] : own[-1]], own - own[0]) for own in batches])

    def _decode(self, table: Ints, words: Ints, edges: Ints) -> Ints:
        """`table` has a row from `_numbered` for each word, and a last one for the edge of a sentence."""
        # Two edges stand between sentences.
        places = np.arange(len(words)) + 2 * np.arange(1, len(edges)).repeat(np.diff(edges))
        padded = np.full(places[-1] + 3, len(table) - 1)
        padded[places] = words
        earlier, previous, following, later = (padded.take(places + step) for step in (-2, -1, 1, 2))
        attributes = table.take(words, axis=0, mode="clip")
        for column, neighbours in enumerate([*[previous] * _NEAR, *[following] * _NEAR, earlier, later], _OWN):
            attributes[:, column] = table[:, column][neighbours]
        pairs = loops.ngram_keys(table[:, -1][padded], 2, 2)
        attributes[:, -2:] = 0
        for column, (index, numbers), firsts in zip((-2, -1), self._bigrams, (places - 1, places), strict=True):
            found, positions = index.find(pairs.take(firsts))
            attributes[found, column] = numbers.take(positions)
        return self._crf.decode(attributes, edges)

    def _numbered(self, word: _Attributes) -> bytes:
        """In the columns where `sentence_attributes` puts them. Those of the bigrams have its number in `_paired`."""
        names = [*word.own, *[""] * (_OWN - len(word.own))]
        for near in (word.as_previous, word.as_next):
            names += near + [""] * (_NEAR - len(near))
        names += f"-2={word.plain}", f"+2={word.plain}"
        numbers = map(self._crf.attributes.get, names, repeat(0))
        return array("i", [*numbers, 0, self._paired.get(word.plain, 0)]).tobytes()

    def _bigram_index(self, prefix: str) -> tuple[KeyIndex, Ints]:
        """The keys of the pairs of words that have an attribute, and its number."""
        numbers = {name: number for name, number in self._crf.attributes.items() if name.startswith(prefix)}
        words = (word for name in numbers for word in name.removeprefix(prefix).split(" ", 1))
        units = np.array([self._paired.setdefault(word, len(self._paired) + 1) for word in words], np.uint64)
        keys: Keys = loops.ngram_keys(units, 2, 2)[::2]
        return KeyIndex(keys), np.array([*numbers.values()], np.int32)


def tag_types(passage: Passage, language: str) -> Types:
    if ("tag types", language) not in passage.views:
        passage.views["tag types", language] = _tagger(language).tag_types(passage)
    found: Types = passage.views["tag types", language]
    return found


def tags(passage: Passage, language: str) -> list[str]:
    """A tag for each of `passage.tokens`. A contraction has those of its parts: `don't` is `VBP+RB`."""
    if ("tags", language) not in passage.views:
        passage.views["tags", language] = (types := tag_types(passage, language)).spread(types.strings)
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
    return passage.types.spread(passage.types.strings)


@cache
def _tagger(language: str) -> Tagger:
    return Tagger(lzma.decompress(tagging_rules(language).weights.read_bytes()), language)
