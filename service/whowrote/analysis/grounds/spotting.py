"""Finds the habits in a text: by the language's rules, and by its word lists."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from whowrote.languages import get_language
from whowrote.languages.habits import CAPITAL, COMMON_HABITS, MISSING_ACCENT, MISSING_APOSTROPHE, SMALL, HabitRule
from whowrote.text.characters import without_accents
from whowrote.text.passage import Span
from whowrote.text.spelling import WordList, suggest, word_list


class Item(NamedTuple):
    """What can be counted in a text. `category` is a habit's, or else `token`, `mark` or `group`."""

    category: str
    name: str


class Spotted(NamedTuple):
    """If it `claims` its characters, their part of a score is the habit's, and not that of the word or the sign."""

    item: Item
    spans: list[Span]
    claims: bool = False
    standard: str | None = None


NAME = Item("mark", "capitalised word or name")
_NAME = re.compile(rf"(?<=[\w,;] )[{CAPITAL}]\w+")
_STRETCHED = re.compile(rf"([{SMALL}])\1\1")
_DOUBLED = re.compile(r"(.)\1")
# Laughter and hums have no standard spelling to depart from.
_UNREGULATED = re.compile(r"a?(?:[hj]+[aei]+){2,}[hj]*|h+m+|m+|a+w+|u+m+|[aeou]+h+|x+|z+|w+|lo+l")
# A word beside one of these is part of a path, a name in code or a compound, or was cut.
_JOINS = frozenset("\0#@/\\_$&=<>-")
# Shorter words in capitals are mostly initials, and shorter capitalised ones mostly names.
_SHORTEST_SHOUT, _SHORTEST_CAPITALISED = 3, 7
_COMMON_WORDS = 3000
_LONGEST_NAME = 40


def spot_habits(string: str, words: Mapping[str, list[Span]], language: str) -> Iterator[Spotted]:
    """`words` has the places of each word, by its lower case."""
    ruled: set[Span] = set()
    for rule, pattern in _rules(language):
        found = defaultdict(list)
        for match in pattern.finditer(string):
            start, end = match.span(pattern.groupindex.get("at", 0))
            written = " ".join(string[start:end][:_LONGEST_NAME].split())
            name = rule.name.replace("{}", written if rule.category == "emoticon" else written.lower())
            found[name].append((start, end))
        for name, spans in found.items():
            ruled.update(spans if rule.category in ("apostrophe", "spelling", "abbreviation") else ())
            yield Spotted(Item(rule.category, name), spans, claims=name not in words)
            if rule.general:
                yield Spotted(Item(rule.category, rule.general), spans)
    yield Spotted(NAME, [match.span() for match in _NAME.finditer(string)])
    if get_language(language).spelling:
        for word, spans in words.items():
            if word[0].isalpha() and (free := [s for s in spans if s not in ruled and _stands_alone(string, *s)]):
                yield from _habits_of_word(string, word, free, language)


@cache
def standard_habits(language: str) -> frozenset[Item]:
    return frozenset(Item(rule.category, rule.name) for rule, _ in _rules(language) if rule.is_standard)


@cache
def _rules(language: str) -> list[tuple[HabitRule, re.Pattern[str]]]:
    return [(rule, re.compile(rule.pattern, re.MULTILINE)) for rule in get_language(language).habits or COMMON_HABITS]


def _stands_alone(string: str, start: int, end: int) -> bool:
    before, after = string[max(start - 2, 0) : start].rjust(2), string[end : end + 2].ljust(2)
    is_dotted = (before[1] == "." and before[0].isalnum()) or (after[0] == "." and after[1].islower())
    return not (is_dotted or before[1] in _JOINS or after[0] in _JOINS or after[0] == "(")


def _habits_of_word(string: str, word: str, spans: list[Span], language: str) -> Iterator[Spotted]:
    words = word_list(language)
    if word in words.rules.abbreviations:
        # A lone letter is also an initial, or an item of a list.
        if used := [(a, b) for a, b in spans if b - a > 1 or (string[a].islower() and not string[b : b + 1].strip())]:
            yield Spotted(Item("abbreviation", word), used, standard=words.rules.abbreviations[word])
    elif word in words.rank and word not in words.standard_spelling:
        if len(word) >= _SHORTEST_SHOUT and words.rank[word] < _COMMON_WORDS:
            yield Spotted(Item("capitals", "word in capitals"), [s for s in spans if string[slice(*s)].isupper()], True)
    elif not _UNREGULATED.fullmatch(word) and (used := [s for s in spans if _is_no_name(string, *s)]):
        yield from _misspelling(word, used, suggest(word, language), words)


def _is_no_name(string: str, start: int, end: int) -> bool:
    written = string[start:end]
    opens = string[max(start - 4, 0) : start].rstrip(" ")[-1:] in ".?!\n"
    return written.islower() or (opens and written.istitle() and len(written) >= _SHORTEST_CAPITALISED)


def _is_one_slip(word: str, standard: str) -> bool:
    """A word that is further from any listed one is more often jargon than a misspelling."""
    from rapidfuzz.distance import OSA

    return (
        OSA.distance(_DOUBLED.sub(r"\1", word), _DOUBLED.sub(r"\1", standard)) <= 1 or OSA.distance(word, standard) == 1
    )


def _misspelling(word: str, spans: list[Span], standard: str | None, words: WordList) -> Iterator[Spotted]:
    if standard is None:
        return
    category, general = "spelling", None
    if word in words.standard_spelling:
        general = f"any {words.rules.variety} spelling"
    elif standard.replace("'", "") == word:
        category, general = "apostrophe", MISSING_APOSTROPHE
    elif without_accents(standard) == word:
        general = MISSING_ACCENT
    elif _STRETCHED.search(word):
        general = "any stretched word"
    elif not _is_one_slip(word, standard) or (words.rules.derived and words.rules.derived.fullmatch(word)):
        return
    yield Spotted(Item(category, word), spans, standard=standard)
    if general:
        yield Spotted(Item(category, general), spans)
