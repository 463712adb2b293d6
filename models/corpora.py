"""The public corpora, with their labels brought to the product's."""

import hashlib
import os
import random
import re
from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from pathlib import Path

from whowrote.formats.records import read_jsonl
from whowrote.learning.data.corpus import CorpusDocument

AGE_BANDS = ("13-17", "18-24", "25-34", "35-49", "50+")
_BAND_STARTS = (18, 25, 35, 50)
_MIN_WORKS = 3

COUNTRIES = {"en": ("AU", "CA", "GB", "IE", "NZ", "US"), "es": ("AR", "CL", "CO", "ES", "MX", "PE", "VE")}
_GENRES = {"gitter-en": "group-chat", "dsl-tl": "news"}
# A writer's short texts are pooled into a few documents of about this size, as users pool them.
_POOLED_WORDS, _MOST_POOLS = 330, 4

# No live text has the corpora's masks, so a model must not meet them.
_MASK = re.compile(r"\[(name|email|url|phone|address|masked)\]")
_NAMES = "Alex Ana Chris David Elena Jo John Karen Kim Lee Lisa Luis Mark Mary Pat Robin Sam Steve Susan Tom"
_STAND_INS = {
    "name": _NAMES.split(),
    "email": ["someone@example.com"],
    "url": ["https://example.com/page"],
    "phone": ["555-123-4567"],
    "address": ["12 Mill Road", "340 Oak Avenue"],
    "masked": ["Springfield", "Victoria", "Alexandria"],
}

# novels-en's names for the novelists of novels-dickens, and the works that only novels-en has.
_NOVELISTS = {
    "Austen, Jane": "Jane Austen",
    "Brontë, Anne": "Anne Brontë",
    "Brontë, Charlotte": "Charlotte Brontë",
    "Brontë, Emily": "Emily Brontë",
    "Dickens, Charles": "Charles Dickens",
    "Smollett, T. (Tobias)": "Tobias Smollett",
    "Swift, Jonathan": "Jonathan Swift",
    "Thackeray, William Makepeace": "William Makepeace Thackeray",
    "Trollope, Anthony": "Anthony Trollope",
}
_FURTHER_WORKS = {"The Tenant of Wildfell Hall", "Burlesques", "Harry Heathcote of Gangoil"}


def folder() -> Path:
    if "WHOWROTE_CORPORA" not in os.environ:
        raise SystemExit("Set WHOWROTE_CORPORA to the folder that holds the corpora.")
    return Path(os.environ["WHOWROTE_CORPORA"])


def load(corpus: str, language: str | None = None) -> list[CorpusDocument]:
    """`language` picks from a corpus that has several."""
    documents = [d for d in read_jsonl(folder() / f"{corpus}.jsonl.xz") if language in (None, d.keys["language"])]
    documents = [replace(d, text=_unmasked(d), keys=_keys(corpus, dict(d.keys))) for d in documents]
    if corpus == "novels-en":
        return [replace(d, stranger=d.author not in _NOVELISTS.values()) for d in documents]
    if corpus == "novels-es":
        works = Counter(document.author for document in documents)
        return [replace(d, stranger=works[d.author] < _MIN_WORKS) for d in documents]
    return documents


def pooled(
    documents: list[CorpusDocument], words: int = _POOLED_WORDS, most: int = _MOST_POOLS
) -> list[CorpusDocument]:
    """Each writer's texts, joined in order until a document has `words` words."""
    pools: dict[str, list[list[CorpusDocument]]] = {}
    for document in documents:
        own = pools.setdefault(document.author, [[]])
        if sum(len(each.text.split()) for each in own[-1]) >= words:
            own.append([])
        own[-1].append(document)
    return [replace(pool[0], text="\n".join(d.text for d in pool)) for own in pools.values() for pool in own[:most]]


def for_target(target: str, documents: list[CorpusDocument]) -> list[CorpusDocument]:
    """The same documents in the same order, relabelled or reweighted as one target needs."""
    if target == "nationality" and documents[0].keys["register"] == "modern":
        return [replace(d, stranger=d.keys.get("nationality") not in COUNTRIES[d.keys["language"]]) for d in documents]
    if target == "author":
        return [_without_author(d) if is_second_copy(d) else d for d in documents]
    return documents


def is_second_copy(document: CorpusDocument) -> bool:
    """An excerpt in novels-en of a work that novels-dickens has whole, often under another title."""
    is_known = document.keys["corpus"] == "novels-en" and not document.stranger
    return is_known and document.keys["work"] not in _FURTHER_WORKS


def hold_out(documents: list[CorpusDocument], by_work: bool) -> tuple[list[CorpusDocument], list[CorpusDocument]]:
    """Split off one author in five or, `by_work`, one work of each known novelist who has three or more."""
    works: dict[str, list[str]] = {}
    for document in documents:
        if by_work and not document.stranger and not is_second_copy(document):
            works.setdefault(document.author, []).append(document.id)
    spare_works = {min(ids, key=_hash) for ids in works.values() if len(ids) >= _MIN_WORKS}
    kept, held = [], []
    for d in documents:
        is_held = is_held_out(d.keys.get("catalogue_name", d.author))
        (held if (d.id in spare_works if d.author in works else is_held) else kept).append(d)
    return kept, held


def is_held_out(author: str) -> bool:
    return fifth(author) == 0


def fifth(author: str) -> int:
    return _hash(author) % 5


def crops(text: str, words: int, count: int) -> list[str]:
    """Evenly spaced stretches that do not overlap."""
    tokens = text.split()
    count = max(1, min(count, len(tokens) // words))
    starts = (max(0, len(tokens) * (2 * i + 1) // (2 * count) - words // 2) for i in range(count))
    return [" ".join(tokens[start : start + words]) for start in starts]


def _hash(name: str) -> int:
    return int(hashlib.sha256(name.encode()).hexdigest()[:8], 16)


def _unmasked(document: CorpusDocument) -> str:
    choice = random.Random(document.id).choice
    return _MASK.sub(lambda mask: choice(_STAND_INS[mask[1]]), document.text)


def _without_author(document: CorpusDocument) -> CorpusDocument:
    return replace(document, keys={key: value for key, value in document.keys.items() if key != "author"})


def _keys(corpus: str, keys: dict[str, str]) -> dict[str, str]:
    keys["corpus"] = corpus
    keys["register"] = "literary" if corpus.startswith("novels") else "modern"
    keys["genre"] = _GENRES.get(corpus, keys.get("genre", ""))
    if corpus == "llm-en":
        # Texts on one prompt stay in one fold.
        keys |= {"generator": keys["author"], "author": keys["topic"], "writer": keys.pop("label")}
    if corpus == "parlamint-es":
        # All its speakers are from Spain, so the genre would pass for the country.
        del keys["nationality"]
    if corpus == "cows-es" and keys.get("native_language", "es") != "es":
        keys["nationality"] = "learner"
    if "age" in keys:
        keys["age"] = AGE_BANDS[bisect_right(_BAND_STARTS, int(keys["age"]))]
    elif group := keys.get("age_group"):
        keys["age"] = "50+" if group.startswith(("50", "65")) else group
    if corpus == "novels-en":
        keys["catalogue_name"] = keys["author"]
        keys["author"] = _NOVELISTS.get(keys["author"], keys["author"])
        if keys.get("nationality") not in ("GB", "US"):
            keys.pop("nationality", None)
    return keys
