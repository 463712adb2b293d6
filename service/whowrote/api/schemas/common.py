"""Request bodies, and the responses that exist only over HTTP."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)
from pydantic_core import from_json

from whowrote.analysis.answers import Extraction, Prediction, ProfileResponse, is_none
from whowrote.analysis.profile.question import ProfileQuestion
from whowrote.analysis.question import TOP_FEATURES, LanguageTag, Options, TopFeatures, allow_null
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


_METADATA_BYTES = 10_000


def _can_come_back(metadata: dict[str, Any]) -> dict[str, Any]:
    try:
        from_json(written := json.dumps(metadata, allow_nan=False, ensure_ascii=False).encode())
    except (ValueError, RecursionError):
        raise ValueError("It nests too deeply, or holds a number or character that JSON does not have") from None
    if len(written) > _METADATA_BYTES:
        raise ValueError(f"It may take {_METADATA_BYTES:,} bytes as JSON")
    return metadata


class BatchDocument(Document):
    language: LanguageTag | None = Field(None, description="In place of the request's, for this document.")
    metadata: Annotated[dict[str, Any], AfterValidator(_can_come_back)] | None = Field(
        None, description=f"Comes back untouched with the answer. Up to {_METADATA_BYTES:,} bytes."
    )


@dataclass(frozen=True)
class Rejected:
    """Stands in for an invalid document, so that the rest of its batch is still answered."""

    id: DocumentId | None
    error: ValidationError | WhowroteError
    metadata: dict[str, Any] | None = None


def _or_rejected(data: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return data if isinstance(data, Rejected) else validate(data)
    except ValidationError as error:
        faulty = {fault["loc"][:1] for fault in error.errors()}
        sound = {key: data.get(key) for key in ("id", "metadata") if isinstance(data, dict) and (key,) not in faulty}
        return Rejected(sound.get("id"), error, sound.get("metadata"))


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


_Document = TypeVar("_Document", bound=Document)
DocumentsOf = Annotated[
    list[Annotated[_Document, WrapValidator(_or_rejected)]],
    WrapValidator(_few_rejected),
    Field(description="An invalid document gets an `error` in its place, and does not fail the others."),
]
Documents = DocumentsOf[Document]


class ProfileOptions(ProfileQuestion):
    cache: UseCache = True


class ProfileRequest(ProfileOptions, Content):
    model_config = with_example({"text": EXAMPLE_TEXT})

    evidence: Evidence = None
    name: str | None = Field(
        None, max_length=1000, description="What evidence calls `text` or `texts`, such as their sender's name."
    )


class BatchRequest(ProfileOptions):
    model_config = with_example({"documents": _EXAMPLE_DOCUMENTS, "traits": ["gender", "age"]})

    documents: DocumentsOf[BatchDocument]


class PredictRequest(Options):
    model_config = with_example({"documents": _EXAMPLE_DOCUMENTS, "top_features": 3})

    documents: DocumentsOf[BatchDocument]
    top_features: TopFeatures = TOP_FEATURES
    cache: UseCache = True


class ModelPath(BaseModel):
    ref: str = Field(description="`name`, `name@alias` or `name@version`.", examples=["gender-en-modern-svm"])


class WithMetadata(BaseModel):
    metadata: dict[str, Any] | None = Field(
        default=None, exclude_if=is_none, description="The document's, if it had any."
    )


_Result = TypeVar("_Result", bound=WithMetadata)


def with_metadata(results: list[_Result], documents: Sequence[BatchDocument | Rejected]) -> list[_Result]:
    for result, document in zip(results, documents, strict=True):
        if document.metadata is not None:
            result.metadata = document.metadata
    return results


class ProfileResult(WithMetadata, ProfileResponse):
    id: DocumentId


class PredictionResult(WithMetadata, Extraction, Prediction):
    id: DocumentId


class FailedResult(WithMetadata):
    id: DocumentId | None = Field(description="Null if the document had no valid id.")
    error: Problem


class BatchResponse(BaseModel):
    results: list[ProfileResult | FailedResult] = Field(description="In the order of `documents`.")


class PredictResponse(BaseModel):
    results: list[PredictionResult | FailedResult] = Field(description="In the order of `documents`.")


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class Readiness(BaseModel):
    status: Literal["ok", "degraded"] = Field(description="`degraded` still answers with the bundled models.")
    models: int = Field(description="Bundled models loaded.")
    cache: Literal["ok", "unreachable"]
    storage: Literal["ok", "unreachable"] = Field(description="Where your own models and the jobs are kept.")
