"""Scores documents one by one into lines of JSON or CSV, for a job and for the command line alike."""

import functools
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, Any, NamedTuple, TypeVar

from whowrote.analysis.answers import Prediction, Profile
from whowrote.analysis.profile.prediction import predict
from whowrote.analysis.profile.staging import Staged, Stages
from whowrote.analysis.question import characters_of
from whowrote.analysis.registry import Registry
from whowrote.analysis.screening import Case
from whowrote.errors import ConflictError, InvalidInputError, LimitError
from whowrote.formats.reports.spreadsheets import Cell, csv_line
from whowrote.jobs.records import Failure, Scoring
from whowrote.server.problem_details import problem_of

_Item = TypeVar("_Item")
_QUOTED = re.compile(rb'"[^"]*"')
_PROFILE_COLUMNS = ("language", "register", "words")
_PREDICTION_COLUMNS = ("label", "probability", "reason", "model")
# These follow `error`, because spreadsheets and scripts find the columns above by position.
_LATER_PROFILE_COLUMNS = ("genre", "machine_written")
_VALIDATION_COLUMNS = {
    "accuracy": "accuracy",
    "baseline": "baseline",
    "validation_genre": "genre",
    "validation_words": "words",
    "validation_texts": "texts",
}
_LATER_PREDICTION_COLUMNS = ("none_probability", "warnings", *_VALIDATION_COLUMNS)


class Entry(NamedTuple):
    """A document to score, or the problem that it was refused with."""

    id: str | int | None
    content: str | list[str]
    error: dict[str, Any] | None = None
    language: str | None = None
    metadata: dict[str, Any] | None = None
    author: str | None = None

    def line(self) -> bytes:
        return json.dumps(self).encode() + b"\n"


def read_entries(file: IO[bytes]) -> Iterator[Entry]:
    return (Entry(*json.loads(line)) for line in file)


def pooled(entries: Iterable[Entry]) -> Iterator[Entry]:
    """One entry for each author, where their first document was. One that is refused or names nobody stays alone."""
    pools: dict[str | int, list[Entry]] = {}
    for place, entry in enumerate(entries):
        pools.setdefault(entry.author or place, []).append(entry)
    if pools and not any(isinstance(author, str) for author in pools):
        raise InvalidInputError("No document has an `author` to pool by. In a file, name `author_column`.", "pool_by")
    for author, own in pools.items():
        if isinstance(author, int):
            yield own[0]
            continue
        texts = [
            text for entry in own for text in ([entry.content] if isinstance(entry.content, str) else entry.content)
        ]
        languages = {entry.language for entry in own if entry.language}
        metadata = {str(entry.id): entry.metadata for entry in own if entry.metadata is not None}
        yield Entry(author, texts, None, languages.pop() if len(languages) == 1 else None, metadata or None)


def in_parts(
    items: Iterator[_Item], size_of: Callable[[_Item], int], most_items: int, most_size: int
) -> Iterator[list[_Item]]:
    """A part ends with the item that takes it to either limit."""
    for first in items:
        part, size = [first], size_of(first)
        while len(part) < most_items and size < most_size and (item := next(items, None)) is not None:
            part.append(item)
            size += size_of(item)
        yield part


def header(work: Scoring, rows: bytes = b"") -> bytes:
    """Stored `rows` may be those of an earlier release, which had fewer columns at the end."""
    if work.format != "csv":
        return b""
    # Quoted cells go, so that only the commas and line feeds between cells are left.
    width = _QUOTED.sub(b"", rows).partition(b"\n")[0].count(b",") + 1 if rows else None
    return csv_line(_columns(work)[:width]).encode()


