"""What casework adds to an answer, for a reader who must defend it."""

from dataclasses import dataclass, field, fields
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from whowrote.analysis.answers import Feature
from whowrote.languages.habits import Category


class Rates(BaseModel):
    """Uses in 1,000 words."""

    questioned: float
    known: float
    others: float | None = Field(description="Null if they were not counted, or if too few of them use it to be kept.")


class Line(BaseModel):
    """One use in its context, as it was sent."""

    before: str
    match: str
    after: str
    span: list[int] = Field(
        description="`[start, end)` of `match` in its text. With questioned pieces, a third number is the index."
    )


class KnownLine(Line):
    text_sha256: str = Field(description="Of the known text that it is in. An index would depend on their order.")


class Lines(BaseModel):
    """Up to three uses a side, spread over it."""

    questioned: list[Line]
    known: list[KnownLine]


@dataclass(slots=True)
class CaseFeature(Feature):
    """A word, a sign or a habit, with all the n-grams that come from it, or a `group` of lesser ones.

    `value` is then its number of uses in the questioned text. A verifier or recipe of the user's lists its n-grams.
    """

    rates: Rates | None = None
    lines: Lines | None = None
    members: Annotated[list[str], Field(description="Of a group, those that weigh most in its direction.")] = field(
        default_factory=list
    )


def as_case_feature(feature: Feature) -> CaseFeature:
    return CaseFeature(*(getattr(feature, each.name) for each in fields(feature)))


CaseFeatures = list[
    Annotated[CaseFeature, BeforeValidator(lambda each: as_case_feature(each) if type(each) is Feature else each)]
]


class Habit(BaseModel):
    """Something that a reader can see in the texts. It describes them, and adds nothing to the score."""

    category: Category
    habit: str = Field(examples=["cant"])
    standard: str | None = Field(description="The likely standard form of a word.", examples=["can't"])
    found_in: Literal["both", "questioned", "known"]
    rates: Rates
    writers: int | None = Field(
        description="How many of the other writers have it. Null if they were not counted, or if it is fewer than "
        "`counted.fewest_writers`."
    )
    lines: Lines


class Counted(BaseModel):
    """What the rates and the habits rest on. Of very much text, a sample is read."""

    questioned_words: int
    known_words: int
    other_words: int
    other_writers: int = Field(description="The other candidates, or writers of the reference population, or 0.")
    fewest_writers: int = Field(description="What fewer of them use is not kept: 5 in a bundled population, else 0.")
    uncounted: list[Category] = Field(
        default=[],
        exclude_if=lambda value: not value,
        description="Kinds of habit that were removed from the others' texts, so that their use of them is not known.",
    )


class StyleAlone(BaseModel):
    """The answer without the terms that come from content words. It is a check, and is not calibrated."""

    holds: bool = Field(description="Whether it still points the same way.")
    topic: float = Field(description="The part of the answer's score that comes from content words.")
    score: float = Field(description="The score without it.")
    label: str | None = Field(default=None, description="In attribution, who is then the closest candidate.")


class Grounds(BaseModel):
    """These are empty with `top_features` 0, and where the texts could not be read."""

    habits: list[Habit] = Field(default=[], description="Shared ones, then differing ones, the most telling first.")
    counted: Counted | None = None
    style_alone: StyleAlone | None = None
