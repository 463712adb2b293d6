"""Koppel and Schler's error features: departures from standard spelling, typing and grammar.

A misspelling is named by the edit that separates it from its suggested correction.
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, filterfalse, pairwise
from typing import NamedTuple, Self

import numpy as np

from whowrote.arrays import Ints
from whowrote.features.family import Family, FamilySpec, NameList
from whowrote.languages import get_language
from whowrote.languages.patterns import cues_of
from whowrote.text.hashing import first_of_each, tally
from whowrote.text.passage import Passage, Span
from whowrote.text.sentences import sentence_starts
from whowrote.text.spelling import WordList, suggest, word_list, word_list_digest
from whowrote.text.tagging import tag_types, tagger_digest
from whowrote.text.tokens import Types

_MIN_PASSAGES = 2
_VOWELS = "aeiouáéíóúü"
_UNACCENTED = str.maketrans("áéíóúüñ", "aeiouun")
_VERY_COMMON_WORDS = 2000
_RUN = re.compile(r"(.)\1*")
# Laughter, hums and clipped words have no standard spelling to depart from.
_UNREGULATED = re.compile(r"a?(?:[hj]+[aei]+){2,}[hj]*|h+m+|m+|a+w+|u+m+|[aeou]+h+|x+|z+|lo+l|gonna|wanna|gotta")
# Spelt like a word, but capitals are their standard form.
_INITIALISMS = {"us", "it", "ok", "am", "pm", "ad", "id", "tv", "la", "ii", "iii", "iv", "vi", "xi", "aids", "who"}
# By length, how common a short word must be for capitals not to mean an acronym.
_WORST_RANK = {1: 0, 2: 300, 3: 3000}
# The slashes of a link are not the writer's doing.
_REPEATED_SIGN = re.compile(r"://|([^\w\sⓃ]|_)\1+")


class _Error(NamedTuple):
    """One occurrence of the feature `name`, in the passage's own offsets."""

    name: str
    start: int
    end: int
    suggestion: str = ""


class _TokenList:
    """A passage's tokens. Rules pick theirs by type, and then look at those few one by one."""

    def __init__(self, passage: Passage, language: str) -> None:
        self.string, self.language = passage.string, language
        self.starts, self.ends = passage.tokens.starts.data, passage.tokens.ends.data
        self.keys, self.written = passage.tokens.keys, passage.types
        self.lower = Types([word.replace("’", "'") for word in passage.lower_types.strings], self.written.numbers)
        self.sentence_starts = sentence_starts(passage, language)

    def where(self, test: Callable[[str, str], object]) -> Ints:
        """The tokens that pass a test of their lower case and of how they are written."""
        passes = np.fromiter(map(test, self.lower.strings, self.written.strings), bool, len(self.lower.strings))
        return passes.take(self.lower.numbers).nonzero()[0]

    def word(self, token: int) -> str:
        return self.lower.strings[self.lower.numbers.item(token)]

    def as_written(self, token: int) -> str:
        return self.string[self.starts[token] : self.ends[token]]

    def is_in_identifier(self, token: int) -> bool:
        """Whether the token is part of a tag, path, address or name in code, which no dictionary governs."""
        start, end = self.starts[token], self.ends[token]
        before, after = self.string[max(start - 1, 0) : start], self.string[end : end + 2]
        return before in ("#", "@", "/", "\\", "_", "$", "&") or after[:1] in ("_", "(", "\\") or after == ":/"

    def error(self, name: str, first: int, last: int, suggestion: str = "") -> _Error:
        return _Error(name, self.starts[first], self.ends[last], suggestion)


