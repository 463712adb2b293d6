"""Files as streams, on disk or in a folder or zip, with the limits on unpacking them. Nothing is extracted to disk."""

import bz2
import codecs
import gzip
import hashlib
import io
import lzma
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from io import BufferedIOBase
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

from whowrote.errors import InvalidInputError, LimitError
from whowrote.formats.plain_text import decode_text, likeliest_encoding
from whowrote.formats.reading import Reading, ReadOptions

LONGEST_LINE = 128 << 20
LARGEST_FILE = 256 << 20
NOT_TEXT = "is not plain text in a known encoding. Save it as UTF-8."
# A code page is judged from this much of a file at a time, if that has enough bytes past ASCII to tell.
_BLOCK_SIZE, _FEWEST_TELLING = 1 << 18, 8

# These read ahead only a little, so that the position in the packed file tells the ratio early.
_UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_DAMAGE = (EOFError, OSError, lzma.LZMAError, zlib.error, zipfile.BadZipFile, UnicodeError)
# Prose packs to about a quarter of its size. Small files may pack as well as they like.
_HIGHEST_RATIO, _HARMLESS_BYTES = 200, 16 << 20


class Budget:
    """The bytes that one corpus may unpack to, however its archives are nested."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._spent: dict[str, int] = {}
        self._total = 0

    def check(self, name: str, unpacked: int, packed: int) -> None:
        # By name, so that a file that is read twice counts once.
        growth = max(0, unpacked - self._spent.get(name, 0))
        self._spent[name] = self._spent.get(name, 0) + growth
        self._total += growth
        if self._total > self._limit:
            raise LimitError(f"{name} unpacks to more than the limit of {self._limit:,} bytes for a corpus.")
        if unpacked >= _HARMLESS_BYTES and unpacked > _HIGHEST_RATIO * packed:
            raise LimitError(f"{name} unpacks to over {_HIGHEST_RATIO} times its size, as a zip bomb does.")


@dataclass(frozen=True)
class InputFile:
    """`name` is the path inside the corpus, with forward slashes."""

    name: str
    opener: Callable[[], IO[bytes]]
    budget: Budget

    @classmethod
    def of(cls, path: Path, budget: Budget) -> "InputFile":
        return cls(printable_name(path.name), lambda: path.open("rb"), budget)

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    @property
    def is_compressed(self) -> bool:
        return self.path.suffix.lower() in _UNPACKERS

    @property
    def kind(self) -> str:
        """The suffix, in lower case and without that of any compression."""
        return (PurePosixPath(self.path.stem) if self.is_compressed else self.path).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        try:
            with self.opener() as file:
                if not self.is_compressed:
                    yield io.BufferedReader(_Watched(file, lambda _: None), 1 << 16)
                    return
                with _UNPACKERS[self.path.suffix.lower()](file) as unpacked:
                    watched = _Watched(unpacked, lambda size: self.budget.check(self.name, size, file.tell()))
                    yield io.BufferedReader(watched, _HARMLESS_BYTES)
        except _DAMAGE as error:
            cause = "its encoding is damaged" if isinstance(error, UnicodeError) else getattr(error, "strerror", None)
            raise InvalidInputError(f"{self.name} cannot be read: {cause or 'it is damaged or cut short'}.") from error

    def read(self) -> bytes:
        content = bytearray()
        with self.open() as file:
            while block := file.read(1 << 16):
                content += block
                if len(content) > LARGEST_FILE:
                    raise InvalidInputError(f"{self.name} is larger than the limit of {LARGEST_FILE >> 20} MB.")
        return bytes(content)

    def lines(self) -> Iterator[str]:
        """With their line ends. A line that cannot be decoded holds NUL, so that it spoils only its own record."""
        block: list[str] = []
        size = 0
        for line, is_decoded in self._lines():
            if is_decoded or (not block and line.isascii()):
                yield line
                continue
            block.append(line)
            if (size := size + len(line)) >= _BLOCK_SIZE:
                yield from _decoded_block(block)
                block, size = [], 0
        yield from _decoded_block(block)

    def byte_lines(self) -> Iterator[bytes]:
        """For mail, in which each message has an encoding of its own."""
        return (line.encode("utf-8" if is_decoded else "latin-1") for line, is_decoded in self._lines())

    def _lines(self) -> Iterator[tuple[str, bool]]:
        with self.open() as file:
            start = file.peek(4096)[:4096]
            may_be_wide = b"\0" in start or start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            encoding = (may_be_wide and likeliest_encoding(start)) or ""
            is_wide = encoding.startswith("utf-16")
            # Latin-1 only finds the line ends; it gives the bytes back unchanged.
            with io.TextIOWrapper(file, encoding if is_wide else "latin-1", newline="") as stream:
                while line := stream.readline(LONGEST_LINE):
                    if len(line) == LONGEST_LINE:
                        raise LimitError(f"{self.name} has a line past the limit of {LONGEST_LINE >> 20} MB.")
                    yield line, is_wide


def printable_name(name: str) -> str:
    """A file name that the system could not decode, as text that can be stored."""
    return decoded_line(name.encode("utf-8", "surrogateescape")).replace("\0", "\ufffd")


def _decoded_block(block: list[str]) -> Iterator[str]:
    """One line is too short to tell its code page by."""
    lines = [line.encode("latin-1") for line in block]
    legacy = b"".join(line for line in lines if line.decode(errors="ignore").encode() != line)
    is_telling = len(legacy) - len(legacy.decode("ascii", "ignore")) >= _FEWEST_TELLING
    encoding = (is_telling and likeliest_encoding(legacy)) or "cp1252"
    return (line.decode() if line.isascii() else decoded_line(line, encoding) for line in lines)


def decoded_line(line: bytes, encoding: str = "cp1252") -> str:
    """UTF-8, or else `encoding`."""
    try:
        if line.decode(errors="ignore").isascii():
            line.decode(encoding)
        return decode_text(line, "", encoding)
    except (InvalidInputError, UnicodeDecodeError):
        return line.decode("ascii", "replace").replace("\ufffd", "\0")


class _Watched(io.RawIOBase):
    def __init__(self, file: IO[bytes], watch: Callable[[int], None]) -> None:
        self._file, self._watch, self._size = file, watch, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._file.read(len(buffer))
        self._size += len(block)
        self._watch(self._size)
        buffer[: len(block)] = block
        return len(block)


MOST_FILES = 1_000_000

_LITTER = re.compile(r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini|Icon\r", re.IGNORECASE | re.DOTALL)
# A Maildir hides its folders, such as the sent mail.
_MAILDIR_FOLDER = re.compile(r"(?<![^/])\.[^/]+(?=/(cur|new)/)")
_ABOUT = re.compile(r"(readme|licen[cs]e)(\.(txt|md))?", re.IGNORECASE)
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1


@contextmanager
def open_files(path: Path, budget: Budget, reading: Reading) -> Iterator[list[InputFile]]:
    """Without the litter of file managers, and without any folder that only wraps the rest."""
    if path.is_dir():
        yield _unwrapped(_in_order(_folder_files(path, budget, reading)), False, reading)
        return
    with path.open("rb") as file, open_zip(file, path.name, budget) as archive:
        yield _unwrapped(_in_order(zip_files(archive, budget)), True, reading)


@contextmanager
def open_sent(contents: Mapping[str, bytes], budget: Budget, reading: Reading) -> Iterator[list[InputFile]]:
    """As `open_files`, for a zip or a folder's files that are held in memory, by path."""
    name, content = next(iter(contents.items()))
    if len(contents) == 1 and name.lower().endswith(".zip"):
        with open_zip(io.BytesIO(content), name, budget) as archive:
            yield _unwrapped(_in_order(zip_files(archive, budget)), True, reading)
        return
    files = (InputFile(inner_path(path, path), partial(io.BytesIO, each), budget) for path, each in contents.items())
    kept = (file for file in files if file.path.name and not any(map(_LITTER.fullmatch, file.path.parts)))
    yield _unwrapped(_in_order(kept), True, reading)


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


