"""A corpus from whatever a path holds."""

from collections.abc import Iterator
from pathlib import Path

from whowrote.errors import InvalidInputError
from whowrote.formats.archives import open_files
from whowrote.formats.folders import file_documents, folder_documents
from whowrote.formats.labels import merge_labels, tidy_labels
from whowrote.formats.pan import holds_pairs, pan_documents, pan_task, with_truth
from whowrote.formats.people import read_people
from whowrote.formats.reading import Reading, ReadOptions, Skipped
from whowrote.formats.sources import Budget, Source
from whowrote.learning.corpus import Document

__all__ = ["ReadOptions", "Reading", "Skipped", "iter_corpus", "nothing_readable", "read_corpus", "read_people"]

_CAUSES_SHOWN = 5


def read_corpus(path: Path, options: ReadOptions) -> tuple[list[Document], Reading]:
    reading = Reading()
    documents = list(iter_corpus(path, options, reading))
    if not documents:
        raise nothing_readable(path.name or str(path), reading)
    return merge_labels(documents, reading), reading


def iter_corpus(path: Path, options: ReadOptions, reading: Reading) -> Iterator[Document]:
    """One document at a time. `reading` is complete when the iterator ends."""
    for document in _documents(path, options, reading):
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


def _documents(path: Path, options: ReadOptions, reading: Reading) -> Iterator[Document]:
    budget = Budget(options.max_unpacked_bytes)
    if path.is_dir() or path.suffix.lower() == ".zip":
        with open_files(path, budget, reading) as files:
            task = pan_task(files)
            yield from pan_documents(task, files, reading) if task else folder_documents(files, options, reading)
    elif holds_pairs(source := Source.of(path, budget)):
        yield from pan_documents("verification", with_truth(path, budget), reading)
    else:
        try:
            yield from file_documents(source, options, reading)
        except InvalidInputError as error:
            if not reading.documents:
                raise
            reading.skip(source.name, f"{error} The rest of it is lost.")
