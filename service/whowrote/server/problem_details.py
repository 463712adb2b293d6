"""A failure as HTTP states it, in a response, a batch or a job's record."""

from collections.abc import Iterable
from http import HTTPStatus

from pydantic import BaseModel, Field, ValidationError

from whowrote.errors import LimitError, WhowroteError, describe_invalid, invalid_fields, shown_key

PROBLEM_MEDIA_TYPE = "application/problem+json"


class Fault(BaseModel):
    field: str = Field(examples=["traits.0"])
    cause: str = Field(examples=["Input should be 'author', 'nationality', 'gender' or 'age'"])


class Limit(BaseModel):
    most: int = Field(examples=[1000000])
    unit: str = Field(examples=["characters"])


class Problem(BaseModel):
    """RFC 9457."""

    type: str = "about:blank"
    title: str = Field(examples=["Unprocessable Entity"])
    status: int = Field(examples=[422])
    detail: str
    errors: list[Fault] = []
    limit: Limit | None = Field(
        default=None, exclude_if=lambda limit: limit is None, description="The service's limit that the input is past."
    )


def problem(status: int, detail: str, faults: Iterable[tuple[str, str]] = ()) -> Problem:
    errors = [Fault(field=field, cause=cause) for field, cause in faults]
    return Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, errors=errors)


def problem_of(error: WhowroteError | ValidationError) -> Problem:
    if isinstance(error, ValidationError):
        return problem(422, describe_invalid(error), invalid_fields(error))
    # The field may be the name of a form's part, which the caller chose.
    field = error.field and ".".join(map(shown_key, error.field.split(".")))
    found = problem(error.status, str(error), [(field, str(error))] if field else [])
    if isinstance(error, LimitError) and error.limit:
        found.limit = Limit(most=error.limit[0], unit=error.limit[1])
    return found
