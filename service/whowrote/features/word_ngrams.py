"""N-grams of lower-cased words and signs, named with a space between tokens."""

import re
from functools import cache, lru_cache

import numpy as np

from whowrote.arrays import Array, Flags, Ints, Keys
from whowrote.features.family import FamilySpec, NameList
from whowrote.features.ngrams import NgramFamily
from whowrote.kernels import loops
from whowrote.text.characters import encode
from whowrote.text.function_words import function_word_forms
from whowrote.text.hashing import KeyIndex, tally
from whowrote.text.passage import Passage, Span
from whowrote.text.spelling import variant_spellings
from whowrote.text.tokens import token_keys, tokenise

# Names are tokenised a run of lines at a time, whose arrays are small enough for the allocator to reuse.
_LINES = re.compile(r"(?s:.{0,30000})\n|.+\n")


class WordNgrams(NgramFamily):
    title = "word or phrase"
    overlaps = True
    listed_longest = 4

    @staticmethod
    def _units(spec: FamilySpec, passage: Passage) -> Array:
        return passage.tokens.keys

    @staticmethod
    def _units_of_names(names: NameList) -> tuple[Array, Ints, Ints]:
        keys, firsts, _ = _tokens_of(names.lines)
        return keys, firsts, np.diff(firsts, append=len(keys))

    @staticmethod
    def _name(spec: FamilySpec, passage: Passage, first: int, length: int) -> str:
        starts, ends = passage.tokens.starts, passage.tokens.ends
        return " ".join(passage.lower[starts[at] : ends[at]] for at in range(first, first + length))

    @classmethod
    def _names_at(cls, spec: FamilySpec, passage: Passage, firsts: Ints, lengths: Ints) -> list[str]:
        words = passage.lower_types.spread(passage.lower_types.strings)
        spans = zip(firsts.tolist(), (firsts + lengths).tolist(), strict=True)
        return [" ".join(words[first:end]) for first, end in spans]

    def locate(self, feature: int, passage: Passage, most: int) -> list[Span]:
        tokens, further = passage.tokens, self.spec.shortest - 1
        if self.spec.longest > self.spec.shortest:
            further = self.names[feature].count(" ")
        keys = tokens.ngram_keys(further + 1)
        return loops.find_spans(keys, self._keys.item(feature), most, tokens.starts, tokens.ends, further)

    def is_topic(self, name: str, language: str) -> bool:
        return has_other_word(name, _style_words(language))

    def topic_flags(self, language: str) -> Flags:
        keys, firsts, initials = _tokens_of(self.names.lines.replace("’", "'"))
        is_topic = np.strings.isalnum(initials.view("U1"))
        is_topic[_style_index(language).find(keys)[0]] = False
        flags: Flags = np.logical_or.reduceat(is_topic, firsts)
        return flags


@lru_cache(4)  # A vocabulary's topic flags are asked for soon after it is loaded.
def _tokens_of(lines: str) -> tuple[Keys, Ints, Ints]:
    """The keys of all names' tokens, each name's first token, and each token's first character."""
    parts = []
    for run in _LINES.findall(lines) or [""]:
        tokens = tokenise(encode(run))
        firsts = tokens.starts.searchsorted(np.append(0, np.flatnonzero(tokens.codes == ord("\n")) + 1))
        parts.append((tokens.keys, np.diff(firsts), tokens.codes.take(tokens.starts)))
    keys, sizes, initials = map(np.concatenate, zip(*parts, strict=True))
    return keys, sizes.cumsum() - sizes, initials


def has_other_word(name: str, words: frozenset[str]) -> bool:
    """Signs and masked names are not words here."""
    return any(word[0].isalnum() and word not in words for word in name.replace("’", "'").split(" "))


@cache
def _style_words(language: str) -> frozenset[str]:
    """A word that is spelt differently in another country is there for its spelling."""
    return function_word_forms(language).union(*variant_spellings(language).items())


@cache
def _style_index(language: str) -> KeyIndex:
    """Only a single token in lower case can be a word of a name."""
    words = (word for word in _style_words(language) if word.replace("'", "").isalnum() and word == word.lower())
    return KeyIndex(tally(token_keys(" ".join(words)))[0])
