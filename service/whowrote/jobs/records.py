"""What is written down about a job, and what its owner is shown."""

from datetime import datetime
from http import HTTPStatus
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from whowrote.analysis.answers import Method, Register, Trait
from whowrote.analysis.profile.question import TRAITS
from whowrote.errors import (
    ConflictError,
    DamagedModelError,
    LimitError,
    ModelNotFoundError,
    StorageError,
    StorageFullError,
    WhowroteError,
)

Kind = Literal["training", "scoring", "evaluation"]
Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]
ResultFormat = Literal["jsonl", "csv"]
_HTTP_STATUSES: dict[type[Exception], int] = {
    ModelNotFoundError: 404,
    ConflictError: 409,
    DamagedModelError: 409,
    LimitError: 413,
    StorageError: 503,
    StorageFullError: 507,
}


class Failure(BaseModel):
    """Why a job or one of its documents failed, with the members of an RFC 9457 problem."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    errors: list[dict[str, str]] = Field([], description="Each `field` at fault, and its `cause`.")


def failure(status: int, detail: str, field: str | None = None) -> Failure:
    errors = [{"field": field, "cause": detail}] if field else []
    return Failure(title=HTTPStatus(status).phrase, status=status, detail=detail, errors=errors)


def failure_of(error: WhowroteError) -> Failure:
    status = next((_HTTP_STATUSES[kind] for kind in type(error).__mro__ if kind in _HTTP_STATUSES), 422)
    return failure(status, str(error), error.field)


class Upload(BaseModel):
    """How to read the corpus. `is_entries` marks lines that `jobs.scoring` wrote, and need no corpus reader."""

    file_name: str
    text_column: str | None = None
    people: dict[str, str] = {}
    is_entries: bool = False


class Training(BaseModel):
    kind: Literal["training"] = "training"
    name: str
    recipe: dict[str, Any] = Field(description="Only the keys that the caller set.")
    make_default: bool = False


class Evaluating(BaseModel):
    kind: Literal["evaluation"] = "evaluation"
    model: str
    target: str


class Scoring(BaseModel):
    """Models are named as `name@version`. `bundled` has the versions that a profile may draw on."""

    kind: Literal["scoring"] = "scoring"
    format: ResultFormat = "jsonl"
    model: str | None = None
    traits: list[Trait] = list(TRAITS)
    method: Method = "svm"
    models: dict[Trait, str] = {}
    language: str | None = None
    text_register: Register | None = None
    top_features: int = 0
    bundled: dict[str, str] = {}


Work = Training | Evaluating | Scoring


class Submission(BaseModel):
    work: Annotated[Work, Field(discriminator="kind")]
    upload: Upload


class Split(BaseModel):
    """A corpus that has been cut into parts for scoring."""

    parts: int
    documents: int
    reading: dict[str, Any]


class Heartbeat(BaseModel):
    at: float
    share: float = 0
    step: str = "starting"


class Outcome(BaseModel):
    status: Literal["succeeded", "failed", "cancelled"]
    result: dict[str, Any] | None = None
    error: Failure | None = None


class Job(BaseModel):
    id: str = Field(examples=["01a2b3c4d5e69f8e7d6c5b4a39281706"])
    kind: Kind
    status: Status
    progress: float = Field(description="The share done, from 0 to 1.")
    step: str | None = Field(None, description="What a running job is doing.")
    model: str | None = Field(None, description="The name being trained, or the model being applied.")
    created_at: datetime
    ended_at: datetime | None = None
    expires_at: datetime | None = Field(None, description="When the record and its result are deleted.")
    result: dict[str, Any] | None = Field(
        None,
        description="Of training: `name`, `version`, `is_default`, `accuracy`, `majority_baseline` and `warnings`. "
        "Of scoring: `documents`, `failed` and `format`. Of an evaluation: the scores. Each has `reading`, which "
        "lists the files that were skipped and what was removed from the others.",
    )
    error: Failure | None = None


class JobList(BaseModel):
    jobs: list[Job] = Field(description="Newest first.")
