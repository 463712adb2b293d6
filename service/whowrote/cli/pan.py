"""`whowrote pan`."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import cast

import click

from whowrote.analysis.answers import Prediction, Trait
from whowrote.analysis.attribution.known import Known
from whowrote.analysis.attribution.question import AttributionQuestion
from whowrote.analysis.profile.question import ProfileQuestion
from whowrote.analysis.registry import Registry
from whowrote.analysis.verification.question import VerificationQuestion
from whowrote.cli.inputs import models_by_trait, report_reading
from whowrote.cli.output import plain
from whowrote.errors import InvalidInputError, LimitError
from whowrote.formats.corpora import Reading, nothing_readable
from whowrote.formats.pan.profiling import BANDS_OF_2014, VARIETIES, Author, profiling_authors, write_profiling_answer
from whowrote.formats.pan.tasks import (
    UNKNOWN,
    AttributionProblem,
    Pair,
    attribution_problems,
    open_pan,
    verification_pairs,
    write_attribution_answers,
    write_verification_answers,
)
from whowrote.settings import read_settings
from whowrote.wiring import open_registry

_TRAITS: tuple[Trait, ...] = ("gender", "age", "nationality")


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), required=True, help="Write the answers here.")
@click.option(
    "--model",
    "models",
    metavar="[TRAIT=]REF",
    multiple=True,
    help="For profiling, use this model for a trait. For verification, use this verifier.",
)
@click.option(
    "--open-set/--closed-set",
    default=None,
    help="For attribution, whether <UNK> is an answer. By default it is, unless the task has truth files without it.",
)
@click.option(
    "--year",
    type=click.IntRange(2014, 2018),
    help="For profiling, answer for this year's evaluator. By default an author with a `type` is taken for 2014's.",
)
def pan(path: Path, out: Path, models: tuple[str, ...], open_set: bool | None, year: int | None) -> None:
    """Answer the PAN shared task in PATH, a folder or a zip, with the files that PAN's evaluators read."""
    _refuse_inside(out, path)
    reading = Reading()
    with open_pan(path, reading) as (task, files):
        if open_set is not None and task != "attribution":
            raise click.UsageError(f"--open-set and --closed-set are for attribution, and this is {task}.")
        if year and task != "profiling":
            raise click.UsageError(f"--year is for profiling, and this is {task}.")
        if task == "profiling":
            written = _answer_authors(
                profiling_authors(files, reading), models_by_trait(models, _TRAITS), year, path, out, reading
            )
        elif len(models) > (task == "verification"):
            raise click.BadParameter("Attribution takes no model, and verification one.", param_hint="--model")
        elif task == "attribution":
            written = _answer_problems([*attribution_problems(files, reading)], open_set, out, reading)
        else:
            written = _answer_pairs(verification_pairs(files, reading), next(iter(models), None), out, reading)
    if not written:
        raise nothing_readable(str(path), reading)
    report_reading(reading)
    click.echo(plain(f"Answer files written to {out}: {written:,}").plain)


def _refuse_inside(answer: Path, corpus: Path) -> None:
    """A profiling answer has the name of the file that it answers, and would replace it."""
    if answer.resolve().is_relative_to(corpus.resolve()):
        raise click.BadParameter("The answers would land inside the corpus. Choose another folder.", param_hint="--out")


