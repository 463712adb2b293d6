"""Answers, as the API and the command line give them."""

from dataclasses import dataclass
from functools import partial
from operator import is_
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from whowrote.features.family import Kind
from whowrote.learning.card import AppliedValidation, ModelId

Reason = Literal[
    "too_short",
    "unsupported_language",
    "no_model",
    "unknown_author",
    "other_nationality",
    "out_of_domain",
    "several_writers",
]
Method = Literal["svm", "tree", "rd"]
Register = Literal["modern", "literary"]
Trait = Literal["author", "nationality", "gender", "age"]


# Not a pydantic model, because a profile has dozens and they need no validation.
@dataclass(slots=True)
class Feature:
    """One term of a score. For a linear model, `contribution = value * weight`."""

    family: Annotated[str, Field(examples=["word"])]
    feature: Annotated[str, Field(examples=["whilst"])]
    value: Annotated[
        float,
        Field(
            description="Averaged over segments: tf-idf for an SVM, and the count per 100 words for trees and Delta.",
            examples=[0.09],
        ),
    ]
    weight: Annotated[float | None, Field(description="Null for trees and Delta.", examples=[2.0])]
    contribution: Annotated[float, Field(description="Positive for the label, negative against it.", examples=[0.18])]
    spans: Annotated[
        list[list[int]],
        Field(
            description="Up to 20 `[start, end)` in code points of the text as sent. With `texts`, a third "
            "number is the piece's index.",
            examples=[[[14, 20]]],
        ),
    ]
    distance: Annotated[float | None, Field(description="For Delta, its share of the distance to the label.")] = None
    notes: Annotated[list[str] | None, Field(description="For a spelling error, the suggestion at each span.")] = None
    kind: Annotated[
        Kind | None,
        Field(
            description="`topic` if it holds a content word or a part of one. Null only in results of release 0.1.0."
        ),
    ] = None


class Step(BaseModel):
    """One test of a tree, as a segment met it."""

    family: str = Field(examples=["word"])
    feature: str = Field(examples=["whilst"])
    is_rate: bool = Field(description="Whether `value` and `threshold` are counts per 100 words.")
    value: float
    threshold: float
    is_above: bool = Field(description="True for more than the threshold, and false for at most that.")
    change: float = Field(description="What the test added to the label's score.")


class Vote(BaseModel):
    """One segment's choice. `base` + the listed contributions + `rest` = its own `score`."""

    spans: list[list[int]] = Field(description="Where the segment is; with `texts`, the piece that it begins in.")
    label: str | None = Field(description="Null for none of the model's authors.")
    score: float
    base: float
    rest: float
    features: list[Feature]


class Prediction(BaseModel):
    """An answer or an abstention. `base` + the listed contributions + `rest` = `score`."""

    status: Literal["ok", "abstained"]
    reason: Reason | None = None
    detail: str | None = Field(default=None, description="Why it abstained, and what to do.")
    label: str | None = Field(default=None, description="The most probable label.", examples=["GB"])
    probabilities: dict[str, float] = Field(
        default_factory=dict,
        json_schema_extra={"default": {}},
        description="Calibrated for the text's length, most probable first. If there is a `none_probability`, "
        "given that the writer has one of these labels.",
        examples=[{"GB": 0.71, "IE": 0.12, "AU": 0.07, "NZ": 0.05, "CA": 0.03, "US": 0.02}],
    )
    none_probability: float | None = Field(
        default=None, description="That the writer is none of the model's authors, or from none of its countries."
    )
    score: float | None = Field(default=None, description="The label's score before calibration.")
    base: float | None = Field(default=None, description="The score of a text with no features.")
    rest: float | None = Field(default=None, description="The sum of the contributions that are not listed.")
    features: list[Feature] = Field(
        default_factory=list, json_schema_extra={"default": []}, description="The strongest for and against the label."
    )
    path: list[str] | None = Field(
        default=None,
        description="For trees, the tests that the most typical segment met. In a forest, those of one tree.",
    )
    steps: list[Step] | None = Field(default=None, description="The tests of `path`, as fields.")
    distance: float | None = Field(default=None, description="For Delta, the distance to the label.")
    votes: list[Vote] | None = Field(
        default=None, description="If segments vote, each one's choice. `score` is then the label's share of them."
    )
    model: ModelId | None = None
    warnings: list[str] = Field(
        default_factory=list,
        json_schema_extra={"default": []},
        description="What a reader of the answer must also know.",
    )
    validation: AppliedValidation | None = Field(default=None, description="The test that is most like this text.")


class Profile(BaseModel):
    language: str | None = Field(description="ISO 639. Null if the text is too short to tell.", examples=["en"])
    register_: Register | None = Field(alias="register", description="Null if no bundled model can read it.")
    genre: str | None = Field(
        default=None,
        description="The kind of writing that the text was taken for. Null if it is like none that was validated.",
        examples=["work-email"],
    )
    machine_written: bool | None = Field(
        default=None,
        description="Whether it reads as a language model's. False proves nothing. Null where that is not checked: "
        "only modern English of 150 words or more is.",
    )
    words: int = Field(description="Words counted, with a repeated passage counted once.", examples=[312])
    text_sha256: str = Field(description="Of the text in UTF-8; with `texts`, sorted and joined by line feeds.")
    predictions: dict[str, Prediction] = Field(description="By trait.")

    model_config = {"serialize_by_alias": True}


# Not a function of ours, because it is called for several fields of every answer in a batch.
is_none = partial(is_, None)


class Extraction(BaseModel):
    """What was read from files. These fields are absent when the request had none."""

    text: str | None = Field(default=None, exclude_if=is_none, description="One file's prose, which spans index.")
    texts: list[str] | None = Field(default=None, exclude_if=is_none, description="The prose of pooled files.")
    files: list[str] | None = Field(default=None, exclude_if=is_none, description="The file of each of `texts`.")
    removed: list[str] | None = Field(
        default=None,
        exclude_if=is_none,
        description="What was left out as not the writer's prose, after the file's name if there are several.",
    )
    skipped: list[str] | None = Field(
        default=None, exclude_if=is_none, description="Each file that could not be read, with the cause."
    )


class SenderProfile(Profile):
    sender: str
    text: str = Field(description="The sender's own messages, which spans index.")


class ProfileResponse(Extraction, Profile):
    senders: list[SenderProfile] | None = Field(
        default=None,
        exclude_if=is_none,
        description="For a chat of several people, the profile of each. The chat's own predictions then abstain.",
    )


def abstention(reason: Reason, detail: str, model: ModelId | None = None) -> Prediction:
    return Prediction(status="abstained", reason=reason, detail=detail, model=model)
