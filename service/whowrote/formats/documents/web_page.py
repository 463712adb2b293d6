"""The prose of a web page, or of a mail in HTML."""

import re
from collections import Counter

from bs4.dammit import EncodingDetector
from lxml import etree

from whowrote.errors import InvalidInputError
from whowrote.formats.documents import Extracted, phrases
from whowrote.formats.documents.furniture import Furniture
from whowrote.formats.documents.markup import Element, Walk, folded, has_text, tidy
from whowrote.formats.plain_text import decode_text

# Not `head`: with no `<body>` tag, the parser leaves an `<article>` inside it.
_NO_PROSE = {"title", "script", "style", "template", "noscript", "svg", "iframe", "select", "button", "rt"}
_AROUND_PROSE = {"nav": "navigation", "aside": "sidebar", "footer": "page footer", "del": "deletion"}
_BLOCKS = {"p", "blockquote", "pre", "table", "ul", "ol", "dl", "hr", "section", "article", "main", "header", "figure"}
_BLOCKS |= {f"h{level}" for level in range(1, 7)}
_LINES = {"div", "li", "tr", "dt", "dd", "caption", "figcaption", "address", "center"}
_ENDS = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_SIGNATURE = re.compile(
    r"\b(?:gmail_signature|moz-signature|Signature|AppleMailSignature|ms-outlook-mobile-signature)\b"
)


def read_html(content: bytes, name: str) -> Extracted:
    declared = EncodingDetector.find_declared_encoding(content, is_html=True)
    return html_prose(decode_text(content, name, declared), name)


def html_prose(html: str, name: str, is_mail: bool = False) -> Extracted:
    """In mail, quoted lines begin with `>`, as they would in plain text."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # Browsers show what follows these end tags, and the parser would drop it.
    root = etree.fromstring(_ENDS.sub("", html).encode(errors="replace") or b" ", parser)
    if any(fault.level_name == "FATAL" for fault in parser.error_log):
        raise InvalidInputError(f"{name} has HTML that is nested too deeply to read. Save it as .txt.")
    if root is None:
        return Extracted("", [])
    page = _Page()
    furniture = None if is_mail else Furniture(root)
    removed: Counter[str] = Counter()
    for opens, element in (walk := Walk(root)):
        tag = element.tag
        # A mail program makes a paragraph of each line.
        page.end_line(1 if tag in _LINES or (is_mail and _is_line(element)) else 2 if tag in _BLOCKS else 0)
        step = 1 if opens else -1
        page.verbatim += step * (tag == "pre")
        page.quotes += step * (is_mail and tag == "blockquote")
        if not opens:
            page.write(element.tail)
        elif tag in _NO_PROSE:
            walk.skip_children()
        elif what := _left_out(element, is_mail and not page.quotes) or (furniture and furniture.kind(element)):
            removed[what] += has_text(element)
            walk.skip_children()
        elif tag == "br":
            page.break_line()
        else:
            page.write(" " if tag in ("td", "th") else "")
            page.write(element.text)
    page.end_line(1)
    return Extracted(tidy("\n".join(page.lines)), phrases(removed))


def _is_line(element: Element) -> bool:
    return element.get("class") == "MsoNormal"


def _left_out(element: Element, is_mail: bool) -> str | None:
    if element.get("hidden") is not None or _HIDDEN.search(element.get("style", "")):
        return "hidden text"
    if is_mail and _SIGNATURE.search(f"{element.get('class')} {element.get('id')}"):
        return "signature"
    if element.tag == "header" and next(element.iterancestors("article", "main", "section"), None) is None:
        return "page header"
    return _AROUND_PROSE.get(element.tag)


class _Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.verbatim = self.quotes = 0
        self._pieces: list[str] = []

    def write(self, text: str | None) -> None:
        first, *others = (text or "").split("\n") if self.verbatim else [text or ""]
        self._pieces.append(first)
        for line in others:
            self.break_line()
            self._pieces.append(line)

    def break_line(self) -> None:
        line = folded("".join(self._pieces)).strip()
        self.lines.append(f"> {line}" if self.quotes and line else line)
        self._pieces.clear()

    def end_line(self, breaks: int) -> None:
        if breaks and folded("".join(self._pieces)).strip(" "):
            self.break_line()
        if breaks == 2:
            self.lines.append("")
