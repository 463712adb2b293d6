"""What every question shares. One declares its options once, and its answerer is the only way to an answer."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, ValidationError, model_validator

from whowrote.analysis.registry import Registry
from whowrote.errors import invalid_input
from whowrote.learning.recipe import Recipe
from whowrote.validation import Input

TOP_FEATURES = 10

Kind = Literal["profile", "attribution", "verification"]
# One text, or many pieces by one writer.
Writing = str | Sequence[str]
TopFeatures = Annotated[int, Field(ge=0, le=1000, description="How many to list. 0 skips the explanation.")]
LANGUAGE_TAG = "^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,5}$"


def primary_language(tag: str) -> str:
    return tag.replace("_", "-").partition("-")[0].lower()


LanguageTag = Annotated[str, Field(pattern=LANGUAGE_TAG), AfterValidator(primary_language)]


def allow_null(schema: dict[str, Any]) -> None:
    for name, field in schema["properties"].items():
        if name not in schema.get("required", ()) and {"type": "null"} not in field.get("anyOf", ()):
            notes = {key: field.pop(key) for key in ("title", "description", "default") if key in field}
            schema["properties"][name] = {"anyOf": [field, {"type": "null"}], **notes}


class Options(Input):
    model_config = ConfigDict(
        extra="forbid", strict=True, allow_inf_nan=False, json_schema_extra=allow_null, serialize_by_alias=True
    )

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: Any) -> Any:
        if not isinstance(data, dict) or None not in data.values():
            return data
        known = {field.alias or name for name, field in cls.model_fields.items()}
        return {key: value for key, value in data.items() if value is not None or key not in known}

    @classmethod
    def of(cls, **given: Any) -> Self:
        """From a command's or a function's arguments, where a tuple may stand for a list and None for the default."""
        try:
            return cls.model_validate(given, strict=False)
        except ValidationError as error:
            raise invalid_input(error) from None


class Question(Options):
    """Its fields are a request's options and an evidence record's `parameters`."""

    record_kind: ClassVar[Kind]

    @property
    def wording(self) -> str:
        raise NotImplementedError

    def pinned(self, registry: Registry) -> Self:
        """The same question, with each model named by the version that its reference means now."""
        return self


def recipe_of(keys: Mapping[str, Any]) -> Recipe:
    """From only the keys that were given, because the others get their defaults by the task."""
    try:
        return Recipe.model_validate({key: value for key, value in keys.items() if value is not None})
    except ValidationError as error:
        raise invalid_input(error, "recipe") from None


def pinned_reference(model: Any) -> str:
    return f"{model.name}@{model.version}"


def characters_of(content: Writing) -> int:
    """Pieces are joined by one character each."""
    return len(content) if isinstance(content, str) else sum(map(len, content)) + len(content) - 1
