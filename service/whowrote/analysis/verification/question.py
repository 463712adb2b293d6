"""The options of a verification."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Self

from pydantic import Field

from whowrote.analysis.grounds.usage import Writers
from whowrote.analysis.question import TOP_FEATURES, Question, TopFeatures, Writing, pinned_reference
from whowrote.analysis.registry import Registry
from whowrote.analysis.screening import Case
from whowrote.analysis.verification.answer import Verification
from whowrote.analysis.verification.comparison import DEFAULT_VERIFIER, verify
from whowrote.analysis.verification.model import Verifier
from whowrote.analysis.verification.weighing import CohortScorer
from whowrote.errors import InvalidInputError

# A text, with the thread or work that it belongs to if that is known.
Grouped = tuple[str, str | None]
Reference = Mapping[str, Sequence[Grouped]]
_MOST_NAMED = 5


def bundled_verifier(registry: Registry, language: str | None) -> Verifier:
    """That of the language, or else the default one, which declines it."""
    name = f"verifier-{language}-modern"
    return registry.get_verifier(name if name in registry.bundled_names else DEFAULT_VERIFIER)


class VerificationQuestion(Question):
    record_kind = "verification"

    model: str | None = Field(
        None, description="A verifier: `name`, `name@alias` or `name@version`. By default, that of the text's language."
    )
    top_features: TopFeatures = TOP_FEATURES

    @property
    def wording(self) -> str:
        return (
            "How much more probable is the style of the questioned text if the writer of the known texts wrote it than "
            "if someone else did?"
        )

    def pinned(self, registry: Registry) -> Self:
        if self.model is None:
            return self
        return self.model_copy(update={"model": pinned_reference(registry.get_verifier(self.model))})

    def answerer(
        self, registry: Registry, known: Sequence[str], reference: Reference | None = None
    ) -> Callable[[Writing], Verification]:
        """Keep it for all the texts of a case: it fits the reference's population once."""
        chosen = registry.get_verifier(self.model) if self.model else None

        @cache
        def verifier_for(language: str | None) -> Verifier:
            verifier = chosen or bundled_verifier(registry, language)
            is_read = language in verifier.languages
            return with_reference(verifier, known, reference) if reference is not None and is_read else verifier

        def answer(content: Writing) -> Verification:
            # A few questioned words do not show the language, but their abstention still lists habits.
            verifier = verifier_for(Case(content).language or Case(known).language)
            found = verify(verifier, known, content, self.top_features)
            if reference and found.reason != "unsupported_language":
                found.warnings += _copies_in(reference, known, content)
            return found

        return answer


def _copies_in(reference: Reference, known: Sequence[str], questioned: Writing) -> Iterator[str]:
    """The other senders of a mailbox may include the questioned mail's, or the known writer's second address."""
    # Slow to import.
    from whowrote.analysis.verification.style.reference import holders_of

    of_asked, of_known = holders_of([[questioned] if isinstance(questioned, str) else questioned, known], reference)
    if of_asked:
        yield (
            f"Questioned text is also among the reference texts of {_listed(of_asked)}. The ratio then weighs it "
            "against itself. Take it out of the reference, and the rest of that writer's texts if they may be the "
            "known writer's."
        )
    if of_known:
        yield (
            f"A known text is also among the reference texts of {_listed(of_known)}. A reference is of other "
            "writers: keep the text under its writer only, and join the names of one person."
        )


def _listed(names: Sequence[str]) -> str:
    return "; ".join(names[:_MOST_NAMED]) + f"; and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)


def with_reference(verifier: Verifier, known: Sequence[str], reference: Reference) -> Verifier:
    # Slow to import.
    from whowrote.analysis.verification.style.reference import fit_reference, read_writers, writers_in

    if isinstance(verifier.scorer, CohortScorer):
        raise InvalidInputError(
            f"{verifier.name} has the population that it was trained on. Leave out `model` or `reference`.", "reference"
        )
    own = set(known)
    if same := [name for name, texts in reference.items() if texts and all(text in own for text, _ in texts)]:
        raise InvalidInputError(f"{same[0]!r} has the known texts. A reference is of other writers.", "reference")
    writings = read_writers(verifier.extractor, verifier.languages[0], reference)
    population = fit_reference(verifier.scorer, writings, f"the {len(writings.threads)} reference writers of this case")
    texts = [[text for text, _ in reference[name]] for name in writers_in(verifier.languages[0], reference)]
    population = replace(population, usage=Writers(texts, verifier.languages[0]))
    card = verifier.card.model_copy(update={"population": population.description, "validation": population.validation})
    return replace(verifier, scorer=replace(verifier.scorer, reference=population), card=card)
