"""Building corpora on disk."""

import io
import zipfile

from openpyxl import Workbook

from whowrote.formats.corpora import ReadOptions, read_corpus


def write_folder(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def workbook(*sheets):
    book, content = Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def read(path, **options):
    return read_corpus(path, ReadOptions(**options))


def read_file(folder, name, content, **options):
    return read(write_folder(folder, {name: content}) / name, **options)


def summary(documents):
    return [(document.id, document.text, dict(document.keys)) for document in documents]


def skipped(reading):
    return {entry.name: entry.reason for entry in reading.skipped}
