"""The requests that start a job, and those that ask after one."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from whowrote.analysis.profile.question import TRAITS
from whowrote.analysis.question import Options, TopFeatures
from whowrote.analysis.training import TrainingOptions
from whowrote.api.schemas.common import (
    EXAMPLE_TEXT,
    BatchDocument,
    DocumentId,
    DocumentsOf,
    ProfileOptions,
    with_example,
)
from whowrote.jobs.records import ResultFormat, Status
from whowrote.jobs.store import ID_PATTERN

_EXAMPLE_DOCUMENTS = [{"id": "letter-1", "text": EXAMPLE_TEXT, "author": "Ash", "gender": "female"}]
_EXAMPLE_ID = "01a2b3c4d5e69f8e7d6c5b4a39281706"


class LabelledDocument(Options):
    """Every other key is a label, such as `author`, `gender` or `thread`."""

    model_config = ConfigDict(extra="allow")

    id: DocumentId | None = Field(None, description="By default, its place in the list.")
    text: str


class TrainingRequest(TrainingOptions):
    model_config = with_example({"documents": _EXAMPLE_DOCUMENTS, "target": "author"})

    documents: list[LabelledDocument] = Field(min_length=1)


class EvaluationOptions(Options):
    target: str | None = Field(None, description="The key that holds the true label. By default, the model's.")


class EvaluationRequest(EvaluationOptions):
    model_config = with_example({"documents": _EXAMPLE_DOCUMENTS})

    documents: list[LabelledDocument] = Field(min_length=1)


class ScoringOptions(ProfileOptions):
    format: ResultFormat = "jsonl"
    model: str | None = Field(None, description="Apply this one model, in place of a profile.")
    pool_by: Literal["author"] | None = Field(None, description="One answer for all the documents of each `author`.")
    top_features: TopFeatures = 0

    @model_validator(mode="after")
    def _is_one_or_the_other(self) -> Self:
        # By value, because a generated client sends the defaults.
        has_options = self.models or self.language or self.register_ or self.priors
        if self.model is not None and (has_options or self.method != "svm" or self.traits != list(TRAITS)):
            raise ValueError("`model` cannot be combined with a profile's options, such as `traits` or `priors`")
        return self


class ScoringDocument(BatchDocument):
    author: str | None = Field(None, max_length=1000, description="For `pool_by`.")


class ScoringRequest(ScoringOptions):
    model_config = with_example({"documents": [{"id": "letter-1", "text": EXAMPLE_TEXT}], "format": "csv"})

    documents: DocumentsOf[ScoringDocument] = Field(min_length=1)


class ReadingOptions(Options):
    """What a form may say about its file."""

    text_column: str | None = Field(None, description="The column or key that holds the text.")
    author_column: str | None = Field(None, description="The column or key that names the writer.")
    people: dict[str, str] = Field(default_factory=dict, description="For mail, from each address to its person.")


class JobHeaders(BaseModel):
    idempotency_key: str = Field(
        default_factory=str,
        alias="Idempotency-Key",
        description="The same request with the same key returns the first one's job, for as long as that is kept.",
    )
    callback_url: str = Field(
        default_factory=str,
        alias="Callback-Url",
        description="Gets a signed POST when the job ends. It must be one of WHOWROTE_CALLBACK_URLS.",
    )


class NewModelPath(BaseModel):
    name: str = Field(description="Lower-case letters, digits, `-` and `_`.", examples=["suspects"])


class JobPath(BaseModel):
    id: str = Field(examples=[_EXAMPLE_ID])


class JobQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    status: Status | None = None
    limit: int = Field(100, ge=1, le=1000)
    before: str | None = Field(None, pattern=f"^{ID_PATTERN}$", description="Only jobs older than this one.")
