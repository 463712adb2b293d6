"""The text layer of a PDF."""

import io
import logging
from collections.abc import Iterator
from typing import Any

import pypdf
from pypdf.errors import DependencyError, FileNotDecryptedError, LimitReachedError

from whowrote.errors import InvalidInputError, LimitError, WhowroteError
from whowrote.formats.extracted import Extracted, counted
from whowrote.formats.typesetting import without_typesetting

# pypdf's warnings quote the file.
logging.getLogger("pypdf").setLevel(logging.CRITICAL + 1)

_MOST_PAGES = 5_000
_MOST_STREAM_BYTES = 8 * 2**20
# Page descriptions shrink about five times when compressed.
_MOST_EXPANSION, _FREE_BYTES = 30, 2**20
_MOST_UNREADABLE = 0.05
_LIMITS = {
    f"{kind}_maximum_output_length": _MOST_STREAM_BYTES
    for kind in ("zlib", "lzw", "run_length", "brotli", "array_based_stream")
}


def read_pdf(content: bytes, name: str) -> Extracted:
    try:
        with pypdf.apply_configuration(None, **_LIMITS):
            pages = _pages(content)
    except LimitReachedError:
        raise LimitError(f"{name} expands too far, or has more than {_MOST_PAGES:,} pages. Save it as .txt.") from None
    except (FileNotDecryptedError, DependencyError):
        raise InvalidInputError(f"{name} is encrypted. Save it without a password.") from None
    except WhowroteError:
        raise
    except Exception:  # A damaged file makes pypdf raise almost anything.
        raise InvalidInputError(f"{name} is damaged, or is not a PDF.") from None
    extracted = without_typesetting(pages)
    text = extracted.text
    if not text.strip():
        raise InvalidInputError(f"{name} has no text layer, so it is probably scanned. Run OCR on it first.")
    if sum(not (sign.isprintable() or sign.isspace()) or sign == "\ufffd" for sign in text) > _MOST_UNREADABLE * len(
        text
    ):
        raise InvalidInputError(f"{name} has fonts that do not say which letters they draw. Run OCR on it first.")
    blank = sum(not page.strip() for page in pages)
    return Extracted(text, extracted.removed + [f"{counted(blank, 'page')} with no text layer"] * bool(blank))


def _pages(content: bytes) -> list[str]:
    reader = pypdf.PdfReader(io.BytesIO(content))
    if len(reader.pages) > _MOST_PAGES:
        raise LimitReachedError
    # Measured first, because unpacking is quick and interpreting is slow.
    budget = _FREE_BYTES + _MOST_EXPANSION * len(content)
    for page in reader.pages:
        for size in _drawn_sizes(page, page.get_contents()):
            if (budget := budget - size) < 0:
                raise LimitReachedError
    return [page.extract_text().encode(errors="replace").decode() for page in reader.pages]


def _drawn_sizes(owner: Any, stream: Any, parents: tuple[Any, ...] = ()) -> Iterator[int]:
    """The size of a page's description, and of each form as often as it is drawn."""
    data = b"" if stream is None else stream.get_data()
    yield len(data)
    resources = owner["/Resources"] if "/Resources" in owner else {}  # noqa: SIM401 (`get` leaves references unresolved)
    for key, reference in resources["/XObject"].items() if "/XObject" in resources else ():
        form = reference.get_object()
        if isinstance(form, dict) and form.get("/Subtype") == "/Form" and not any(form is each for each in parents):
            for _ in range(sum(data.count(key.encode() + space + b"Do") for space in (b" ", b"\n"))):
                yield from _drawn_sizes(form, form, (*parents, form))
