"""The rows of an xlsx workbook, as a person sees them."""

import datetime
import io
import shutil
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any
from xml.parsers import expat

from whowrote.errors import InvalidInputError, WhowroteError
from whowrote.formats.corpora.delimited import Row
from whowrote.formats.files import InputFile, open_zip
from whowrote.formats.reading import Reading

_MOST_ROWS = 1 << 20
_STRICT = b"http://purl.oclc.org/ooxml/"
_NAMESPACES = {
    _STRICT + b"spreadsheetml/main": b"http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    _STRICT + b"officeDocument/relationships": b"http://schemas.openxmlformats.org/officeDocument/2006/relationships",
}
_HEAD_BYTES = 1 << 20


def sheets(source: InputFile, reading: Reading) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each visible sheet's name and rows. The name is the file's alone if there is just one."""
    from openpyxl import load_workbook

    content = io.BytesIO(source.read())
    with _damage_named(source.name), open_zip(content, source.name, source.budget) as archive:
        _refuse_entities(archive, source.name)
        workbook = load_workbook(_transitional(archive) or content, read_only=True, data_only=True, keep_links=False)
    with closing(workbook):
        several = sum(sheet.sheet_state == "visible" for sheet in workbook.worksheets) > 1
        for sheet in workbook.worksheets:
            name = f"{source.name}[{sheet.title}]"
            if sheet.sheet_state == "visible":
                yield name if several else source.name, _rows(sheet, source.name)
            else:
                reading.skip(name, "is a hidden sheet.")


def _transitional(archive: zipfile.ZipFile) -> io.BytesIO | None:
    """A copy of a Strict Open XML workbook under the usual namespaces, which are all that openpyxl knows."""
    with archive.open("_rels/.rels") as part:
        if _STRICT not in part.read(_HEAD_BYTES):
            return None
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for name in dict.fromkeys(archive.namelist()):
            with archive.open(name) as part, copy.open(name, "w", force_zip64=True) as written:
                head = part.read(_HEAD_BYTES)
                for strict, usual in _NAMESPACES.items():
                    head = head.replace(b'="' + strict, b'="' + usual)
                written.write(head)
                shutil.copyfileobj(part, written)
    return content


def _rows(sheet: Any, name: str) -> Iterator[Row]:
    # Some programs state a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    rows = sheet.iter_rows(values_only=True)
    for number in range(1, _MOST_ROWS + 2):
        with _damage_named(name):
            values = next(rows, None)
        if values is None:
            return
        yield number, ["" if value is None else _shown(value) for value in values]
    raise InvalidInputError(f"{name} has more rows than a sheet can hold.")


def _shown(value: object) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    # An emoji is escaped as the two halves of a surrogate pair.
    return str(unescape(str(value))).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@contextmanager
def _damage_named(name: str) -> Iterator[None]:
    try:
        # openpyxl warns of styles and extensions, none of which matter here.
        with warnings.catch_warnings(action="ignore"):
            yield
    except WhowroteError:
        raise
    except Exception:  # A damaged workbook fails in openpyxl with any exception, which may quote a cell.
        raise InvalidInputError(f"{name} is damaged, or is not an xlsx workbook.") from None


class _PrologueEnded(Exception):
    pass


def _refuse_entities(archive: zipfile.ZipFile, name: str) -> None:
    """Reads each part up to its first element, since entities can only be declared before it."""

    def refuse(*_: object) -> None:
        raise InvalidInputError(f"{name} declares XML entities, which are refused.")

    def stop(*_: object) -> None:
        raise _PrologueEnded

    for member in archive.infolist():
        parser = expat.ParserCreate()
        parser.StartDoctypeDeclHandler, parser.StartElementHandler = refuse, stop
        # Pictures are parts too, and are not XML.
        with archive.open(member) as part, suppress(_PrologueEnded, expat.ExpatError):
            while block := part.read(1 << 20):
                parser.Parse(block)
