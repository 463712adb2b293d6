"""What each kind of document holds besides its writer's words."""

import io
import zipfile

import pytest

from tests.documents import docx_of, pdf_drawing, pdf_of
from whowrote.errors import LimitError
from whowrote.formats.documents import Extracted, read_document

LINES = [
    "The roof held up",
    "through the storm,",
    "which surprised me",
    "more than anyone",
    "who saw 3 men",
    "mend it.",
]


def package(parts):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in parts.items():
            archive.writestr(path, content)
    return stream.getvalue()


def word(body, parts=()):
    core = "<core><creator>Ash</creator></core>"
    return package({"word/document.xml": f"<d><body>{body}</body></d>", "docProps/core.xml": core, **dict(parts)})


def embedding(path, content, times=1):
    relations = f'<r><Relationship Id="a" Target="/{path}"/></r>'
    return word('<altChunk id="a"/>' * times, {"word/_rels/document.xml.rels": relations, path: content})


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_gutenberg(line_end):
    book = (
        "Title: X\n\n***START OF THIS PROJECT GUTENBERG EBOOK A LONG\nTITLE***\n\nProduced by Ann and\nthe team\n\n"
        "Mine.\n\nEnd of Project Gutenberg's X\n\n*** END OF THIS PROJECT GUTENBERG EBOOK X ***\nTerms."
    )
    assert read_document(book.replace("\n", line_end).encode(), "a.txt") == Extracted(
        "Mine.", ["Project Gutenberg's header", "Project Gutenberg's licence"]
    )


def test_markdown_loses_front_matter_and_quotations_but_not_rules_or_code():
    text = b'+++\r\ntitle = "X"\r\n+++\r\n> Theirs,\r\nwrapped.\r\n\r\nMine.\r\n```\r\n> ls\r\n```'
    assert read_document(text, "a.md") == Extracted("Mine.\n```\n> ls\n```", ["front matter", "quotation"])
    assert read_document(b"---\nMine.\n---\nToo.", "a.md").text == "---\nMine.\n---\nToo."


def test_a_web_page_loses_its_furniture_but_not_the_boxes_round_the_post():
    page = (
        '<div><a href="/">Home</a> | <a href="/a">Old</a></div><div class="cookieNotice">Accept</div>'
        '<div class="content-sidebar"><main><div class="post tag-cookies comments-open"><div class="quote">Theirs</div>'
        f'<p>Mine.</div><ol class="commentlist"><li><article>{"Lol. " * 99}</article></ol></main></div>'
    )
    assert read_document(page.encode(), "a.html") == Extracted(
        "Mine.", ["navigation", "notice", "quotation", "readers' comments"]
    )
    assert read_document(b"<blockquote>All mine.</blockquote>", "a.html").text == "All mine."


def test_word_rejects_other_peoples_changes():
    body = (
        '<p><r><t>A </t></r><del author="Bo"><r><delText>big </delText></r></del>'
        '<ins author="Bo"><r><t>large </t></r></ins><ins author="Ash"><r><t>shed</t></r></ins></p>'
    )
    assert read_document(word(body), "a.docx") == Extracted("A big shed", ["tracked insertion by someone else"])
    assert read_document(word('<p><ins author="Bo"><r><t>All Bo.</t></r></ins></p>'), "a.docx").text == "All Bo."


def test_word_styles_hide_text_by_inheritance():
    styles = '<s><style styleId="a"><rPr><vanish/></rPr></style><style styleId="b"><basedOn val="a"/></style></s>'
    body = (
        '<p><pPr><pStyle val="b"/></pPr><r><t>No</t></r><r><rPr><vanish val="0"/></rPr><t>Yes</t></r></p>'
        '<p><r><rPr><rStyle val="a"/></rPr><t>No</t></r></p>'
    )
    assert read_document(word(body, {"word/styles.xml": styles}), "a.docx") == Extracted(
        "Yes", ["hidden text (2 times)"]
    )


