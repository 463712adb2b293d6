"""The prose in the body of a TEI document."""

import re
from collections import Counter

from whowrote.errors import InvalidInputError
from whowrote.formats.documents import Extracted, phrases
from whowrote.formats.documents.markup import Element, Walk, folded, parse_xml, tag_of, tidy

_LEFT_OUT = {
    "teiHeader": "TEI header",
    "front": "front matter",
    "back": "back matter",
    "note": "note",
    "epigraph": "epigraph",
    "figure": "figure",
    "del": "deletion",
    "rdg": "variant reading",
    "speaker": "speaker's name",
    "pb": "page break",
    "fw": "running head",
    **dict.fromkeys(["head", "trailer", "argument", "byline", "docAuthor"], "heading"),
    **dict.fromkeys(["facsimile", "sourceDoc", "standOff", "gap", "desc"], "editorial matter"),
}
_EDITED = ("corr", "reg", "expan")
_BLOCKS = {"p", "ab", "div", "lg", "sp", "list", "table", "opener", "closer", "salute", "signed", "dateline", "head"}
_LINES = {"l", "item", "row"}
# No XML holds this character, so it can mark a break inside a word.
_JOIN = "\0"
_BROKEN_WORD = re.compile(r"(?:[-¬\u00ad] ?)? ?\0[\0 ]*")


def read_tei(content: bytes, name: str) -> Extracted:
    root = parse_xml(content, name)
    if tag_of(root) == "teiCorpus":
        raise InvalidInputError(f"{name} is a TEI corpus, not one document. Save each text in a file of its own.")
    if tag_of(root) not in ("TEI", "TEI.2", "text"):
        raise InvalidInputError(f"{name} is XML, but not TEI. Save its text as .txt.")
    pieces: list[str] = []
    removed: Counter[str] = Counter()
    for opens, element in (walk := Walk(root)):
        tag = tag_of(element)
        if not opens:
            pieces += ["\n\n" if tag in _BLOCKS else "\n" if tag in _LINES else "", folded(element.tail)]
            continue
        if tag in ("lb", "pb", "cb"):
            pieces.append(_JOIN if element.get("break") == "no" else " ")
        if what := _left_out(element):
            removed[what] += 1
            walk.skip_children()
        else:
            pieces += ["\n\n" if tag in _BLOCKS else " " if tag == "cell" else "", _own_text(element)]
    text = _BROKEN_WORD.sub("", re.sub(" {2,}", " ", "".join(pieces)))
    return Extracted(tidy(text), phrases(removed))


def _own_text(element: Element) -> str:
    return "" if tag_of(element) in ("choice", "app") else folded(element.text)


def _left_out(element: Element) -> str | None:
    tag, parent = tag_of(element), element.getparent()
    if tag in _EDITED and parent is not None and tag_of(parent) == "choice":
        return "editor's correction"
    if tag == "rdg" and parent is not None and parent[0] is element and parent.find("{*}lem") is None:
        return None
    return _LEFT_OUT.get(tag)
