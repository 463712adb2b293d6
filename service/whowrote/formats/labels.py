"""Labels that are one label to a person."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from whowrote.formats.reading import Reading
from whowrote.learning.corpus import Document

_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")
_MOST_NOTED = 50


def tidy_labels(document: Document) -> Document:
    """What needs no other document: composed accents, and 25 for the 25.0 of a numeric column with gaps."""
    keys = {key: _tidy(label) for key, label in document.keys.items()}
    return document if keys == document.keys else replace(document, keys=keys)


def _tidy(label: str) -> str:
    number = _WHOLE_NUMBER.fullmatch(label)
    return number[1] if number else unicodedata.normalize("NFC", label.strip())


def folded(label: str) -> str:
    return unicodedata.normalize("NFC", " ".join(label.split()).casefold())


def merge_labels(documents: Sequence[Document], reading: Reading) -> list[Document]:
    """Gives labels that differ only in case or spacing their commonest spelling or, in a tie, the first."""
    counts = Counter(pair for document in documents for pair in document.keys.items())
    spellings = defaultdict(list)
    for (key, label), _ in counts.most_common():
        spellings[key, folded(label)].append(label)
    merged = {(key, other): kept for (key, _), (kept, *others) in spellings.items() for other in others}
    for (key, other), kept in list(merged.items())[:_MOST_NOTED]:
        reading.note(f"The {key} {other[:60]!r} was merged into {kept[:60]!r}.")
    if len(merged) > _MOST_NOTED:
        reading.note(f"{len(merged) - _MOST_NOTED:,} more spellings were merged.")
    if not merged:
        return list(documents)
    return [replace(d, keys={key: merged.get((key, label), label) for key, label in d.keys.items()}) for d in documents]
