"""`whowrote verify`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import click
from rich.console import RenderableType

from whowrote.analysis.registry import Registry
from whowrote.analysis.verification.answer import Verification
from whowrote.analysis.verification.question import VerificationQuestion
from whowrote.api.schemas.casework import VerifyResponse
from whowrote.cli.evidence import EvidenceFiles, evidence_options
from whowrote.cli.grounds import grounds
from whowrote.cli.inputs import (
    DOCUMENT,
    corpus_options,
    read_case_corpus,
    read_exhibit,
    top_features_option,
)
from whowrote.cli.output import json_option, plain, show, table
from whowrote.errors import InvalidInputError
from whowrote.evidence import wording
from whowrote.evidence.exhibits import Exhibits, known_in, reference_in, verify_from
from whowrote.evidence.record import RecordedCorpus
from whowrote.learning.data.corpus import CorpusDocument
from whowrote.settings import read_settings
from whowrote.wiring import open_registry

_PASSAGE_CHARACTERS = 200
_CORPUS = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("questioned", type=DOCUMENT)
@click.argument("known", type=DOCUMENT, nargs=-1)
@click.option("--corpus", type=_CORPUS, is_eager=True, help="Take the known texts from this corpus.")
@click.option("--author", metavar="NAME", help="Whose texts in the corpus are the known ones.")
@click.option(
    "--reference",
    metavar="CORPUS",
    type=_CORPUS,
    is_eager=True,
    help="Weigh against these writers. By default the other authors of --corpus, if five or more are usable.",
)
@click.option("--no-reference", is_flag=True, help="Weigh against the verifier's own population.")
@click.option("--model", metavar="REF", help="A verifier. By default, the bundled one of the text's language.")
@top_features_option()
@corpus_options
@evidence_options
@json_option
def verify(
    questioned: BinaryIO,
    known: tuple[BinaryIO, ...],
    corpus: Path | None,
    author: str | None,
    reference: Path | None,
    no_reference: bool,
    model: str | None,
    top_features: int,
    evidence: EvidenceFiles,
    as_json: bool,
    **reading: Any,
) -> None:
    """Weigh whether the writer of the KNOWN files, or one author of a corpus, also wrote QUESTIONED."""
    if bool(known) == bool(corpus) or bool(corpus) != bool(author):
        raise click.UsageError("Give the known writing either as files, or as --corpus with --author.")
    if any(reading.values()) and not (corpus or reference):
        raise click.UsageError("--text-column, --author-column and --people are for --corpus and --reference.")
    if reference and no_reference:
        raise click.UsageError("Give --reference or --no-reference, and not both.")
    registry = open_registry(read_settings())
    question = VerificationQuestion.of(model=model, top_features=top_features).pinned(registry)
    document = read_exhibit(questioned, "questioned", document=0)
    exhibits, found = Exhibits([document, *(read_exhibit(file, "known") for file in known)]), None
    if corpus:
        documents, source = read_case_corpus(corpus, **reading)
        exhibits = Exhibits([document, *known_in(documents, author)], source.model_copy(update={"author": author}))
    if reference:
        exhibits = _against(exhibits, *read_case_corpus(reference, **reading))
        if not exhibits.reference():
            raise click.BadParameter("It has no writer but the known one.", param_hint="--reference")
    elif corpus and not no_reference and (not model or model.partition("@")[0] in registry.bundled_names):
        with_others = _against(exhibits, documents, source)
        if found := _if_usable(question, with_others, registry):
            exhibits = with_others
    found = found or verify_from(question, exhibits, registry)
    evidence.write(question, exhibits, found, registry)
    show(
        VerifyResponse.model_construct(**dict(found), text=document.text, removed=document.entry.removed),
        as_json,
        _render,
    )


def _against(exhibits: Exhibits, documents: Sequence[CorpusDocument], source: RecordedCorpus) -> Exhibits:
    suspect = exhibits.known()[0].entry.candidate
    items = [*exhibits.items, *reference_in(documents, suspect)]
    return replace(exhibits, items=items, reference_corpus=source.model_copy(update={"without": suspect}))


def _if_usable(question: VerificationQuestion, exhibits: Exhibits, registry: Registry) -> Verification | None:
    """Nobody asked for this reference, so one that cannot be used is no error."""
    if not exhibits.reference():
        return None
    try:
        return verify_from(question, exhibits, registry)
    except InvalidInputError as error:
        if error.field != "reference":
            raise
        click.echo(plain(f"The corpus's other authors are not the reference population. {error}").plain, err=True)
        return None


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
