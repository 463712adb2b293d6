"""Corpora in JSON Lines, compressed or not."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from whowrote.errors import InvalidInputError
from whowrote.formats.reading import Reading, ReadOptions, key_name
from whowrote.formats.records import first_of, make_document, text_names
from whowrote.formats.sources import NOT_TEXT, Budget, Source
from whowrote.learning.corpus import Document

JSON_LINES = (".jsonl", ".ndjson")


def read_jsonl(path: Path) -> list[Document]:
    """Every line as it stands, for corpora in which a bad line is a fault and not something to skip."""
    options, reading = ReadOptions(), Reading()
    documents = list(jsonl_documents(Source.of(path, Budget(options.max_unpacked_bytes)), options, reading))
    if reading.skipped:
        raise InvalidInputError(f"{reading.skipped[0].name}: {reading.skipped[0].reason}")
    if not documents:
        raise InvalidInputError(f"{path} holds no documents.")
    return documents


def jsonl_documents(source: Source, options: ReadOptions, reading: Reading) -> Iterator[Document]:
    names = text_names(options)
    for place, fields in json_objects(source, reading):
        text = fields.pop(first_of(names, fields) or "text", None)
        if not isinstance(text, str):
            reading.skip(place, f'each line must be a JSON object with a "{names[0]}" string, or name the text column.')
            continue
        try:
            yield make_document(place, text, fields)
        except InvalidInputError as error:
            reading.skip(place, error)


def json_objects(source: Source, reading: Reading) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each line's place and fields."""
    for number, line in enumerate(source.lines(), 1):
        if line.isspace():
            continue
        place = f"{source.name}:{number}"
        try:
            fields = json.loads(line)
        except json.JSONDecodeError as error:
            reading.skip(place, NOT_TEXT if "\0" in line else f"not JSON Lines ({error.msg} at column {error.colno}).")
        except (RecursionError, ValueError):
            reading.skip(place, "nests too deeply, or holds a number that is too long.")
        else:
            if isinstance(fields, dict):
                yield place, {key_name(key): value for key, value in fields.items()}
            else:
                reading.skip(place, "each line must be one JSON object.")
