"""Text files as people save them."""

import codecs
import re
from contextlib import suppress
from pathlib import Path

from whowrote.errors import InvalidInputError

# Without a list, chardet picks rare code pages for short texts.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "ascii")
_ENCODINGS = (*_UNICODE, "cp1252", "cp1250", "cp1251", "mac-roman", "cp850", "cp866")
# One "é" in English fits several code pages almost equally, and Windows-1252 is by far the commonest.
_HEAD_START = 0.005
# Programs leave these names behind when a file is saved again.
_UNRELIABLE = ("utf-8", "utf-16")
_STRAY = re.compile("[\udc80-\udcff]")
_WINDOWS = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}


def decode_text(content: bytes, name: str, declared: str | None = None) -> str:
    """With garbled text such as "â€™" mended. `declared` is the charset that a page or a mail gives for itself."""
    if (text := decode_verbatim(content, name, declared)).isascii():
        return text
    import ftfy

    return ftfy.fix_encoding(text)


def decode_verbatim(content: bytes, name: str, declared: str | None = None) -> str:
    text, used = codecs.utf_8_decode(content, "surrogateescape", False)
    wide = len(text) - len(text.encode("ascii", "ignore"))
    strays = len(text) - len(text.encode("utf-8", "ignore").decode())
    # chardet takes UTF-8 with one stray byte for a DOS or Mac file, which ftfy cannot mend.
    is_narrow = content.count(0) <= 1 + len(content) // 100
    # One last byte past ASCII may be Windows' "é" as well as a cut character.
    is_utf8 = is_narrow and wide >= 2 * strays and (wide or content.isascii() or len(content) - used > 1)
    if declared and is_narrow and not (is_utf8 and wide):
        with suppress(LookupError, ValueError):
            if (codec := codecs.lookup(declared).name) not in _UNRELIABLE:
                return content.decode("cp1252" if codec in ("ascii", "iso8859-1") else codec)
    if is_utf8:
        return _STRAY.sub(lambda stray: _WINDOWS[ord(stray[0])], text).removeprefix("\ufeff")
    if not (encoding := likeliest_encoding(content)):
        raise InvalidInputError(f"{name} is binary, not plain text. Save it as .txt in UTF-8, or as .docx.")
    # Not told that the bytes are final, a decoder leaves out a last character that was cut.
    return codecs.getincrementaldecoder(encoding)("replace").decode(content)


def likeliest_encoding(content: bytes) -> str | None:
    import chardet

    guesses = chardet.detect_all(
        content, ignore_threshold=True, include_encodings=_ENCODINGS, max_bytes=len(content), compat_names=False
    )
    return max(guesses, key=lambda guess: guess["confidence"] + _HEAD_START * (guess["encoding"] == "cp1252"))[
        "encoding"
    ]


def read_text(path: Path) -> str:
    return decode_verbatim(path.read_bytes(), str(path))
