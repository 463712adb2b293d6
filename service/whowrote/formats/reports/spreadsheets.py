"""CSV whose cells a spreadsheet shows and does not run."""

import csv
import io
from collections.abc import Iterable

Cell = str | int | float | None


def inert(text: str) -> str:
    """A spreadsheet would run text that starts like a formula, unless an apostrophe comes first."""
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text


def csv_line(cells: Iterable[Cell]) -> str:
    line = io.StringIO()
    # All text is quoted, or a spreadsheet that splits at semicolons would find a formula inside a cell.
    writer = csv.writer(line, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(inert(cell) if isinstance(cell, str) else cell for cell in cells)
    return line.getvalue()