CHUNKS = {
    "a.txt": "Mine.",
    "a.rtf": r"{\rtf1 Mine.}",
    "a.docx": docx_of("Mine."),
    "a.mht": "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<p>Mi=\nne.",
}


@pytest.mark.parametrize("path", CHUNKS)
def test_word_reads_embedded_chunks(path):
    assert read_document(embedding(path, CHUNKS[path]), "a.docx").text == "Mine."


def test_embedded_chunks_share_the_limits():
    nested = docx_of("Mine.")
    for _ in range(4):
        nested = embedding("a.docx", nested)
    for content in (nested, embedding("a.txt", "word " * 100_000, times=50)):
        with pytest.raises(LimitError):
            read_document(content, "a.docx")


@pytest.mark.parametrize("name", ["a.odt", "input"])
def test_open_document(name):
    text = (
        '<tracked-changes><changed-region id="c"><insertion><change-info><creator>Bo</creator></change-info>'
        "</insertion></changed-region></tracked-changes><table-of-content><p>One</p></table-of-content>"
        '<p>A<s c="2"/><change-start change-id="c"/>large <change-end change-id="c"/><span>sh</span>ed'
        "<note><p>See</p></note>.</p><p>Two</p>"
    )
    meta = "<m><initial-creator>Ash</initial-creator></m>"
    content = package({"mimetype": "", "content.xml": f"<d><body><text>{text}</text></body></d>", "meta.xml": meta})
    assert read_document(content, name) == Extracted(
        "A  shed.\n\nTwo", ["table of contents", "tracked insertion by someone else", "footnote"]
    )


@pytest.mark.parametrize("name", ["a.rtf", "a.doc", "input"])
def test_rich_text(name):
    rtf = (
        rb"{\rtf1\ansi{\fonttbl{\f0\fcharset0 A;}{\f1\fcharset204 B;}}{\header Draft}\f0 Caf\'e9 \v no\v0 {\deleted no}"
        rb'{\f1 \'e4\'e0} \u-10179?\u-8694?\par {\field{\*\fldinst{HYPERLINK "x"}}{\fldrslt{\ul \{link\}}}}}'
    )
    assert read_document(rtf, name) == Extracted(
        "Café да 😊\n\n{link}", ["hidden text", "tracked deletion", "page header"]
    )


@pytest.mark.parametrize(
    ("font", "encoding", "text"),
    [(0, "utf-8", "“José” да 😊"), (204, "utf-8", "José"), (0, "cp1252", "“José”"), (204, "cp1251", "Привет")],
)
def test_rich_text_with_unescaped_letters(font, encoding, text):
    rtf = rb"{\rtf1\ansi{\fonttbl{\f0\fcharset%d A;}}\f0 \'a9 %b\par}" % (font, text.encode(encoding))
    assert read_document(rtf, "a.rtf").text == f"© {text}"


@pytest.mark.parametrize(
    "lines",
    [
        [f"{number} {line}" for number, line in enumerate(LINES, 1)],
        [f"{line} {number}" for number, line in enumerate(LINES, 1)],
        [*"123456", *LINES],
    ],
)
def test_pdf_line_numbers(lines):
    assert read_document(pdf_of("\n".join(lines)), "a.pdf") == Extracted("\n".join(LINES), ["line numbers (6 lines)"])


def test_pdf_with_every_fifth_line_numbered():
    lines = [line if number % 5 else f"{number} {line}" for number, line in enumerate(LINES * 3, 1)]
    assert read_document(pdf_of("\n".join(lines)), "a.pdf").text == "\n".join(LINES * 3)


def test_pdf_joins_accents_but_not_apostrophes():
    assert read_document(pdf_of("It´s `a ni˜no, s´abado, f¨ur"), "a.pdf").text == "It´s `a niño, sábado, für"


def test_pdf_gaps_part_words_and_kerning_does_not():
    page = b"BT /F 10 Tf 50 800 Td [(The) -110 (sh) -30 (ed) -110 (ro) 40 (of)] TJ ET"
    assert read_document(pdf_drawing([page]), "a.pdf").text == "The shed roof"