class Idiosyncrasies(Family):
    title = "slip or habit"
    needs = ("spelling", "tagging")

    def __init__(self, spec: FamilySpec, names: NameList) -> None:
        super().__init__(spec, names)
        self._positions = {name: position for position, name in enumerate(names)}

    @classmethod
    def learn(cls, spec: FamilySpec, by_author: Sequence[Iterable[Passage]], min_authors: int) -> Self:
        passages: Counter[str] = Counter()
        authors: Counter[str] = Counter()
        for own_passages in by_author:
            own = Counter(name for passage in own_passages for name in _errors(spec, passage))
            passages.update(own)
            authors.update(own.keys())
        eligible = [name for name in passages if passages[name] >= _MIN_PASSAGES and authors[name] >= min_authors]
        eligible.sort(key=lambda name: (-passages[name], name))
        return cls(spec, NameList.of(eligible[: spec.max_features]))

    @classmethod
    def describe(cls, spec: FamilySpec, passage: Passage) -> dict[str, float]:
        return {name: float(len(errors)) for name, errors in _errors(spec, passage).items()}

    def count(self, passage: Passage) -> tuple[Ints, Ints]:
        found = {self._positions[n]: len(s) for n, s in _errors(self.spec, passage).items() if n in self._positions}
        return np.fromiter(found, np.int32), np.fromiter(found.values(), np.int32)

    def locate(self, feature: int, passage: Passage, most: int) -> list[Span]:
        return [(error.start, error.end) for error in self._occurrences(feature, passage)[:most]]

    def notes(self, feature: int, passage: Passage, spans: list[Span]) -> list[str]:
        suggestions = {(error.start, error.end): error.suggestion for error in self._occurrences(feature, passage)}
        return [suggestions.get(span, "") for span in spans] if any(suggestions.values()) else []

    def resources(self) -> str:
        language = self.spec.required_language()
        return word_list_digest(language) + tagger_digest(language)

    def _occurrences(self, feature: int, passage: Passage) -> list[_Error]:
        return _errors(self.spec, passage).get(self.names[feature], [])


def _errors(spec: FamilySpec, passage: Passage) -> dict[str, list[_Error]]:
    """By feature name, in text order."""
    language = spec.required_language()
    if ("errors", language) not in passage.views:
        tokens = _TokenList(passage, language)
        grammar_errors = _grammar_errors(tokens, tag_types(passage, language))
        found = chain(_misspellings(tokens), _typing_errors(tokens), grammar_errors)
        by_name: dict[str, list[_Error]] = {}
        for error in dict.fromkeys(found):
            by_name.setdefault(error.name, []).append(error)
        passage.views["errors", language] = {name: sorted(by_name[name]) for name in sorted(by_name)}
    errors: dict[str, list[_Error]] = passage.views["errors", language]
    return errors


def _misspellings(tokens: _TokenList) -> Iterator[_Error]:
    language, words = tokens.language, word_list(tokens.language)
    is_inside = np.ones(len(tokens.starts), bool)
    is_inside[tokens.sentence_starts] = False
    inside = np.bincount(tokens.lower.numbers[is_inside]).nonzero()[0].tolist()
    names = {tokens.lower.strings[each] for each in inside if not tokens.written.strings[each].islower()}

    def is_misspelt(word: str, written: str) -> bool:
        if word in words.rank or not word[0].isalpha() or word in words.rules.abbreviations:
            return False
        if not written.islower() and (word in names or not written[1:].islower()):
            return False
        if (suggestion := suggest(word, language)) is None or _UNREGULATED.fullmatch(word):
            return False
        return written.islower() or word in words.standard_spelling or not _may_be_name(word, suggestion, words)

    for at in filterfalse(tokens.is_in_identifier, tokens.where(is_misspelt).tolist()):
        suggestion = suggest(word := tokens.word(at), language) or ""
        if word in words.standard_spelling:
            yield tokens.error(f"{words.rules.variety} spelling", at, at, suggestion)
        for name in _edit_kinds(word, suggestion):
            yield tokens.error(name, at, at, suggestion)


