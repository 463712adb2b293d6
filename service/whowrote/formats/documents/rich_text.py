"""The prose of an RTF file."""

import re
from collections import Counter

from striprtf.striprtf import font_table_group, remove_pict_groups, rtf_to_text

from whowrote.errors import InvalidInputError, LimitError
from whowrote.formats.documents import Extracted, phrases
from whowrote.formats.documents.markup import tidy

_MOST_BYTES = 16 * 2**20
_PICTURE_DATA = re.compile(r"[0-9a-fA-F]{78,}")
_LITERAL = re.compile(r"\\([\\{}])")
_RAW_BYTE = re.compile(r"([\x80-\xff])")
_FONT = re.compile(r"\\f(\d{1,9})[^;]{0,80}?\\fcharset(\d{1,3})")
_FIELD = re.compile(r"\\field(?=\{)", re.IGNORECASE)
_PARAGRAPH = re.compile(r"\\(?:par|cell|nestcell)(?![a-z])")
_UNSEEN = re.compile(r"\\(v|deleted)1?(?![a-z\d])(?:(?!\\(?:\1[0]|plain))[^{}])*+")
_ASIDE = re.compile(r"\\(header|footer|footnote|annotation)[lrf]?(?![a-z])")
_NAMES = {
    "v": "hidden text",
    "deleted": "tracked deletion",
    "header": "page header",
    "footer": "page footer",
    "footnote": "footnote",
    "annotation": "comment",
}


def read_rtf(content: bytes, name: str) -> Extracted:
    try:
        rtf = _PICTURE_DATA.sub("", remove_pict_groups(content.decode("latin-1")))
        if len(rtf) > _MOST_BYTES:
            raise LimitError(f"{name} has more than {_MOST_BYTES:,} bytes besides its pictures. Save it as .txt.")
        rtf = _with_raw_bytes_read(_LITERAL.sub(_escaped, rtf))
        removed = Counter(_NAMES[word] for word in _UNSEEN.findall(rtf) + _ASIDE.findall(rtf))
        rtf = _PARAGRAPH.sub(r"\\par\\par", _UNSEEN.sub(r"\\v0 ", rtf))
        text = rtf_to_text(_plainly(rtf), "mac-roman" if "\\mac" in rtf[:20] else "cp1252", errors="replace")
    except (ValueError, LookupError, TypeError, OverflowError):
        raise InvalidInputError(f"{name} is damaged, or is not Rich Text. Save it again as .docx.") from None
    # RTF writes an emoji as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Extracted(tidy(text.replace("\u00ad", "")), phrases(removed))


def _escaped(sign: re.Match[str]) -> str:
    return f"\\'{ord(sign[1]):02x}"


def _with_raw_bytes_read(rtf: str) -> str:
    """Scripts fill RTF templates with UTF-8. Any other byte past ASCII is in its font's code page."""
    try:
        return rtf.encode("latin-1").decode()
    except UnicodeDecodeError:
        return _RAW_BYTE.sub(_escaped, rtf)


def _plainly(rtf: str) -> str:
    """striprtf takes quadratic time over fonts and links unless they are written so, and adds each link's address."""
    if table := font_table_group(rtf):
        fonts = "".join(f"\\f{font}\\fcharset{charset} x;\n" for font, charset in _FONT.findall(table))
        rtf = rtf.replace(table, f"{{\\fonttbl{fonts}}}", 1)
    return _FIELD.sub(r"\\field ", rtf)
