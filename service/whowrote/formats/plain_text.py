"""Text files as people save them."""

from pathlib import Path

from bs4.dammit import UnicodeDammit

from whowrote.errors import InvalidInputError

_ENCODINGS = ("utf-8", "utf-16le", "utf-16be", "windows-1252")
# Browsers and mail programs write these names on Windows-1252, and leave "utf-8" behind when a file is saved again.
_WESTERN = ("ascii", "us-ascii", "iso-8859-1", "latin-1", "latin1", "utf-8", "utf8", "utf-16")


def decode_text(content: bytes, name: str, declared: str | None = None) -> str:
    """`declared` is the charset that a page or a mail gives for itself."""
    own = [declared.lower()] if declared and declared.lower() not in _WESTERN else []
    # A byte order mark, then these in order. Detectors that guess by plausibility misread emoji and "£".
    # Bytes past ASCII that are valid UTF-8 are UTF-8, whatever was declared.
    first = own if content.isascii() else ["utf-8", *own]
    decoded = UnicodeDammit(content, user_encodings=[*first, "utf-8", "windows-1252"])
    is_known = decoded.original_encoding in (*_ENCODINGS, *own, *map(decoded.find_codec, own))
    if decoded.detector.markup and (not is_known or decoded.contains_replacement_characters):
        raise InvalidInputError(f"{name} is not plain text in UTF-8, UTF-16 or Windows-1252.")
    return decoded.unicode_markup or ""


def read_text(path: Path) -> str:
    return decode_text(path.read_bytes(), str(path))
