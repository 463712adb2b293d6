"""Documents from a set of files, labelled by a metadata table, by their subfolders or by their names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from whowrote.errors import InvalidInputError, LimitError
from whowrote.formats.corpora.file_names import name_labels, whole_work
from whowrote.formats.corpora.mailboxes import MAILBOXES, MESSAGES, Mail, is_text_file, lies_in_mail_store, recognised
from whowrote.formats.corpora.tables import TABLES, records, table_documents
from whowrote.formats.documents import DOCUMENT_SUFFIXES, read_document
from whowrote.formats.files import InputFile, inner_path
from whowrote.formats.reading import Reading, ReadOptions
from whowrote.formats.records import (
    JSON_LINES,
    first_of,
    folded,
    jsonl_documents,
    make_document,
    require_author_column,
    row_labels,
    unix_lines,
)
from whowrote.learning.data.corpus import CorpusDocument

_FILE_NAMES = (
    *("file", "filename", "file name", "file_name", "path", "filepath", "file path", "file_path"),
    *("archivo", "fichero", "document", "id", "idno", "name", "text"),
)


def find_metadata(files: list[InputFile]) -> InputFile | None:
    tables = [file for file in files if file.kind in TABLES and file.name.lower() == f"metadata{file.kind}"]
    if len(tables) > 1:
        raise InvalidInputError(f"The corpus has both {tables[0].name} and {tables[1].name}. Keep one of them.")
    return tables[0] if tables else None


def described_files(
    table: InputFile, files: list[InputFile], options: ReadOptions, reading: Reading
) -> Iterator[tuple[InputFile, dict[str, str]]]:
    """Each file with its row. Only files that the corpus lists are ever opened, whatever a row says."""
    files = [file for file in files if file is not table]
    index = _index(files)
    rows: dict[str, dict[str, str]] = {}
    disputed = set()
    for place, fields in records(table, _FILE_NAMES, reading, " That column names each row's file."):
        require_author_column(table.name, fields, options)
        column = first_of([name for name in _FILE_NAMES if name != options.author_column], fields) or ""
        name = inner_path(fields.pop(column, "").strip(), place)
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
            yield file, row_labels(rows[file.name], options, reading)
        else:
            reading.skip(file.name, f"has no row in {table.name}.")


def _index(files: list[InputFile]) -> dict[str, set[str]]:
    """The files that a name may mean: with or without folder and suffix, in any letter case."""
    index = defaultdict(set)
    for file in files:
        path = PurePosixPath(folded(file.name))
        for name in (str(path), str(path.parent / path.stem), path.name, path.stem):
            index[name].add(file.name)
    return index | {file.name: {file.name} for file in files}


_Labelled = tuple[InputFile, dict[str, str]]

_MAIL = (*MAILBOXES, *MESSAGES)
_COLLECTIONS = {**TABLES, **dict.fromkeys(JSON_LINES, "JSON Lines"), **dict.fromkeys(MAILBOXES, "mbox")}
_OTHER_COLLECTIONS = {
    ".json": "Save it as JSON Lines, with one object a line, and call it .jsonl.",
    **dict.fromkeys([".xls", ".ods", ".numbers", ".parquet"], "Save it as .xlsx or .csv."),
    **dict.fromkeys([".tar", ".tgz", ".7z", ".rar"], "Unpack it, or pack it as .zip."),
    **dict.fromkeys([".pst", ".ost"], "Export it as .mbox, or as .eml files."),
}
_BY_NAME = "Author_Title names"
_TEI = (".xml", ".tei")
_KNOWN_SET, _QUESTIONED_SET = "primary_set", "secondary_set"
_SPLIT = re.compile(r"(.*[\W\d_])?(train(ing)?|test|dev|val(idation)?|primary|secondary)([\W_]?(set|data))?", re.I)


def file_documents(source: InputFile, options: ReadOptions, reading: Reading) -> Iterator[CorpusDocument]:
    """A file that the user named is read as text unless its name says otherwise."""
    if source.kind in _OTHER_COLLECTIONS:
        raise InvalidInputError(f"{source.name} {_not_read(source)}")
    source = recognised(source)
    reading.layout = _COLLECTIONS.get(source.kind, "one document")
    mail = Mail([source] if source.kind in _MAIL else [], options, reading)
    yield from _contents(source, mail, options, reading)
    mail.report()


def folder_documents(files: list[InputFile], options: ReadOptions, reading: Reading) -> Iterator[CorpusDocument]:
    labelled = list(_labelled(list(map(recognised, files)), options, reading))
    mail = Mail((file for file, _ in labelled if file.kind in _MAIL), options, reading)
    # A TEI header knows better than a file's name, but would give a second label to a writer of other files.
    headers_win = reading.layout == _BY_NAME and all(file.kind in _TEI for file, _ in labelled)
    for file, labels in labelled:
        try:
            for document in _contents(file, mail, options, reading):
                yield _with_labels(document, {**labels, **document.keys} if headers_win else labels, file, options)
        except InvalidInputError as error:
            reading.skip(file.name, error)
    mail.report()


def _contents(file: InputFile, mail: Mail, options: ReadOptions, reading: Reading) -> Iterator[CorpusDocument]:
    if file.kind in JSON_LINES:
        yield from mail.in_cells(jsonl_documents(file, options, reading))
    elif file.kind in TABLES:
        yield from mail.in_cells(table_documents(file, options, reading))
    elif file.kind in _MAIL:
        yield from mail.documents(file)
    else:
        content = file.read()
        try:
            extracted = read_document(content, file.name.rpartition(".")[0] if file.is_compressed else file.name)
        except LimitError as error:
            # A document's own limit says nothing against the rest of the corpus.
            raise InvalidInputError(str(error)) from error
        reading.count_removed(extracted.removed)
        yield CorpusDocument(file.name, unix_lines(extracted.text), extracted.labels)


def _with_labels(
    document: CorpusDocument, labels: dict[str, str], file: InputFile, options: ReadOptions
) -> CorpusDocument:
    """A collection's rows know better than the folder that it lies in."""
    if file.kind not in _COLLECTIONS:
        given = make_document(document.id, document.text, labels, options.target)
        return replace(given, keys={**document.keys, **given.keys})
    return replace(document, keys={**make_document("", "", labels, options.target).keys, **document.keys})


