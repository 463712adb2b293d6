"""`whowrote characteristic`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import click
from rich.console import RenderableType

from whowrote.analysis.characteristic import (
    LONGEST_PHRASE,
    TOP,
    CharacteristicFeatures,
    Method,
    characteristic_features,
)
from whowrote.cli.inputs import author_column_option, report_reading, text_column_option
from whowrote.cli.output import json_option, show, table
from whowrote.formats.corpora import Reading, ReadOptions, read_texts
from whowrote.learning.data.corpus import CorpusDocument

_INPUT = click.Path(exists=True, path_type=Path)
_POSITIVE = click.IntRange(min=1)

_mask_names_option = click.option("--mask-names", is_flag=True, help="Leave out words capitalised inside a sentence.")


class _TakesManyPaths(click.Command):
    """Reads `--target a b` as `--target a --target b`, so that a shell pattern can follow the option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spelt_out: list[str] = []
        option = ""
        for arg in args:
            if arg.startswith("-"):
                option = arg.partition("=")[0]
            elif option in ("--target", "--reference") and spelt_out[-1] != option:
                spelt_out.append(option)
            spelt_out.append(arg)
        return super().parse_args(ctx, spelt_out)


@click.command(cls=_TakesManyPaths)
@click.option("--target", type=_INPUT, metavar="PATH...", multiple=True, required=True, help="The texts to describe.")
@click.option("--reference", type=_INPUT, metavar="PATH...", multiple=True, required=True, help="Those to compare.")
@click.option("--method", type=click.Choice(get_args(Method)), default="rd", show_default=True)
@click.option("--top", type=_POSITIVE, default=TOP, show_default=True, help="How many words to list.")
@click.option("--each-direction", is_flag=True, help="List that many preferred words, and as many avoided ones.")
@click.option("--phrase-words", type=click.IntRange(1, LONGEST_PHRASE), default=1, help="Compare phrases this long.")
@click.option("--segment-words", type=_POSITIVE, help="Cut texts to about this size. Zeta and Iota: 2000.")
@_mask_names_option
@click.option("--max-features", type=_POSITIVE, help="Compare only this many frequent words. RD: 5000.")
@click.option("--min-document-share", type=click.FloatRange(0, 1), help="Drop rarer words. RD: 2/3. CoV: 0.98.")
@text_column_option
@author_column_option
@json_option
def characteristic(
    target: tuple[Path, ...],
    reference: tuple[Path, ...],
    text_column: str | None,
    author_column: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """List the words that mark one set of texts off from another.

    A PATH is a document, or a corpus: a folder, a zip, a table, JSON Lines or an mbox.
    """
    targets, references = (
        [document.text for document in _read(side, text_column, author_column)] for side in (target, reference)
    )
    unit = "word" if options["phrase_words"] == 1 else "phrase"
    show(characteristic_features(targets, references, **options), as_json, lambda found: _render(found, unit))


def _read(paths: tuple[Path, ...], text_column: str | None, author_column: str | None) -> list[CorpusDocument]:
    reading = Reading()
    documents = read_texts(paths, ReadOptions(text_column=text_column, author_column=author_column), reading)
    report_reading(reading)
    return documents


def _render(result: CharacteristicFeatures, unit: str) -> Iterator[RenderableType]:
    yield (
        f"{result.features_compared:,} {unit}s compared in {result.target_segments:,} target and "
        f"{result.reference_segments:,} reference texts or segments"
    )
    if not result.features:
        yield f"No {unit} marks the target off by this method."
        return
    by_presence = result.method in ("zeta", "iota")
    # CoV is of all the texts together, so a word is on neither side.
    has_sides = result.method != "cov"
    yield table(
        [unit.capitalize(), "Score", *["Direction"] * has_sides, "Target", "Reference"],
        (
            [f.feature, f"{f.score:.3f}", *[f.direction] * has_sides]
            + (
                [f"{f.target_share:.1%}", f"{f.reference_share:.1%}"]
                if by_presence
                else [f"{f.target_rate:.4f}", f"{f.reference_rate:.4f}"]
            )
            for f in result.features
        ),
    )
    yield f"Target and Reference: {'segments that hold the word' if by_presence else 'uses in 100 words'}."
