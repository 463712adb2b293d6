"""`whowrote link`."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click
from rich.console import RenderableType

from whowrote.analysis.linking.accounts import accounts_in
from whowrote.analysis.linking.answer import Linking
from whowrote.analysis.linking.question import LinkQuestion
from whowrote.cli.inputs import corpus_options, read_options, report_reading
from whowrote.cli.output import json_option, percent, progress_bar, show, table
from whowrote.formats.corpora import read_corpus
from whowrote.settings import read_settings
from whowrote.wiring import open_registry


@click.command()
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--top", type=click.IntRange(1), default=20, show_default=True, help="How many pairs to show. --json has them all."
)
@corpus_options
@json_option
def link(corpus: Path, top: int, as_json: bool, **given: Any) -> None:
    """Say which accounts of CORPUS are probably one writer.

    CORPUS is a folder, zip, table, mbox or JSON Lines file. Each of its authors is an account.
    """
    registry = open_registry(read_settings())
    with progress_bar() as progress:
        progress(0, "reading")
        documents, reading = read_corpus(corpus, read_options("author", **given))
    accounts = accounts_in(documents, reading)
    report_reading(reading)
    with progress_bar() as progress:
        found = LinkQuestion().answerer(registry, progress)(accounts)
    show(found, as_json, partial(_render, top))


def _render(top: int, found: Linking) -> Iterator[RenderableType]:
    yield f"{found.compared:,} accounts were compared, against {found.population}."
    yield from found.warnings
    if found.groups:
        rows = ([str(number), _names(group)] for number, group in enumerate(found.groups, 1))
        yield table(["Group", "Probably one writer"], rows)
    else:
        yield "No accounts are probably one writer. That does not show that their writers differ."
    yield table(
        ["Best pairs", "", "log10 ratio", "Probability", "Weight of the evidence"],
        (
            [*map(_name, pair.accounts), f"{pair.log10_lr:+.2f}", percent(pair.probability), pair.verbal]
            for pair in found.pairs[:top]
        ),
    )
    yield from _more(len(found.pairs) - top, "pairs")
    if found.left_out:
        yield table(["Left out", "Why"], ([_name(name), why] for name, why in [*found.left_out.items()][:top]))
        yield from _more(len(found.left_out) - top, "accounts were left out")
    yield (
        "The probability allows for how many pairs were tried, and the ratio does not. A link is a lead, not proof. "
        f"Disguise and machine-written text are not tested for. Model: {found.model.name}@{found.model.version}"
    )


def _more(count: int, what: str) -> Iterator[str]:
    if count > 0:
        yield f"{count:,} more {what}: see --top or --json.\n"


def _names(names: Iterable[str]) -> str:
    return "\n".join(map(_name, names))


def _name(name: str) -> str:
    """A line break in a name would pass for another account."""
    return name.replace("\n", "\ufffd")