def _labelled(files: list[InputFile], options: ReadOptions, reading: Reading) -> Iterable[_Labelled]:
    if table := find_metadata(files):
        reading.layout = "metadata table"
        return described_files(table, files, options, reading)
    if questioned_set(files):
        return _stylo_sets(files, options, reading)
    files = list(_of_known_kinds(files, reading))
    if options.author_column and not any(file.kind in _COLLECTIONS for file in files):
        reading.note("The author column was not used, because the corpus has no table.")
    tops = {file.path.parts[0] for file in files if "/" in file.name}
    if len(tops) > 1 and all(map(_SPLIT.fullmatch, tops)):
        raise InvalidInputError(f"The folders {', '.join(sorted(tops))} are splits, not labels. Give one of them.")
    if tops:
        reading.layout = "a subfolder a label"
        if loose := sum("/" not in file.name and file.kind not in _COLLECTIONS for file in files):
            reading.note(f"Files outside the subfolders, which get no label from one: {loose:,}.")
        works = _works_in_parts(files)
        return ((file, works.get(file.name, {}) | _folder_labels(file, options.target or "author")) for file in files)
    names = name_labels([*map(_stem, files)])
    if 2 * sum(map(bool, names)) > len(files):
        reading.layout = _BY_NAME
        if others := names.count({}):
            reading.note(f"Files not named Author_Title, which get no label from their name: {others:,}.")
        return zip(files, names, strict=True)
    reading.layout = "files"
    return ((file, {}) for file in files)


def questioned_set(files: list[InputFile]) -> list[InputFile]:
    """The files of stylo's `secondary_set`, if there is a `primary_set` beside it."""
    return _within(_QUESTIONED_SET, files) if _within(_KNOWN_SET, files) else []


def _within(folder: str, files: list[InputFile]) -> list[InputFile]:
    return [file for file in files if file.name.lower().startswith(f"{folder}/")]


def _stylo_sets(files: list[InputFile], options: ReadOptions, reading: Reading) -> Iterator[_Labelled]:
    """Whatever reads labels takes one set, so that no questioned text is learnt from. The rest take both."""
    sets = [_KNOWN_SET, _QUESTIONED_SET]
    if options.target:
        sets = [_QUESTIONED_SET if options.held_out else _KNOWN_SET]
    reading.note(f"The corpus is laid out for stylo, so its texts were taken from {' and '.join(sets)}.")
    for folder in sets:
        inner = [replace(file, name=file.name.partition("/")[2]) for file in _within(folder, files)]
        for file, labels in _labelled(inner, options, reading):
            yield replace(file, name=f"{folder}/{file.name}"), labels


def _of_known_kinds(files: list[InputFile], reading: Reading) -> Iterator[InputFile]:
    for file in files:
        if file.kind in DOCUMENT_SUFFIXES or file.kind in _COLLECTIONS:
            yield file
        else:
            reading.skip(file.name, _not_read(file))


def _not_read(file: InputFile) -> str:
    advice = _OTHER_COLLECTIONS.get(file.kind, "Save it as .txt, .docx or .csv.")
    return f"is a {file.kind} file, which is not read. {advice}"


def _folder_labels(file: InputFile, target: str) -> dict[str, str]:
    folders = file.path.parts[:-1]
    if not folders or (lies_in_mail_store(file) and target == "author"):
        return {}
    return {"work": folders[1], target: folders[0]} if len(folders) > 1 else {target: folders[0]}


def _works_in_parts(files: list[InputFile]) -> dict[str, dict[str, str]]:
    """The work of `Shed_1` and `Shed_2`, in a folder that has other titles too. With one title, the numbers count."""
    folders: dict[PurePosixPath, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for file in files:
        if stem := _stem(file):
            folders[file.path.parent][whole_work(stem)].append(file.name)
    several = (works for works in folders.values() if len(works) > 1)
    return {name: {"work": work} for works in several for work, own in works.items() if len(own) > 1 for name in own}


def _stem(file: InputFile) -> str:
    """Empty for a file whose name is no label."""
    # Outlook names a mail that it saves as text "RE_ Keys.txt".
    is_mail = file.kind in _MAIL and not (is_text_file(file) and "_ " not in file.path.stem)
    if file.kind in _COLLECTIONS or is_mail:
        return ""
    return file.path.stem.rpartition(".")[0] if file.is_compressed else file.path.stem
