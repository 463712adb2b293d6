"""Documents from the fields of table rows and JSON Lines, with labels that are one label to a person."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from whowrote.errors import InvalidInputError, describe_invalid
from whowrote.formats.files import NOT_TEXT, Budget, InputFile
from whowrote.formats.reading import Reading, ReadOptions, key_name
from whowrote.learning.data.corpus import CorpusDocument

_USUAL_TEXT_NAMES = (
    *("text", "texts", "texto", "texte", "full_text", "full text", "fulltext", "body", "content", "contents"),
    *("contenido", "message", "mensaje", "tweet", "post", "essay", "review", "comment", "document"),
)
_USUAL_AUTHOR_NAMES = ("author", "writer", "from", "sender")
# As R, pandas, databases and spreadsheets write them. The case matters, because Nan and Na are names.
MISSING_VALUES = frozenset(
    {"NA", "N/A", "n/a", "<NA>", "#NA", "#N/A", "NULL", "null", "\\N", "nan", "NaN", "NaT"}
    | {"#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"}
)
_ADDRESS = re.compile(r"(?:[^<>]*<)?([^\s<>@]+@[^\s<>@]+)>?")
_WITH_UNIT = re.compile(r"\d ?(?:kgs?|kilos?|g|lbs?|pounds|st|stone)\b", re.IGNORECASE)
_BODY_MEASURE = re.compile(r"(?:height|bmi|altura|estatura)(?![a-z])")
# People's weights, in kilograms or in pounds.
_LIGHTEST, _HEAVIEST = 25, 500
# Not "1,500", whose comma may group thousands.
_DECIMAL_COMMA = re.compile(r"(?![1-9]\d{0,2},\d{3}$)\d+,\d+")


class _Reserved(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    weight: float = Field(1.0, gt=0)
    stranger: bool = False

    @field_validator("weight", mode="before")
    @classmethod
    def _with_decimal_point(cls, weight: str) -> str:
        return weight.replace(",", ".") if _DECIMAL_COMMA.fullmatch(weight) else weight


def text_names(options: ReadOptions) -> tuple[str, ...]:
    """The names that the text may go by, likeliest first."""
    return (options.text_column,) if options.text_column else _USUAL_TEXT_NAMES


def first_of(names: Collection[str], keys: Collection[str]) -> str | None:
    return next((name for name in names if name in keys), None)


def author_names(options: ReadOptions) -> tuple[str, ...]:
    """The names that the writer's column may go by, likeliest first."""
    return (options.author_column,) if options.author_column else _USUAL_AUTHOR_NAMES


def require_author_column(name: str, columns: Collection[str], options: ReadOptions) -> None:
    if options.author_column and options.author_column not in columns:
        others = ", ".join(repr(column[:40]) for column in list(columns)[:_MOST_NOTED]) or "none"
        raise InvalidInputError(
            f"{name} has no column called {options.author_column[:60]!r}. Beside the text it has: {others}.",
            "author_column",
        )


def row_labels(fields: Mapping[str, Any], options: ReadOptions, reading: Reading) -> dict[str, Any]:
    """A row's fields without its missing values, and with the writer as `author` whatever the column is called."""
    labels = dict(fields)
    for key, value in fields.items():
        if key != "id" and isinstance(value, str) and value.strip() in MISSING_VALUES:
            reading.note(f"{value.strip()} in the column {key[:60]!r} was taken for a missing value.")
            labels[key] = None
    column = first_of(author_names(options), fields) or options.author_column
    if column and column != "author":
        if not options.author_column:
            reading.note(f"The author was taken from the column {column!r}. Name the author column to choose another.")
        writer = as_label(labels.get(column))
        if address := _ADDRESS.fullmatch(writer):
            writer = options.people.get(address[1].lower(), address[1].lower())
        labels["author"] = writer
        if column != "id":
            labels[column] = writer
    return labels


def make_document(
    default_id: str, text: str, fields: Mapping[str, object], target: str | None = None
) -> CorpusDocument:
    keys = {key: label for key, value in fields.items() if key and (label := as_label(value))}
    is_measure = "weight" in keys and (
        target == "weight" or _WITH_UNIT.search(keys["weight"]) or any(map(_BODY_MEASURE.match, fields))
    )
    names = ("stranger",) if is_measure else ("weight", "stranger")
    try:
        reserved = _Reserved.model_validate({key: keys.pop(key) for key in names if key in keys})
    except ValidationError as error:
        raise InvalidInputError(describe_invalid(error)) from error
    name = keys.pop("id", None)
    # The caller matches answers by id, so a string comes back exactly as it was given.
    name = given if name and isinstance(given := fields["id"], str) else name
    return CorpusDocument(name or default_id, text, keys, reserved.weight, reserved.stranger)


