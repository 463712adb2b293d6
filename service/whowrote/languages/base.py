"""What a language may provide. Every part is optional, and a feature family reads those that have its parts."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from whowrote.languages.habits import HabitRule


@dataclass(frozen=True)
class Stemmer:
    """One of nltk's Snowball algorithms, and inflected words whose stems would show that it has changed."""

    algorithm: str
    sample: str


@dataclass(frozen=True)
class Tagging:
    """A part-of-speech tagger and the conventions of its treebank."""

    # CRFsuite weights, xz-compressed.
    weights: Path
    # The treebank's words for one token.
    split_clitics: Callable[[str], tuple[str, ...]] = lambda token: (token,)
    proper_noun: str = "PROPN"
    # From each tag to its Universal Dependencies class, unless the tags are those classes.
    universal: Mapping[str, str] | None = None
    # Interrogatives are known by their spelling where the tag set has no tags for them.
    interrogative_tags: frozenset[str] = frozenset()
    interrogative_words: re.Pattern[str] | None = None


@dataclass(frozen=True)
class Spelling:
    """The standard that errors are departures from."""

    # Holds `known.txt.xz` and `common.txt.xz`.
    folder: Path
    alphabet: str
    # A word with an apostrophe or an accent put back, in each possible way.
    restore_marks: Callable[[str], Iterable[str]] = lambda word: ()
    # Two groups: a word, which is checked alone, and its clitic.
    contraction: re.Pattern[str] | None = None
    # Another variety, such as "British", whose list in `folder` pairs its spellings with the standard ones.
    variety: str | None = None
    standard: str = "standard"
    abbreviations: Mapping[str, str] = field(default_factory=dict)
    rightly_doubled: frozenset[str] = frozenset()
    # Regular forms that the lists lack, which casework does not call misspellings.
    derived: re.Pattern[str] | None = None


@dataclass(frozen=True)
class Language:
    # ISO 639.
    code: str
    name: str
    # Common words that the language's neighbours lack, and the share of a text that they must make up.
    markers: str = ""
    marker_share: float = 1.0
    # Relatives that the identifier names for informal text in this language more often than for their own.
    mistaken_for: tuple[str, ...] = ()
    # The English names of the countries that bundled models tell apart, by ISO 3166 code.
    countries: Mapping[str, str] = field(default_factory=dict)
    # Words between white space. A line that begins with `#` is a comment.
    function_words: Path | None = None
    # Personal, possessive and reflexive, between white space. A cluster study may leave them out.
    pronouns: str = ""
    stemmer: Stemmer | None = None
    tagging: Tagging | None = None
    spelling: Spelling | None = None
    # Patterns for each kind of grammatical error: see `patterns`.
    grammar: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # What casework looks for. Without them, those that languages share.
    habits: Sequence[HabitRule] = ()


def expansions(pairs: str) -> dict[str, str]:
    """Reads abbreviations written as `u=you, pls plz=please`."""
    return {short: full for shorts, full in (p.split("=") for p in pairs.split(", ")) for short in shorts.split()}
