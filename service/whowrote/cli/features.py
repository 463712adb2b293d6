"""`whowrote features`."""

from collections.abc import Iterator
from typing import BinaryIO, get_args

import click
from rich.console import RenderableType

from whowrote.analysis.answers import Extraction
from whowrote.analysis.feature_listing import TOP, FeatureListing, list_features
from whowrote.cli.inputs import DOCUMENT, language_option, read_input
from whowrote.cli.output import json_option, show, table
from whowrote.features.families import FAMILIES
from whowrote.text.text import Form

_TABLE_ROWS = 20


class _Listing(Extraction, FeatureListing):
    pass


@click.command()
@click.argument("file", type=DOCUMENT)
@click.option(
    "--family",
    "families",
    type=click.Choice(list(FAMILIES)),
    multiple=True,
    default=("function", "errors", "stylometric"),
    show_default=True,
)
@language_option
@click.option("--form", type=click.Choice(get_args(Form)), help="By default raw for the measures, else normal.")
@click.option("--mask-names", is_flag=True, help="Replace capitalised names first.")
@click.option("--top", type=click.IntRange(min=1), help=f"Counts a family: {_TABLE_ROWS}, or {TOP:,} with --json.")
@json_option
def features(
    file: BinaryIO,
    families: tuple[str, ...],
    language: str | None,
    form: Form | None,
    mask_names: bool,
    top: int | None,
    as_json: bool,
) -> None:
    """List the features of FILE (txt, docx, pdf, html, TEI or eml), or of standard input if FILE is -."""
    document = read_input(file)
    top = top or (TOP if as_json else _TABLE_ROWS)
    listing = list_features(document.text, families, language, form, mask_names, top)
    show(_Listing.model_construct(**dict(listing), **vars(document)), as_json, _render)


def _render(listing: FeatureListing) -> Iterator[RenderableType]:
    yield f"Language {listing.language}"
    for family, values in listing.features.items():
        yield table([family, "Value"], ([_visible(name), f"{round(value, 4):,.10g}"] for name, value in values.items()))
        if family in listing.omitted:
            yield f"{listing.omitted[family]:,} more. Raise --top to see them."


def _visible(name: str) -> str:
    """Brackets show the spaces at the ends of a character n-gram."""
    return name if name == name.strip() else f"[{name}]"
