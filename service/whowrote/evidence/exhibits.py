"""The texts of a question, each with where it came from. Every record is made from these."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from pydantic import BaseModel

from whowrote.analysis.answers import Profile
from whowrote.analysis.attribution.answer import Attribution
from whowrote.analysis.attribution.known import Known
from whowrote.analysis.attribution.question import AttributionQuestion
from whowrote.analysis.profile.question import ProfileQuestion
from whowrote.analysis.question import Kind, Question
from whowrote.analysis.registry import Registry
from whowrote.analysis.verification.answer import Verification
from whowrote.analysis.verification.question import Reference, VerificationQuestion
from whowrote.errors import InvalidInputError
from whowrote.evidence.audit_trail import note_model
from whowrote.evidence.record import RecordedCorpus, RecordedInput, Role
from whowrote.formats.documents import Extracted
from whowrote.learning.data.corpus import CorpusDocument, no_labels
from whowrote.text.text import text_sha256

_AUTHORS_SHOWN = 20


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
    reference_corpus: RecordedCorpus | None = None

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

    def reference(self) -> Reference | None:
        writers: dict[str, list[tuple[str, str | None]]] = {}
        for exhibit in self.items:
            if exhibit.entry.role == "reference":
                writers.setdefault(exhibit.entry.candidate or "", []).append((exhibit.text, exhibit.entry.group))
        return writers or None


def content_of(pieces: Sequence[Exhibit]) -> str | list[str]:
    return [piece.text for piece in pieces] if pieces[0].entry.is_piece else pieces[0].text


class DocumentAttribution(Attribution):
    id: str | int


class Attributions(BaseModel):
    results: list[DocumentAttribution]


QUESTIONS: dict[Kind, type[Question]] = {
    each.record_kind: each for each in (ProfileQuestion, AttributionQuestion, VerificationQuestion)
}


def answer_from(question: Question, exhibits: Exhibits, registry: Registry) -> Profile | Attributions | Verification:
    documents = exhibits.documents()
    if isinstance(question, ProfileQuestion):
        return question.answerer(registry)(content_of(documents[0]))
    if isinstance(question, VerificationQuestion):
        return verify_from(question, exhibits, registry)
    assert isinstance(question, AttributionQuestion)
    return attribute_each(question, exhibits, registry)


def verify_from(question: VerificationQuestion, exhibits: Exhibits, registry: Registry) -> Verification:
    known = [exhibit.text for exhibit in exhibits.known()]
    return question.answerer(registry, known, exhibits.reference())(content_of(exhibits.documents()[0]))


def attribute_each(question: AttributionQuestion, exhibits: Exhibits, registry: Registry) -> Attributions:
    attribute, results = question.answerer(registry, exhibits.candidates()), []
    for pieces in exhibits.documents():
        found = attribute(content_of(pieces))
        if found.model:
            note_model(found.model.name, found.model.version)
        results.append(DocumentAttribution.model_validate(dict(found) | {"id": pieces[0].entry.name}))
    return Attributions(results=results)


def known_in(documents: Sequence[CorpusDocument], author: str | None = None) -> list[Exhibit]:
    """The texts of every author, or of one, whose name is matched whatever its case."""
    labelled = _labelled(documents)
    if author is not None:
        names = sorted({document.author for document in labelled})
        alike = [author] if author in names else [name for name in names if name.casefold() == author.casefold()]
        if len(alike) != 1:
            more = ", ..." if len(names) > _AUTHORS_SHOWN else ""
            shown = ", ".join(map(repr, names[:_AUTHORS_SHOWN]))
            raise InvalidInputError(f"The corpus has no author {author!r}. Its authors: {shown}{more}.")
        labelled = [document for document in labelled if document.author == alike[0]]
    return _exhibits("known", labelled)


def reference_in(documents: Sequence[CorpusDocument], without: str | None) -> list[Exhibit]:
    """The texts of every author but one, whose name is matched whatever its case."""
    suspect = without and without.casefold()
    return _exhibits("reference", [each for each in _labelled(documents) if each.author.casefold() != suspect])


def _labelled(documents: Sequence[CorpusDocument]) -> list[CorpusDocument]:
    labelled = [document for document in documents if "author" in document.keys and not document.stranger]
    if not labelled:
        raise no_labels("author", documents)
    return labelled


def _exhibits(role: Role, labelled: Sequence[CorpusDocument]) -> list[Exhibit]:
    return [
        Exhibit.of_text(
            role,
            document.text,
            origin="corpus",
            sha256=None,
            name=document.id,
            candidate=document.author,
            group=document.keys.get("work") or document.keys.get("thread"),
        )
        for document in labelled
    ]
