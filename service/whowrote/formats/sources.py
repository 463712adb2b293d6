"""Files that are read as streams, on disk or in an archive, and the limits on unpacking them."""

import bz2
import codecs
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from whowrote.errors import InvalidInputError, LimitError
from whowrote.formats.plain_text import decode_text

LONGEST_LINE = 128 << 20
LARGEST_FILE = 256 << 20
NOT_TEXT = "is not plain text in UTF-8, UTF-16 with a byte order mark, or Windows-1252."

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
class Source:
    """`name` is the path inside the corpus, with forward slashes."""

    name: str
    opener: Callable[[], IO[bytes]]
    budget: Budget

    @classmethod
    def of(cls, path: Path, budget: Budget) -> "Source":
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
        for line, is_decoded in self._lines():
            yield line if is_decoded or line.isascii() else decoded_line(line.encode("latin-1"))

    def byte_lines(self) -> Iterator[bytes]:
        """For mail, in which each message has an encoding of its own."""
        return (line.encode("utf-8" if is_decoded else "latin-1") for line, is_decoded in self._lines())

    def _lines(self) -> Iterator[tuple[str, bool]]:
        with self.open() as file:
            is_wide = file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
            # Latin-1 only finds the line ends; it gives the bytes back unchanged.
            with io.TextIOWrapper(file, "utf-16" if is_wide else "latin-1", newline="") as stream:
                while line := stream.readline(LONGEST_LINE):
                    if len(line) == LONGEST_LINE:
                        raise LimitError(f"{self.name} has a line past the limit of {LONGEST_LINE >> 20} MB.")
                    yield line, is_wide


def printable_name(name: str) -> str:
    """A file name that the system could not decode, as text that can be stored."""
    return decoded_line(name.encode("utf-8", "surrogateescape")).replace("\0", "\ufffd")


def decoded_line(line: bytes) -> str:
    try:
        return decode_text(line, "")
    except InvalidInputError:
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
