"""The documents, corpora and options that several commands read."""

import hashlib
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, TypeVar, get_args

import click

from whowrote.analysis.answers import Method, Register, Trait
from whowrote.analysis.profile.question import TRAITS
from whowrote.analysis.question import LANGUAGE_TAG, TOP_FEATURES, primary_language
from whowrote.cli.output import plain
from whowrote.errors import InvalidInputError
from whowrote.evidence.audit_trail import note_inputs
from whowrote.formats.corpora import Reading, ReadOptions, read_corpus, read_people
from whowrote.formats.corpora.chats import part_name, read_senders, who_is_in
from whowrote.formats.documents import Extracted, read_document
from whowrote.formats.files import file_hashes
from whowrote.learning.data.corpus import CorpusDocument

if TYPE_CHECKING:
    from whowrote.evidence.exhibits import Exhibit
    from whowrote.evidence.record import RecordedCorpus, Role


def _code(_: click.Context, __: click.Parameter, given: str | None) -> str | None:
    if given is not None and not re.fullmatch(LANGUAGE_TAG, given):
        raise click.BadParameter("Give an ISO 639 code, such as en, es or en-GB.")
    return given and primary_language(given)


language_option = click.option("--language", metavar="CODE", callback=_code, help="ISO 639. Detected by default.")


_Command = TypeVar("_Command", bound=Callable[..., Any])

text_column_option = click.option("--text-column", metavar="NAME", help="The column that holds the text.")
author_column_option = click.option("--author-column", metavar="NAME", help="The column that names the writer.")


def profile_options(command: _Command) -> _Command:
    """Adds the parameters `traits`, `language`, `register` and `method`."""
    traits = click.option("--trait", "traits", type=click.Choice(TRAITS), multiple=True, help="By default, all.")
    register = click.option("--register", type=click.Choice(get_args(Register)), help="Detected by default.")
    method = click.option("--method", type=click.Choice(get_args(Method)), help="svm by default.")
    return traits(language_option(register(method(command))))


def top_features_option(default: int = TOP_FEATURES) -> Callable[[_Command], _Command]:
    return click.option("--top-features", type=click.IntRange(0, 1000), default=default, show_default=True)


def models_by_trait(models: Sequence[str], traits: Sequence[Trait] = TRAITS) -> dict[str, str]:
    references = {trait: reference for trait, _, reference in (model.partition("=") for model in models)}
    if not set(references) <= set(traits):
        raise click.BadParameter(f"Use TRAIT=REF, with one of {', '.join(traits)}.", param_hint="--model")
    return references


def corpus_options(command: _Command) -> _Command:
    """Adds the parameters `text_column`, `author_column` and `people`, which `read_options` takes."""
    people = click.option(
        "--people",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="A table or JSON file that maps mail addresses to people.",
    )
    return text_column_option(author_column_option(people(command)))


def read_options(target: str | None, people: Path | None = None, **options: Any) -> ReadOptions:
    return ReadOptions(target=target, people=read_people(people) if people else {}, **options)


def load_corpus(path: Path, target: str | None = None, **options: Any) -> list[CorpusDocument]:
    documents, reading = read_corpus(path, read_options(target, **options))
    report_reading(reading)
    return documents


def report_reading(reading: Reading) -> None:
    """On standard error, and nothing at all for a clean corpus."""
    for line in reading.sentences():
        click.echo(plain(line.replace("\n", " ")).plain, err=True)


DOCUMENT = click.File("rb")


class WriterFile(NamedTuple):
    """One writer's part of a file."""

    name: str
    sha256: str
    extracted: Extracted

    def exhibit(self, role: "Role", **facts: Any) -> "Exhibit":
        from whowrote.evidence.exhibits import Exhibit

        return Exhibit.of_file(role, self.name, self.sha256, self.extracted, **facts)


def read_input(file: BinaryIO) -> Extracted:
    """The prose of a `DOCUMENT` argument, which is a path or `-`. Says on standard error what was removed."""
    return _only_writer(file).extracted


def read_exhibit(file: BinaryIO, role: "Role", **facts: Any) -> "Exhibit":
    """`read_input`, with what a record says of the file."""
    return _only_writer(file).exhibit(role, **facts)


def _only_writer(file: BinaryIO) -> WriterFile:
    name, writers = read_writers(file)
    if len(writers) > 1:
        advice = "Give it as a corpus, which is read by sender, or profile it."
        raise InvalidInputError(plain(f"{name} is {who_is_in(writers)}. {advice}").plain)
    return next(iter(writers.values()))


def read_writers(file: BinaryIO) -> tuple[str, dict[str, WriterFile]]:
    """The file's name, and the words of each sender of a chat. Any other document has one writer, called ""."""
    name = getattr(file, "name", "<stdin>")
    name = "The input" if name == "<stdin>" else click.format_filename(name)
    content = file.read()
    note_inputs([sha256 := hashlib.sha256(content).hexdigest()])
    writers = read_senders(content, name) or {"": read_document(content, name)}
    if removed := next(iter(writers.values())).removed:
        click.echo(plain(f"{name}: removed {', '.join(removed)}.").plain, err=True)
    return name, {
        sender: WriterFile(part_name(name, sender) if sender else name, sha256, extracted)
        for sender, extracted in writers.items()
    }


def read_known_corpus(path: Path, **given: Any) -> tuple[list["Exhibit"], "RecordedCorpus"]:
    from whowrote.evidence.exhibits import known_in

    documents, corpus = read_case_corpus(path, **given)
    known = known_in(documents)
    if len(known) < len(documents):
        corpus.notes.append(unnamed := f"Left out for want of an author: {len(documents) - len(known):,}.")
        click.echo(unnamed, err=True)
    return known, corpus


def read_case_corpus(path: Path, **given: Any) -> tuple[list[CorpusDocument], "RecordedCorpus"]:
    """`load_corpus`, with what a record says of it."""
    from whowrote.evidence.record import RecordedCorpus

    options = read_options("author", **given)
    documents, reading = read_corpus(path, options)
    report_reading(reading)
    notes = [f"Removed from {count:,} of its documents: {kind}." for kind, count in reading.removed.items()]
    if skipped := len(reading.skipped) + reading.more_skipped:
        notes.append(f"Skipped as empty or unreadable: {skipped:,}.")
    corpus = RecordedCorpus(
        name=click.format_filename(path),
        files=file_hashes(path),
        text_column=options.text_column,
        author_column=options.author_column,
        people=options.people,
        author=None,
        notes=notes + reading.notes,
    )
    return documents, corpus
