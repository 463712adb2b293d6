"""Where a letter's greeting, sign-off and signature are. A text may hold several letters."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, takewhile

from whowrote.languages import LANGUAGES, get_language
from whowrote.languages.habits import CAPITAL, OPENS, SIGNS_OFF
from whowrote.text.passage import Span

# Formulas that no list has: "Morning all,", "Tom -", "Warmly,". A longer line with a colon leads into the text.
_FORMULA = re.compile(r"(?:\S++ ++){0,5}\S*[,–—-]|(?:\S++ ++)?\S*:")
_CONTACT = r"[\w.+-]++@[\w.-]++|(?:https?://|www\.)\S++"
_NAME_WORD = rf"(?:[{CAPITAL}\d(+][\w.'’@()+/-]*+|{_CONTACT}|of|and|y|de[lr]?|l[ao]s?|v[ao]n|[&|/_–—-]++)[,:]?"
_DEVICE = r"(?i:sent (?:from|with|via) |get outlook for |enviado desde )(?:\S++ ?){1,5}"
# A name, a post or an address. A short sentence has a small letter or a stop.
_NAMES = rf"(?:{_NAME_WORD} ++){{0,7}}{_NAME_WORD}(?<![a-z]{{2}}\.)"
_SIGNATURE = re.compile(rf"(?:[-–—~]++ ?)?(?:{_NAMES}|[a-z]++|{_DEVICE})")
_LONGEST_LINE, _SIGNATURE_LINES, _LONGEST_BREAK = 80, 6, 4
_BLANKS = str.maketrans("\t\u00a0\u200b\ufeff", "    ")


def greeting_spans(string: str) -> list[Span]:
    """In order, with the blank space that parts them from the body. A text that would have no body has none."""
    string = string.translate(_BLANKS)
    whole = string.splitlines(keepends=True)
    places = zip(whole, accumulate(map(len, whole), initial=0), strict=False)
    rows = [(n, at + len(line) - len(line.lstrip())) for n, (line, at) in enumerate(places) if not line.isspace()]
    lines = [whole[n].strip() for n, _ in rows]
    opens = [row == 0 or n > rows[row - 1][0] + 1 for row, (n, _) in enumerate(rows)]
    spans: list[Span] = []
    done, is_cut = 0, False
    for line, (_, start), (first, last) in zip(lines, rows, _bodies(lines, [*opens, True]), strict=True):
        first = len(line) - len(line[first:].lstrip())
        if first >= last:
            is_cut = True
            continue
        if is_cut or first:
            # Between two letters, the break after the first one's body stays.
            gap = string[done : done + _LONGEST_BREAK] if done else ""
            spans.append((done + len(gap) - len(gap.lstrip()), start + first))
        done, is_cut = start + last, last < len(line)
    return [*spans, (done, len(string))] if is_cut and done else spans


def _bodies(lines: list[str], opens: list[bool]) -> list[Span]:
    """The part of each line that is no greeting. `opens` says which begin a paragraph, as the end of the text does."""
    (opening, closing), bodies = _listed(), [(0, len(line)) for line in lines]
    for row, line in enumerate(lines):
        if opens[row] and _is_salutation(line, opening):
            bodies[row] = 0, 0
        elif opens[row] and (greeting := _first(pattern.match(line) for pattern in opening)):
            bodies[row] = greeting.end(), bodies[row][1]
        if sign_off := _first(pattern.search(line, max(len(line) - _LONGEST_LINE, 0)) for pattern in closing):
            signed = _signature_length(lines[row + 1 : row + 1 + _SIGNATURE_LINES])
            if opens[row + signed + 1]:
                bodies[row] = bodies[row][0], min(bodies[row][1], len(line[: sign_off.start("at")].rstrip()))
                bodies[row + 1 : row + signed + 1] = [(0, 0)] * signed
    if len(lines) > 1 and _is_formula(lines[0]):
        bodies[0] = 0, 0
    if signed := _signature_length(lines[:0:-1][:_SIGNATURE_LINES]):
        signed += len(lines) > signed + 1 and _is_formula(lines[-signed - 1])
        bodies[-signed:] = [(0, 0)] * signed
    return bodies


def _first(matches: Iterable[re.Match[str] | None]) -> re.Match[str] | None:
    return next(filter(None, matches), None)


def _is_salutation(line: str, opening: list[re.Pattern[str]]) -> bool:
    """A line of its own, with any number of names."""
    is_open = len(line) <= _LONGEST_LINE and line.endswith((",", ":")) and "," not in line[:-1]
    return is_open and any(pattern.match(line.split()[0]) for pattern in opening)


def _is_formula(line: str) -> bool:
    return len(line) <= _LONGEST_LINE and bool(_FORMULA.fullmatch(line))


def _signature_length(lines: list[str]) -> int:
    return len([*takewhile(lambda line: len(line) <= _LONGEST_LINE and _SIGNATURE.fullmatch(line), lines)])


@cache
def _listed() -> list[list[re.Pattern[str]]]:
    """Of every language, since a short letter does not show its own."""
    rules = [rule for code in LANGUAGES for rule in get_language(code).habits]
    return [[re.compile(rule.pattern) for rule in rules if rule.name == name] for name in (OPENS, SIGNS_OFF)]
