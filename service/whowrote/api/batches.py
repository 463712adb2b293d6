"""Answers a batch document by document, so that one bad document fails alone."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from whowrote.analysis.results import Extraction
from whowrote.api.admission import Turns
from whowrote.api.context import service
from whowrote.api.problems import problem_of
from whowrote.api.schemas import Document, FailedResult, Rejected
from whowrote.api.uploads import uploads
from whowrote.errors import WhowroteError

_Result = TypeVar("_Result", bound=Extraction)


def answer_each(
    documents: Sequence[Document | Rejected], answer: Callable[[Document], _Result], lane: Turns | None = None
) -> list[_Result | FailedResult]:
    """`lane` is the lock to hold, if the length of a document does not tell how long it takes."""

    def attempt(document: Document | Rejected) -> _Result | FailedResult:
        if isinstance(document, Rejected):
            return FailedResult(id=document.id, error=problem_of(document.error))
        try:
            by_length = service().turn(document.content)
            with lane or by_length:
                result = answer(document)
        except WhowroteError as error:
            return FailedResult(id=document.id, error=problem_of(error))
        service().metrics.note_answer(result)
        return result

    results = [attempt(document) for document in documents]
    for at, upload in enumerate(uploads("documents")):
        if not isinstance(results[at], FailedResult):
            results[at] = results[at].model_copy(update=upload.shown())
    return results
