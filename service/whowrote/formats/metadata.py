"""A table that gives each file of a folder its labels."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath

from whowrote.errors import InvalidInputError
from whowrote.formats.archives import inner_path
from whowrote.formats.labels import folded
from whowrote.formats.reading import Reading
from whowrote.formats.records import first_of
from whowrote.formats.sources import Source
from whowrote.formats.tables import TABLES, records

_FILE_NAMES = (
    *("file", "filename", "file name", "file_name", "path", "filepath", "file path", "file_path"),
    *("archivo", "fichero", "document", "id", "idno", "name", "text"),
)


def find_metadata(files: list[Source]) -> Source | None:
    tables = [file for file in files if file.kind in TABLES and file.name.lower() == f"metadata{file.kind}"]
    if len(tables) > 1:
        raise InvalidInputError(f"The corpus has both {tables[0].name} and {tables[1].name}. Keep one of them.")
    return tables[0] if tables else None


def described_files(table: Source, files: list[Source], reading: Reading) -> Iterator[tuple[Source, dict[str, str]]]:
    """Each file with its row. Only files that the corpus lists are ever opened, whatever a row says."""
    files = [file for file in files if file is not table]
    index = _index(files)
    rows: dict[str, dict[str, str]] = {}
    disputed = set()
    for place, fields in records(table, _FILE_NAMES, reading, " That column names each row's file."):
        column = first_of(_FILE_NAMES, fields) or ""
        name = inner_path(fields.pop(column).strip(), place)
        matches = index.get(name) or index.get(folded(name), set())
        if len(matches) != 1:
            cause = "could be several files. Give its path" if matches else "is not in the corpus"
            reading.skip(place, f"names {name[:200]!r}, which {cause}." if name else "names no file.")
            continue
        (match,) = matches
        if rows.setdefault(match, fields) != fields:
            disputed.add(match)
    for file in files:
        if file.name in disputed:
            reading.skip(file.name, f"has rows in {table.name} that disagree.")
        elif file.name in rows:
            yield file, rows[file.name]
        else:
            reading.skip(file.name, f"has no row in {table.name}.")


def _index(files: list[Source]) -> dict[str, set[str]]:
    """The files that a name may mean: with or without folder and suffix, in any letter case."""
    index = defaultdict(set)
    for file in files:
        path = PurePosixPath(folded(file.name))
        for name in (str(path), str(path.parent / path.stem), path.name, path.stem):
            index[name].add(file.name)
    return index | {file.name: {file.name} for file in files}
