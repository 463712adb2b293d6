"""A table of distances as CSV."""

import csv
from collections.abc import Sequence
from pathlib import Path

from whowrote.arrays import Floats
from whowrote.formats.csv_cells import inert


def write_distances(path: Path, names: Sequence[str], distances: Floats) -> None:
    cells = [inert(name) for name in names]
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["document", *cells])
        writer.writerows([cell, *row.tolist()] for cell, row in zip(cells, distances, strict=True))
