"""Reading a corpus for a command, and telling the user what that did."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import click

from whowrote.cli.output import plain
from whowrote.formats.corpora import Reading, ReadOptions, read_corpus, read_people
from whowrote.learning.corpus import Document

_Command = TypeVar("_Command", bound=Callable[..., Any])

text_column_option = click.option("--text-column", metavar="NAME", help="The column that holds the text.")


def corpus_options(command: _Command) -> _Command:
    """Adds the parameters `text_column` and `people`."""
    people = click.option(
        "--people",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="A table or JSON file that maps mail addresses to people.",
    )
    return text_column_option(people(command))


def read_options(target: str | None, text_column: str | None, people: Path | None) -> ReadOptions:
    return ReadOptions(target=target, text_column=text_column, people=read_people(people) if people else {})


def load_corpus(
    path: Path, target: str | None = None, text_column: str | None = None, people: Path | None = None
) -> list[Document]:
    documents, reading = read_corpus(path, read_options(target, text_column, people))
    report_reading(reading)
    return documents


def report_reading(reading: Reading) -> None:
    """On standard error, and nothing at all for a clean corpus."""
    for line in _report(reading):
        click.echo(plain(line.replace("\n", " ")).plain, err=True)


def _report(reading: Reading) -> Iterator[str]:
    for skipped in reading.skipped:
        yield f"Skipped {skipped.name}: {skipped.reason}"
    if reading.more_skipped:
        yield f"Skipped {reading.more_skipped:,} more."
    for kind, count in reading.removed.items():
        yield f"Removed from {count:,} document{'s' * (count != 1)}: {kind}"
    yield from reading.notes
