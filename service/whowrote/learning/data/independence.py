"""Guards validation against leakage: near-duplicates, authors with one work, and folds that split a group."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from whowrote.arrays import Flags, Ints
from whowrote.learning.data.corpus import CorpusDocument, define_task
from whowrote.learning.recipe import Recipe
from whowrote.text import overlap
from whowrote.text.normal_form import normalise

# A lone text is cut into fewer parts than folds, though at least two, rather than into parts shorter than this.
_FEWEST_PART_WORDS = 40


@dataclass(frozen=True)
class IndependentCorpus:
    """`divided` names the authors whose only text or work had to be validated against itself."""

    documents: list[CorpusDocument]
    copies: int
    divided: list[str]


def make_independent(recipe: Recipe, documents: Sequence[CorpusDocument]) -> IndependentCorpus:
    """Mark near-copies, and divide the work of any author who has only one."""
    task, marked = define_task(recipe, documents), list(documents)
    is_copy = find_copies([documents[row].text for row in task.rows], task.groups)
    for row in task.rows[is_copy]:
        marked[row] = replace(marked[row], is_copy=True)
    groups = defaultdict(set)
    for label, group in zip(task.truth[~is_copy], task.groups[~is_copy], strict=True):
        groups[label].add(group)
    divided = [name for label, name in enumerate(task.labels) if len(groups[label]) == 1 and recipe.target == "author"]
    for author in divided:
        is_own = [d.keys.get("author") == author and not (d.stranger or d.is_copy) for d in marked]
        own = [document for document, flag in zip(marked, is_own, strict=True) if flag]
        marked = [document for document, flag in zip(marked, is_own, strict=True) if not flag]
        marked += _divided(own, recipe.folds)
    return IndependentCorpus(marked, int(is_copy.sum()), divided)


def find_copies(texts: Sequence[str], groups: Ints) -> Flags:
    return overlap.find_copies([overlap.shingles(normalise(text)) for text in texts], groups)


def _divided(documents: list[CorpusDocument], folds: int) -> list[CorpusDocument]:
    """One group as a run of neighbouring parts for each fold, which leaks less than shuffled segments would."""
    if len(documents) < folds:
        documents = [part for d in documents for part in _parts(d, -(-folds // len(documents)))]
    is_copy = find_copies([document.text for document in documents], np.arange(len(documents)))
    return [
        replace(
            document,
            group=f"{document.author}\npart {index * folds // len(documents)}",
            is_copy=bool(flag),
            is_part=True,
        )
        for index, (document, flag) in enumerate(zip(documents, is_copy, strict=True))
    ]


def _parts(document: CorpusDocument, most: int) -> list[CorpusDocument]:
    passage = normalise(document.text)
    starts = passage.origin_starts[passage.tokens.starts[passage.tokens.is_word]]
    parts = min(most, max(len(starts) // _FEWEST_PART_WORDS, 2), max(len(starts), 1))
    edges = [0, *starts[np.arange(1, parts) * len(starts) // parts].tolist(), len(document.text)]
    return [replace(document, text=document.text[start:end]) for start, end in pairwise(edges)]


def assign_folds(truth: Ints, groups: Ints, folds: int) -> Ints:
    """Stratified group k-fold: deal each class's groups round the folds in a fixed shuffled order.

    Groups are numbered from 0.
    """
    class_of_group = truth[np.unique(groups, return_index=True)[1]]
    shuffled = np.random.default_rng(0).permutation(len(class_of_group))
    fold_of_group = np.empty(len(class_of_group), np.intp)
    fold_of_group[np.lexsort((shuffled, class_of_group))] = np.arange(len(class_of_group)) % folds
    return fold_of_group[groups]
