"""The SHA-256 of the files that a corpus is read from."""

import hashlib
from io import BufferedIOBase
from pathlib import Path
from typing import IO, cast

from whowrote.formats.archives import open_files
from whowrote.formats.reading import Reading, ReadOptions
from whowrote.formats.sources import Budget, Source


def sources_in(path: Path) -> list[Source]:
    """A file, which may be an archive, or the files of a folder that the corpus reader sees."""
    budget = Budget(ReadOptions().max_unpacked_bytes)
    if not path.is_dir():
        return [Source.of(path, budget)]
    with open_files(path, budget, Reading()) as files:
        return files


def sha256_of(source: Source) -> str:
    with source.opener() as file:
        return stream_sha256(file)


def stream_sha256(file: IO[bytes]) -> str:
    return hashlib.file_digest(cast(BufferedIOBase, file), "sha256").hexdigest()


def file_hashes(path: Path) -> dict[str, str]:
    """By name. A file of a folder that cannot be opened is left out, as the corpus reader skips it."""
    hashes = {}
    for source in sources_in(path):
        try:
            hashes[source.name] = sha256_of(source)
        except OSError:
            if not path.is_dir():
                raise
    return hashes
