"""The prose in the body of a TEI document, and the author and title in its header."""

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
_LIFE_DATES = re.compile(r" ?\([^()]*\d[^()]*\)$|,? \d{4} ?[-\u2013] ?(?:\d{4})?\.?$")
_NOBODY = re.compile(r"\W*(?:anon(?:ymous|ym|yme)?|an[oó]nimo|unknown|desconocido)?\W*", re.IGNORECASE)
_NOT_THE_NAME = {"idno", "note", "date", "birth", "death", "affiliation", "email"}
_LONGEST_LABEL = 300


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
    return Extracted(tidy(text), phrases(removed), labels=_labels(root))


def _labels(root: Element) -> dict[str, str]:
    """Joint authors are one label, since the text is neither's alone."""
    statement = "{*}teiHeader/{*}fileDesc/{*}titleStmt/{*}"
    names = (_LIFE_DATES.sub("", _name(author)) for author in root.iterfind(f"{statement}author"))
    author = " and ".join(name for name in names if not _NOBODY.fullmatch(name))
    title = next(map(_name, root.iterfind(f"{statement}title")), "")
    return {key: label for key, label in (("author", author), ("work", title)) if label}


def _name(holder: Element) -> str:
    pieces = []
    for opens, element in (walk := Walk(holder)):
        if not opens:
            pieces.append("" if element is holder else element.tail or "")
        elif tag_of(element) in _NOT_THE_NAME:
            walk.skip_children()
        else:
            pieces.append(element.text or "")
    return " ".join(" ".join(pieces).split()).replace(" ,", ",")[:_LONGEST_LABEL]


def _own_text(element: Element) -> str:
    return "" if tag_of(element) in ("choice", "app") else folded(element.text)


def _left_out(element: Element) -> str | None:
    tag, parent = tag_of(element), element.getparent()
    if tag in _EDITED and parent is not None and tag_of(parent) == "choice":
        return "editor's correction"
    if tag == "rdg" and parent is not None and parent[0] is element and parent.find("{*}lem") is None:
        return None
    return _LEFT_OUT.get(tag)
