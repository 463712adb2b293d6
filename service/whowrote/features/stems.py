"""Word n-grams in which each word is its Snowball stem, so that `walks` and `walked` count together."""

import hashlib
from functools import cache, lru_cache

from whowrote.features.family import FamilySpec
from whowrote.features.ngrams import LabelNgrams
from whowrote.features.word_ngrams import has_other_word
from whowrote.languages import get_language
from whowrote.languages.base import Stemmer
from whowrote.text.function_words import function_word_forms
from whowrote.text.passage import Passage

# A longer token is no word, and is kept out of the memo.
_LONGEST_WORD = 64


class Stems(LabelNgrams):
    title = "word stem"
    unit = "stem"
    overlaps = True
    needs = ("stemmer",)

    @staticmethod
    def _labels(spec: FamilySpec, passage: Passage) -> list[str]:
        language = spec.required_language()
        if ("stems", language) not in passage.views:
            algorithm, types = _stemmer(language).algorithm, passage.lower_types
            passage.views["stems", language] = types.spread(
                _stem(word, algorithm) if word[0].isalpha() and len(word) <= _LONGEST_WORD else word
                for word in types.strings
            )
        stems: list[str] = passage.views["stems", language]
        return stems

    def is_topic(self, name: str, language: str) -> bool:
        return has_other_word(name, _function_stems(self.spec.required_language()))

    def resources(self) -> str:
        return _digest(_stemmer(self.spec.required_language()))


def _stemmer(language: str) -> Stemmer:
    if (stemmer := get_language(language).stemmer) is None:
        raise ValueError(f"'{language}' has no stemmer")
    return stemmer


@lru_cache(maxsize=100_000)
def _stem(word: str, algorithm: str) -> str:
    # Importing nltk takes seconds.
    from nltk.stem.snowball import SnowballStemmer

    # A stemmer for each word, because the Arabic one carries state from one word to the next.
    stem: str = SnowballStemmer(algorithm).stem(word)
    return stem or word


@cache
def _function_stems(language: str) -> frozenset[str]:
    return frozenset(_stem(word, _stemmer(language).algorithm) for word in function_word_forms(language))


@cache
def _digest(stemmer: Stemmer) -> str:
    """Of output and not of nltk's version, so that an upgrade retires a model only if stems change.

    Every beginning of a sample word is tried, and every ending on each word, to reach more rules than the words do.
    """
    words = stemmer.sample.split()
    probes = {word[: at + 1] for word in words for at in range(len(word))}
    probes |= {word[:5] + other[at:] for word in words for other in words for at in range(len(other))}
    return hashlib.sha256(" ".join(_stem(probe, stemmer.algorithm) for probe in sorted(probes)).encode()).hexdigest()
