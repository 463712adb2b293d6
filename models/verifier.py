"""What the bundled verifier learns from: bloggers, and other genres that it should decline."""

from collections.abc import Sequence

from models import corpora, treebanks
from whowrote.learning.data.corpus import CorpusDocument

_TREEBANK_GENRES = ("email", "newsgroup", "answers")


def population(hold_out: bool) -> list[CorpusDocument]:
    """Bloggers with one text each, who give the statistics, and others with separate posts, who give the trials."""
    tried = corpora.load("blogs-authors")
    return corpora.load("blogs")[::2] + (halves(tried)[0] if hold_out else tried)


def halves(documents: Sequence[CorpusDocument]) -> tuple[list[CorpusDocument], list[CorpusDocument]]:
    """The documents of every second author, and those of the others."""
    first = set(sorted({document.author for document in documents})[::2])
    return [d for d in documents if d.author in first], [d for d in documents if d.author not in first]


def other_genres() -> dict[str, Sequence[str]]:
    """Keyed by corpus, and after a colon the part of it."""
    sentences = [found for part in ("dev", "test", "train") for found in treebanks.raw("en", part)]
    genres: dict[str, Sequence[str]] = {
        f"treebank-en:{genre}": [" ".join(text for own, text in sentences if own.startswith(f"{genre}-"))]
        for genre in _TREEBANK_GENRES
    }
    return genres | {
        "novels-en": [" ".join(d.text.split()[3000:3750]) for d in corpora.load("novels-en")],
        "federalist": [d.text for d in corpora.load("federalist")],
        "pan14-reviews-en": [d.text for d in corpora.load("pan14-reviews-en")[::3]],
        "open-persuasion-en": [d.text for d in corpora.load("open-persuasion-en")],
    }
