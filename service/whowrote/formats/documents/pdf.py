"""The text layer of a PDF, without what a typesetter adds: running heads, numbering, ligatures and hyphenation."""

import io
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import pypdf
from pypdf.errors import FileNotDecryptedError, LimitReachedError
from pypdf.generic import NumberObject

from whowrote.errors import InvalidInputError, LimitError, WhowroteError
from whowrote.formats.documents import Extracted, counted
from whowrote.languages import get_language
from whowrote.text.spelling import word_list
from whowrote.text.text import Text

# pypdf's warnings quote the file.
logging.getLogger("pypdf").setLevel(logging.CRITICAL + 1)

_MOST_PAGES = 5_000
_MOST_STREAM_BYTES = 8 * 2**20
# Page descriptions shrink about five times when compressed.
_MOST_EXPANSION, _FREE_BYTES = 30, 2**20
_MOST_UNREADABLE = 0.05
_LIMITS = {
    f"{kind}_maximum_output_length": _MOST_STREAM_BYTES
    for kind in ("zlib", "lzw", "run_length", "brotli", "array_based_stream")
}
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_PAGE_NUMBER = re.compile(r"[-–—\[ ]*(?:(?:page|p[aá]gina|p\.) ?)?\d{1,4}(?: ?(?:of|de|/) ?\d{1,4})?[-–—\] ]*", re.I)
_BROKEN_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]{1,40}) ?([-‐\u00ad])\n([^\W\d_]{1,40})")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")
_EDGE_LINES, _HEAD_WORDS = 2, 12
# In thousandths of the type's size. Kerning is narrower.
_WORD_GAP = 100
_ACCENTS = dict(zip("´`¨ˆ˜¸ˇ˚˘˝˙", "\u0301\u0300\u0308\u0302\u0303\u0327\u030c\u030a\u0306\u030b\u0307", strict=True))
# People also type ´ and ` as apostrophes and quotation marks, so those count only before a vowel.
_LOOSE_ACCENT = re.compile(r"(´|(?<=[^\W\d_])`|(?=[¨ˆ˜¸ˇ˚˘˝˙]).)((?<![´`]) ?[A-Za-zı]|[AEIOUaeiouı])")
_LINE_NUMBERS = (re.compile(r"^(\d{1,4})(?: |$)"), re.compile(r" (\d{1,4})$"))
_FEWEST_NUMBERED = 3


def read_pdf(content: bytes, name: str) -> Extracted:
    try:
        with pypdf.apply_configuration(None, **_LIMITS):
            pages = _pages(content)
    except LimitReachedError:
        raise LimitError(f"{name} expands too far, or has more than {_MOST_PAGES:,} pages. Save it as .txt.") from None
    except FileNotDecryptedError:
        raise InvalidInputError(f"{name} is encrypted. Save it without a password.") from None
    except WhowroteError:
        raise
    except Exception:  # A damaged file makes pypdf raise almost anything.
        raise InvalidInputError(f"{name} is damaged, or is not a PDF.") from None
    extracted = without_typesetting(pages)
    text = extracted.text
    if not text.strip():
        raise InvalidInputError(f"{name} has no text layer, so it is probably scanned. Run OCR on it first.")
    if sum(not (sign.isprintable() or sign.isspace()) or sign == "\ufffd" for sign in text) > _MOST_UNREADABLE * len(
        text
    ):
        raise InvalidInputError(f"{name} has fonts that do not say which letters they draw. Run OCR on it first.")
    blank = sum(not page.strip() for page in pages)
    return Extracted(text, extracted.removed + [f"{counted(blank, 'page')} with no text layer"] * bool(blank))


def _pages(content: bytes) -> list[str]:
    reader = pypdf.PdfReader(io.BytesIO(content))
    if len(reader.pages) > _MOST_PAGES:
        raise LimitReachedError
    # Measured first, because unpacking is quick and interpreting is slow.
    budget = _FREE_BYTES + _MOST_EXPANSION * len(content)
    for page in reader.pages:
        for size in _drawn_sizes(page, page.get_contents()):
            if (budget := budget - size) < 0:
                raise LimitReachedError
    texts = (page.extract_text(visitor_operand_before=_widen_gaps) for page in reader.pages)
    return [text.encode(errors="replace").decode() for text in texts]


