"""The map from mail addresses to people."""

import json
from collections.abc import Iterator
from email.utils import parseaddr
from pathlib import Path

from whowrote.errors import InvalidInputError
from whowrote.formats.corpora.delimited import DELIMITERS, delimited_rows
from whowrote.formats.corpora.tables import TABLES
from whowrote.formats.corpora.workbooks import sheets
from whowrote.formats.files import Budget, InputFile
from whowrote.formats.plain_text import decode_text
from whowrote.formats.reading import Reading, ReadOptions, key_name
from whowrote.formats.records import first_of, folded

_PERSON_NAMES = ("person", "author", "name", "full name", "label")


def read_people(path: Path) -> dict[str, str]:
    source = InputFile.of(path, Budget(ReadOptions().max_unpacked_bytes))
    people: dict[str, str] = {}
    for written, person in _json_pairs(source) if source.kind == ".json" else _table_pairs(source):
        address = parseaddr(written)[1].lower()
        if "@" not in address or not person.strip():
            raise InvalidInputError(f"{source.name}: {written[:80]!r} must be a mail address with a person.", "people")
        if folded(people.setdefault(address, person.strip())) != folded(person):
            raise InvalidInputError(f"{source.name} gives {address} to two people.", "people")
    if not people:
        raise InvalidInputError(f"{source.name} needs a column of mail addresses and a column of people.", "people")
    return people


def _json_pairs(source: InputFile) -> Iterator[tuple[str, str]]:
    fault = InvalidInputError(f"{source.name} must be a JSON object of address to person.", "people")
    try:
        fields = json.loads(decode_text(source.read(), source.name))
    except json.JSONDecodeError as error:
        raise InvalidInputError(f"{fault} It is not JSON at line {error.lineno} ({error.msg}).", "people") from None
    except (ValueError, RecursionError):
        raise fault from None
    if not isinstance(fields, dict):
        raise fault
    for key, value in fields.items():
        if isinstance(value, str):
            yield key, value
        elif isinstance(value, list) and all(isinstance(address, str) for address in value):
            yield from ((address, key) for address in value)
        else:
            raise fault


def _table_pairs(source: InputFile) -> Iterator[tuple[str, str]]:
    """Addresses show by their @, so the header is needed only to choose among several other columns."""
    column = None
    for cells in _rows(source):
        addresses = [cell for cell in cells if "@" in cell]
        others = [cell for cell in cells if cell.strip() and "@" not in cell]
        if not addresses:
            keys = [key_name(cell) for cell in cells]
            if len(others) > 1 and (heading := first_of(_PERSON_NAMES, keys)):
                column = keys.index(heading)
            continue
        if column is None and len(others) > 1:
            raise InvalidInputError(f"{source.name} has several columns. Call one of them 'person'.", "people")
        person = "".join(others if column is None else cells[column : column + 1])
        yield from ((address, person) for address in addresses)


def _rows(source: InputFile) -> list[list[str]]:
    reading = Reading()
    if TABLES.get(source.kind) == "xlsx":
        return [cells for _, rows in sheets(source, reading) for _, cells in rows]
    lines = list(source.lines())
    # Commas last, because names hold them too.
    delimiter = max(reversed(DELIMITERS), key=lambda mark: sum(mark in line for line in lines if "@" in line))
    table = [cells for _, cells in delimited_rows(lines, delimiter, source.name, reading)]
    if reading.skipped:
        raise InvalidInputError(f"{reading.skipped[0].name} {reading.skipped[0].reason}", "people")
    return table
