"""The prose of a Word document, with its author's tracked changes accepted and other people's rejected."""

import email
import posixpath
import re
from collections import Counter
from functools import cached_property
from typing import cast

from whowrote.errors import InvalidInputError
from whowrote.formats.documents import ONLY_PICTURES, Extracted, phrases, read_plain_text
from whowrote.formats.documents.markup import Element, Walk, attribute, has_text, tag_of, tidy
from whowrote.formats.documents.package import Package
from whowrote.formats.documents.rich_text import read_rtf
from whowrote.formats.documents.web_page import html_prose, read_html
from whowrote.formats.plain_text import decode_text

_SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# What AutoCorrect makes of :) :| and :(
_WINGDINGS = {"F04A": "☺", "F04B": "😐", "F04C": "☹"}
_REFERENCES = {
    "commentReference": "comment",
    "footnoteReference": "footnote",
    "endnoteReference": "endnote",
    "headerReference": "page header",
    "footerReference": "page footer",
}
_GENERATED = {"TOC": "table of contents", "TOA": "table of authorities", "INDEX": "index"}
_GENERATED["BIBLIOGRAPHY"] = "bibliography"
# Tab stops are `tab` elements too.
_NO_PROSE = {"tabs", "moveFrom", "rt"}
_MAIN_PART = re.compile(r"word/document\d*\.xml")
_MOST_STYLE_DEPTH = 20


def read_docx(content: bytes, name: str) -> Extracted:
    document = _Document(Package(content, name))
    text = document.text()
    if not text and next(document.root.iter("{*}blip", "{*}imagedata"), None) is not None:
        raise InvalidInputError(f"{name} {ONLY_PICTURES}")
    return Extracted(text, phrases(document.removed))


