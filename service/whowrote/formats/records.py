"""A document from the fields of a table's row or a JSON object."""

import json
import re
from collections.abc import Collection, Mapping

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from whowrote.errors import InvalidInputError, describe_invalid
from whowrote.formats.reading import ReadOptions
from whowrote.learning.corpus import Document

_USUAL_TEXT_NAMES = (
    *("text", "texts", "texto", "texte", "full_text", "full text", "fulltext", "body", "content", "contents"),
    *("contenido", "message", "mensaje", "tweet", "post", "essay", "review", "comment", "document"),
)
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


def make_document(default_id: str, text: str, fields: Mapping[str, object]) -> Document:
    keys = {key: label for key, value in fields.items() if key and (label := as_label(value))}
    try:
        reserved = _Reserved.model_validate({key: keys.pop(key) for key in ("weight", "stranger") if key in keys})
    except ValidationError as error:
        raise InvalidInputError(describe_invalid(error)) from error
    name = keys.pop("id", None)
    # The caller matches answers by id, so a string comes back exactly as it was given.
    name = given if name and isinstance(given := fields["id"], str) else name
    return Document(name or default_id, text, keys, reserved.weight, reserved.stranger)


def as_label(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    # NaN, which is not equal to itself, is how pandas writes a missing value.
    return "" if value is None or value != value else json.dumps(value)


def unix_lines(text: str) -> str:
    """Line ends tell of the computer that saved a file, and must not tell authors apart."""
    return text.replace("\r\n", "\n").replace("\r", "\n")
