"""A corpus's authors as the accounts to link."""

from collections.abc import Iterable

from whowrote.analysis.verification.question import Reference
from whowrote.errors import InvalidInputError
from whowrote.formats.corpora import Reading
from whowrote.learning.data.corpus import CorpusDocument


def accounts_in(documents: Iterable[CorpusDocument], reading: Reading) -> Reference:
    accounts: dict[str, list[tuple[str, str | None]]] = {}
    unnamed = 0
    for document in documents:
        if "author" in document.keys and not document.stranger:
            group = document.keys.get("work") or document.keys.get("thread")
            accounts.setdefault(document.author, []).append((document.text, group))
        else:
            unnamed += 1
    if not accounts:
        raise InvalidInputError(
            "No document of the corpus has an author. Give each account a subfolder, or add an `author` column."
        )
    if unnamed:
        reading.note(f"Left out for want of an author: {unnamed:,}.")
    return accounts
