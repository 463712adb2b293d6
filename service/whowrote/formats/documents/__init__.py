"""The prose of one document, whatever it was saved as."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import PurePath

from whowrote.errors import InvalidInputError
from whowrote.formats.plain_text import decode_text


@dataclass(frozen=True)
class Extracted:
    """The writer's prose, and short phrases for what was left out. The phrases never quote the file."""

    text: str
    removed: list[str]


def counted(number: int, unit: str) -> str:
    return f"{number:,} {unit}{'' if number == 1 else 's'}"


def phrases(removed: Counter[str]) -> list[str]:
    return [what if times == 1 else f"{what} ({times:,} times)" for what, times in removed.items() if times]


__all__ = ["DOCUMENT_SUFFIXES", "Extracted", "read_document"]

_KINDS = {
    **dict.fromkeys(["", ".txt", ".text", ".md"], "text"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".xml", ".tei"], "tei"),
    ".docx": "docx",
    ".pdf": "pdf",
    ".eml": "mail",
}
DOCUMENT_SUFFIXES = frozenset(_KINDS)

_OFFICE = "is an old Word or Outlook file, or is encrypted. Save it as .docx or .eml, without a password."
_OTHER_EDITOR = "is in a format that cannot be read. Save it as .docx or .txt."
_IMAGE = "is an image. Run OCR on it, and save the text as .txt."
_COLLECTION = "is a table or an archive, not one document. Save the text as .txt or .docx."
_REFUSED_SUFFIXES = {
    **dict.fromkeys([".doc", ".msg"], _OFFICE),
    **dict.fromkeys([".rtf", ".odt", ".pages", ".wpd", ".epub", ".mht", ".mhtml", ".ppt", ".pptx"], _OTHER_EDITOR),
    **dict.fromkeys([".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".webp", ".heic", ".svg"], _IMAGE),
    **dict.fromkeys([".csv", ".tsv", ".xls", ".xlsx", ".ods", ".json", ".jsonl", ".mbox", ".zip", ".gz"], _COLLECTION),
}
_REFUSED_STARTS = {
    b"\xd0\xcf\x11\xe0": _OFFICE,
    b"{\\rtf": "is Rich Text. Save it as .docx or .txt.",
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
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")


def read_document(content: bytes, name: str) -> Extracted:
    """Raises `InvalidInputError` or `LimitError`, with the name and the cause, for a file that gives no prose."""
    if not content:
        raise InvalidInputError(f"{name} is empty.")
    extracted = _extract(content, name)
    if not extracted.text.strip():
        left_out = f" once this is removed: {', '.join(extracted.removed)}" if extracted.removed else ""
        raise InvalidInputError(f"{name} is empty{left_out}.")
    return extracted


def _extract(content: bytes, name: str) -> Extracted:
    # The parsers are slow to import, and most requests need none of them.
    match _kind(content, name):
        case "pdf":
            from whowrote.formats.documents.pdf import read_pdf

            return read_pdf(content, name)
        case "docx":
            from whowrote.formats.documents.word import read_docx

            return read_docx(content, name)
        case "html":
            from whowrote.formats.documents.web_page import read_html

            return read_html(content, name)
        case "tei":
            from whowrote.formats.documents.tei import read_tei

            return read_tei(content, name)
        case "mail":
            from whowrote.formats.documents.mail import read_mail

            return read_mail(content, name)
    text = decode_text(content, name)
    # A stray control character is common in exported text.
    if len(_CONTROLS.findall(start := text[:10_000])) > 1 + len(start) / 100:
        raise InvalidInputError(f"{name} is binary, not plain text. Save it as .txt in UTF-8, or as .docx.")
    return Extracted(text, [])


def _kind(content: bytes, name: str) -> str:
    """By the content where it is plain to see, because files get renamed and standard input has no name."""
    suffix = PurePath(name).suffix.lower()
    if content.startswith(b"%PDF-"):
        return "pdf"
    refusals = [refusal for start, refusal in _REFUSED_STARTS.items() if content.startswith(start)]
    if refusal := refusals[0] if refusals else _REFUSED_SUFFIXES.get(suffix):
        raise InvalidInputError(f"{name} {refusal}")
    if content.startswith(b"PK\x03\x04"):
        return "docx"
    start = content[:4096].replace(b"\0", b"")
    for kind, pattern in (("html", _HTML), ("tei", _TEI), ("mail", _MAIL)):
        if pattern.match(start):
            return kind
    return _KINDS.get(suffix, "text")
