"""Texts grouped by their word rates, with complete linkage."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from whowrote.analysis.word_counts import WordCounts
from whowrote.arrays import Floats, Ints
from whowrote.errors import InvalidInputError

Distance = Literal["manhattan", "delta"]
MOST_FREQUENT = 800


@dataclass(frozen=True)
class Clustering:
    """`distances` is square. `merges` is a SciPy linkage matrix, and `order` lists the rows as its tree has them."""

    words: list[str]
    distances: Floats
    merges: Floats
    order: Ints

    def groups(self, count: int) -> Ints:
        """Each row's group, when the tree is cut into `count` of them."""
        from scipy.cluster.hierarchy import cut_tree

        groups: Ints = cut_tree(self.merges, count).ravel()
        return groups


def cluster(
    counts: WordCounts, distance: Distance = "manhattan", words: int | Iterable[str] = MOST_FREQUENT
) -> Clustering:
    """Cluster the rows on that many of the most frequent words, or on the lower-case words given.

    Manhattan is the sum of the absolute differences in rates. Burrows' Delta is their mean after z-scoring.
    """
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import pdist, squareform

    if len(counts) < 2:
        raise InvalidInputError(f"Clustering needs at least 2 texts with words, and has {len(counts)}.")
    columns = counts.most_frequent(words) if isinstance(words, int) else counts.columns(words)
    if not len(columns):
        raise InvalidInputError("The texts hold none of the words to compare.", "words")
    rates = counts.rates(columns)
    pairs = pdist({"manhattan": rates, "delta": z_scores(rates) / len(columns)}[distance], "cityblock")
    merges = linkage(pairs, "complete")
    return Clustering([counts.words[column] for column in columns], squareform(pairs), merges, leaves_list(merges))


def z_scores(rates: Floats) -> Floats:
    """By column, with the sample standard deviation. A word that never varies gets 0."""
    varies = np.ptp(rates, axis=0) > 0
    scores: Floats = np.divide(
        rates - rates.mean(axis=0), rates.std(axis=0, ddof=1), out=np.zeros(rates.shape), where=varies
    )
    return scores