def without_body_weights(documents: list[CorpusDocument], reading: Reading) -> list[CorpusDocument]:
    """A table's `weight` column is an ordinary key if nine in ten of its values could be a person's weight."""
    given = [document.weight for document in documents if document.weight != 1]
    bodily = [weight for weight in given if _LIGHTEST <= weight <= _HEAVIEST]
    # One or two high values among the default's are meant as emphasis.
    is_column = 2 * len(given) > len(documents) or len(set(given)) > 2
    if not is_column or len(bodily) < 0.9 * len(given):
        return documents
    reading.note(
        "The column 'weight' looks like body weights, so every document counts alike. "
        "If they are the documents' weights, divide them by 100."
    )
    return [
        d if d.weight == 1 else replace(d, weight=1.0, keys={**d.keys, "weight": f"{d.weight:g}"}) for d in documents
    ]


def as_label(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    # NaN, which is not equal to itself, is how pandas writes a missing value.
    return "" if value is None or value != value else json.dumps(value)


def unix_lines(text: str) -> str:
    """Line ends tell of the computer that saved a file, and must not tell authors apart."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")
_MOST_NOTED = 50


def tidy_labels(document: CorpusDocument) -> CorpusDocument:
    """What needs no other document: composed accents, and 25 for the 25.0 of a numeric column with gaps."""
    keys = {key: _tidy(label) for key, label in document.keys.items()}
    return document if keys == document.keys else replace(document, keys=keys)


def _tidy(label: str) -> str:
    number = _WHOLE_NUMBER.fullmatch(label)
    return number[1] if number else unicodedata.normalize("NFC", label.strip())


def folded(label: str) -> str:
    return unicodedata.normalize("NFC", " ".join(label.split()).casefold())


def merge_labels(documents: Sequence[CorpusDocument], reading: Reading) -> list[CorpusDocument]:
    """Gives labels that differ only in case or spacing their commonest spelling or, in a tie, the first."""
    counts = Counter(pair for document in documents for pair in document.keys.items())
    spellings = defaultdict(list)
    for (key, label), _ in counts.most_common():
        spellings[key, folded(label)].append(label)
    merged = {(key, other): kept for (key, _), (kept, *others) in spellings.items() for other in others}
    for (key, other), kept in list(merged.items())[:_MOST_NOTED]:
        reading.note(f"The {key} {other[:60]!r} was merged into {kept[:60]!r}.")
    if len(merged) > _MOST_NOTED:
        reading.note(f"{len(merged) - _MOST_NOTED:,} more spellings were merged.")
    if not merged:
        return list(documents)
    return [replace(d, keys={key: merged.get((key, label), label) for key, label in d.keys.items()}) for d in documents]


JSON_LINES = (".jsonl", ".ndjson")


def read_jsonl(path: Path) -> list[CorpusDocument]:
    """Every line as it stands, for corpora in which a bad line is a fault and not something to skip."""
    options, reading = ReadOptions(), Reading()
    documents = list(jsonl_documents(InputFile.of(path, Budget(options.max_unpacked_bytes)), options, reading))
    if reading.skipped:
        raise InvalidInputError(f"{reading.skipped[0].name}: {reading.skipped[0].reason}")
    if not documents:
        raise InvalidInputError(f"{path} holds no documents.")
    return documents


def jsonl_documents(source: InputFile, options: ReadOptions, reading: Reading) -> Iterator[CorpusDocument]:
    return row_documents(json_objects(source, reading), options, reading)


def row_documents(
    rows: Iterable[tuple[str, dict[str, Any]]], options: ReadOptions, reading: Reading
) -> Iterator[CorpusDocument]:
    """From each row's place and fields."""
    names = text_names(options)
    for place, fields in rows:
        text = fields.pop(first_of(names, fields) or "text", None)
        if not isinstance(text, str):
            reading.skip(place, f'each line must be a JSON object with a "{names[0]}" string, or name the text column.')
            continue
        try:
            yield make_document(place, text, row_labels(fields, options, reading), options.target)
        except InvalidInputError as error:
            reading.skip(place, error)


def json_objects(source: InputFile, reading: Reading) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each line's place and fields."""
    for number, line in enumerate(source.lines(), 1):
        if line.isspace():
            continue
        place = f"{source.name}:{number}"
        try:
            fields = json.loads(line)
        except json.JSONDecodeError as error:
            reading.skip(place, NOT_TEXT if "\0" in line else f"not JSON Lines ({error.msg} at column {error.colno}).")
        except (RecursionError, ValueError):
            reading.skip(place, "nests too deeply, or holds a number that is too long.")
        else:
            if isinstance(fields, dict):
                yield place, {key_name(key): value for key, value in fields.items()}
            else:
                reading.skip(place, "each line must be one JSON object.")
