"""A corpus from whatever a path holds."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from whowrote.errors import InvalidInputError
from whowrote.formats.corpora.chats import find_chats
from whowrote.formats.corpora.people import read_people
from whowrote.formats.files import Budget, InputFile, open_files, open_sent
from whowrote.formats.reading import Reading, ReadOptions, Skipped, key_name
from whowrote.formats.records import merge_labels, row_documents, tidy_labels, without_body_weights
from whowrote.learning.data.corpus import CorpusDocument

__all__ = [
    "ReadOptions",
    "Reading",
    "Skipped",
    "iter_corpus",
    "nothing_readable",
    "read_corpus",
    "read_people",
    "read_rows",
    "read_sent",
    "read_texts",
]

_CAUSES_SHOWN = 5


def read_corpus(path: Path, options: ReadOptions) -> tuple[list[CorpusDocument], Reading]:
    reading = Reading()
    return _whole(iter_corpus(path, options, reading), path.name or str(path), reading)


def read_rows(rows: Iterable[Mapping[str, Any]], options: ReadOptions) -> tuple[list[CorpusDocument], Reading]:
    """Rows in memory, read as the lines of a JSON Lines file are."""
    reading = Reading()
    placed = ((f"row {n}", {key_name(key): value for key, value in row.items()}) for n, row in enumerate(rows, 1))
    return _whole(_with_text(row_documents(placed, options, reading), reading), "The corpus", reading)


def read_sent(contents: Mapping[str, bytes], options: ReadOptions) -> tuple[list[CorpusDocument], Reading]:
    """Files in memory, by path, read as a folder of them is."""
    reading = Reading()
    with open_sent(contents, Budget(options.max_unpacked_bytes), reading) as files:
        is_one_file = [file.name for file in files] == [*contents] and len(files) == 1
        found = _of_file(files[0], options, reading) if is_one_file else _of_files(files, options, reading)
        return _whole(_with_text(found, reading), "The upload", reading)


def iter_corpus(path: Path, options: ReadOptions, reading: Reading) -> Iterator[CorpusDocument]:
    """One document at a time. `reading` is complete when the iterator ends."""
    return _with_text(_documents(path, options, reading), reading)


def _whole(documents: Iterable[CorpusDocument], name: str, reading: Reading) -> tuple[list[CorpusDocument], Reading]:
    if not (listed := list(documents)):
        raise nothing_readable(name, reading)
    # In JSON, `weight` is a field of the contract, and means what it says.
    if reading.layout not in ("", "JSON Lines"):
        listed = without_body_weights(listed, reading)
    return merge_labels(listed, reading), reading


def _with_text(documents: Iterable[CorpusDocument], reading: Reading) -> Iterator[CorpusDocument]:
    for document in documents:
        if document.text and not document.text.isspace():
            reading.documents += 1
            yield tidy_labels(document)
        else:
            reading.skip(document.id, "has no text.")


def nothing_readable(name: str, reading: Reading) -> InvalidInputError:
    causes = [f"{skipped.name}: {skipped.reason}" for skipped in reading.skipped[:_CAUSES_SHOWN]]
    if more := len(reading.skipped) + reading.more_skipped - len(causes):
        causes.append(f"{more:,} more were skipped.")
    return InvalidInputError(" ".join([f"{name} holds no documents that can be read.", *causes]))


def _documents(path: Path, options: ReadOptions, reading: Reading) -> Iterator[CorpusDocument]:
    from whowrote.formats.pan.tasks import holds_pairs, pan_documents, with_truth

    budget = Budget(options.max_unpacked_bytes)
    if path.is_dir() or path.suffix.lower() == ".zip":
        with open_files(path, budget, reading) as files:
            yield from _of_files(files, options, reading)
    elif holds_pairs(source := InputFile.of(path, budget)):
        yield from pan_documents("verification", with_truth(path, budget), reading)
    else:
        # A pipe can be read only once, so it is not searched for a chat.
        yield from _of_file(source, options, reading, may_be_chat=path.is_file())


def _of_file(
    source: InputFile, options: ReadOptions, reading: Reading, may_be_chat: bool = True
) -> Iterator[CorpusDocument]:
    from whowrote.formats.corpora.folders import file_documents  # Its mail readers are slow to import.

    if may_be_chat and (chats := find_chats([source], options, reading)).chat:
        yield from chats.documents(options, reading)
    else:
        try:
            yield from file_documents(source, options, reading)
        except InvalidInputError as error:
            if not reading.documents:
                raise
            reading.skip(source.name, f"{error} The rest of it is lost.")


def _of_files(files: list[InputFile], options: ReadOptions, reading: Reading) -> Iterator[CorpusDocument]:
    from whowrote.formats.corpora.folders import folder_documents
    from whowrote.formats.pan.tasks import pan_documents, pan_task

    if task := pan_task(files):
        yield from pan_documents(task, files, reading)
        return
    chats = find_chats(files, options, reading)
    yield from chats.documents(options, reading)
    if chats.others or not chats.chat:
        yield from folder_documents(chats.others, options, reading)


def read_texts(paths: Iterable[Path], options: ReadOptions, reading: Reading) -> list[CorpusDocument]:
    """A file's id is its name without the extension or, where two files share that, its path."""
    found: dict[object, tuple[Path | None, CorpusDocument]] = {}
    for path in {path.resolve(): path for path in paths}.values():
        documents, skipped = reading.documents, len(reading.skipped)
        for number, document in enumerate(iter_corpus(path, options, reading)):
            file = path if reading.layout == "one document" else path / document.id
            is_file = _is_file(file)
            found.setdefault(file.resolve() if is_file else (path, number), (file if is_file else None, document))
        if reading.documents == documents:
            raise nothing_readable(str(path), Reading(skipped=reading.skipped[skipped:]))
    stems = Counter(file.stem for file, _ in found.values() if file)
    return [
        replace(document, id=file.stem if stems[file.stem] == 1 else file.as_posix()) if file else document
        for file, document in found.values()
    ]


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # An id may be too long for a file name.
        return False