def zip_files(archive: zipfile.ZipFile, budget: Budget) -> Iterator[InputFile]:
    for member in archive.infolist():
        name = inner_path(_member_name(member), "The zip")
        parts = _MAILDIR_FOLDER.sub("", name or "").split("/")
        if name and not member.filename.endswith(("/", "\\")) and not any(map(_LITTER.fullmatch, parts)):
            yield InputFile(name, partial(_open_member, archive, member), budget)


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


def _folder_files(root: Path, budget: Budget, reading: Reading) -> Iterator[InputFile]:
    inside = root.resolve()

    def name_of(path: Path) -> str:
        return unicodedata.normalize("NFC", printable_name(path.relative_to(root).as_posix()))

    def skip_folder(error: OSError) -> None:
        reading.skip(name_of(Path(error.filename)), f"cannot be read: {error.strerror}.")

    for folder, subfolders, names in os.walk(root, onerror=skip_folder):
        subfolders[:] = sorted(n for n in subfolders if not _LITTER.fullmatch(n) or Path(folder, n, "cur").is_dir())
        for path in (Path(folder, name) for name in [*subfolders, *sorted(names)] if not _LITTER.fullmatch(name)):
            if path.is_symlink() and not (path.is_file() and path.resolve().is_relative_to(inside)):
                reading.skip(name_of(path), "is a link to a folder, or out of the corpus. Copy its target here.")
            elif path.is_file():
                yield replace(InputFile.of(path, budget), name=name_of(path))
            elif not path.is_dir():
                reading.skip(name_of(path), "is not an ordinary file.")


def _in_order(files: Iterable[InputFile]) -> list[InputFile]:
    return sorted(files, key=lambda file: file.name.split("/"))


def _unwrapped(files: list[InputFile], is_zip: bool, reading: Reading) -> list[InputFile]:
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


def sources_in(path: Path) -> list[InputFile]:
    """A file, which may be an archive, or the files of a folder that the corpus reader sees."""
    budget = Budget(ReadOptions().max_unpacked_bytes)
    if not path.is_dir():
        return [InputFile.of(path, budget)]
    with open_files(path, budget, Reading()) as files:
        return files


def sha256_of(source: InputFile) -> str:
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
