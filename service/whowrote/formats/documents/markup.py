"""What HTML, TEI and Word files share: parsing XML safely, and laying elements out as paragraphs."""

import re
from collections.abc import Iterator
from typing import Any, TypeAlias

from lxml import etree

from whowrote.errors import InvalidInputError

Element: TypeAlias = etree._Element

_SPACES = re.compile(r"[ \t\r\n\f]+")
_BLANK_LINES = re.compile(r"\n{3,}")


def parse_xml(content: bytes, name: str) -> Element:
    entities = InvalidInputError(f"{name} uses XML entities, which are refused. Write the characters themselves.")
    if b"<!ENTITY" in content.replace(b"\0", b""):
        raise entities
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        # Not the parser's own message, which quotes the file.
        kinds = " ".join(fault.type_name for fault in parser.error_log)
        if "ENTITY" in kinds and "NAME_REQUIRED" not in kinds:
            raise entities from None
        cause = "is not in the encoding that it declares" if "ENCODING" in kinds else "is not well-formed XML"
        raise InvalidInputError(f"{name} {cause} (line {error.lineno}).") from None
    if next(root.iter(etree.Entity), None) is not None:
        raise entities
    return root


def tag_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


class Walk:
    """Each element as it opens (True) and closes (False), without recursion."""

    def __init__(self, root: Element) -> None:
        self._events: Any = etree.iterwalk(root, events=("start", "end"))

    def __iter__(self) -> Iterator[tuple[bool, Element]]:
        return ((event == "start", element) for event, element in self._events)

    def skip_children(self) -> None:
        self._events.skip_subtree()


def has_text(element: Element) -> bool:
    return any(piece.strip() for piece in element.itertext())


def folded(text: str | None) -> str:
    return _SPACES.sub(" ", text or "")


def tidy(text: str) -> str:
    """No spaces round a line, and at most one blank line in a row."""
    return _BLANK_LINES.sub("\n\n", "\n".join(line.strip() for line in text.split("\n"))).strip()


def attribute(element: Element | None, name: str) -> str:
    """In whatever namespace, since these differ between versions of a format."""
    pairs = () if element is None else element.items()
    return next((str(value) for key, value in pairs if str(key).rpartition("}")[2] == name), "")
