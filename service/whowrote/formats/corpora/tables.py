"""CSV, TSV and xlsx as records under a header, wherever the header is."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice

from whowrote.errors import InvalidInputError
from whowrote.formats.corpora.delimited import DELIMITERS, NO_DELIMITER, Row, delimited_rows, stated_delimiter
from whowrote.formats.corpora.workbooks import sheets
from whowrote.formats.files import NOT_TEXT, InputFile
from whowrote.formats.reading import Reading, ReadOptions, key_name
from whowrote.formats.records import (
    MISSING_VALUES,
    first_of,
    make_document,
    require_author_column,
    row_labels,
    text_names,
    unix_lines,
)
from whowrote.learning.data.corpus import CorpusDocument

Record = tuple[str, dict[str, str]]

TABLES = {".csv": "CSV", ".tsv": "TSV", ".tab": "TSV", ".xlsx": "xlsx", ".xlsm": "xlsx"}

_HEAD_ROWS = 50


def table_documents(source: InputFile, options: ReadOptions, reading: Reading) -> Iterator[CorpusDocument]:
    names = text_names(options)
    advice = "" if options.text_column else " Name the text column, or call it 'text'."
    for number, (place, fields) in enumerate(records(source, names, reading, advice), 1):
        column = first_of(names, fields) or ""
        text = unix_lines(fields.pop(column))
        fields = {key: cell.strip() for key, cell in fields.items()}
        if column != names[0] and first_of(names, fields):
            reading.note(f"The text was taken from the column {column!r}. Name the text column to choose another.")
        require_author_column(source.name, fields, options)
        if not text.strip() or text.strip() in MISSING_VALUES:
            reading.skip(place, "has no text.")
            continue
        try:
            yield make_document(f"{source.name}#{number}", text, row_labels(fields, options, reading), options.target)
        except InvalidInputError as error:
            reading.skip(place, error)


def records(source: InputFile, wanted: Collection[str], reading: Reading, advice: str = "") -> Iterator[Record]:
    """Each row's place and cells. The header is the row that has one of the `wanted` names."""
    is_workbook = TABLES.get(source.kind) == "xlsx"
    tables = sheets(source, reading) if is_workbook else [(source.name, _text_rows(source, wanted, reading))]
    for name, all_rows in tables:
        rows = _filled(all_rows)
        head = list(islice(rows, _HEAD_ROWS))
        at = _header_row(head, wanted)
        if at is not None:
            if at:
                reading.note(f"{name}: the header is in row {head[at][0]}, and what stands above it was left out.")
            yield from _records(name, head[at][1], chain(head[at + 1 :], rows), is_workbook, reading)
            continue
        cause = f"has no column called {next(iter(wanted))!r}.{advice}" if head else "is empty."
        if name == source.name:
            raise InvalidInputError(f"{name} {cause}")
        if head:
            reading.skip(name, cause)


def _records(name: str, header: list[str], rows: Iterable[Row], is_sheet: bool, reading: Reading) -> Iterator[Record]:
    keys = [key_name(cell) for cell in header]
    if twice := [key for key, count in Counter(keys).items() if key and count > 1]:
        raise InvalidInputError(f"{name} has two columns called {twice[0][:60]!r}.")
    width = _width(keys)
    for number, cells in rows:
        place = f"{name}:{number}"
        # In a text file, a wrong count means that a delimiter or a line break has shifted the cells.
        if not is_sheet and (len(cells) < width or _width(cells) > len(keys)):
            reading.skip(place, f"has {len(cells)} cells, and the header has {width}. Is a text missing its quotes?")
        elif cells != header:
            yield place, {key: cells[at] if at < len(cells) else "" for at, key in enumerate(keys) if key}


def _text_rows(source: InputFile, wanted: Collection[str], reading: Reading) -> Iterator[Row]:
    lines = source.lines()
    head = list(islice(lines, 2 * _HEAD_ROWS))
    if head and "\0" in head[0]:
        raise InvalidInputError(f"{source.name} {NOT_TEXT}")
    delimiter = stated_delimiter(head[0] if head else "") or _delimiter(head, wanted)
    return delimited_rows(chain(head, lines), delimiter, source.name, reading)


def _delimiter(lines: list[str], wanted: Collection[str]) -> str:
    """The one that gives the first header of several columns. Sniffing the rows would be misled by their prose."""
    headers = []
    for delimiter in (NO_DELIMITER, *DELIMITERS):
        rows = list(_filled(delimited_rows(lines, delimiter, "", Reading())))
        if (at := _header_row(rows, wanted)) is not None:
            number, cells = rows[at]
            is_single = len(cells) == 1
            # Under a title such as "Texts" stands the real header; under a lone heading, commas are prose.
            headers.append((is_single, is_single and delimiter != NO_DELIMITER, number, delimiter))
    if not headers:
        return ","
    lone = next((header for header in headers if header[0]), None)
    best = min(headers)
    return NO_DELIMITER if lone and best[2] > lone[2] + 5 else best[3]


def _header_row(rows: list[Row], wanted: Collection[str]) -> int | None:
    """A title may be one of the wanted names too, but it stands alone in its row."""
    found = [at for at, (_, cells) in enumerate(rows) if any(len(c) < 200 and key_name(c) in wanted for c in cells)]
    return next((at for at in found if _width(rows[at][1]) > 1), found[0] if found else None)


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if _width(row[1]))


def _width(cells: list[str]) -> int:
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip()), 0)
