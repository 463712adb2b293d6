"""What a model says about itself."""

from typing import ClassVar

from pydantic import BaseModel, Field

# A Cllr of 1 is that of always answering a ratio of 1. The margin below it is a judgement, not a significance test.
_NEARLY_SILENT = 0.98


class Source(BaseModel):
    """A corpus that the model was trained on."""

    name: str
    documents: int
    credit: str | None = None
    terms: str | None = None


class Scores(BaseModel):
    """Results on texts of one length and genre."""

    words: int | None = Field(description="The length that texts were cropped to; null for whole texts.")
    genre: str | None = Field(description="Null for all genres together.")
    texts: int
    accuracy: float
    accuracy_interval: list[float] | None = Field(default=None, description="95%, allowing for related texts.")
    majority_baseline: float = Field(description="The accuracy of always giving the commonest label.")
    balanced_accuracy: float = Field(description="The mean of `recall`.")
    macro_f1: float | None = None
    calibration_error: float = Field(description="Expected calibration error, over ten bins.")
    recall: dict[str, float]


class AppliedValidation(BaseModel):
    """How often the model was right on other writers' texts of one genre and about one length."""

    genre: str | None = Field(
        description="`unseen` for genres that were left out of training. Null for all of the model's corpus.",
        examples=["work-email"],
    )
    words: int | None = Field(description="The texts had this many words, or somewhat more. Null for whole texts.")
    texts: int
    accuracy: float = Field(description="If the model's priors are equal, the labels weigh equally in it.")
    baseline: float = Field(description="The accuracy of always giving one label.")


class Bin(BaseModel):
    """Answers given with about the same probability."""

    confidence: float
    accuracy: float
    texts: int


class Breakdown(BaseModel):
    """The answers on whole texts."""

    beats_baseline: bool = Field(description="Whether it is more accurate than the baseline, beyond chance.")
    confusion: dict[str, dict[str, int]] = Field(description="Texts by true label, then by answer.")
    reliability: list[Bin]


class GridPoint(BaseModel):
    segment_words: int
    c: float
    accuracy: float = Field(description="The best of these flatters. `scores` allow for the choice.")


class Validation(BaseModel):
    method: str
    groups: int = Field(description="How many independent authors or works the scores rest on.")
    scores: list[Scores]
    search: list[GridPoint] = []
    breakdown: Breakdown
    stable_features: dict[str, list[str]] = Field(
        default={}, description="Among a label's ten strongest in more than half of the folds."
    )


class TippettPoint(BaseModel):
    """The shares of trials whose ratio was at least this large."""

    log10_lr: float
    same: float = Field(description="Of same-author trials.")
    different: float = Field(description="Of different-author trials.")


class TrialScores(BaseModel):
    """A verifier's results on a set of trials. An abstention counts as a ratio of 1."""

    cllr: float = Field(description="The cost of the ratios. 0 is perfect, and 1 is as good as silence.")
    cllr_min: float = Field(description="The cost after the best recalibration, in hindsight.")
    equal_error_rate: float
    auc: float
    same_author_trials: int
    different_author_trials: int


class AmountScores(TrialScores):
    """Trials with amounts of text in these ranges, each `[least, most]`."""

    known_words: list[int]
    questioned_words: list[int]


class VerifierValidation(TrialScores):
    method: str
    authors: int = Field(description="How many writers the trials rest on.")
    answered: float = Field(description="The share of trials that were not declined as unlike the population.")
    log10_lr_bound: float = Field(description="No ratio beyond this, either way, is given: the trials support no more.")
    tippett: list[TippettPoint] = Field(description="In rising order of the ratio.")
    by_amount: list[AmountScores] = []

    @property
    def beats_silence(self) -> bool:
        return self.cllr < _NEARLY_SILENT


class TopFeature(BaseModel):
    family: str
    feature: str
    weight: float


class Card(BaseModel):
    """The part of a model that describes it and has no effect on its answers."""

    task: ClassVar[str] = "classification"

    data: list[Source] = []
    validation: Validation
    limits: list[str] = []
    features_used: int | None = None
    top_features: dict[str, list[TopFeature]] = Field(description="The strongest features for each label.")

    @property
    def headline(self) -> dict[str, float]:
        """The figures that sum the model up."""
        return self.validation.scores[0].model_dump(include={"accuracy", "balanced_accuracy", "majority_baseline"})

    @property
    def fault(self) -> str | None:
        """A sentence that says so, if the model is no better than its baseline."""
        overall = self.validation.scores[0]
        if self.validation.breakdown.beats_baseline and overall.accuracy > overall.majority_baseline:
            return None
        return "It is no better than always giving the commonest label, beyond chance."


class VerifierCard(BaseModel):
    """`Card`, for a verifier."""

    task: ClassVar[str] = "verification"

    data: list[Source] = []
    population: str = Field(description="The writers that its ratios hold for.")
    validation: VerifierValidation
    limits: list[str] = []
    features_used: int | None = None

    @property
    def headline(self) -> dict[str, float]:
        return {"cllr": self.validation.cllr}

    @property
    def fault(self) -> str | None:
        if self.validation.beats_silence:
            return None
        return "On authors that it had not met, its ratios were no better than saying nothing."


AnyCard = Card | VerifierCard


class ModelId(BaseModel):
    name: str = Field(examples=["nationality-en-modern-svm"])
    version: str = Field(examples=["3f9c2a71b0de"])


class Evaluation(BaseModel):
    """How a model did, out of fold or on a test corpus."""

    model: ModelId
    target: str
    method: str
    scores: Scores
    breakdown: Breakdown
    by_length: list[Scores] = Field(description="On crops of `words` words, or test texts from that long to the next.")
    stable_features: dict[str, list[str]]
    limits: list[str]
    abstentions: dict[str, int] = Field(default={}, description="By reason.")
    unknown_labels: list[str] = Field(default=[], description="In the corpus, and not among the model's.")
    unlabelled: int = Field(default=0, description="Documents left out for want of a label.")
    trained_on: int = Field(default=0, description="Documents left out because the model was trained on them.")
