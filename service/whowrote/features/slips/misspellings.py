"""Spelling slips, named by how a word differs from its suggestion."""

import re
from collections.abc import Iterator
from functools import lru_cache

from whowrote.features.slips.slip import Slip, TokenList
from whowrote.features.slips.typing_habits import ABBREVIATIONS
from whowrote.text.spelling import WordList, suggest, word_list

_VOWELS = "aeiouáéíóúü"
_UNACCENTED = str.maketrans("áéíóúüñ", "aeiouun")
_VERY_COMMON_WORDS = 2000
_RUN = re.compile(r"(.)\1*")
# Laughter, hums and clipped words have no standard spelling to depart from.
_UNREGULATED = re.compile(r"a?(?:[hj]+[aei]+){2,}[hj]*|h+m+|m+|a+w+|u+m+|[aeou]+h+|x+|z+|lo+l|gonna|wanna|gotta")


def misspellings(reading: TokenList) -> Iterator[Slip]:
    language, abbreviations = reading.language, ABBREVIATIONS[reading.language]
    words = word_list(language)
    suspects = [at for at, word in enumerate(reading.words) if word not in words.rank and word[0].isalpha()]
    capitalised = {at for at in suspects if not reading.as_written(at).islower()}
    names = {reading.words[at] for at in capitalised - reading.openers}
    for at in suspects:
        word = reading.words[at]
        if word in abbreviations or reading.is_in_identifier(at):
            continue
        if at in capitalised and (word in names or not reading.as_written(at)[1:].islower()):
            continue
        if (suggestion := suggest(word, language)) is None or _UNREGULATED.fullmatch(word):
            continue
        is_british = word in words.us_spelling
        if at in capitalised and not is_british and _may_be_name(word, suggestion, words):
            continue
        if is_british:
            yield reading.slip("British spelling", at, at, suggestion)
        for name in differences(word, suggestion):
            yield reading.slip(name, at, at, suggestion)


def _may_be_name(word: str, suggestion: str, words: WordList) -> bool:
    """A sentence's first word is trusted unless it has just the letters of a very common word."""
    is_very_common = words.rank.get(suggestion, len(words.rank)) < _VERY_COMMON_WORDS
    return not is_very_common or set(word) != set(suggestion.translate(_UNACCENTED)) - {"'"}


@lru_cache(maxsize=20_000)
def differences(word: str, suggestion: str) -> tuple[str, ...]:
    """The distinct kinds of slip that turn `suggestion` into `word`."""
    written, right = ([match[0] for match in _RUN.finditer(string)] for string in (word, suggestion))
    if [run[0] for run in written] == [run[0] for run in right]:
        names = [_wrong_length(run, len(due)) for run, due in zip(written, right, strict=True) if run != due]
    else:
        names = list(_edits(word, suggestion))
    return tuple(dict.fromkeys(names))


def _wrong_length(run: str, due: int) -> str:
    letter = run[0]
    if len(run) < due:
        return f"one of a doubled letter: {letter}" if letter in _VOWELS else f"single consonant for double: {letter}"
    if len(run) == 2 and letter not in _VOWELS:
        return f"double consonant for single: {letter}"
    return f"repeated letter: {letter}"


def _edits(word: str, suggestion: str) -> Iterator[str]:
    """Walks both words together, taking at each difference the edit that leaves them closest."""
    from rapidfuzz.distance import OSA

    i = j = 0
    while word[i:] != suggestion[j:]:
        written, due = word[i : i + 1], suggestion[j : j + 1]
        if written == due:
            i, j = i + 1, j + 1
            continue
        options = []
        if written and due and word[i : i + 2] == suggestion[j : j + 2][::-1]:
            options.append((2, 2, "letter inversion"))
        if written and due:
            options.append((1, 1, _substitution(written, due)))
        if written:
            options.append((1, 0, _wrong_length(written * 2, 1) if word[i - 1 : i] == written else "inserted letter"))
        if due:
            options.append((0, 1, _wrong_length(due, 2) if suggestion[j - 1 : j] == due else _omission(due)))
        costs = [OSA.distance(word[i + di :], suggestion[j + dj :]) for di, dj, _ in options]
        di, dj, name = options[costs.index(min(costs))]
        i, j = i + di, j + dj
        yield name


def _substitution(written: str, due: str) -> str:
    if written == due.translate(_UNACCENTED):
        return f"missing accent: {due}"
    if written.translate(_UNACCENTED) == due:
        return f"needless accent: {written}"
    kind = "wrong vowel" if written in _VOWELS and due in _VOWELS else "confused letters"
    return f"{kind}: {written} for {due}"


def _omission(due: str) -> str:
    return "missing apostrophe" if due == "'" else f"missing letter: {due}"
