"""The answer to whether two texts have one writer."""

from typing import Literal

from pydantic import BaseModel, Field

from whowrote.analysis.answers import Reason
from whowrote.analysis.grounds.answer import CaseFeatures, Grounds
from whowrote.learning.card import ModelId, VerifierValidation

Side = Literal["known", "questioned"]


class Propositions(BaseModel):
    """The ratio is how much more probable the evidence is under `same` than under `different`."""

    same: str
    different: str


class MethodShare(BaseModel):
    """`base` + the methods' contributions = `score`."""

    method: Literal["similarity", "style", "impostors", "lambdag"]
    description: str
    value: float = Field(description="The method's own score, which is no likelihood ratio.")
    weight: float = Field(description="Its calibrated weight, for these amounts of text.")
    contribution: float = Field(description="`value` times `weight`.")


class WeighedPassage(BaseModel):
    """A sentence of the questioned text."""

    span: list[int] = Field(
        description="`[start, end)` in code points of the text as sent. With pieces, a third number is the index.",
        examples=[[0, 64]],
    )
    contribution: float = Field(description="Its share of `score`: positive for one writer, negative for two.")


class _Ratio(BaseModel):
    status: Literal["ok", "abstained"]
    reason: Reason | None = None
    detail: str | None = Field(default=None, description="Why it abstained, and what to do.")
    cause: Literal["not_prose", "no_population"] | None = Field(
        default=None, description="For `out_of_domain`: a side is not prose, or no population is of the texts' genre."
    )
    side: Side | None = Field(default=None, description="The side that it abstained for, if it was one alone.")
    log10_lr: float | None = Field(default=None, description="Positive for one writer, negative for two.")
    verbal: str | None = Field(default=None, examples=["moderate support for the same writer"])
    bounded: bool = Field(default=False, description="Whether `score` lay beyond what the validation supports.")
    propositions: Propositions
    population: str = Field(description="The writers that the texts were compared with.")
    known_words: int = Field(description="Words counted, with a repeated passage counted once.")
    questioned_words: int = Field(description="The same, less any passage that is also in the known texts.")
    score: float | None = Field(default=None, description="`log10_lr` before it was bounded.")
    base: float | None = Field(default=None, description="The calibration's constant, for these amounts of text.")
    rest: float | None = Field(default=None, description="The sum of the contributions that are not listed.")
    methods: list[MethodShare] = []
    features: CaseFeatures = Field(
        default=[], description="The strongest for and against one writer. Spans are in the questioned text."
    )
    passages: list[WeighedPassage] = Field(default=[], description="The strongest for and against, strongest first.")
    copied: list[list[int]] = Field(
        default=[], description="Spans of the questioned text that are also in the known texts, and were left out."
    )
    warnings: list[str] = []
    validation: VerifierValidation
    model: ModelId


class Verification(Grounds, _Ratio):
    """A likelihood ratio or an abstention. `base` + the listed features' contributions + `rest` = `score`."""
