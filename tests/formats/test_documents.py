import contextlib
import struct
import textwrap

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.documents import docx_of, eml_of, html_of, pdf_drawing, pdf_of, saved, tei_of, zip_of
from tests.samples import LETTER
from whowrote.errors import InvalidInputError, LimitError, WhowroteError
from whowrote.formats.documents import Extracted, read_document

TYPESET = textwrap.fill(LETTER, 70).replace("kitchen", "kit-\nchen").replace("well-known", "well-\nknown")
SAVED = {
    "a.txt": LETTER.encode("utf-16"),
    "a.DOCX": docx_of(LETTER),
    "a.pdf": pdf_of(TYPESET),
    "a.htm": html_of(LETTER),
    "a.xml": tei_of(LETTER),
    "a.eml": eml_of(LETTER),
}
LAUGHS = '<!DOCTYPE TEI [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><TEI><text><body>&b;</body></text></TEI>'


def word(body):
    return zip_of("word/document.xml", f'<w:document xmlns:w="urn:w" xmlns="urn:w"><body>{body}</body></w:document>')


@pytest.mark.parametrize("is_named", [True, False])
@pytest.mark.parametrize("name", SAVED)
def test_every_kind_gives_the_same_words(name, is_named):
    assert read_document(SAVED[name], name if is_named else "input").text.split() == LETTER.split()


def test_word_tables_are_read_once_and_in_order_without_headers_or_comments():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Draft"
    document.add_comment(document.add_paragraph("Before.").runs, "Really?")
    first, second = document.add_table(1, 2).rows[0].cells
    first.merge(second).text = "Inside."
    document.add_paragraph("After.")
    assert read_document(saved(document.save), "a.docx") == Extracted(
        "Before.\n\nInside.\n\nAfter.", ["comment", "page header"]
    )


def test_word_changes_are_accepted_and_fields_show_their_result():
    body = (
        "<p><r><t>A </t></r><del><r><delText>bad </delText></r></del><ins><r><t>good </t></r></ins>"
        "<moveFrom><r><t>day</t></r></moveFrom><r><rPr><vanish/></rPr><t>secret</t></r>"
        "<r><instrText>HYPERLINK x</instrText></r><hyperlink><r><t>half</t><noBreakHyphen/></r></hyperlink>"
        "<moveTo><r><t>day</t></r></moveTo></p>"
    )
    assert read_document(word(body), "a.docx") == Extracted("A good half-day", ["tracked deletion", "hidden text"])


def test_tei_keeps_the_authors_prose_and_mends_words():
    tei = """<TEI><teiHeader>H</teiHeader><text><front>F</front><body><div><head>I</head>
      <p>It <hi>wa</hi>s<note>N</note> a <choice> <sic>grate</sic> <corr>great</corr> </choice> sur-
      <pb break="no"/><fw>12</fw>prise<lb/>to<!-- C --> us.</p><lg><l>One</l><l>Two</l></lg></div></body>
      <back>B</back></text></TEI>"""
    extracted = read_document(tei.encode(), "a.tei")
    assert extracted.text == "It was a grate surprise to us.\n\nOne\nTwo"
    assert {"TEI header", "front matter", "heading", "note", "page break", "back matter"} < set(extracted.removed)


def test_html_keeps_words_whole_and_blocks_apart():
    page = "<header>Site</header><p>Un<b>tidy</b>\n one<br>two<div>three</div><p hidden>x<table><tr><td>a<td>b</table>"
    assert read_document(page.encode(), "a.html").text == "Untidy one\ntwo\n\nthree\n\na b"
    assert read_document(b"<title>T</title><article>In</article></html><p>Out", "a.html").text == "In\n\nOut"


@pytest.mark.parametrize(
    ("text", "declared", "encoding"),
    [("Χθες", "iso-8859-7", "iso-8859-7"), ("“£3”", "iso-8859-1", "cp1252"), ("café", "utf-8", "utf-16")],
)
def test_html_is_decoded_as_it_declares(text, declared, encoding):
    assert read_document(f'<meta charset="{declared}"><p>{text}'.encode(encoding), "a.html").text == text


