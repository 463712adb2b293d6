"""`whowrote profile`."""

import textwrap
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any, BinaryIO

import click
from rich.console import RenderableType

from whowrote.analysis.answers import Prediction, Profile, ProfileResponse, Trait
from whowrote.analysis.profile.question import ProfileQuestion
from whowrote.analysis.profile.senders import profile_senders
from whowrote.cli.evidence import EvidenceFiles, evidence_options
from whowrote.cli.explanation import feature_line, topic_legend
from whowrote.cli.inputs import (
    DOCUMENT,
    models_by_trait,
    profile_options,
    read_writers,
    top_features_option,
)
from whowrote.cli.output import json_option, percent, plain, show, table
from whowrote.evidence import wording
from whowrote.formats.corpora.chats import find_sender, who_is_in
from whowrote.settings import read_settings
from whowrote.wiring import open_registry

_LABELS_SHOWN, _STEPS_SHOWN, _COLUMN = 7, 12, 17


@click.command()
@click.argument("file", type=DOCUMENT)
@profile_options
@click.option("--model", "models", metavar="TRAIT=REF", multiple=True, help="Use this model for a trait.")
@click.option("--sender", metavar="NAME", help="Of a chat, profile only this sender.")
@top_features_option()
@evidence_options
@json_option
def profile(
    file: BinaryIO,
    traits: tuple[Trait, ...],
    models: tuple[str, ...],
    sender: str | None,
    as_json: bool,
    evidence: EvidenceFiles,
    **options: Any,
) -> None:
    """Profile the writer of FILE (txt, docx, pdf, html, TEI or eml), or of standard input if FILE is -.

    A chat gets an answer for each sender.
    """
    registry = open_registry(read_settings())
    question = ProfileQuestion.of(traits=traits or None, models=models_by_trait(models), **options).pinned(registry)
    name, writers = read_writers(file)
    about = "not a chat" if "" in writers else who_is_in(writers)
    if sender:
        if not (chosen := find_sender(writers, sender)):
            raise click.BadParameter(plain(f"{name} is {about}.").plain, param_hint="--sender")
        writers = {chosen: writers[chosen]}
    answer = question.answerer(registry)
    targets = {trait: registry.get(reference).recipe.target for trait, reference in question.models.items()}
    (writer, first), *others = writers.items()
    document = first.extracted
    if others:
        if evidence.paths:
            raise click.UsageError(plain(f"Evidence is of one writer, and {name} is {about}. Add --sender.").plain)
        texts = {each: own.extracted.text for each, own in writers.items()}
        chat = profile_senders(texts, answer, question.traits, about, document.removed)
        show(chat, as_json, partial(_render_chat, targets, f"{name} is {about}."))
        return
    if writer:
        click.echo(plain(f"{name} is {about}. This is the profile of {writer}.").plain, err=True)
    found = answer(document.text)
    if evidence.paths:
        from whowrote.evidence.exhibits import Exhibits

        evidence.write(question, Exhibits([first.exhibit("questioned", document=0)]), found, registry)
    show(
        ProfileResponse.model_construct(**dict(found), text=document.text, removed=document.removed),
        as_json,
        partial(_render, targets),
    )


def _render_chat(targets: Mapping[Any, str], heading: str, chat: ProfileResponse) -> Iterator[RenderableType]:
    yield heading
    for own in chat.senders or ():
        yield f"\nSender: {own.sender}"
        yield from _render(targets, own)


def _render(targets: Mapping[Any, str], profile: Profile) -> Iterator[RenderableType]:
    """`targets` are those of the models that stand in for traits."""
    yield f"{profile.words:,} words, language {profile.language or '?'}, register {profile.register_ or '?'}"
    if about := wording.of_text(profile.genre, profile.machine_written):
        yield about
    shared = wording.shared_warnings({trait: p.warnings for trait, p in profile.predictions.items()})
    yield from (f"Warning: {warning}" for warning in shared.values())
    yield table(
        ["Trait", "Answer", "Probabilities", "For", "Against"],
        (
            [
                trait,
                p.label or ("abstained" if p.reason == "other_nationality" else f"abstained\n({p.reason})"),
                _probabilities(p, targets.get(trait, trait)),
                _side(p, 1),
                _side(p, -1) + "\n",
            ]
            for trait, p in profile.predictions.items()
        ),
    )
    yield from topic_legend([f for p in profile.predictions.values() for f in p.features])
    for trait, prediction in profile.predictions.items():
        if notes := [*_notes(prediction), *(f"Warning: {w}" for w in prediction.warnings if w not in shared)]:
            yield f"{trait.capitalize()}: {' '.join(notes)}\n"
        if prediction.path:
            is_long = len(prediction.path) > _STEPS_SHOWN
            more = [f"... and {len(prediction.path) - _STEPS_SHOWN} more, which --json lists"] if is_long else []
            yield "\n  ".join([f"Path to {trait}:", *prediction.path[:_STEPS_SHOWN], *more]) + "\n"
    yield from dict.fromkeys(
        p.detail for p in profile.predictions.values() if p.detail and p.reason != "other_nationality"
    )
    if profile.register_ == "literary":
        yield "This was read as old fiction. If it is present-day writing, add --register modern."
    yield "A prediction is a lead, not proof. A model can only choose among its labels."


def _notes(prediction: Prediction) -> Iterator[str]:
    if prediction.reason == "other_nationality":
        statement = wording.of_prediction(prediction, None)
        yield f"{statement.headline}. {statement.meaning}"
    elif prediction.label and prediction.validation:
        yield wording.track_record(prediction.validation)


def _probabilities(prediction: Prediction, target: str) -> str:
    """Over all outcomes, so that a stranger's nearest novelist does not look likely."""
    none = prediction.none_probability
    shown = islice(prediction.probabilities.items(), _LABELS_SHOWN if none is None or target == "nationality" else 3)
    lines = [f"{percent(p * (1 - (none or 0))):>4} {label}" for label, p in shown]
    if none is not None:
        lines += textwrap.wrap(f"{percent(none):>4} {wording.none_name(target)}", _COLUMN, subsequent_indent=" " * 5)
    return "\n".join(lines)


def _side(prediction: Prediction, sign: int) -> str:
    return "\n".join(feature_line(f) for f in prediction.features if f.contribution * sign > 0)
