"""A question with its texts. The commands and a replay answer it, and every record is made from one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from whowrote.analysis.answers import Method, Profile, Register, Trait
from whowrote.analysis.attribution.answer import Attribution
from whowrote.analysis.attribution.attributor import Attributor
from whowrote.analysis.attribution.pieces import Known
from whowrote.analysis.profile.prediction import TOP_FEATURES
from whowrote.analysis.profile.question import TRAITS, Options, Profiler
from whowrote.analysis.registry import Registry
from whowrote.analysis.verification.answer import Verification
from whowrote.analysis.verification.comparison import DEFAULT_VERIFIER, verify
from whowrote.errors import InvalidInputError, invalid_fields
from whowrote.evidence.audit_trail import note_model
from whowrote.evidence.record import Kind, RecordedCorpus, RecordedInput, Role, text_sha256
from whowrote.formats.documents import Extracted
from whowrote.learning.data.corpus import CorpusDocument
from whowrote.learning.recipe import Recipe

SHORTEST_WINDOW = 50


@dataclass(frozen=True)
class Exhibit:
    entry: RecordedInput
    text: str

    @classmethod
    def of_text(cls, role: Role, text: str, **facts: Any) -> Self:
        sha256 = text_sha256(text)
        facts = {"origin": "text", "sha256": sha256} | facts
        return cls(RecordedInput(role=role, text_sha256=sha256, characters=len(text), **facts), text)

    @classmethod
    def of_file(cls, role: Role, name: str, sha256: str, read: Extracted, **facts: Any) -> Self:
        return cls.of_text(role, read.text, origin="file", name=name, sha256=sha256, removed=read.removed, **facts)


@dataclass(frozen=True)
class Exhibits:
    items: Sequence[Exhibit]
    corpus: RecordedCorpus | None = None
    skipped: Sequence[str] = field(default_factory=list)

    def known(self) -> list[Exhibit]:
        return [exhibit for exhibit in self.items if exhibit.entry.role == "known"]

    def known_of(self, candidate: str) -> list[Exhibit]:
        return [exhibit for exhibit in self.known() if exhibit.entry.candidate == candidate]

    def documents(self) -> list[list[Exhibit]]:
        """Each questioned document, as its pieces."""
        documents: dict[int | None, list[Exhibit]] = {}
        for exhibit in self.items:
            if exhibit.entry.role == "questioned":
                documents.setdefault(exhibit.entry.document, []).append(exhibit)
        return [*documents.values()]

    def candidates(self) -> dict[str, list[Known]]:
        candidates: dict[str, list[Known]] = {}
        for exhibit in self.known():
            candidates.setdefault(exhibit.entry.candidate or "", []).append(Known(exhibit.text, exhibit.entry.group))
        return candidates


def content_of(pieces: Sequence[Exhibit]) -> str | list[str]:
    return [piece.text for piece in pieces] if pieces[0].entry.is_piece else pieces[0].text


class DocumentAttribution(Attribution):
    id: str | int


class Attributions(BaseModel):
    results: list[DocumentAttribution]


class _Question(BaseModel):
    """Its fields are the record's `parameters`. Model references in them are pinned to a version."""

    model_config = ConfigDict(extra="forbid", serialize_by_alias=True)
    kind: ClassVar[Kind]
    wording: ClassVar[str]

    top_features: int = Field(default=TOP_FEATURES, ge=0, le=1000)


class ProfileQuestion(_Question):
    kind = "profile"
    wording = "Which of each model's labels best fits the writer of the questioned text, and how probable is it?"

    traits: list[Trait] = list(TRAITS)
    language: str | None = None
    register_: Register | None = Field(default=None, alias="register")
    method: Method = "svm"
    models: dict[Trait, str] = {}
    priors: dict[Trait, dict[str, Annotated[float, Field(ge=0)]]] = {}

    @classmethod
    def of(cls, options: Options) -> Self:
        models = {trait: f"{model.name}@{model.version}" for trait, model in options.models.items()}
        given = {key: value for key, value in vars(options).items() if key != "cache"}
        return cls.model_validate(given | {"models": models})

    def answer(self, exhibits: Exhibits, registry: Registry) -> Profile:
        models = {trait: registry.get(reference) for trait, reference in self.models.items()}
        options = Options(
            self.traits, self.language, self.register_, self.method, models, self.top_features, self.priors
        )
        return Profiler(registry).profile(content_of(exhibits.documents()[0]), options)


