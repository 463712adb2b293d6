"""The prose of one document, whatever it was saved as."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import PurePath
from pkgutil import resolve_name
from typing import NamedTuple

from whowrote.errors import InvalidInputError
from whowrote.formats.plain_text import decode_text


@dataclass(frozen=True)
class Extracted:
    """The writer's prose, and short phrases for what was left out. The phrases never quote the file."""

    text: str
    removed: list[str]
    labels: dict[str, str] = field(default_factory=dict, kw_only=True)  # what the file says of its author and work


def counted(number: int, unit: str) -> str:
    return f"{number:,} {unit}{'' if number == 1 else 's'}"


def phrases(removed: Counter[str]) -> list[str]:
    return [what if times == 1 else f"{what} ({times:,} times)" for what, times in removed.items() if times]


ONLY_PICTURES = "has pictures but no text, so it is probably scanned. Run OCR on it first."
_OFFICE = "is an old Word file, or is encrypted. Save it as .docx, without a password."
_OTHER_EDITOR = "is in a format that cannot be read. Save it as .docx or .txt."
_IMAGE = "is an image. Run OCR on it, and save the text as .txt."
_COLLECTION = "is a table or an archive, not one document. Save the text as .txt or .docx."
_REFUSED_SUFFIXES = {
    ".doc": _OFFICE,
    **dict.fromkeys([".pages", ".wpd", ".epub", ".mht", ".mhtml", ".ppt", ".pptx"], _OTHER_EDITOR),
    **dict.fromkeys([".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".webp", ".heic", ".svg"], _IMAGE),
    **dict.fromkeys([".csv", ".tsv", ".xls", ".xlsx", ".ods", ".json", ".jsonl", ".mbox", ".zip", ".gz"], _COLLECTION),
}
_REFUSED_STARTS = {
    b"\xd0\xcf\x11\xe0": _OFFICE,
    **dict.fromkeys([b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"], _IMAGE),
}
_PROLOGUE = rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*+(?:<\?[^>]*+>\s*+|<!--(?>.*?-->)\s*+)*+"
_HTML = re.compile(_PROLOGUE + rb"<(?:!doctype\s+)?html\b", re.IGNORECASE | re.DOTALL)
_TEI = re.compile(_PROLOGUE + rb"<(?:!DOCTYPE\s+)?(?:tei:)?(?:TEI|teiCorpus)\b", re.DOTALL)
# A memo begins with From and To as well, so only an address or a header that software writes makes it mail.
_MAIL = re.compile(
    rb"(?:From [^\n]*\n)?(?:(?:[\w-]+:|[ \t]+\S)[^\n]*\n)*?(?:Message-ID:|Received:|MIME-Version:|From:.*@)",
    re.IGNORECASE,
)
_OPEN_DOCUMENT = re.compile(rb"PK\x03\x04.{0,26}(?:mimetype|content\.xml|META-INF/|Configurations2/)", re.DOTALL)
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")


class DocumentFormat(NamedTuple):
    """`reader` is named and not imported, because parsers are slow to import and most requests need none.

    `opening` matches a file's first bytes. If it `is_unmistakable`, it holds under a suffix that is refused.
    """

    reader: str
    suffixes: tuple[str, ...]
    opening: re.Pattern[bytes] | None = None
    is_unmistakable: bool = False


# The first is the default.
FORMATS = (
    DocumentFormat(":read_plain_text", ("", ".txt", ".text")),
    DocumentFormat(".markdown:read_markdown", (".md", ".markdown")),
    DocumentFormat(".rich_text:read_rtf", (".rtf",), re.compile(rb"\{\\rtf"), is_unmistakable=True),
    DocumentFormat(".open_document:read_odt", (".odt",), _OPEN_DOCUMENT),
    DocumentFormat(".pdf:read_pdf", (".pdf",), re.compile(b"%PDF-"), is_unmistakable=True),
    DocumentFormat(".word:read_docx", (".docx",), re.compile(b"PK\x03\x04")),
    DocumentFormat(".web_page:read_html", (".html", ".htm", ".xhtml"), _HTML),
    DocumentFormat(".tei:read_tei", (".xml", ".tei"), _TEI),
    DocumentFormat(".mail:read_mail", (".eml", ".emlx", ".msg"), _MAIL),
)
DOCUMENT_SUFFIXES = frozenset(suffix for each in FORMATS for suffix in each.suffixes)


def read_document(content: bytes, name: str) -> Extracted:
    """Raises `InvalidInputError` or `LimitError`, with the name and the cause, for a file that gives no prose."""
    from whowrote.formats.documents.gutenberg import without_gutenberg

    if not content:
        raise InvalidInputError(f"{name} is empty.")
    from whowrote.formats.documents.mail import if_saved_mail, read_mail
    from whowrote.formats.documents.mail.saved import is_outlook

    reader = read_mail if is_outlook(content) else resolve_name(f"{__name__}{_format(content, name).reader}")
    extracted: Extracted = reader(content, name)
    if reader is not read_mail:
        extracted = if_saved_mail(extracted, name)
    extracted = without_gutenberg(extracted)
    if not extracted.text.strip():
        left_out = f" once this is removed: {', '.join(extracted.removed)}" if extracted.removed else ""
        raise InvalidInputError(f"{name} is empty{left_out}.")
    return extracted


def read_plain_text(content: bytes, name: str) -> Extracted:
    text = decode_text(content, name)
    # A stray control character is common in exported text.
    if len(_CONTROLS.findall(start := text[:10_000])) > 1 + len(start) / 100:
        raise InvalidInputError(f"{name} is binary, not plain text. Save it as .txt in UTF-8, or as .docx.")
    return Extracted(text, [])


def _format(content: bytes, name: str) -> DocumentFormat:
    """By the content where it is plain to see, because files get renamed and standard input has no name."""
    suffix = PurePath(name).suffix.lower()
    start = content[:4096].replace(b"\0", b"")
    found = next((each for each in FORMATS if each.opening and each.opening.match(start)), None)
    refusals = [refusal for opening, refusal in _REFUSED_STARTS.items() if content.startswith(opening)]
    if (refusal := refusals[0] if refusals else _REFUSED_SUFFIXES.get(suffix)) and not (
        found and found.is_unmistakable
    ):
        raise InvalidInputError(f"{name} {refusal}")
    return found or next((each for each in FORMATS if suffix in each.suffixes), FORMATS[0])
