"""What is written down about a job, and what its owner is shown."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field

from whowrote.analysis.answers import Register
from whowrote.analysis.linking.question import LinkQuestion
from whowrote.analysis.profile.question import ProfileQuestion
from whowrote.analysis.question import TopFeatures, pinned_reference
from whowrote.analysis.registry import Registry
from whowrote.server.problem_details import Limit, problem

Kind = Literal["training", "scoring", "evaluation", "linking"]
Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]
ResultFormat = Literal["jsonl", "csv"]


class Failure(BaseModel):
    """Why a job or one of its documents failed, with the members of an RFC 9457 problem."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    errors: list[dict[str, str]] = Field([], description="Each `field` at fault, and its `cause`.")
    limit: Limit | None = Field(default=None, exclude_if=lambda limit: limit is None)


def failure(status: int, detail: str, field: str | None = None) -> Failure:
    return Failure(**problem(status, detail, [(field, detail)] if field else []).model_dump())


class Upload(BaseModel):
    """How to read the corpus. `is_entries` marks what the service wrote from JSON, which needs no corpus reader."""

    file_name: str
    text_column: str | None = None
    author_column: str | None = None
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


class Scoring(ProfileQuestion):
    """A profile of each document, or one `model`'s prediction. `bundled` has the versions that a profile may use."""

    kind: Literal["scoring"] = "scoring"
    format: ResultFormat = "jsonl"
    model: str | None = None
    register_: Register | None = Field(default=None, alias="text_register")
    top_features: TopFeatures = 0
    bundled: dict[str, str] = Field(default_factory=dict)
    pool_by: Literal["author"] | None = None
    has_metadata: bool = False

    def pinned(self, registry: Registry) -> Self:
        if self.model is not None:
            return self.model_copy(update={"model": pinned_reference(registry.get(self.model))})
        bundled = {name: registry.get(name).version for name in registry.bundled_names if name.endswith(self.method)}
        return super().pinned(registry).model_copy(update={"bundled": bundled})


class LinkingWork(LinkQuestion):
    kind: Literal["linking"] = "linking"


Work = Training | Evaluating | Scoring | LinkingWork


class Submission(BaseModel):
    work: Annotated[Work, Field(discriminator="kind")]
    upload: Upload
    callback_url: str | None = None
    request_sha256: str | None = Field(default=None, description="Of a request that had an idempotency key.")

    @property
    def models(self) -> list[str]:
        """The stored versions that the work needs, each as `name@version`."""
        if isinstance(self.work, Scoring):
            return [self.work.model] if self.work.model else [*self.work.models.values()]
        return [self.work.model] if isinstance(self.work, Evaluating) else []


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
    step: str | None = Field(None, description="What a running job is doing, or why a queued one has to wait.")
    model: str | None = Field(None, description="The name being trained, or the model being applied.")
    created_at: datetime
    ended_at: datetime | None = None
    expires_at: datetime | None = Field(None, description="When the record and its result are deleted.")
    result: dict[str, Any] | None = Field(
        None,
        description="Of training: `name`, `version`, `is_default`, `accuracy`, `majority_baseline` and `warnings`. "
        "Of scoring: `documents`, `failed` and `format`. Of an evaluation: the scores. Of a linking: how many accounts "
        "were `compared` and `left_out`, how many `pairs` and `groups` there are, and `warnings`. Each has `reading`, "
        "which lists the files that were skipped and what was removed from the others.",
    )
    error: Failure | None = None


class JobList(BaseModel):
    jobs: list[Job] = Field(description="Newest first.")