def _may_be_name(word: str, suggestion: str, words: WordList) -> bool:
    """A sentence's first word is trusted unless it has just the letters of a very common word."""
    is_very_common = words.rank.get(suggestion, len(words.rank)) < _VERY_COMMON_WORDS
    return not is_very_common or set(word) != set(suggestion.translate(_UNACCENTED)) - {"'"}


@lru_cache(maxsize=20_000)
def _edit_kinds(word: str, suggestion: str) -> tuple[str, ...]:
    """The distinct kinds of error that turn `suggestion` into `word`."""
    written, right = ([match[0] for match in _RUN.finditer(string)] for string in (word, suggestion))
    if [run[0] for run in written] == [run[0] for run in right]:
        names = [
            _wrong_length(run, len(expected)) for run, expected in zip(written, right, strict=True) if run != expected
        ]
    else:
        names = list(_edits(word, suggestion))
    return tuple(dict.fromkeys(names))


def _wrong_length(run: str, expected: int) -> str:
    letter = run[0]
    if len(run) < expected:
        return f"one of a doubled letter: {letter}" if letter in _VOWELS else f"single consonant for double: {letter}"
    if len(run) == 2 and letter not in _VOWELS:
        return f"double consonant for single: {letter}"
    return f"repeated letter: {letter}"


def _edits(word: str, suggestion: str) -> Iterator[str]:
    """Walks both words together, taking at each difference the edit that leaves them closest."""
    from rapidfuzz.distance import OSA

    i = j = 0
    while word[i:] != suggestion[j:]:
        written, expected = word[i : i + 1], suggestion[j : j + 1]
        if written == expected:
            i, j = i + 1, j + 1
            continue
        options = []
        if written and expected and word[i : i + 2] == suggestion[j : j + 2][::-1]:
            options.append((2, 2, "letter inversion"))
        if written and expected:
            options.append((1, 1, _substitution(written, expected)))
        if written:
            options.append((1, 0, _wrong_length(written * 2, 1) if word[i - 1 : i] == written else "inserted letter"))
        if expected:
            options.append(
                (0, 1, _wrong_length(expected, 2) if suggestion[j - 1 : j] == expected else _omission(expected))
            )
        costs = [OSA.distance(word[i + di :], suggestion[j + dj :]) for di, dj, _ in options]
        di, dj, name = options[costs.index(min(costs))]
        i, j = i + di, j + dj
        yield name


def _substitution(written: str, expected: str) -> str:
    if written == expected.translate(_UNACCENTED):
        return f"missing accent: {expected}"
    if written.translate(_UNACCENTED) == expected:
        return f"needless accent: {written}"
    kind = "wrong vowel" if written in _VOWELS and expected in _VOWELS else "confused letters"
    return f"{kind}: {written} for {expected}"


def _omission(expected: str) -> str:
    return "missing apostrophe" if expected == "'" else f"missing letter: {expected}"


def _typing_errors(tokens: _TokenList) -> Iterator[_Error]:
    known = word_list(tokens.language)
    abbreviations, rightly_doubled = known.rules.abbreviations, known.rules.rightly_doubled
    may_repeat = tokens.where(
        lambda word, written: word.isalpha() and word not in rightly_doubled and written.islower()
    )
    for at in may_repeat[(may_repeat > 0) & (tokens.keys[may_repeat] == tokens.keys[may_repeat - 1])].tolist():
        yield tokens.error("repeated word", at - 1, at, tokens.word(at))
    for at in filterfalse(tokens.is_in_identifier, tokens.where(lambda word, _: word in abbreviations).tolist()):
        if len(word := tokens.word(at)) > 1 or _is_lone_small_letter(tokens, at):
            yield tokens.error("abbreviated word", at, at, abbreviations[word])
    shouted = tokens.where(lambda word, written: written.isupper() and _is_ordinary(word, known))
    for at in filterfalse(tokens.is_in_identifier, shouted.tolist()):
        if (word := tokens.word(at)) not in abbreviations:
            yield tokens.error("ALL CAPS word", at, at, word)
    for match in _REPEATED_SIGN.finditer(tokens.string):
        if match[1]:
            yield _Error(f"repeated sign: {match[1]}", *match.span(), match[1])


