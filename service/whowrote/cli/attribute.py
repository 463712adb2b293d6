"""`whowrote attribute`."""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import click
from rich.console import RenderableType

from whowrote.analysis.answers import Extraction
from whowrote.analysis.attribution.answer import Attribution
from whowrote.analysis.attribution.question import SHORTEST_WINDOW, AttributionQuestion
from whowrote.api.schemas.casework import AttributionResult
from whowrote.cli.evidence import EvidenceFiles, evidence_options
from whowrote.cli.grounds import grounds
from whowrote.cli.inputs import (
    corpus_options,
    read_exhibit,
    read_known_corpus,
    report_reading,
    top_features_option,
)
from whowrote.cli.output import json_option, percent, plain, show, table
from whowrote.errors import InvalidInputError, LimitError
from whowrote.evidence import wording
from whowrote.evidence.exhibits import Exhibit, Exhibits, attribute_each
from whowrote.formats.corpora import Reading, ReadOptions
from whowrote.formats.corpora.folders import questioned_set
from whowrote.formats.files import Budget, InputFile, open_files
from whowrote.formats.recipes import read_recipe
from whowrote.settings import read_settings
from whowrote.wiring import open_registry

_NAMES_SHOWN = 7


class _Results(Extraction):
    results: list[AttributionResult]


class _FileOrFolder(click.File):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return Path(value) if value != "-" and os.path.isdir(value) else super().convert(value, param, ctx)


@click.command()
@click.argument("corpus", type=click.Path(exists=True, path_type=Path), is_eager=True)
@click.argument("files", metavar="[FILE]...", type=_FileOrFolder("rb"), nargs=-1)
@click.option("--closed-set", is_flag=True, help="Assume that one of the candidates wrote each file.")
@click.option(
    "--rolling", metavar="WORDS", type=click.IntRange(SHORTEST_WINDOW), help="Also answer for each stretch this long."
)
@click.option("--recipe", "recipe_file", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="TOML.")
@top_features_option()
@corpus_options
@evidence_options
@json_option
def attribute(
    corpus: Path,
    files: tuple[BinaryIO | Path, ...],
    closed_set: bool,
    rolling: int | None,
    recipe_file: Path | None,
    top_features: int,
    evidence: EvidenceFiles,
    as_json: bool,
    **reading: Any,
) -> None:
    """Say which author of CORPUS, if any, wrote each FILE.

    CORPUS is a folder, zip, table, mbox or JSON Lines file. A FILE that cannot be read is reported, the others are
    answered, and the exit status is 1. A folder stands for its files. With no FILE, CORPUS must hold stylo's
    primary_set and secondary_set.
    """
    recipe = (
        read_recipe(recipe_file, target="author").model_dump(mode="json", exclude_unset=True) if recipe_file else None
    )
    question = AttributionQuestion.of(
        open_set=not closed_set, recipe=recipe, window_words=rolling, top_features=top_features
    )
    documents, skipped = _read_each(_questioned(corpus, files))
    known, source = read_known_corpus(corpus, **reading)
    exhibits, registry = Exhibits([*documents, *known], source, skipped), open_registry(read_settings())
    found = attribute_each(question, exhibits, registry)
    evidence.write(question, exhibits, found, registry)
    results = [
        AttributionResult.model_construct(**dict(result), text=document.text, removed=document.entry.removed)
        for result, document in zip(found.results, documents, strict=True)
    ]
    show(_Results(results=results, skipped=skipped or None), as_json, partial(_render, exhibits))
    if skipped:
        raise InvalidInputError(plain(" ".join(skipped)).plain)


def _questioned(corpus: Path, given: Sequence[BinaryIO | Path]) -> Iterator[BinaryIO | InputFile]:
    budget, reading = Budget(ReadOptions().max_unpacked_bytes), Reading()
    if not given:
        files: list[InputFile] = []
        if corpus.is_dir() or corpus.suffix.lower() == ".zip":
            with open_files(corpus, budget, Reading()) as found:
                yield from (files := questioned_set(found))
        if not files:
            raise click.UsageError("Give a FILE to attribute, or a CORPUS that holds primary_set and secondary_set.")
    for each in given:
        if not isinstance(each, Path):
            yield each
            continue
        with open_files(each, budget, reading) as found:
            if not found:
                raise InvalidInputError(f"{click.format_filename(each)} holds no files.")
            yield from (replace(file, name=f"{click.format_filename(each)}/{file.name}") for file in found)
    report_reading(reading)


def _opened(file: BinaryIO | InputFile) -> BinaryIO:
    if not isinstance(file, InputFile):
        return file
    content = io.BytesIO(file.read())
    content.name = file.name
    return content


def _read_each(files: Iterable[BinaryIO | InputFile]) -> tuple[list[Exhibit], list[str]]:
    documents: list[Exhibit] = []
    skipped = []
    for file in files:
        try:
            documents.append(read_exhibit(_opened(file), "questioned", document=len(documents)))
        except (InvalidInputError, LimitError) as error:
            skipped.append(str(error))
    if not documents:
        raise InvalidInputError(plain(" ".join(skipped)).plain)
    return documents, skipped


def _render(exhibits: Exhibits, answers: _Results) -> Iterator[RenderableType]:
    for result in answers.results:
        statement = wording.of_prediction(result, "candidates")
        yield f"{result.id}: {statement.headline}\n{statement.meaning}"
        if result.detail and result.reason != "unknown_author":
            yield result.detail
        yield from wording.cautions(result)
        for copy in result.also_known:
            name = exhibits.known_of(copy.candidate)[copy.index].entry.name
            yield f"{copy.share:.0%} of it is also in {name}, a known text of {copy.candidate}."
        if result.probabilities:
            yield table(["Candidate", "Probability"], _chances(result))
        yield from grounds(result)
        if result.windows:
            yield table(["Characters", "Closest", "Probability", "None of them"], _windows(result))
        for change in result.changes or ():
            yield f"The hand changes near character {change.at:,}: from {change.before} to {change.after}."
    yield "An attribution is a lead, not proof. Disguise and machine-written text are not tested for."


def _chances(result: Attribution) -> Iterator[list[str]]:
    chances = wording.chances(result.probabilities, result.none_probability)
    yield from ([name, percent(chance)] for name, chance in chances[:_NAMES_SHOWN])
    if others := chances[_NAMES_SHOWN:]:
        yield [f"({len(others)} others)", percent(sum(chance for _, chance in others))]
    if result.none_probability is not None:
        yield [f"({wording.NONE_OF_THEM})", percent(result.none_probability)]


def _windows(result: Attribution) -> Iterator[list[str]]:
    for window in result.windows or ():
        none, span = window.none_probability, f"{window.span[0]:,} to {window.span[1]:,}"
        nobody = "" if none is None else percent(none)
        if window.closest is None:
            yield [span, "(not read)", "", nobody]
        else:
            chance = percent(dict(wording.chances(window.probabilities, none))[window.closest])
            yield [span, window.closest + " (not named)" * (window.label is None), chance, nobody]