def test_pdf_loses_running_heads_and_reports_pages_without_text():
    pages = ["The Report\nIt was a remark-\n1", "The Report\nable day.\nPage 2 of 3", ""]
    assert read_document(pdf_of(*pages), "a.pdf") == Extracted(
        "It was a remarkable day.", ["running heads and page numbers (4 lines)", "1 page with no text layer"]
    )


def test_a_stray_control_character_does_not_make_text_binary():
    assert read_document(b"one\0two", "a.txt").text == "one\0two"


def test_mail_saved_as_text_is_mail_but_a_memo_is_not():
    assert read_document(b"From: ann@example.org\nSubject: Keys\n\nFound.\n> Lost?", "a.txt").text == "Found."
    assert read_document(b"From: Ann\nTo: Bo\n\nFound.", "a.txt").removed == []


def test_a_pdf_that_opens_without_a_password_is_read():
    assert read_document(pdf_of("Open to all.", password=""), "a.pdf").text == "Open to all."


REFUSED = {
    "nothing.txt": (b"", "empty"),
    "blank.txt": (b"\xef\xbb\xbf \r\n", "empty"),
    "blank.docx": (docx_of(""), "empty"),
    "blank.html": (b"<!-- -->", "empty"),
    "quotes.eml": (b"From: a@b.c\n\n> Yes.\n", "empty once this is removed: mail headers, quoted reply"),
    "scan.pdf": (pdf_of(""), "scanned"),
    "locked.pdf": (pdf_of("Secret", password="x"), "encrypted"),
    "cut.pdf": (SAVED["a.pdf"][:200], "damaged"),
    "cut.docx": (SAVED["a.DOCX"][:200], "damaged"),
    "locked.docx": (b"\xd0\xcf\x11\xe0\xa1\xb1", "password"),
    "locked.eml": (b"Content-Type: application/pkcs7-mime\n\nAAAA", "encrypted"),
    "program": (b"\x7fELF\2\1\0\0", "binary"),
    "old.doc": (b"text", r"Save it as \.docx"),
    "rich.txt": (b"{\\rtf1 \\u99999999 text}", "damaged"),
    "open.odt": (zip_of("content.xml", "<a/>"), r"Save it as \.docx"),
    "photo": (b"\xff\xd8\xff\xe0", "OCR"),
    "other.xml": (b"<rss>News</rss>", "not TEI"),
    "cut.xml": (b"<TEI>\n<p>", r"not well-formed XML \(line 2\)"),
    "deep.html": (b"<p>Start" + b"<div>" * 5000 + b"End", "nested too deeply"),
    "laughs.xml": (LAUGHS.encode(), "entities"),
    "laughs16.xml": (LAUGHS.encode("utf-16"), "entities"),
    "laughs.docx": (zip_of("word/document.xml", LAUGHS), "entities"),
    "dtd.xml": (b'<!DOCTYPE TEI SYSTEM "tei.dtd"><TEI>a&mdash;b</TEI>', "entities"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_without_prose_is_refused_by_name_and_cause(name):
    content, cause = REFUSED[name]
    with pytest.raises(InvalidInputError, match=f"^{name} .*{cause}"):
        read_document(content, name)


def test_bombs_are_refused():
    bomb = word("<p/>" * 3_000_000)
    for content in (bomb, pdf_drawing([b"q Q " * 3_000_000]), pdf_drawing([b"q Q " * 100_000] * 10)):
        with pytest.raises(LimitError, match=r"^bomb "):
            read_document(content, "bomb")
    size = bomb.rindex(b"PK\1\2") + 24
    with pytest.raises(InvalidInputError, match="damaged"):
        read_document(bomb[:size] + struct.pack("<I", 100) + bomb[size + 4 :], "understated.docx")


@settings(max_examples=300)
@given(st.sampled_from(list(SAVED)), st.floats(0, 1), st.integers(0, 40), st.binary(max_size=8))
def test_damage_gives_text_or_a_message(name, where, lost, noise):
    at = int(where * len(content := SAVED[name]))
    with contextlib.suppress(WhowroteError):
        assert read_document(content[:at] + noise + content[at + lost :], name).text.encode().strip()