class AttributionQuestion(_Question):
    kind = "attribution"
    wording = "Which of the candidates, if any, wrote each questioned text?"

    open_set: bool = True
    recipe: dict[str, Any] | None = None
    window_words: int | None = Field(default=None, ge=SHORTEST_WINDOW)

    def answer(self, exhibits: Exhibits, registry: Registry) -> Attributions:
        verifier, results = registry.get_verifier(DEFAULT_VERIFIER), []
        lineup = Attributor(exhibits.candidates(), self.open_set, lineup_recipe(self.recipe), verifier)
        for pieces in exhibits.documents():
            found = lineup.attribute(content_of(pieces), self.top_features, self.window_words)
            if found.model:
                note_model(found.model.name, found.model.version)
            results.append(DocumentAttribution.model_validate(dict(found) | {"id": pieces[0].entry.name}))
        return Attributions(results=results)


class VerificationQuestion(_Question):
    kind = "verification"
    wording = (
        "How much more probable is the style of the questioned text if the writer of the known texts wrote it than "
        "if someone else did?"
    )

    model: str

    def answer(self, exhibits: Exhibits, registry: Registry) -> Verification:
        known, questioned = [exhibit.text for exhibit in exhibits.known()], content_of(exhibits.documents()[0])
        return verify(registry.get_verifier(self.model), known, questioned, self.top_features)


Question = ProfileQuestion | AttributionQuestion | VerificationQuestion
QUESTIONS: dict[Kind, type[Question]] = {
    "profile": ProfileQuestion,
    "attribution": AttributionQuestion,
    "verification": VerificationQuestion,
}


def lineup_recipe(keys: Mapping[str, Any] | None) -> Recipe | None:
    """From only the keys that were given, because the others get their defaults by the task."""
    if not (given := {key: value for key, value in (keys or {}).items() if value is not None}):
        return None
    try:
        recipe = Recipe.model_validate({"target": "author"} | given)
    except ValidationError as error:
        faults = [(f"recipe.{name}".rstrip("."), cause) for name, cause in invalid_fields(error)]
        raise InvalidInputError(" ".join(f"{name}: {cause}." for name, cause in faults), faults[0][0]) from None
    if (recipe.target, recipe.task) != ("author", "classification"):
        raise InvalidInputError("Attribution classifies by author. Leave `target` and `task` out.", "recipe")
    return recipe


_AUTHORS_SHOWN = 20


def known_in(documents: Sequence[CorpusDocument], author: str | None = None) -> list[Exhibit]:
    """The texts of every author, or of one, whose name is matched whatever its case."""
    labelled = [document for document in documents if "author" in document.keys and not document.stranger]
    if not labelled:
        raise InvalidInputError(
            "No document of the corpus has an author. Give each candidate a subfolder, or add an `author` column."
        )
    if author is not None:
        names = sorted({document.author for document in labelled})
        alike = [author] if author in names else [name for name in names if name.casefold() == author.casefold()]
        if len(alike) != 1:
            more = ", ..." if len(names) > _AUTHORS_SHOWN else ""
            shown = ", ".join(map(repr, names[:_AUTHORS_SHOWN]))
            raise InvalidInputError(f"The corpus has no author {author!r}. Its authors: {shown}{more}.")
        labelled = [document for document in labelled if document.author == alike[0]]
    return [
        Exhibit.of_text(
            "known",
            document.text,
            origin="corpus",
            sha256=None,
            name=document.id,
            candidate=document.author,
            group=document.keys.get("work") or document.keys.get("thread"),
        )
        for document in labelled
    ]
