"""Builds documents of each kind from prose."""

import html
import io
import textwrap
import zipfile
from email.message import EmailMessage

import docx
import pypdf
from pypdf.generic import ArrayObject, DecodedStreamObject, DictionaryObject, NameObject, NumberObject


def saved(write):
    write(stream := io.BytesIO())
    return stream.getvalue()


def docx_of(text):
    document = docx.Document()
    for paragraph in text.split("\n\n"):
        document.add_paragraph(paragraph)
    return saved(document.save)


def zip_of(name, content):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return stream.getvalue()


def _names(**entries):
    return DictionaryObject(
        {
            NameObject(f"/{key}"): NameObject(value) if isinstance(value, str) else value
            for key, value in entries.items()
        }
    )


def pdf_drawing(descriptions, password=None):
    writer = pypdf.PdfWriter()
    encoding = _names(BaseEncoding="/WinAnsiEncoding", Differences=ArrayObject([NumberObject(1), NameObject("/fi")]))
    font = _names(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", Encoding=encoding)
    for description in descriptions:
        page = writer.add_blank_page(595, 842)
        page[NameObject("/Resources")] = _names(Font=_names(F=font))
        (stream := DecodedStreamObject()).set_data(description)
        page.replace_contents(stream.flate_encode())
    if password is not None:
        writer.encrypt(password, "owner")
    return saved(writer.write)


def pdf_of(*pages, password=None):
    """Each page's lines as they are, with "fi" as a ligature."""

    def drawn(page):
        lines = (line.replace("fi", "\1").encode("cp1252").hex() for line in page.splitlines())
        return f"BT /F 10 Tf 12 TL 50 800 Td {' '.join(f'<{line}> Tj T*' for line in lines)} ET".encode()

    return pdf_drawing(map(drawn, pages), password)


def html_of(text):
    return f"<!doctype html><title>Post</title><nav>Home</nav><p>{html.escape(text)}</p><script>x()</script>".encode()


def tei_of(text):
    lines = textwrap.fill(html.escape(text), break_on_hyphens=False)
    return (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>Letters</title></teiHeader>'
        f"<text><body><head>One</head><p>{lines}</p></body></text></TEI>"
    ).encode()


def mail_of(text, subtype="plain", **options):
    message = EmailMessage()
    message["From"] = "Ann Lee <ann@example.org>"
    message.set_content(text, subtype, **options)
    return message


def eml_of(text):
    return bytes(mail_of(f"{text}\n\n-- \nAnn\n\nOn 3 May 2021, Bo wrote:\n> Howdy, y'all!\n"))
