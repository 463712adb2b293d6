"""A corpus's authors as the accounts to link."""

from collections.abc import Sequence

from whowrote.analysis.verification.question import Reference
from whowrote.formats.corpora import Reading
from whowrote.learning.data.corpus import CorpusDocument, no_labels


def accounts_in(documents: Sequence[CorpusDocument], reading: Reading) -> Reference:
    accounts: dict[str, list[tuple[str, str | None]]] = {}
    unnamed = 0
    for document in documents:
        if "author" in document.keys and not document.stranger:
            group = document.keys.get("work") or document.keys.get("thread")
            accounts.setdefault(document.author, []).append((document.text, group))
        else:
            unnamed += 1
    if not accounts:
        raise no_labels("author", documents)
    if unnamed:
        reading.note(f"Left out for want of an author: {unnamed:,}.")
    return accounts
