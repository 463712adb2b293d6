"""Everything that decides how a model is trained."""

from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from whowrote.features.extractor import FeatureSpec
from whowrote.learning.learners.kinds import LearnerName
from whowrote.validation import Input


def _is_unset(value: object) -> bool:
    """Options that are seldom used are left out of a stored recipe, and so out of its version."""
    return not value


class LearnerSpec(Input):
    """The SVM reads tf-idf. The other learners read a table of counts per 100 words."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    kind: LearnerName = "svm"
    loss: Literal["least_squares", "squared_hinge"] = Field(
        "least_squares", description="Least squares suits many labels with few texts each, as in attribution."
    )
    c: float = Field(15.0, gt=0, description="The cost of a margin error. Lower is more regularised.")
    idf_power: float = Field(0.5, ge=0, le=2, description="0 ignores rarity; 1 is the usual idf.")
    ratio_power: float = Field(
        0.0, ge=0, le=3, description="Favour features by this power of their naive Bayes log-count ratio."
    )
    topics: int = Field(
        0, ge=0, le=1000, description="Latent components of the first block, folded back into its weights."
    )
    balance: bool = Field(False, description="Give every label the same total weight in the fit.")
    stack: bool = Field(
        False, description="Let labels borrow from each other's scores, as ordered ones like age bands can."
    )
    ordered: bool = Field(
        False,
        exclude_if=_is_unset,
        description="The labels are steps of a scale, in the order of their names. An SVM then learns each step.",
    )
    max_columns: int = Field(1000, ge=1, le=20_000, description="Trees and Delta use the most widespread features.")
    min_leaf: int = Field(2, ge=1, description="The fewest segments in a leaf of C4.5 or a forest.")
    confidence: float = Field(0.25, gt=0, le=0.5, description="C4.5 prunes more when this is lower.")
    trees: int = Field(100, ge=1, le=2000, description="The size of a forest.")
    rounds: int = Field(10, ge=1, le=2000, description="The number of tests in a LADTree.")


class SelectorSpec(Input):
    """Keep the features that best tell each label from the rest."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    method: Literal["rd", "zeta", "iota", "cov"] = "rd"
    top: int = Field(2000, ge=1)
    chunks: int = Field(20, ge=2, le=200, description="Pool a label's segments into this many, for stable rates.")


class SearchSpec(Input):
    """Try every pair, and keep the most accurate. An empty list keeps the recipe's own value."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    segment_words: list[Annotated[int, Field(ge=20)]] = Field([])
    c: list[Annotated[float, Field(gt=0)]] = Field([])


class GenreSpec(Input):
    """Calibrate one genre apart from the corpus's others, which need no labels."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    main: str = Field(description="A value of the corpus's `genre` key.")
    transfer: float = Field(
        1.0, gt=0, le=1, description="Outside the main genre, raise a leading label's odds to this power."
    )


class AcrossGenres(Input):
    """Learn from the values of the corpus's `genre` key alike, and calibrate for each and for a new one."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    declined: list[str] = Field([], description="Genres whose texts do not show the label. The model abstains on them.")
    without_names: bool = Field(False, description="Leave out words that are mostly proper names.")
    own_learners: dict[str, LearnerSpec] = Field(
        {}, description="Genres that get a model of their own, which learns from them alone and does read names."
    )


class VerifierSpec(Input):
    """What a verifier compares texts with. Its methods' weights are learnt."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    population: str | None = Field(
        None,
        min_length=1,
        max_length=200,
        description="Who the corpus's writers are, as answers will name them. By default, the corpus's name.",
        examples=["staff who write to the help desk"],
    )
    lambdag: bool = Field(True, description="Use LambdaG, for which the model holds masked sentences of the corpus.")
    cohort: int = Field(80, ge=4, le=500, description="The most reference vectors to keep.")
    pool: int = Field(1, ge=1, description="How many authors a reference vector averages.")


class Recipe(Input):
    """How to turn a corpus into a model."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    target: str = Field(min_length=1, description="The corpus key to predict.")
    task: Literal["classification", "verification"] = Field(
        "classification", description="A verifier tells whether two texts by anyone like its authors have one writer."
    )
    group_by: str | None = Field(
        None,
        description="Documents that share this key stay in one fold. By default `author`, or when that is "
        "the target, `work`, then `thread`, then `id`.",
    )
    folds: int = Field(5, ge=2, le=20)
    max_segments: int = Field(50, ge=1, description="Train on at most this many, spread over a document.")
    genre: GenreSpec | None = None
    genres: AcrossGenres | None = Field(None, exclude_if=_is_unset)
    equal_priors: bool = Field(
        False, exclude_if=_is_unset, description="Assume that the labels are equally common, whatever the corpus has."
    )
    open_set: bool | None = Field(
        None,
        exclude_if=lambda value: value is None,
        description="Allow for a writer who has none of the labels. True by default for `author`.",
    )
    none_prior: float | None = Field(
        None,
        gt=0,
        lt=1,
        exclude_if=_is_unset,
        description="Allow for a writer who has none of the labels, with this probability before the text is read.",
    )
    features: FeatureSpec = FeatureSpec()
    selector: SelectorSpec | None = None
    learner: LearnerSpec = LearnerSpec()
    combine: Literal["mean", "vote"] = Field("mean", description="How a long text's segments give one answer.")
    search: SearchSpec | None = None
    verifier: VerifierSpec | None = None

    @model_validator(mode="before")
    @classmethod
    def _verifiers_are_of_authors(cls, given: object) -> object:
        is_verifier = isinstance(given, dict) and given.get("task") == "verification"
        return {"target": "author"} | given if isinstance(given, dict) and is_verifier else given

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if self.task == "verification":
            has_learner = self.learner != LearnerSpec() or self.combine != "mean"
            if has_learner or self.selector or self.search or self.genre or self.genres or self.features.has_measures:
                raise ValueError("a verifier reads counted features, and takes no learner, selector, search or genre")
        elif self.verifier:
            raise ValueError("`verifier` needs the task to be verification")
        is_svm = self.learner.kind == "svm"
        if self.learner.stack and not (is_svm and self.combine == "mean" and not self.features.has_measures):
            raise ValueError("stack needs an SVM on counts, with segments combined by their mean")
        if self.genres and (self.genre or self.search or self.learner.stack or self.combine != "mean"):
            raise ValueError("genres cannot be combined with genre, search, stack or votes")
        if self.learner.ordered and (self.none_prior or self.open_set or not is_svm):
            raise ValueError("ordered labels need an SVM, and no none_prior or open_set")
        if self.search and self.search.c and not is_svm:
            raise ValueError("only an SVM has a C to search")
        return self
