"""Known writing, taken from a corpus."""

from collections.abc import Sequence

from whowrote.analysis.evidence.inquiry import Exhibit
from whowrote.errors import InvalidInputError
from whowrote.learning.corpus import Document

_AUTHORS_SHOWN = 20


def known_in(documents: Sequence[Document], author: str | None = None) -> list[Exhibit]:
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
