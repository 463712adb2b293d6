"""The prose of an OpenDocument text, without other people's tracked insertions."""

from collections import Counter

from whowrote.errors import InvalidInputError
from whowrote.formats.documents import ONLY_PICTURES, Extracted, phrases
from whowrote.formats.documents.markup import Element, Walk, attribute, folded, has_text, tag_of, tidy
from whowrote.formats.documents.package import Package

_LEFT_OUT = {
    "note": "footnote",
    "annotation": "comment",
    "placeholder": "placeholder",
    "hidden-text": "hidden text",
    "table-of-content": "table of contents",
    "bibliography": "bibliography",
    **dict.fromkeys(["alphabetical-index", "illustration-index", "table-index", "user-index"], "index"),
}
_NO_PROSE = {"tracked-changes", "binary-data", "title", "desc", "ruby-text", "number", "forms"}
_SIGNS = {"tab": "\t", "line-break": "\n", "text-box": "\n\n"}
_MOST_SPACES = 20


def read_odt(content: bytes, name: str) -> Extracted:
    package = Package(content, name)
    if package.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise InvalidInputError(f"{name} is encrypted. Save it without a password.")
    root, styles = package.xml("content.xml"), package.xml("styles.xml")
    if (body := root.find("{*}body/{*}text")) is None:
        raise InvalidInputError(f"{name} is an archive, but not an OpenDocument text. Save it as .docx or .txt.")
    removed = Counter(f"page {tag_of(each)}" for each in styles.iter("{*}header", "{*}footer") if has_text(each))
    removed["tracked deletion"] = len(body.findall("{*}tracked-changes/*/{*}deletion"))
    hidden = _hidden_styles(root) | _hidden_styles(styles)
    foreign = _foreign_insertions(body, package.xml("meta.xml").findtext(".//{*}initial-creator"))
    inserting: set[str] = set()
    pieces: list[str] = []
    for opens, element in (walk := Walk(body)):
        tag, piece = tag_of(element), ""
        if not opens:
            piece = "\n\n" if tag in ("p", "h") else folded(element.tail)
        elif tag == "change-start" and (change := attribute(element, "change-id")) in foreign:
            inserting.add(change)
            removed["tracked insertion by someone else"] += 1
        elif tag == "change-end":
            inserting.discard(attribute(element, "change-id"))
        elif tag in _NO_PROSE:
            walk.skip_children()
        elif what := _left_out(element, hidden):
            removed[what] += has_text(element)
            walk.skip_children()
        elif tag == "s":
            count = attribute(element, "c")[:4]
            piece = " " * min(int(count) if count.isdecimal() else 1, _MOST_SPACES)
        else:
            piece = _SIGNS.get(tag) or folded(element.text)
        if not inserting:
            pieces.append(piece)
    if not (text := tidy("".join(pieces))) and body.find(".//{*}image") is not None:
        raise InvalidInputError(f"{name} {ONLY_PICTURES}")
    return Extracted(text, phrases(removed))


def _left_out(element: Element, hidden_styles: set[str]) -> str | None:
    if attribute(element, "style-name") in hidden_styles or attribute(element, "display") == "none":
        return "hidden text"
    return _LEFT_OUT.get(tag_of(element))


def _hidden_styles(root: Element) -> set[str]:
    styles = root.iter("{*}style")
    return {
        attribute(each, "name") for each in styles if attribute(each.find("{*}text-properties"), "display") == "none"
    } - {""}


def _foreign_insertions(body: Element, author: str | None) -> set[str]:
    return {
        attribute(region, "id")
        for region in body.iterfind("{*}tracked-changes/{*}changed-region")
        if author and region.findtext("{*}insertion/{*}change-info/{*}creator") not in (None, author)
    }
