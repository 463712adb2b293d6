"""The options of a verification."""

from collections.abc import Callable, Sequence
from typing import Self

from pydantic import Field

from whowrote.analysis.question import TOP_FEATURES, Question, TopFeatures, Writing, pinned_reference
from whowrote.analysis.registry import Registry
from whowrote.analysis.verification.answer import Verification
from whowrote.analysis.verification.comparison import DEFAULT_VERIFIER, verify


class VerificationQuestion(Question):
    record_kind = "verification"

    model: str = Field(DEFAULT_VERIFIER, description="A verifier: `name`, `name@alias` or `name@version`.")
    top_features: TopFeatures = TOP_FEATURES

    @property
    def wording(self) -> str:
        return (
            "How much more probable is the style of the questioned text if the writer of the known texts wrote it than "
            "if someone else did?"
        )

    def pinned(self, registry: Registry) -> Self:
        return self.model_copy(update={"model": pinned_reference(registry.get_verifier(self.model))})

    def answerer(self, registry: Registry, known: Sequence[str]) -> Callable[[Writing], Verification]:
        verifier = registry.get_verifier(self.model)
        return lambda content: verify(verifier, known, content, self.top_features)
