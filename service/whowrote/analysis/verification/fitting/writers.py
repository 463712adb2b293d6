"""A corpus as writers, each with independent groups of texts, and the part that each plays in training."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import combinations

import numpy as np

from whowrote.analysis.verification.fitting.trials import without_shared_passages
from whowrote.errors import InvalidInputError
from whowrote.learning.data.corpus import CorpusDocument, define_task
from whowrote.learning.data.independence import find_copies
from whowrote.learning.model import MIN_WORDS
from whowrote.learning.progress import Progress, tracked
from whowrote.learning.recipe import Recipe
from whowrote.text.passage import Passage
from whowrote.text.text import Text

FEWEST_AUTHORS = 5
_FEWEST_IN_A_FOLD, _MOST_TRIED = 3, 100
_FEW_TRIED, _TEAMS = 18, 6
# With this many other writers, those in trials are not missed, and one background serves every fold.
_AMPLE_BACKGROUND = 200
_MOST_TEXTS, _MOST_CHARACTERS, _CHARACTERS_A_TEXT = 200, 300_000, 20_000
_FEWEST_TOKENS = 25


@dataclass(frozen=True)
class Writers:
    """`groups[author]` has the texts of each thread or work. `folds` are the authors whom trials are drawn from."""

    groups: list[list[list[Passage]]]
    folds: list[list[int]]
    copies: int

    @property
    def is_background_fixed(self) -> bool:
        return len(self.groups) - sum(map(len, self.folds)) >= _AMPLE_BACKGROUND

    def background(self, fold: Sequence[int] = ()) -> list[int]:
        """The reference writers for a fold's trials or, with none, for the finished verifier."""
        left_out = {author for each in self.folds for author in each} if self.is_background_fixed else set(fold)
        return [author for author in range(len(self.groups)) if author not in left_out]

    def sample(self, author: int, words: int) -> Passage:
        """Up to about `words` words of an author, from as many groups as have a fair stretch to give."""
        texts = [text for group in self.groups[author] for text in group]
        each = max(words // len(texts), min(words, 250))
        joined = Passage.of(" ".join(text.crop(0, each).string.strip() for text in texts))
        return joined.crop(0, words)


def arrange_writers(recipe: Recipe, documents: Sequence[CorpusDocument], progress: Progress) -> Writers:
    by_author = _by_author(recipe, documents)
    groups, copies = [], 0
    texts = [(a, group, text) for a, own in enumerate(by_author) if len(own) > 1 for group, text in own]
    is_copy = find_copies([t for _, _, t in texts], np.array([g for _, g, _ in texts])) if texts else np.zeros(0, bool)
    copied = {entry for entry, flag in zip(texts, is_copy, strict=True) if flag}
    for author, own in enumerate(tracked(by_author, progress, "reading")):
        kept = [(group, text) for group, text in own if (author, group, text) not in copied]
        copies += len(own) - len(kept)
        passages = without_shared_passages([recipe.features.read(Text(text)) for _, text in kept]) if kept else []
        by_group = defaultdict(list)
        for (group, _), passage in zip(kept, passages, strict=True):
            if passage.words:
                by_group[group].append(passage)
        if sum(passage.words for passage in passages) >= MIN_WORDS:
            groups.append(list(by_group.values()))
    tried = [author for author, own in enumerate(groups) if _can_be_tried(own)][:_MOST_TRIED]
    if len(tried) < FEWEST_AUTHORS:
        raise InvalidInputError(
            f"A verifier needs {FEWEST_AUTHORS} authors or more who each have two separate texts (of different works "
            f"or threads, where those are given) and {3 * MIN_WORDS} words. The corpus has {len(tried)}.",
            "documents",
        )
    return Writers(groups, folds_of(tried, recipe.folds), copies)


def folds_of(authors: list[int], most: int) -> list[list[int]]:
    """Two authors meet only in a fold. If they are few, every two teams of them make one, so that all meet."""
    if len(authors) < _FEW_TRIED:
        teams = [authors[team::_TEAMS] for team in range(min(_TEAMS, len(authors)))]
        return [first + second for first, second in combinations(teams, 2)]
    folds = min(most, len(authors) // _FEWEST_IN_A_FOLD)
    return [authors[fold::folds] for fold in range(folds)]


def _by_author(recipe: Recipe, documents: Sequence[CorpusDocument]) -> list[list[tuple[int, str]]]:
    """Each author's texts with their groups. Hashes give the order, so that names and dates do not decide the folds."""
    authored = [
        CorpusDocument(d.id, d.text, {**d.keys, "author": d.keys[recipe.target]}, group=d.group)
        for d in documents
        if recipe.target in d.keys
    ]
    if not authored:
        raise InvalidInputError(
            f"A verifier needs to know who wrote what, and no document has '{recipe.target}'.", "target"
        )
    task = define_task(recipe.model_copy(update={"target": "author"}), authored)
    found = defaultdict(list)
    for document, group in zip(authored, task.groups.tolist(), strict=True):
        found[document.author].append((group, document.text))
    by_author = []
    for author in sorted(found, key=_hash):
        own = sorted(found[author], key=lambda entry: _hash(entry[1]))[:_MOST_TEXTS]
        room = max(_MOST_CHARACTERS // len(own), _CHARACTERS_A_TEXT)
        by_author.append([(group, _middle(text, room)) for group, text in own])
    return by_author


def _can_be_tried(groups: list[list[Passage]]) -> bool:
    sizes = [sum(len(text.tokens) for text in group) for group in groups]
    return sum(sizes) - max(sizes) >= _FEWEST_TOKENS and sum(sizes) >= 3 * _FEWEST_TOKENS


def _middle(text: str, characters: int) -> str:
    start = max(len(text) - characters, 0) // 2
    return text[start : start + characters]


def _hash(string: str) -> bytes:
    return sha256(string.encode("utf-8", "surrogatepass")).digest()
