"""The record of one analysis: what was asked of which model, about which bytes, and what it answered.

To change this format: raise `FORMAT_VERSION`, and keep reading every earlier one.
"""

import json
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from whowrote.analysis.question import Kind
from whowrote.learning.card import Bin, Scores, Source
from whowrote.text.text import text_sha256

FORMAT_VERSION = 2
Role = Literal["questioned", "known", "reference"]


def _is_none(value: object) -> bool:
    """A field that format 1 lacks is left out when it is unset, so that its records are rendered as they were."""
    return value is None


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid")


class RecordedInput(_Part):
    """One text, and where it came from."""

    role: Role
    origin: Literal["text", "file", "corpus"] = Field(description="`text` was sent as a string.")
    name: str | int | None = Field(default=None, description="The file's name or the document's id.")
    sha256: str | None = Field(description="Of the file's bytes, or the string's UTF-8. Null within a corpus.")
    text_sha256: str = Field(description="Of the text that was analysed, in UTF-8.")
    characters: int
    removed: list[str] = Field(default=[], description="What the file held that is not the writer's prose.")
    document: int | None = Field(default=None, description="Which questioned document it is, or is a piece of.")
    is_piece: bool = False
    candidate: str | None = Field(default=None, description="Whose known or reference text it is.")
    group: str | None = None


class RecordedCorpus(_Part):
    """The corpus that the known or the reference texts were read from."""

    name: str
    files: dict[str, str] = Field(description="The SHA-256 of each file's bytes, by name.")
    text_column: str | None
    author_column: str | None = Field(default=None, exclude_if=_is_none)
    people: dict[str, str]
    author: str | None = Field(description="The one author whose texts were taken.")
    without: str | None = Field(default=None, exclude_if=_is_none, description="The author who is no reference writer.")
    notes: list[str] = Field(description="What reading it skipped and removed.")


class RecordedValidation(_Part):
    method: str
    groups: int
    overall: Scores
    by_length: list[Scores]
    reliability: list[Bin]
    beats_baseline: bool | None = Field(default=None, exclude_if=_is_none)


class RecordedModel(_Part):
    name: str
    version: str
    sha256: str = Field(
        description="Of its `arrays.safetensors`. For attribution, of the method's version, the parameters and the "
        "known texts, from which it is fitted."
    )
    target: str | None = None
    priors: dict[str, float] = {}
    data: list[Source] = []
    limits: list[str] = []
    validation: RecordedValidation | None = None


class EvidenceRecord(_Part):
    format: Literal["whowrote-evidence"] = "whowrote-evidence"
    format_version: int = FORMAT_VERSION
    kind: Kind
    question: str
    created_at: str = Field(description="UTC.", examples=["2026-03-01T09:30:00Z"])
    software: dict[str, str] = Field(description="Versions, by package.")
    parameters: dict[str, Any]
    inputs: list[RecordedInput]
    corpus: RecordedCorpus | None
    reference_corpus: RecordedCorpus | None = Field(default=None, exclude_if=_is_none)
    skipped: list[str] = Field(description="Each input that could not be used, with the cause.")
    models: list[RecordedModel]
    result: dict[str, Any] = Field(description="The plain answer, less any extracted text and failed document.")
    sha256: str = Field(default="", description="Of the rest of the record. A checksum, not a signature.")

    def reference_files(self) -> dict[str, str]:
        """Those of the reference corpus, unless it is the known one."""
        files = self.reference_corpus.files if self.reference_corpus else {}
        return {} if self.corpus and self.corpus.files == files else files

    def sealed(self) -> Self:
        return self.model_copy(update={"sha256": checksum(self.model_dump(mode="json"))})


def checksum(stored: dict[str, Any]) -> str:
    """Of a record as it is stored, so that a field added later leaves old records as they are."""
    return digest({key: value for key, value in stored.items() if key != "sha256"})


def digest(data: Any) -> str:
    """The same after a tool has sorted the keys, or written 1.0 as 1."""
    plain = json.loads(json.dumps(data), parse_int=float)
    return text_sha256(json.dumps(plain, sort_keys=True, separators=(",", ":")))
