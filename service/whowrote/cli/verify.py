"""`whowrote verify`."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import click
from rich.console import RenderableType

from whowrote.analysis.verification.comparison import DEFAULT_VERIFIER
from whowrote.analysis.verification.question import VerificationQuestion
from whowrote.api.schemas.casework import VerifyResponse
from whowrote.cli.evidence import EvidenceFiles, evidence_options
from whowrote.cli.grounds import grounds
from whowrote.cli.inputs import (
    DOCUMENT,
    corpus_options,
    read_exhibit,
    read_known_corpus,
    top_features_option,
)
from whowrote.cli.output import json_option, show, table
from whowrote.evidence import wording
from whowrote.evidence.exhibits import Exhibits
from whowrote.settings import read_settings
from whowrote.wiring import open_registry

_PASSAGE_CHARACTERS = 200


@click.command()
@click.argument("questioned", type=DOCUMENT)
@click.argument("known", type=DOCUMENT, nargs=-1)
@click.option("--corpus", type=click.Path(exists=True, path_type=Path), help="Take the known texts from this corpus.")
@click.option("--author", metavar="NAME", help="Whose texts in the corpus are the known ones.")
@click.option("--model", "reference", metavar="REF", default=DEFAULT_VERIFIER, show_default=True, help="A verifier.")
@top_features_option()
@corpus_options
@evidence_options
@json_option
def verify(
    questioned: BinaryIO,
    known: tuple[BinaryIO, ...],
    corpus: Path | None,
    author: str | None,
    reference: str,
    top_features: int,
    text_column: str | None,
    people: Path | None,
    evidence: EvidenceFiles,
    as_json: bool,
) -> None:
    """Weigh whether the writer of the KNOWN files, or one author of a corpus, also wrote QUESTIONED."""
    if bool(known) == bool(corpus) or bool(corpus) != bool(author) or (known and (text_column or people)):
        raise click.UsageError("Give the known writing either as files, or as --corpus with --author.")
    registry = open_registry(read_settings())
    question = VerificationQuestion.of(model=reference, top_features=top_features).pinned(registry)
    document = read_exhibit(questioned, "questioned", document=0)
    texts, source = [read_exhibit(file, "known") for file in known], None
    if corpus:
        texts, source = read_known_corpus(corpus, text_column, people, author)
    exhibits = Exhibits([document, *texts], source)
    found = question.answerer(registry, [each.text for each in texts])(document.text)
    evidence.write(question, exhibits, found, registry)
    show(
        VerifyResponse.model_construct(**dict(found), text=document.text, removed=document.entry.removed),
        as_json,
        _render,
    )


def _render(result: VerifyResponse) -> Iterator[RenderableType]:
    statement, validation = wording.of_verification(result), result.validation
    yield f"{statement.headline}\n{statement.meaning}"
    yield from filter(None, [result.detail, *result.warnings])
    yield table(
        ["Basis", ""],
        [
            ["Same writer", result.propositions.same],
            ["Different writers", result.propositions.different],
            ["Population", result.population],
            ["Words", f"{result.known_words:,} known, {result.questioned_words:,} questioned"],
            [
                "Validation",
                f"Cllr {validation.cllr:.2f} (Cllr-min {validation.cllr_min:.2f}), equal error rate "
                f"{validation.equal_error_rate:.1%}, on {validation.same_author_trials:,} trials with one writer and "
                f"{validation.different_author_trials:,} with two",
            ],
            ["Model", f"{result.model.name}@{result.model.version}"],
        ],
    )
    yield from grounds(result)
    if result.passages:
        rows = ([f"{each.contribution:+.3f}", _quoted(result.text or "", each.span)] for each in result.passages)
        yield table(["Weight", "Passage (+ for one writer, - for two)"], rows)
    yield "A ratio is a lead, not proof. Disguise and machine-written text are not tested for."


def _quoted(text: str, span: list[int]) -> str:
    passage = " ".join(text[span[0] : span[1]].split())
    return passage if len(passage) <= _PASSAGE_CHARACTERS else f"{passage[:_PASSAGE_CHARACTERS]}..."