def _answer_authors(
    authors: Iterator[Author],
    references: Mapping[str, str],
    year: int | None,
    corpus: Path,
    out: Path,
    reading: Reading,
) -> int:
    registry = open_registry(read_settings())
    question = ProfileQuestion.of(traits=_TRAITS, register="modern", models=references, top_features=0).pinned(registry)
    written, guessed, unanswered = 0, 0, dict.fromkeys(_TRAITS, 0)
    for author in authors:
        answer = out / author.language / f"{author.id}.xml"
        _refuse_inside(answer, corpus)
        in_its_language = question.model_copy(update={"language": author.language or None})
        predictions = in_its_language.answerer(registry)(author.texts).predictions
        labels = {trait: label for trait in _TRAITS if (label := _label(trait, predictions[trait], author.language))}
        for trait in _TRAITS:
            unanswered[trait] += trait not in labels
        if as_in_2014 := (year in (2014, 2016) if year else bool(author.genre)):
            labels = _likeliest(predictions)
            guessed += any(predictions[trait].label != labels.get(trait, "") for trait in ("gender", "age"))
        write_profiling_answer(answer, author, cast(dict[str, str], labels), as_in_2014)
        written += 1
    if guessed:
        reading.note(f"Authors with a guess for gender or age, as this evaluator takes no abstention: {guessed:,}.")
    for trait, count in unanswered.items():
        if count:
            reading.note(f"Authors with no answer for {trait}, as no model fits or it abstained: {count:,}.")
    return written


def _likeliest(predictions: Mapping[str, Prediction]) -> dict[Trait, str]:
    """Even where the model abstained, and of the ages only those that 2014 has."""
    gender, age = predictions["gender"], predictions["age"]
    ranked: dict[Trait, list[str]] = {
        "gender": [*gender.probabilities],
        "age": [band for band in age.probabilities if band in BANDS_OF_2014],
    }
    return {trait: labels[0] for trait, labels in ranked.items() if labels}


def _label(trait: Trait, prediction: Prediction, language: str) -> str | None:
    """A variety is chosen among those of the task, where the model knows them. The task rules out any other country."""
    if trait != "nationality" or prediction.reason not in (None, "other_nationality"):
        return prediction.label
    ranked = [*prediction.probabilities]
    return next((code for code in ranked if code in VARIETIES.get(language, ())), ranked[0])


def _answer_problems(problems: Sequence[AttributionProblem], open_set: bool | None, out: Path, reading: Reading) -> int:
    """The truth says only which kind of task this is. Without any, a stranger is allowed for."""
    if open_set is None:
        truths = {author for problem in problems for author in problem.truth.values()}
        open_set = UNKNOWN in truths or not truths
        reading.note(f"Answered as {'an open' if open_set else 'a closed'} set. See --open-set and --closed-set.")
    registry, written = open_registry(read_settings()), 0
    for problem in problems:
        try:
            write_attribution_answers(out, problem.name, _attribute(problem, open_set, registry))
            written += 1
        except (InvalidInputError, LimitError) as error:
            reading.skip(problem.name, error)
    return written


def _attribute(problem: AttributionProblem, open_set: bool, registry: Registry) -> dict[str, str | None]:
    candidates = {name: [*map(Known, texts.values())] for name, texts in problem.candidates.items()}
    attribute = AttributionQuestion.of(open_set=open_set, top_features=0).answerer(registry, candidates)
    return {name: attribute(text).label for name, text in problem.unknown.items()}


def _answer_pairs(pairs: Iterator[Pair], model: str | None, out: Path, reading: Reading) -> int:
    """PAN asks for a probability, and half of its pairs have one writer, so the odds are the likelihood ratio."""
    registry = open_registry(read_settings())
    question = VerificationQuestion.of(model=model, top_features=0).pinned(registry)
    answers: dict[str, float | None] = {}
    for pair in pairs:
        if pair.id in answers:
            raise InvalidInputError("Two PAN pairs have one id. Give one set of pairs at a time.")
        try:
            log10_lr = question.answerer(registry, [pair.texts[0]])(pair.texts[1]).log10_lr
        except (InvalidInputError, LimitError) as error:
            reading.skip(pair.id, error)
            log10_lr = None
        answers[pair.id] = None if log10_lr is None else 1 / (1 + 10**-log10_lr)
    if abstained := sum(answer is None for answer in answers.values()):
        reading.note(f"Pairs answered with 0.5, as the verifier abstained: {abstained:,} of {len(answers):,}.")
    if answers:
        write_verification_answers(out, answers)
    return int(bool(answers))
