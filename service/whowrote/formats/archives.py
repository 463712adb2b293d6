"""The files of a folder or a zip, in one order. Nothing is ever extracted to disk."""

import os
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

from whowrote.errors import InvalidInputError, LimitError
from whowrote.formats.reading import Reading
from whowrote.formats.sources import Budget, Source, printable_name

MOST_FILES = 1_000_000

_LITTER = re.compile(r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini|Icon\r", re.IGNORECASE | re.DOTALL)
_ABOUT = re.compile(r"(readme|licen[cs]e)(\.(txt|md))?", re.IGNORECASE)
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1


@contextmanager
def open_files(path: Path, budget: Budget, reading: Reading) -> Iterator[list[Source]]:
    """Without the litter of file managers, and without any folder that only wraps the rest."""
    if path.is_dir():
        yield _unwrapped(_in_order(_folder_files(path, budget, reading)), False, reading)
        return
    with path.open("rb") as file, open_zip(file, path.name, budget) as archive:
        yield _unwrapped(_in_order(_zip_files(archive, budget)), True, reading)


def open_zip(file: IO[bytes], name: str, budget: Budget) -> zipfile.ZipFile:
    """Checks the stated sizes, which is enough: `zipfile` reads no further than they say."""
    size = file.seek(0, os.SEEK_END)
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
        raise InvalidInputError(f"{name} is damaged, cut short, encrypted or not what its name says.") from error
    members = archive.infolist()
    if len(members) > MOST_FILES:
        raise LimitError(f"{name} holds more than the limit of {MOST_FILES:,} files.")
    budget.check(name, sum(member.file_size for member in members), size)
    for member in members:
        Budget(member.file_size).check(f"{member.filename!r} in {name}", member.file_size, member.compress_size)
        # For the other methods, `zipfile` unpacks a block whole before it looks at the size.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InvalidInputError(f"{name} is compressed by an unusual method. Zip it again with Deflate.")
    return archive


def inner_path(name: str, holder: str) -> str:
    """A path with forward slashes, refused unless it stays inside the corpus."""
    parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    if ".." in parts or re.match(r"[/\\]|[A-Za-z]:[/\\]", name):
        raise InvalidInputError(f"{holder} names {name[:200]!r}, a path that leads outside the corpus.")
    return "/".join(part for part in parts if part not in ("", "."))


def _zip_files(archive: zipfile.ZipFile, budget: Budget) -> Iterator[Source]:
    for member in archive.infolist():
        name = inner_path(_member_name(member), "The zip")
        if name and not member.filename.endswith(("/", "\\")) and not any(map(_LITTER.fullmatch, name.split("/"))):
            yield Source(name, partial(_open_member, archive, member), budget)


def _member_name(member: zipfile.ZipInfo) -> str:
    if member.flag_bits & _UTF8_NAME:
        return member.filename
    try:
        # macOS and Linux write UTF-8 without saying so.
        return member.filename.encode("cp437").decode()
    except UnicodeDecodeError:
        # Windows writes the DOS code page. The Western European one has the letters of the American one, and more.
        return member.filename.encode("cp437").decode("cp850")
    except UnicodeEncodeError:
        return member.filename


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & _ENCRYPTED:
        raise InvalidInputError("is encrypted. Zip it again without a password.")
    try:
        return archive.open(member)
    except (NotImplementedError, ValueError) as error:
        raise zipfile.BadZipFile from error


def _folder_files(root: Path, budget: Budget, reading: Reading) -> Iterator[Source]:
    inside = root.resolve()

    def name_of(path: Path) -> str:
        return unicodedata.normalize("NFC", printable_name(path.relative_to(root).as_posix()))

    def skip_folder(error: OSError) -> None:
        reading.skip(name_of(Path(error.filename)), f"cannot be read: {error.strerror}.")

    for folder, subfolders, names in os.walk(root, onerror=skip_folder):
        subfolders[:] = sorted(name for name in subfolders if not _LITTER.fullmatch(name))
        for path in (Path(folder, name) for name in [*subfolders, *sorted(names)] if not _LITTER.fullmatch(name)):
            if path.is_symlink() and not (path.is_file() and path.resolve().is_relative_to(inside)):
                reading.skip(name_of(path), "is a link to a folder, or out of the corpus. Copy its target here.")
            elif path.is_file():
                yield replace(Source.of(path, budget), name=name_of(path))
            elif not path.is_dir():
                reading.skip(name_of(path), "is not an ordinary file.")


def _in_order(files: Iterable[Source]) -> list[Source]:
    return sorted(files, key=lambda file: file.name.split("/"))


def _unwrapped(files: list[Source], is_zip: bool, reading: Reading) -> list[Source]:
    """A lone folder of plain files is a label, unless it is the very folder that was zipped."""
    while True:
        for file in files:
            if _ABOUT.fullmatch(file.name):
                reading.skip(file.name, "describes the corpus, and is no part of it.")
        files = [file for file in files if not _ABOUT.fullmatch(file.name)]
        paths = [file.name.partition("/") for file in files]
        if len({top for top, _, _ in paths}) != 1 or not all(rest for _, _, rest in paths):
            return files
        if not (is_zip or any("/" in rest or rest.lower().startswith("metadata.") for _, _, rest in paths)):
            return files
        files, is_zip = [replace(file, name=file.name.partition("/")[2]) for file in files], False
