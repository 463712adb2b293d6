"""Agglomerative clustering, and the consensus of several clusterings."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from whowrote.analysis.clustering.distances import Distance, pairwise
from whowrote.analysis.word_counts import WordCounts
from whowrote.arrays import Floats, Ints
from whowrote.errors import InvalidInputError
from whowrote.formats.newick import Fork

Linkage = Literal["complete", "ward", "average"]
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

    def forks(self) -> list[Fork]:
        return [Fork((int(one), int(other)), height) for one, other, height, _ in self.merges.tolist()]


def cluster(
    counts: WordCounts,
    distance: Distance = "manhattan",
    words: int | Iterable[str] = MOST_FREQUENT,
    linkage: Linkage = "complete",
) -> Clustering:
    """Cluster the rows on that many of the most frequent words, or on the lower-case words given."""
    ranked = counts.most_frequent()
    columns = ranked[:words] if isinstance(words, int) else ranked[np.isin(ranked, counts.columns(words))]
    return cluster_columns(counts, columns, distance, linkage)


def cluster_columns(counts: WordCounts, columns: Ints, distance: Distance, linkage: Linkage) -> Clustering:
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import squareform

    if len(counts) < 2:
        raise InvalidInputError(f"Clustering needs at least 2 texts with words, and has {len(counts)}.", "documents")
    if not len(columns):
        raise InvalidInputError("The texts hold none of the words to compare.", "words")
    pairs = pairwise(counts.rates(columns), distance)
    merges = hierarchy.linkage(pairs, linkage)
    words = [counts.words[column] for column in columns]
    return Clustering(words, squareform(pairs), merges, hierarchy.leaves_list(merges))


def consensus(trees: Sequence[Sequence[Fork]], leaves: int, strength: float) -> list[Fork]:
    """The majority-rule tree: the groups that over half of the trees have, and at least the share `strength`.

    A fork's height is the number of forks on the longest way from it to a leaf.
    """
    votes: Counter[int] = Counter()
    for tree in trees:
        # A group is a bit for each of its leaves.
        groups = [1 << leaf for leaf in range(leaves)]
        for fork in tree:
            groups.append(sum(groups[child] for child in fork.children))
        votes.update(groups[leaves:])
    # Any two groups of a majority share a tree, so they are nested or apart.
    kept = [group for group, count in votes.items() if 2 * count > len(trees) and count / len(trees) >= strength]
    tops, heights = {1 << leaf: leaf for leaf in range(leaves)}, [0.0] * leaves
    forks = []
    for group in sorted(kept, key=int.bit_count):
        children = tuple(tops.pop(top) for top in [top for top in tops if top & group])
        tops[group] = len(heights)
        heights.append(1 + max(heights[child] for child in children))
        forks.append(Fork(children, heights[-1], votes[group] / len(trees)))
    return forks
