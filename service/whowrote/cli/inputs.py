"""Documents named on the command line."""

import hashlib
from pathlib import Path
from typing import Any, BinaryIO

import click

from whowrote.analysis.evidence.corpus_exhibits import known_in
from whowrote.analysis.evidence.inquiry import Exhibit
from whowrote.analysis.evidence.record import RecordedCorpus, Role
from whowrote.cli.corpus_input import read_options, report_reading
from whowrote.cli.output import plain
from whowrote.formats.corpora import read_corpus
from whowrote.formats.documents import Extracted, read_document
from whowrote.formats.fingerprints import file_hashes
from whowrote.storage.audit_trail import note_inputs

DOCUMENT = click.File("rb")


def read_input(file: BinaryIO) -> Extracted:
    """The prose of a `DOCUMENT` argument, which is a path or `-`. Says on standard error what was removed."""
    exhibit = read_exhibit(file, "questioned")
    return Extracted(exhibit.text, exhibit.entry.removed)


def read_exhibit(file: BinaryIO, role: Role, **facts: Any) -> Exhibit:
    """`read_input`, with what a record says of the file."""
    name = getattr(file, "name", "<stdin>")
    name = "The input" if name == "<stdin>" else click.format_filename(name)
    content = file.read()
    note_inputs([sha256 := hashlib.sha256(content).hexdigest()])
    extracted = read_document(content, name)
    if extracted.removed:
        click.echo(plain(f"{name}: removed {', '.join(extracted.removed)}.").plain, err=True)
    return Exhibit.of_file(role, name, sha256, extracted, **facts)


def read_known_corpus(
    path: Path, text_column: str | None, people: Path | None, author: str | None = None
) -> tuple[list[Exhibit], RecordedCorpus]:
    options = read_options("author", text_column, people)
    documents, reading = read_corpus(path, options)
    report_reading(reading)
    known = known_in(documents, author)
    notes = [f"Removed from {count:,} of its documents: {kind}." for kind, count in reading.removed.items()]
    if skipped := len(reading.skipped) + reading.more_skipped:
        notes.append(f"Skipped as empty or unreadable: {skipped:,}.")
    if author is None and len(known) < len(documents):
        notes.append(unnamed := f"Left out for want of an author: {len(documents) - len(known):,}.")
        click.echo(unnamed, err=True)
    corpus = RecordedCorpus(
        name=click.format_filename(path),
        files=file_hashes(path),
        text_column=options.text_column,
        people=options.people,
        author=author,
        notes=notes + reading.notes,
    )
    return known, corpus