class _Document:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._main = next(filter(_MAIN_PART.fullmatch, package.parts), "")
        if not self._main:
            raise InvalidInputError(f"{package.name} is an archive, but not a Word document. Save it as .docx or .txt.")
        self.root = package.xml(self._main)
        self.removed: Counter[str] = Counter()
        # For each open field, whether Word generates its text or that of a field round it.
        self._fields: list[bool] = []
        self._hiding: dict[str, bool | None] = {}

    def text(self) -> str:
        pieces: list[str] = []
        hidden_paragraphs = [False]
        for opens, element in (walk := Walk(self.root)):
            tag = tag_of(element)
            if not opens:
                if tag == "p":
                    hidden_paragraphs.pop()
                    pieces.append("" if self._runs_on(element) else "\n\n")
            elif tag == "p":
                hidden_paragraphs.append(bool(self._style_hides(element.find("{*}pPr/{*}pStyle"))))
            elif tag in ("fldChar", "instrText"):
                self._follow_field(element)
            elif tag in _REFERENCES:
                self.removed[_REFERENCES[tag]] += 1
            elif tag in _NO_PROSE or (tag == "Choice" and _has_emoji_fallback(element)) or _is_repeat(tag, element):
                walk.skip_children()
            elif what := self._left_out(tag, element, hidden_paragraphs[-1]):
                self.removed[what] += has_text(element)
                if tag == "r":
                    for mark in element.iterchildren("{*}fldChar"):
                        self._follow_field(mark)
                walk.skip_children()
            elif not (self._fields and self._fields[-1]):
                pieces.append(self._written(tag, element))
        return tidy("".join(pieces))

    def _written(self, tag: str, element: Element) -> str:
        if tag in ("t", "delText"):
            return element.text or ""
        if tag == "sym" and attribute(element, "font") == "Wingdings":
            return _WINGDINGS.get(attribute(element, "char").upper(), "")
        if tag == "symEx" and re.fullmatch("0*1?[0-9A-F]{4}", code := attribute(element, "char").upper()):
            return chr(int(code, 16)).encode(errors="replace").decode()
        if tag == "altChunk":
            return f"\n\n{self._embedded(element)}\n\n"
        return "\n\n" if tag == "txbxContent" else _SIGNS.get(tag, "")

    def _left_out(self, tag: str, element: Element, in_hidden_paragraph: bool) -> str | None:
        if tag == "del":
            return None if self._is_by_another(element) else "tracked deletion"
        if tag == "ins":
            return "tracked insertion by someone else" if self._is_by_another(element) else None
        if tag == "r":
            settings = _vanishes(element), self._style_hides(element.find("{*}rPr/{*}rStyle")), in_hidden_paragraph
            return "hidden text" if next(each for each in settings if each is not None) else None
        if tag == "fldSimple":
            return _generated(attribute(element, "instr"))
        if tag == "sdt" and _is_on(element.find("{*}sdtPr/{*}showingPlcHdr")):
            return "placeholder"
        if tag == "sdt" and (gallery := element.find("{*}sdtPr/{*}docPartObj/{*}docPartGallery")) is not None:
            return "table of contents" if "Table of Contents" in gallery.values() else None
        return None

    def _runs_on(self, paragraph: Element) -> bool:
        """A drop cap is a paragraph of its own, and a paragraph's end can be a tracked change."""
        deleted, inserted = paragraph.find("{*}pPr/{*}rPr/{*}del"), paragraph.find("{*}pPr/{*}rPr/{*}ins")
        return (
            attribute(paragraph.find("{*}pPr/{*}framePr"), "dropCap") in ("drop", "margin")
            or (deleted is not None and not self._is_by_another(deleted))
            or (inserted is not None and self._is_by_another(inserted))
        )

    def _follow_field(self, element: Element) -> None:
        step = attribute(element, "fldCharType")
        if step == "begin":
            self._fields.append(bool(self._fields and self._fields[-1]))
        elif self._fields and step == "end":
            self._fields.pop()
        elif self._fields and not self._fields[-1] and (what := _generated(element.text or "")):
            self._fields[-1] = True
            self.removed[what] += 1

    def _is_by_another(self, change: Element) -> bool:
        editor = attribute(change, "author").strip().casefold()
        return bool(editor and self._author) and editor != self._author

    @cached_property
    def _author(self) -> str:
        """Who made the file, unless every word of it is tracked: then it is whoever typed most."""
        typed: Counter[str] = Counter()
        for run in self.root.iter("{*}r"):
            parent = run.getparent()
            editor = attribute(parent, "author") if parent is not None and tag_of(parent) == "ins" else ""
            typed[editor] += len((run.findtext("{*}t") or run.findtext("{*}delText") or "").strip())
        creator = self._package.xml("docProps/core.xml").findtext("{*}creator") or ""
        author = creator if not typed or typed[""] or typed[creator] else typed.most_common(1)[0][0]
        return author.strip().casefold()

    def _style_hides(self, reference: Element | None) -> bool | None:
        if reference is None:
            return None
        if (name := attribute(reference, "val")) not in self._hiding:
            hides, style = None, self._styles.get(name)
            for _ in range(_MOST_STYLE_DEPTH):
                if style is None or (hides := style[0]) is not None:
                    break
                style = self._styles.get(style[1])
            self._hiding[name] = hides
        return self._hiding[name]

    @cached_property
    def _styles(self) -> dict[str, tuple[bool | None, str]]:
        """Whether each style hides its text, and the style that it is based on."""
        return {
            attribute(style, "styleId"): (_vanishes(style), attribute(style.find("{*}basedOn"), "val"))
            for style in self._package.xml("word/styles.xml").iterchildren("{*}style")
        }

    @cached_property
    def _targets(self) -> dict[str, str]:
        relations = self._package.xml(f"word/_rels/{posixpath.basename(self._main)}.rels")
        return {
            attribute(each, "Id"): posixpath.normpath(posixpath.join("/word", attribute(each, "Target"))).lstrip("/")
            for each in relations
        }

    def _embedded(self, chunk: Element) -> str:
        path, name = self._targets.get(attribute(chunk, "id"), ""), self._package.name
        if path not in self._package.parts:
            self.removed["embedded document that is missing"] += 1
            return ""
        content, suffix = self._package.read(path), posixpath.splitext(path)[1].lower()
        if content.startswith(b"PK\3\4"):
            inner = _Document(Package(content, name, self._package))
            inner.removed = self.removed
            return inner.text()
        reader = read_rtf if content.startswith(b"{\\rtf") else _CHUNK_READERS.get(suffix, read_html)
        extracted = reader(content, name)
        self.removed.update(extracted.removed)
        return extracted.text


def _read_web_archive(content: bytes, name: str) -> Extracted:
    try:
        page = next(part for part in email.message_from_bytes(content).walk() if part.get_content_type() == "text/html")
    except (StopIteration, RecursionError):
        return Extracted("", ["embedded document that cannot be read"])
    return html_prose(decode_text(cast(bytes, page.get_payload(decode=True)), name, page.get_content_charset()), name)


_CHUNK_READERS = {".txt": read_plain_text, ".mht": _read_web_archive, ".mhtml": _read_web_archive}


def _is_repeat(tag: str, element: Element) -> bool:
    """A fallback repeats the choice before it."""
    return tag == "Fallback" and element.find("{*}t") is None


def _has_emoji_fallback(choice: Element) -> bool:
    fallback = choice.getnext()
    return fallback is not None and tag_of(fallback) == "Fallback" and fallback.find("{*}t") is not None


def _generated(instruction: str) -> str | None:
    return _GENERATED.get(next(iter(instruction.upper().replace("\\", " ").split()), ""))


def _vanishes(owner: Element) -> bool | None:
    setting = owner.find("{*}rPr/{*}vanish")
    return None if setting is None else _is_on(setting)


def _is_on(setting: Element | None) -> bool:
    return setting is not None and attribute(setting, "val") not in ("0", "false", "off")
