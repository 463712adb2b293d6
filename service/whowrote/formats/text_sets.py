"""Named texts from several paths, each of them a document or a corpus."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from whowrote.formats.corpora import Reading, ReadOptions, iter_corpus, nothing_readable
from whowrote.learning.corpus import Document


def read_texts(paths: Iterable[Path], options: ReadOptions, reading: Reading) -> list[Document]:
    """A file's id is its name without the extension or, where two files share that, its path."""
    found: dict[object, tuple[Path | None, Document]] = {}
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
