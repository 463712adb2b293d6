"""What attribution is given, and what it answers."""

from pydantic import BaseModel, Field

from whowrote.analysis.answers import Prediction
from whowrote.analysis.grounds.answer import CaseFeatures, Grounds
from whowrote.learning.card import Bin


class KnownCopy(BaseModel):
    candidate: str
    index: int = Field(description="The text's position in the candidate's list.")
    share: float = Field(description="How much of the questioned text it holds.")


class Window(BaseModel):
    """One stretch of a questioned text, answered as if it stood alone."""

    span: list[int] = Field(description="`[start, end)` in code points of the text as sent.")
    label: str | None = Field(description="Null for none of the candidates, or if the stretch cannot be read.")
    closest: str | None = Field(default=None, description="The likeliest candidate, even if `label` is null.")
    probabilities: dict[str, float]
    none_probability: float | None


class Change(BaseModel):
    """Where the closest candidate changes for long enough to suggest another hand."""

    at: int = Field(description="In code points of the text as sent. It is exact only to about half a window.")
    before: str
    after: str


class AttributionValidation(BaseModel):
    method: str
    known_words: dict[str, int] = Field(description="By candidate who was compared.")
    known_accuracy: float = Field(description="On the known texts, each left out in turn.")
    trials: int = Field(description="Questions of simulated cases, left out of a fit, that `reliability` rests on.")
    reliability: list[Bin]


class Attribution(Grounds, Prediction):
    features: CaseFeatures = Field(  # type: ignore[assignment]
        default=[], description="The strongest for and against `closest`."
    )
    closest: str | None = Field(
        default=None, description="The candidate whom the score and the grounds are about, even if nobody is named."
    )
    language: str | None = None
    also_known: list[KnownCopy] = Field(default=[], description="Known texts that hold much of the questioned one.")
    copied: list[list[int]] = Field(default=[], description="Spans that the known texts have too. They are left out.")
    windows: list[Window] | None = Field(default=None, description="With `window_words`, who wrote which part.")
    changes: list[Change] | None = Field(default=None, description="With `window_words`, where the hand changes.")
    style_score: float | None = Field(
        default=None, description="The part of `score` that comes from the learned measure of style."
    )
    validation: AttributionValidation | None = None  # type: ignore[assignment]
