"""Labelled documents, and how a recipe reads labels and groups from them."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from whowrote.arrays import Flags, Floats, Ints
from whowrote.errors import InvalidInputError
from whowrote.learning.recipe import Recipe

STRANGER = "(none of them)"
# A model has a weight for every feature and label, and validation a score for every text and label.
MOST_LABELS = 2000


@dataclass(frozen=True)
class CorpusDocument:
    """A `stranger` is by none of the authors to be named, and teaches a model to say so.

    A copy of another group's text is learnt from, but takes no part in validation. `group` overrides the keys.
    `is_part` marks a piece of an author's only work, which was divided so that it could be validated.
    """

    id: str
    text: str
    keys: Mapping[str, str] = field(default_factory=dict)
    weight: float = 1.0
    stranger: bool = False
    is_copy: bool = False
    group: str | None = None
    is_part: bool = False

    @property
    def author(self) -> str:
        return self.keys.get("author", self.id)

    @property
    def genre(self) -> str:
        return self.keys.get("genre", "")


@dataclass(frozen=True)
class Task:
    """The labelled documents of a corpus as arrays. In an open set, the class after the labels is "none"."""

    labels: list[str]
    open_set: bool
    rows: Ints  # each document's position in the corpus
    truth: Ints  # its class: scikit-learn's y
    groups: Ints  # its author or work, which no fold splits
    weights: Floats
    is_original: Flags  # not a near-copy
    genres: Ints | None = None  # in the order of their names, if the recipe learns across them

    @property
    def names(self) -> list[str]:
        return [*self.labels, STRANGER] if self.open_set else self.labels

    @property
    def classes(self) -> int:
        return len(self.labels) + self.open_set

    def select(self, which: Flags) -> "Task":
        """Some of the documents, taken as one genre."""
        groups = np.unique(self.groups[which], return_inverse=True)[1]
        rows, truth, weights = self.rows[which], self.truth[which], self.weights[which]
        return Task(self.labels, self.open_set, rows, truth, groups, weights, self.is_original[which])


def no_labels(target: str, documents: Iterable[CorpusDocument], field: str | None = None) -> InvalidInputError:
    """The refusal of a corpus in which nothing is labelled, with the ways to label it."""
    keys = ", ".join(key[:40] for key in sorted({key for document in documents for key in document.keys})[:50])
    if target == "author":
        lack = "has an author"
        ways = (
            "Give each writer a subfolder (Austen/emma.txt), name the files Author_Title.txt, or add a column called "
            "'author' to the table or to a metadata.csv that has a column 'file'. For a column of another name, set "
            "`author_column` (--author-column)."
        )
    else:
        lack = f"has a value for '{target}'"
        ways = (
            f"Give each label a subfolder (LABEL/letter.txt), or add a column called '{target}' to the table or to a "
            "metadata.csv that has a column 'file'."
        )
    return InvalidInputError(f"No document of the corpus {lack}. Its keys: {keys or 'none'}. {ways}", field)


def check_labels(target: str, labels: int) -> None:
    if labels > MOST_LABELS:
        raise InvalidInputError(
            f"A model can have at most {MOST_LABELS:,} labels, and the corpus has {labels:,} values of '{target}'. "
            "Keep the likeliest, merge some, or check that the target is not a key that differs for every document.",
            "target",
        )


def text_hashes(documents: Iterable[CorpusDocument]) -> Ints:
    """Eight bytes for each text, from its words alone, so that saving it in another way changes nothing.

    Stored models hold these, so the rule must stay as it is.
    """
    digests = []
    for document in documents:
        words = re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", document.text).casefold()) or document.text
        digests.append(hashlib.sha256(words.encode(errors="replace")).digest()[:8])
    return np.frombuffer(b"".join(digests), "<i8")


def define_task(recipe: Recipe, documents: Sequence[CorpusDocument]) -> Task:
    target = recipe.target
    rows = [row for row, document in enumerate(documents) if target in document.keys]
    labelled = [documents[row] for row in rows]
    if not labelled:
        raise no_labels(target, documents, "target")
    strangers = [document.stranger and (target == "author" or bool(recipe.none_prior)) for document in labelled]
    labels = sorted({d.keys[target] for d, stranger in zip(labelled, strangers, strict=True) if not stranger})
    if recipe.learner.ordered:
        labels.sort(key=_by_numbers)
    if len(labels) < 2:
        keys = ", ".join(sorted({key for document in documents for key in document.keys})) or "none"
        raise InvalidInputError(
            f"Training needs two values of '{target}' or more, and the corpus has {len(labels)}. Its keys: {keys}.",
            "target",
        )
    number = {label: index for index, label in enumerate(labels)}
    truth = [len(labels) if s else number[d.keys[target]] for d, s in zip(labelled, strangers, strict=True)]
    groups = [_group(recipe, document) for document in labelled]
    return Task(
        labels,
        any(strangers) or bool(recipe.none_prior or recipe.open_set),
        np.array(rows),
        np.array(truth),
        np.unique(groups, return_inverse=True)[1],
        np.array([document.weight for document in labelled]),
        np.array([not document.is_copy for document in labelled]),
        np.unique([document.genre for document in labelled], return_inverse=True)[1] if recipe.genres else None,
    )


def _group(recipe: Recipe, document: CorpusDocument) -> str:
    if document.group:
        return document.group
    if recipe.group_by is None and recipe.target == "author":
        if document.stranger:
            return document.author
        if work := document.keys.get("work"):
            return f"{document.author}\n{work}"
        return document.keys.get("thread", document.id)
    key = recipe.group_by or "author"
    if key == "id":
        return document.id
    if key not in document.keys:
        raise InvalidInputError(
            f"Document {document.id!r} has no '{key}', which keeps related documents in one fold. "
            "If every document has a writer of its own, group by 'id'. If another column names the writer, give it "
            "as the author column.",
            "group_by",
        )
    return document.keys[key]


def _by_numbers(label: str) -> list[str]:
    """So that 5-9 comes before 10-14."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", label)]