def _widen_gaps(operator: bytes, operands: list[Any], *_: Any) -> None:
    """pypdf misses the narrow gaps between the words of a tight line that has no space glyphs."""
    if operator != b"TJ" or not operands or not isinstance(shown := operands[0], list):
        return
    strings = [each.encode(errors="replace") if isinstance(each, str) else each for each in shown]
    strings = [each for each in strings if isinstance(each, bytes)]
    # Single letters that stand apart are a spaced heading.
    if any(len(each) > 2 for each in strings) and not any(b" " in each for each in strings):
        wide = NumberObject(-1000)
        shown[:] = [wide if isinstance(each, int | float) and each <= -_WORD_GAP else each for each in shown]


def _drawn_sizes(owner: Any, stream: Any, parents: tuple[Any, ...] = ()) -> Iterator[int]:
    """The size of a page's description, and of each form as often as it is drawn."""
    data = b"" if stream is None else stream.get_data()
    yield len(data)
    resources = owner["/Resources"] if "/Resources" in owner else {}  # noqa: SIM401 (`get` leaves references unresolved)
    for key, reference in resources["/XObject"].items() if "/XObject" in resources else ():
        form = reference.get_object()
        if isinstance(form, dict) and form.get("/Subtype") == "/Form" and not any(form is each for each in parents):
            for _ in range(sum(data.count(key.encode() + space + b"Do") for space in (b" ", b"\n"))):
                yield from _drawn_sizes(form, form, (*parents, form))


def without_typesetting(pages: list[str]) -> Extracted:
    pages = [_LOOSE_ACCENT.sub(_accented, page) for page in pages]
    lines = [[" ".join(line.split()) for line in page.translate(_LIGATURES).strip().splitlines()] for page in pages]
    numbers = sum(_strip_line_numbers(page, pattern) for page in lines for pattern in _LINE_NUMBERS)
    lines = [page for page in lines if page]
    before = sum(map(len, lines))
    for _ in range(_EDGE_LINES):
        _strip_edge(lines, 0)
        _strip_edge(lines, -1)
    stripped = before - sum(map(len, lines))
    text = "\n".join("\n".join(page).strip() for page in lines)
    removed = [f"running heads and page numbers ({counted(stripped, 'line')})"] * bool(stripped)
    return Extracted(_rejoined(text), removed + [f"line numbers ({counted(numbers, 'line')})"] * bool(numbers))


def _accented(loose: re.Match[str]) -> str:
    letter = unicodedata.normalize("NFC", loose[2].strip().replace("ı", "i") + _ACCENTS[loose[1]])
    return letter if len(letter) == 1 else loose[0]


def _strip_line_numbers(page: list[str], pattern: re.Pattern[str]) -> int:
    """Line numbers rise in step with the lines, whether each line has one or every fifth, down much of the page."""
    written = [index for index, line in enumerate(page) if line]
    in_step: dict[int, list[int]] = {}
    for place, index in enumerate(written):
        if number := pattern.search(page[index]):
            in_step.setdefault(int(number[1]) - place, []).append(place)
    runs = [run for run in in_step.values() if len(run) >= _FEWEST_NUMBERED]
    # A third, because numbers that are drawn as a column of their own are lines too.
    if sum(run[-1] - run[0] + 1 for run in runs) < max(5, len(written) / 3):
        return 0
    numbered = {written[place] for run in runs for place in run}
    bare = [pattern.sub("", line) if index in numbered else line for index, line in enumerate(page)]
    page[:] = [line for index, line in enumerate(bare) if line or index not in numbered]
    return len(numbered)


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
    is_listed = word_list(language).__contains__ if get_language(language).spelling else whole.__contains__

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