def _is_ordinary(word: str, known: WordList) -> bool:
    if word in _INITIALISMS:
        return False
    if len(word) in _WORST_RANK:
        return known.rank.get(word, len(known.rank)) < _WORST_RANK[len(word)]
    return word in known


def _is_lone_small_letter(tokens: _TokenList, at: int) -> bool:
    """Not an initial, an item of a list, or a part of "u.s." or "u-turn"."""
    start, end = tokens.starts[at], tokens.ends[at]
    before, after = tokens.string[max(start - 1, 0) : start], tokens.string[end : end + 2]
    is_joined = after[:1] == ")" or (after[:1] in ".-" and after[1:].isalnum())
    return tokens.as_written(at).islower() and not before.strip() and not is_joined


@cache
def _grammar_patterns(language: str) -> list[tuple[str, re.Pattern[str], list[list[str]]]]:
    table = get_language(language).grammar
    return [(name, re.compile(each, re.MULTILINE), cues_of(each)) for name, own in table.items() for each in own]


def _grammar_errors(tokens: _TokenList, tags: Types) -> Iterator[_Error]:
    words, firsts = tokens.lower, tokens.sentence_starts
    if not len(firsts):
        return
    # The tagged text is made of each token's word and then its tag, which may end a line.
    pieces = [f" {word}/" for word in words.strings] + [tag + end for tag in tags.strings for end in ("", "\n")]
    order = np.column_stack([words.numbers, len(words.strings) + 2 * tags.numbers])
    order[firsts[1:] - 1, 1] += 1
    tagged = "".join(Types(pieces, order.ravel()).spread(pieces))
    ends = np.fromiter(map(len, pieces), np.intp).take(order.ravel()).cumsum()[1::2].copy()
    line_edges = [0, *ends.take(firsts[1:] - 1).tolist(), len(tagged)]
    patterns, common = _grammar_patterns(tokens.language), word_list(tokens.language).rank
    lines_with = _lines_with({word for *_, cues in patterns for cue in cues for word in cue}, words, firsts)
    for name, pattern, cues in patterns:
        lines = [set().union(*(lines_with[word] for word in cue)) for cue in cues]
        searched = set.intersection(*lines) if lines else range(len(firsts))
        for match in chain.from_iterable(_matches(pattern, tagged, *line_edges[at : at + 2]) for at in searched):
            # A noun's number shows only if it has both forms: "el lunes" merely looks plural.
            singular = match.groupdict().get("singular")
            if singular is None or (singular in common and f"{singular}s" in common):
                start, end = match.span("error" if "error" in pattern.groupindex else 0)
                yield tokens.error(name, bisect_right(ends.data, start), bisect_right(ends.data, end - 1))


def _lines_with(wanted: set[str], words: Types, firsts: Ints) -> defaultdict[str, list[int]]:
    """The sentences that each wanted word is in."""
    places = words.flags(wanted.__contains__).nonzero()[0]
    pairs = tally(words.numbers.take(places).astype(np.int64) * len(firsts) + firsts.searchsorted(places, "right") - 1)
    numbers, lines = np.divmod(pairs[0], len(firsts))
    found = defaultdict[str, list[int]](list)
    for start, end in pairwise([*first_of_each(numbers).tolist(), len(numbers)]):
        found[words.strings[numbers[start]]] += lines[start:end].tolist()
    return found


def _matches(pattern: re.Pattern[str], string: str, start: int, end: int) -> Iterable[re.Match[str]]:
    """In one line. `re` would try an anchored pattern at every character."""
    if pattern.pattern.startswith("^"):
        return filter(None, [pattern.match(string, start, end)])
    return pattern.finditer(string, start, end)
