"""Undoes what a typesetter adds to prose: running heads, page numbers, ligatures and hyphenation."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable

from whowrote.formats.extracted import Extracted, counted
from whowrote.text.document import Text
from whowrote.text.word_lists import word_list

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_PAGE_NUMBER = re.compile(r"[-–—\[ ]*(?:(?:page|p[aá]gina|p\.) ?)?\d{1,4}(?: ?(?:of|de|/) ?\d{1,4})?[-–—\] ]*", re.I)
_BROKEN_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]{1,40}) ?([-‐\u00ad])\n([^\W\d_]{1,40})")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")
_EDGE_LINES, _HEAD_WORDS = 2, 12
_LISTED_LANGUAGES = ("en", "es")


def without_typesetting(pages: list[str]) -> Extracted:
    lines = [[" ".join(line.split()) for line in page.translate(_LIGATURES).strip().splitlines()] for page in pages]
    lines = [page for page in lines if page]
    before = sum(map(len, lines))
    for _ in range(_EDGE_LINES):
        _strip_edge(lines, 0)
        _strip_edge(lines, -1)
    stripped = before - sum(map(len, lines))
    text = "\n".join("\n".join(page).strip() for page in lines)
    removed = [f"running heads and page numbers ({counted(stripped, 'line')})"] * bool(stripped)
    return Extracted(_rejoined(text), removed)


def _strip_edge(pages: list[list[str]], edge: int) -> None:
    """Drops each page's first or last line if it is a page number, or stands there on many pages."""
    pages = [page for page in pages if len(page) > 1]
    shapes = [re.sub(r"\d+", "0", page[edge]) for page in pages]
    repeats = Counter(shapes)
    for page, shape in zip(pages, shapes, strict=True):
        # A third, because left and right pages often differ.
        is_running = repeats[shape] >= max(2, len(pages) / 3) and len(shape.split()) <= _HEAD_WORDS
        if is_running or _PAGE_NUMBER.fullmatch(page[edge]):
            del page[edge]


def _rejoined(text: str) -> str:
    if not _BROKEN_WORD.search(text):
        return text
    whole = set(_WORD.findall(_BROKEN_WORD.sub(" ", text).lower()))
    language = Text(text[:5000]).language
    is_listed = word_list(language).__contains__ if language in _LISTED_LANGUAGES else whole.__contains__

    def rejoin(broken: re.Match[str]) -> str:
        start, hyphen, end = broken.groups()
        is_spaced = broken[0][len(start)] == " "
        is_compound = hyphen != "\u00ad" and _is_compound(start, end, whole, is_listed)
        # A space before the hyphen is a dash between two words, or else an artefact of kerning.
        return start + end if not is_compound else broken[0] if is_spaced else f"{start}-{end}"

    return _BROKEN_WORD.sub(rejoin, text)


def _is_compound(start: str, end: str, whole: set[str], is_listed: Callable[[str], bool]) -> bool:
    """Whether the hyphen is the writer's: by how the same text spells the word elsewhere, then by the word list."""
    if start[-1].islower() and end[0].isupper():
        return True
    start, end = start.lower(), end.lower()
    if f"{start}-{end}" in whole or start + end in whole:
        return start + end not in whole
    return not is_listed(start + end) and is_listed(start) and is_listed(end)
