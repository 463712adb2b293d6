"""Request bodies, and the responses that exist only over HTTP."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from whowrote.analysis.answers import Extraction, Prediction, ProfileResponse
from whowrote.analysis.profile.question import ProfileQuestion
from whowrote.analysis.question import TOP_FEATURES, Options, TopFeatures, allow_null
from whowrote.errors import WhowroteError
from whowrote.evidence.recording import EvidenceForm
from whowrote.server.problem_details import Problem, problem_of

EXAMPLE_TEXT = (
    "We took the train up to Leeds on Saturday, and it rained the whole way. My mum had packed far too many "
    "sandwiches, so we shared them with the couple opposite whilst the guard apologised for the delay."
)
_MOST_REJECTED = 10_000
_EXAMPLE_DOCUMENTS = [{"id": "letter-1", "text": EXAMPLE_TEXT}]
DocumentId = Annotated[str, Field(max_length=1000)] | int
UseCache = Annotated[bool, Field(description="False keeps the text's feature counts out of the cache.")]
Evidence = Annotated[
    EvidenceForm | None,
    Field(description="In place of the plain answer: a JSON `record`, an HTML `report` or a CASE/UCO bundle (`case`)."),
]


def with_example(body: dict[str, Any]) -> ConfigDict:
    def extend(schema: dict[str, Any]) -> None:
        allow_null(schema)
        schema["examples"] = [body]

    return ConfigDict(json_schema_extra=extend)


class Content(Options):
    text: str | None = Field(None, description="Send this or `texts`.")
    texts: list[str] | None = Field(None, description="Many short pieces by one writer, in any order.")

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise ValueError("Send either `text` or `texts`")
        return self

    @property
    def content(self) -> str | list[str]:
        return self.texts or self.text or ""


class Document(Content):
    id: DocumentId = Field(examples=["letter-1"])


@dataclass(frozen=True)
class Rejected:
    """Stands in for an invalid document, so that the rest of its batch is still answered."""

    id: DocumentId | None
    error: ValidationError | WhowroteError


def _or_rejected(data: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return data if isinstance(data, Rejected) else validate(data)
    except ValidationError as error:
        has_id = isinstance(data, dict) and all(fault["loc"][:1] != ("id",) for fault in error.errors())
        return Rejected(data.get("id") if has_id else None, error)


def _few_rejected(data: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    """A slice at a time, because a job may have any number of documents, and each fault takes time and memory."""
    if not isinstance(data, list):
        return validate(data)
    documents, rejected = [], 0
    for start in range(0, len(data), _MOST_REJECTED):
        documents += (checked := validate(data[start : start + _MOST_REJECTED]))
        if (rejected := rejected + sum(isinstance(each, Rejected) for each in checked)) > _MOST_REJECTED:
            at, first = next((at, each) for at, each in enumerate(documents) if isinstance(each, Rejected))
            cause = problem_of(first.error).detail.removesuffix(".")
            raise ValueError(f"More than {_MOST_REJECTED:,} are invalid. The first is at index {at}: {cause}")
    return documents


Documents = Annotated[
    list[Annotated[Document, WrapValidator(_or_rejected)]],
    WrapValidator(_few_rejected),
    Field(description="An invalid document gets an `error` in its place, and does not fail the others."),
]


class ProfileOptions(ProfileQuestion):
    cache: UseCache = True


class ProfileRequest(ProfileOptions, Content):
    model_config = with_example({"text": EXAMPLE_TEXT})

    evidence: Evidence = None


class BatchRequest(ProfileOptions):
    model_config = with_example({"documents": _EXAMPLE_DOCUMENTS, "traits": ["gender", "age"]})

    documents: Documents


class PredictRequest(Options):
    model_config = with_example({"documents": _EXAMPLE_DOCUMENTS, "top_features": 3})

    documents: Documents
    top_features: TopFeatures = TOP_FEATURES
    cache: UseCache = True


class ModelPath(BaseModel):
    ref: str = Field(description="`name`, `name@alias` or `name@version`.", examples=["gender-en-modern-svm"])


class ProfileResult(ProfileResponse):
    id: DocumentId


class PredictionResult(Extraction, Prediction):
    id: DocumentId


class FailedResult(BaseModel):
    id: DocumentId | None = Field(description="Null if the document had no valid id.")
    error: Problem


class BatchResponse(BaseModel):
    results: list[ProfileResult | FailedResult] = Field(description="In the order of `documents`.")


class PredictResponse(BaseModel):
    results: list[PredictionResult | FailedResult] = Field(description="In the order of `documents`.")


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class Readiness(BaseModel):
    status: Literal["ok", "degraded"] = Field(description="`degraded` still answers, without the cache.")
    models: int = Field(description="Bundled models loaded.")
    cache: Literal["ok", "unreachable"]
