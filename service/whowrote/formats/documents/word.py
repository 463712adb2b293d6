"""The prose of a Word document, as it reads with tracked changes accepted."""

import io
import re
import zipfile
import zlib
from collections import Counter

from whowrote.errors import InvalidInputError, LimitError
from whowrote.formats.documents import Extracted, phrases
from whowrote.formats.documents.markup import Element, Walk, has_text, parse_xml, tag_of, tidy

_MOST_XML_BYTES = 64 * 2**20
# Word's XML shrinks up to about 50 times when compressed.
_MOST_EXPANSION, _FREE_BYTES = 150, 2 * 2**20
_MOST_ELEMENTS = 2_000_000
_SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_REFERENCES = {
    "commentReference": "comment",
    "footnoteReference": "footnote",
    "endnoteReference": "endnote",
    "headerReference": "page header",
    "footerReference": "page footer",
    "altChunk": "embedded document",
}
# Tab stops are `tab` elements too, and a fallback repeats a text box.
_NO_PROSE = {"tabs", "Fallback", "moveFrom", "rt"}
_MAIN_PART = re.compile(r"word/document\d*\.xml")


def read_docx(content: bytes, name: str) -> Extracted:
    pieces: list[str] = []
    removed: Counter[str] = Counter()
    for opens, element in (walk := Walk(parse_xml(_main_part(content, name), name))):
        tag = tag_of(element)
        if not opens:
            if tag == "p" and element.find("{*}pPr/{*}rPr/{*}del") is None:
                pieces.append("\n\n")
        elif tag == "t":
            pieces.append(element.text or "")
        elif tag in _SIGNS:
            pieces.append(_SIGNS[tag])
        elif tag in _REFERENCES:
            removed[_REFERENCES[tag]] += 1
        elif tag == "txbxContent":
            pieces.append("\n\n")
        elif tag in _NO_PROSE:
            walk.skip_children()
        elif what := _left_out(tag, element):
            removed[what] += has_text(element)
            walk.skip_children()
    return Extracted(tidy("".join(pieces)), phrases(removed))


def _left_out(tag: str, element: Element) -> str | None:
    if tag == "del":
        return "tracked deletion"
    if tag == "r" and (hidden := element.find("{*}rPr/{*}vanish")) is not None:
        return None if {"0", "false", "off"} & set(hidden.values()) else "hidden text"
    if tag == "sdt" and (gallery := element.find("{*}sdtPr/{*}docPartObj/{*}docPartGallery")) is not None:
        return "table of contents" if "Table of Contents" in gallery.values() else None
    return None


def _main_part(content: bytes, name: str) -> bytes:
    """Only this part is unpacked, so pictures cost nothing and cannot be bombs."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            part = next((part for part in archive.infolist() if _MAIN_PART.fullmatch(part.filename)), None)
            if part is None or part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InvalidInputError(f"{name} is an archive, but not a Word document. Save it as .docx or .txt.")
            if part.flag_bits & 1:
                raise InvalidInputError(f"{name} is encrypted. Save it without a password.")
            if part.file_size > (limit := min(_MOST_XML_BYTES, _FREE_BYTES + _MOST_EXPANSION * len(content))):
                raise LimitError(f"{name} unpacks to more than {limit:,} bytes. Save it as .txt.")
            with archive.open(part) as stream:
                # With a size, so that a false one in the archive cannot make it unpack more.
                xml = stream.read(part.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError):
        raise InvalidInputError(f"{name} is damaged, or is not a Word document. Save it again as .docx.") from None
    if xml.count(b"<") - xml.count(b"</") > _MOST_ELEMENTS:
        raise LimitError(f"{name} unpacks to more than {_MOST_ELEMENTS:,} XML elements. Save it as .txt.")
    return xml
