"""Documents from a set of files, labelled by a metadata table, by their subfolders or by their names."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from whowrote.errors import InvalidInputError, LimitError
from whowrote.formats.documents import DOCUMENT_SUFFIXES, read_document
from whowrote.formats.jsonl import JSON_LINES, jsonl_documents
from whowrote.formats.mailboxes import MAILBOXES, Mail
from whowrote.formats.metadata import described_files, find_metadata
from whowrote.formats.reading import Reading, ReadOptions
from whowrote.formats.records import make_document, unix_lines
from whowrote.formats.sources import Source
from whowrote.formats.tables import TABLES, table_documents
from whowrote.learning.corpus import Document

_Labelled = tuple[Source, dict[str, str]]

_MAIL = (*MAILBOXES, ".eml")
_COLLECTIONS = {**TABLES, **dict.fromkeys(JSON_LINES, "JSON Lines"), **dict.fromkeys(MAILBOXES, "mbox")}
_OTHER_COLLECTIONS = {
    ".json": "Save it as JSON Lines, with one object a line, and call it .jsonl.",
    **dict.fromkeys([".xls", ".ods", ".numbers", ".parquet"], "Save it as .xlsx or .csv."),
    **dict.fromkeys([".tar", ".tgz", ".7z", ".rar"], "Unpack it, or pack it as .zip."),
    **dict.fromkeys([".pst", ".ost"], "Export it as .mbox, or as .eml files."),
}
_AUTHOR_TITLE = re.compile(r"(?=[^_]*[^\W\d_])([^_]+)_(.+)")
_SPLIT = re.compile(r"(.*[\W\d_])?(train(ing)?|test|dev|val(idation)?|primary|secondary)([\W_]?(set|data))?", re.I)
_MAIL_FOLDER = re.compile(r"inbox|outbox|(sent|deleted)([ _](items|mail))?|archives?|drafts|trash|all mail", re.I)


def file_documents(source: Source, options: ReadOptions, reading: Reading) -> Iterator[Document]:
    """A file that the user named is read as text unless its name says otherwise."""
    if source.kind in _OTHER_COLLECTIONS:
        raise InvalidInputError(f"{source.name} {_not_read(source)}")
    reading.layout = _COLLECTIONS.get(source.kind, "one document")
    mail = Mail([source] if source.kind in _MAIL else [], options, reading)
    yield from _contents(source, mail, options, reading)
    mail.report()


def folder_documents(files: list[Source], options: ReadOptions, reading: Reading) -> Iterator[Document]:
    labelled = list(_labelled(files, options, reading))
    mail = Mail((file for file, _ in labelled if file.kind in _MAIL), options, reading)
    for file, labels in labelled:
        try:
            for document in _contents(file, mail, options, reading):
                yield _with_labels(document, labels, file)
        except InvalidInputError as error:
            reading.skip(file.name, error)
    mail.report()


def _contents(file: Source, mail: Mail, options: ReadOptions, reading: Reading) -> Iterator[Document]:
    if file.kind in JSON_LINES:
        yield from jsonl_documents(file, options, reading)
    elif file.kind in TABLES:
        yield from table_documents(file, options, reading)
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
        yield Document(file.name, unix_lines(extracted.text))


def _with_labels(document: Document, labels: dict[str, str], file: Source) -> Document:
    """A collection's rows know better than the folder that it lies in."""
    if file.kind not in _COLLECTIONS:
        given = make_document(document.id, document.text, labels)
        return replace(given, keys={**document.keys, **given.keys})
    return replace(document, keys={**make_document("", "", labels).keys, **document.keys})


def _labelled(files: list[Source], options: ReadOptions, reading: Reading) -> Iterable[_Labelled]:
    if table := find_metadata(files):
        reading.layout = "metadata table"
        return described_files(table, files, reading)
    files = list(_of_known_kinds(files, reading))
    tops = {file.path.parts[0] for file in files if "/" in file.name}
    if len(tops) > 1 and all(map(_SPLIT.fullmatch, tops)):
        raise InvalidInputError(f"The folders {', '.join(sorted(tops))} are splits, not labels. Give one of them.")
    if tops:
        reading.layout = "a subfolder a label"
        if loose := sum("/" not in file.name and file.kind not in _COLLECTIONS for file in files):
            reading.note(f"Files outside the subfolders, which get no label from one: {loose:,}.")
        return ((file, _folder_labels(file, options.target or "author")) for file in files)
    names = [_name_labels(file) for file in files]
    if 2 * sum(map(bool, names)) > len(files):
        reading.layout = "Author_Title names"
        if others := names.count({}):
            reading.note(f"Files not named Author_Title, which get no label from their name: {others:,}.")
        return zip(files, names, strict=True)
    reading.layout = "files"
    return ((file, {}) for file in files)


def _of_known_kinds(files: list[Source], reading: Reading) -> Iterator[Source]:
    for file in files:
        if file.kind in DOCUMENT_SUFFIXES or file.kind in _COLLECTIONS:
            yield file
        else:
            reading.skip(file.name, _not_read(file))


def _not_read(file: Source) -> str:
    advice = _OTHER_COLLECTIONS.get(file.kind, "Save it as .txt, .docx or .csv.")
    return f"is a {file.kind} file, which is not read. {advice}"


def _folder_labels(file: Source, target: str) -> dict[str, str]:
    folders = file.path.parts[:-1]
    if not folders or (file.kind in _MAIL and any(map(_MAIL_FOLDER.fullmatch, folders)) and target == "author"):
        return {}
    return {"work": folders[1], target: folders[0]} if len(folders) > 1 else {target: folders[0]}


def _name_labels(file: Source) -> dict[str, str]:
    stem = file.path.stem.rpartition(".")[0] if file.is_compressed else file.path.stem
    named = None if file.kind in _COLLECTIONS or file.kind in _MAIL else _AUTHOR_TITLE.fullmatch(stem)
    return {"author": named[1], "work": named[2]} if named else {}
