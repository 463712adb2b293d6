"""The rows of a CSV or TSV file, as a stream that survives a stray quotation mark."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator

from whowrote.errors import InvalidInputError
from whowrote.formats.files import LONGEST_LINE, NOT_TEXT
from whowrote.formats.reading import Reading

Row = tuple[int, list[str]]

DELIMITERS = (",", ";", "\t", "|")
# For a table of one column, whose commas need no quotes.
NO_DELIMITER = "\x1f"

_STATED = re.compile(r'"?sep=([,;\t|])"?[,;\t]*\s*', re.IGNORECASE)
_MOST_REREAD_LINES = 2_000_000
_LONGEST_LABEL = 200

csv.field_size_limit(LONGEST_LINE)


def stated_delimiter(first_line: str) -> str | None:
    """From Excel's `sep=;` line."""
    return stated[1] if (stated := _STATED.fullmatch(first_line)) else None


def delimited_rows(lines: Iterable[str], delimiter: str, name: str, reading: Reading) -> Iterator[Row]:
    """Each row with the number of its first line."""
    feed = _Feed(lines)
    reader = csv.reader(feed, delimiter=delimiter, strict=True, skipinitialspace=True)
    number, reread, tabs, is_spaced = 1, 0, 0, False
    while True:
        feed.start_row()
        try:
            cells = next(reader)
            if tabs and len(feed.taken) > 1 and all(line.count("\t") == tabs for line in feed.taken):
                # Each line is a whole row, which two stray quotation marks have joined.
                raise csv.Error
        except StopIteration:
            return
        except csv.Error:
            # The quotation mark may have swallowed good rows, so only its own line is given up.
            reread += feed.give_back_all_but_first()
            if reread > _MOST_REREAD_LINES:
                raise InvalidInputError(f"{name} has too many unpaired quotation marks to be a table.") from None
            # Many programs write tab-separated text with no quoting at all.
            cells = feed.taken[0].rstrip("\r\n").split("\t") if delimiter == "\t" else []
            if not cells:
                reading.skip(f"{name}:{number}", "has a quotation mark that is not closed, or not doubled.")
        if any("\0" in cell for cell in cells):
            reading.skip(f"{name}:{number}", NOT_TEXT)
        elif joined := _joined_rows(feed.taken, cells, delimiter, is_spaced):
            lines_named = f"{name}: lines {number} to {number + len(feed.taken) - 1}"
            # Two lines, or commas with spaces after them, could well be one text.
            if len(joined) > 2 and not is_spaced:
                reading.note(f"{lines_named} stand between two stray quotation marks, and were read as a row each.")
                yield from ((number + offset, row) for offset, row in joined)
            else:
                reading.note(f"{lines_named} were read as one row, but may be several between stray quotation marks.")
                yield number, cells
        elif number > 1 or not stated_delimiter(feed.taken[0]):
            yield number, cells
        if number == 1:
            is_spaced = f"{delimiter} " in feed.taken[0]
        number += len(feed.taken)
        if delimiter == "\t":
            tabs = max(tabs, len(cells) - 1)


def _joined_rows(lines: list[str], cells: list[str], delimiter: str, is_spaced: bool) -> list[Row]:
    """The lines of one quoted cell as rows, with their offsets, if each has labels where the whole row has them.

    In prose a space follows a comma, and between cells none does, unless the header `is_spaced`.
    """
    if len(lines) < 2 or len(cells) < 2 or delimiter == "\t":
        return []
    at = next((at for at, cell in enumerate(cells) if "\n" in cell or "\r" in cell), 0)
    rows = []
    for offset, line in enumerate(lines):
        if line.isspace():
            continue
        parts = line.rstrip("\r\n").split(delimiter)
        end = len(parts) - (len(cells) - 1 - at)
        if end <= at:
            return []
        row = [*parts[:at], delimiter.join(parts[at:end]), *parts[end:]]
        labels = [*row[:at], *row[at + 1 :]]
        if not row[at] or not any(labels) or max(map(len, labels)) > _LONGEST_LABEL:
            return []
        if not is_spaced and any(cell.startswith(" ") for cell in row):
            return []
        rows.append((offset, [cell if index == at else cell.strip('"') for index, cell in enumerate(row)]))
    return rows if len(rows) > 1 else []


class _Feed:
    """Lines for `csv.reader`, which remembers those of the present row."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)
        self._waiting: deque[str] = deque()
        self._size = 0
        self.taken: list[str] = []

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        if self._size > LONGEST_LINE:
            raise csv.Error
        line = self._waiting.popleft() if self._waiting else next(self._lines)
        self.taken.append(line)
        self._size += len(line)
        return line

    def start_row(self) -> None:
        self.taken, self._size = [], 0

    def give_back_all_but_first(self) -> int:
        self.taken, rest = self.taken[:1], self.taken[1:]
        self._waiting.extendleft(reversed(rest))
        return len(rest)
