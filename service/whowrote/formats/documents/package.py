"""The zip archives that Word and OpenDocument files are."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from whowrote.errors import InvalidInputError, LimitError
from whowrote.formats.documents.markup import Element, parse_xml

_MOST_BYTES = 64 * 2**20
# Word's XML shrinks up to about 50 times when compressed.
_MOST_EXPANSION, _FREE_BYTES = 150, 2 * 2**20
_MOST_ELEMENTS = 2_000_000
_MOST_NESTING = 3


class Package:
    """Only the parts that are asked for are unpacked, so pictures cost nothing and cannot be bombs.

    A package inside another spends the outermost one's allowance.
    """

    def __init__(self, content: bytes, name: str, outer: "Package | None" = None) -> None:
        self.name = name
        self._outermost: Package = outer._outermost if outer else self
        self._depth: int = outer._depth + 1 if outer else 0
        if self._depth > _MOST_NESTING:
            raise LimitError(f"{name} has documents embedded more than {_MOST_NESTING} deep. Save it as .txt.")
        self._limit = min(_MOST_BYTES, _FREE_BYTES + _MOST_EXPANSION * len(content))
        self._bytes = self._elements = 0
        with self._unpacking():
            self._archive = zipfile.ZipFile(io.BytesIO(content))
        self.parts = {part.filename: part for part in self._archive.infolist()}

    def read(self, path: str) -> bytes:
        part, spent = self.parts[path], self._outermost
        if part.flag_bits & 1:
            raise InvalidInputError(f"{self.name} is encrypted. Save it without a password.")
        spent._bytes += part.file_size
        if spent._bytes > spent._limit:
            raise LimitError(f"{self.name} unpacks to more than {spent._limit:,} bytes. Save it as .txt.")
        with self._unpacking():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise NotImplementedError
            with self._archive.open(part) as stream:
                # With a size, so that a false one in the archive cannot make it unpack more.
                content = stream.read(part.file_size + 1)
        spent._elements += content.count(b"<") - content.count(b"</")
        if spent._elements > _MOST_ELEMENTS:
            raise LimitError(f"{self.name} unpacks to more than {_MOST_ELEMENTS:,} XML elements. Save it as .txt.")
        return content

    def xml(self, path: str) -> Element:
        """A part that is missing is empty."""
        return parse_xml(self.read(path) if path in self.parts else b"<missing/>", self.name)

    @contextmanager
    def _unpacking(self) -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError):
            raise InvalidInputError(f"{self.name} is damaged, or is not a document. Save it again as .docx.") from None