class BulkScorer:
    def __init__(self, registry: Registry, work: Scoring, max_characters: int | None = None) -> None:
        self._work, self._max_characters = work, max_characters
        self._model = None if work.model is None else registry.get(work.model)
        self._stager = functools.cache(lambda language: work.in_language(language).stager(registry))
        self._stager(None)  # A wrong model fails the whole work, and not each document.

    def write(self, entries: Sequence[Entry], out: IO[bytes]) -> int:
        """One line for each entry. Returns how many of them are errors."""
        failed, answer_to = 0, Staged(entries, lambda entry: characters_of(entry.content), self._stages)
        for entry in entries:
            answer = answer_to(entry)
            failed += isinstance(answer, Failure)
            line = self._csv(entry, answer) if self._work.format == "csv" else _json(entry, answer)
            out.write(line.encode(errors="replace"))
        return failed

    def _stages(self, entry: Entry) -> Stages[Profile | Prediction | Failure]:
        if entry.error:
            return Failure.model_validate(entry.error)
        try:
            self._check_size(entry.content)
            if self._model:
                return predict(Case(entry.content, language=entry.language), self._model, self._work.top_features)
            profile = yield from self._stager(entry.language)(entry.content)
        except (InvalidInputError, LimitError) as error:
            return Failure(**problem_of(error).model_dump())
        for model in filter(None, (prediction.model for prediction in profile.predictions.values())):
            if self._work.bundled.get(model.name, model.version) != model.version:
                raise ConflictError(f"A worker has another release's {model.name}. Submit the job again.")
        return profile

    def _check_size(self, content: str | list[str]) -> None:
        size = characters_of(content)
        if self._max_characters and size > self._max_characters:
            raise LimitError(
                f"The text has {size:,} characters, and the limit is {self._max_characters:,} characters. "
                "Split it, raise WHOWROTE_MAX_TEXT_CHARACTERS, or use the command line, which has no limit.",
                "text",
                (self._max_characters, "characters"),
            )

    def _csv(self, entry: Entry, answer: Profile | Prediction | Failure) -> str:
        metadata = None if entry.metadata is None else json.dumps(entry.metadata)
        last = [metadata] if self._work.has_metadata else []
        if isinstance(answer, Failure):
            known = {"id": entry.id, "error": answer.detail, "metadata": metadata}
            return csv_line(map(known.get, _columns(self._work)))
        if isinstance(answer, Prediction):
            return csv_line([entry.id, *_cells(answer), None, *_later_cells(answer), *last])
        cells = (cell for prediction in answer.predictions.values() for cell in _cells(prediction))
        later = (cell for prediction in answer.predictions.values() for cell in _later_cells(prediction))
        machine = None if answer.machine_written is None else json.dumps(answer.machine_written)
        first = entry.id, answer.language, answer.register_, answer.words
        return csv_line([*first, *cells, None, answer.genre, machine, *later, *last])


def _json(entry: Entry, answer: Profile | Prediction | Failure) -> str:
    # In ASCII, because some readers also break lines at U+2028 and U+0085.
    if isinstance(answer, Failure):
        fields = json.dumps({"error": answer.model_dump()})
    else:
        fields = answer.model_dump_json(ensure_ascii=True)
    metadata = "" if entry.metadata is None else f',"metadata":{json.dumps(entry.metadata)}'
    return f'{{"id":{json.dumps(entry.id)},{fields[1:-1]}{metadata}}}\n'


def _columns(work: Scoring) -> list[str]:
    last = ["metadata"] if work.has_metadata else []
    if work.model is not None:
        return ["id", *_PREDICTION_COLUMNS, "error", *_LATER_PREDICTION_COLUMNS, *last]
    by_trait = (f"{trait}_{column}" for trait in dict.fromkeys(work.traits) for column in _PREDICTION_COLUMNS)
    later = (f"{trait}_{column}" for trait in dict.fromkeys(work.traits) for column in _LATER_PREDICTION_COLUMNS)
    return ["id", *_PROFILE_COLUMNS, *by_trait, "error", *_LATER_PROFILE_COLUMNS, *later, *last]


def _cells(prediction: Prediction) -> list[Cell]:
    label, model = prediction.label, prediction.model
    # Over all outcomes, as a lone figure would otherwise hide the chance that the writer is none of the authors.
    chance = None if label is None else prediction.probabilities[label] * (1 - (prediction.none_probability or 0))
    return [label, chance, prediction.reason, f"{model.name}@{model.version}" if model else None]


def _later_cells(prediction: Prediction) -> list[Cell]:
    tested = prediction.validation
    figures = (getattr(tested, field) if tested else None for field in _VALIDATION_COLUMNS.values())
    return [prediction.none_probability, " ".join(prediction.warnings) or None, *figures]
