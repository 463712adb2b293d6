"""`whowrote score`."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO, Any, get_args

import click

from whowrote.analysis.answers import Method, Register, Trait
from whowrote.cli.cores import write_scores
from whowrote.cli.inputs import (
    corpus_options,
    models_by_trait,
    profile_options,
    read_options,
    report_reading,
    top_features_option,
)
from whowrote.cli.output import NEW_FILE, plain_on_terminal, progress_bar
from whowrote.formats.corpora import Reading, iter_corpus, nothing_readable
from whowrote.jobs.records import ResultFormat, Scoring
from whowrote.jobs.scoring import BulkScorer, Entry, header
from whowrote.learning.progress import Progress, silent
from whowrote.settings import read_settings
from whowrote.storage.folder import Folder
from whowrote.wiring import open_registry


@click.command()
@click.argument("corpus", type=click.Path(exists=True, path_type=Path), is_eager=True)
@click.option("--out", required=True, type=NEW_FILE, help="A new file, or - for standard output.")
@click.option("--format", "kind", type=click.Choice(get_args(ResultFormat)), help="By default, csv for a .csv file.")
@click.option(
    "--model",
    "models",
    metavar="[TRAIT=]REF",
    multiple=True,
    help="Apply this one model in place of a profile or, with TRAIT=, use it for that trait.",
)
@profile_options
@top_features_option(0)
@corpus_options
def score(
    corpus: Path,
    out: Path,
    kind: ResultFormat | None,
    models: tuple[str, ...],
    traits: tuple[Trait, ...],
    language: str | None,
    register: Register | None,
    method: Method | None,
    top_features: int,
    **given: Any,
) -> None:
    """Profile every document of a CORPUS, or apply one model to each, into JSON Lines or CSV."""
    by_trait = models_by_trait([model for model in models if "=" in model])
    alone = next((model for model in models if "=" not in model), None)
    if alone is not None and (len(models) > 1 or traits or language or register or method):
        raise click.UsageError("--model REF stands alone. To use a model within a profile, write --model TRAIT=REF.")
    work = Scoring.of(
        format=kind or ("csv" if out.suffix.lower() == ".csv" else "jsonl"),
        model=alone,
        traits=traits or None,
        method=method,
        models=by_trait,
        language=language,
        text_register=register,
        top_features=top_features,
    )
    scorer, reading = BulkScorer(open_registry(read_settings()), work), Reading()
    options = read_options(None, **given)

    def entries(progress: Progress) -> Iterator[Entry]:
        # Only a bar needs the total, and it costs a second reading.
        progress(0, "counting")
        total = 0 if progress is silent else sum(1 for _ in iter_corpus(corpus, options, Reading()))
        for done, document in enumerate(iter_corpus(corpus, options, reading)):
            progress(done / max(total, 1), f"{done:,} of {total:,} documents")
            yield Entry(document.id, document.text)
        if not reading.documents:
            raise nothing_readable(str(corpus), reading)

    with progress_bar() as progress, _writing(out) as opened:
        file = plain_on_terminal(opened)
        file.write(header(work))
        failed = write_scores(scorer, entries(progress), file)
    report_reading(reading)
    errors = f" {failed:,} failed, and have an error in their line." if failed else ""
    click.echo(f"Documents scored: {reading.documents - failed:,}.{errors}", err=True)


def _writing(out: Path) -> AbstractContextManager[IO[bytes]]:
    """A file appears only when it is whole. A pipe or device is written as it is."""
    if str(out) == "-":
        return nullcontext(sys.stdout.buffer)
    if out.exists() and (out.is_symlink() or not out.is_file()):
        return out.open("wb")
    return Folder(str(out.absolute().parent)).writing(out.name)
