"""Chooses a vocabulary inside a fold, from counts over a wider one, so that a corpus is counted only once."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, pairwise

import numpy as np

from whowrote.arrays import Flags
from whowrote.features.counts import Counts
from whowrote.features.extractor import Extractor, FeatureSpec
from whowrote.features.name_list import NameList

# A feature among the commonest n of most of a corpus is among the commonest 2n of all of it.
_HEADROOM = 2
_MIN_VOTES = 2
_DOCUMENTS_AT_ONCE = 500


def widened(spec: FeatureSpec) -> FeatureSpec:
    families = [f.model_copy(update={"max_features": f.max_features * _HEADROOM}) for f in spec.families]
    return spec.model_copy(update={"families": families})


def choose(spec: FeatureSpec, wide: Extractor, wholes: Sequence[Counts], authors: Sequence[str]) -> Flags:
    """Which of the wide vocabulary's features these documents alone would have given `spec`."""
    by_uses = np.repeat([block.ranks_by_uses for block in wide.blocks], np.diff(wide.edges))
    votes = np.zeros(len(wide))
    for first in range(0, len(wholes), _DOCUMENTS_AT_ONCE):
        counts = Counts.join(wholes[first : first + _DOCUMENTS_AT_ONCE])
        uses = np.where(by_uses[counts.features], counts.values, 1) if by_uses.any() else None
        votes += np.bincount(counts.features, uses, len(wide))
    if spec.min_authors > 1:
        votes *= _has_authors(spec.min_authors, len(wide), wholes, authors)
    is_chosen = ~wide.is_count
    for family, block, (start, end) in zip(spec.families, wide.blocks, pairwise(wide.edges), strict=True):
        # Ties go by a hash of the name: the wide vocabulary's own order knows the held-out texts.
        best = start + np.lexsort((block.tie_breakers, -votes[start:end]))[: family.max_features]
        is_chosen[best[votes[best] >= _MIN_VOTES]] = True
    return is_chosen


def _has_authors(fewest: int, features: int, wholes: Sequence[Counts], authors: Sequence[str]) -> Flags:
    by_author = defaultdict(list)
    for author, counts in zip(authors, wholes, strict=True):
        by_author[author].append(counts.features)
    users = np.zeros(features, np.int32)
    for own in by_author.values():
        users[np.concatenate(own)] += 1
    return users >= fewest


class Narrowing:
    """Some of an extractor's features, and the counts that an extractor of those alone would give."""

    def __init__(self, spec: FeatureSpec, wide: Extractor, keeps: Flags, keeps_block: Flags) -> None:
        names = [
            NameList.of(compress(block.names, keeps[start:end].tolist()))
            for block, (start, end) in compress(zip(wide.blocks, pairwise(wide.edges), strict=True), keeps_block)
        ]
        self.extractor = Extractor.from_names(spec, names)
        self._numbers = np.where(keeps, keeps.cumsum() - 1, -1).astype(np.int32)
        self._keeps_block = keeps_block

    def apply(self, counts: Counts) -> Counts:
        features = self._numbers.take(counts.features)
        kept = (features >= 0).nonzero()[0]
        sizes = np.diff(kept.searchsorted(counts.sizes.cumsum()), prepend=0).astype(np.int32)
        by_block = sizes.reshape(counts.sizes.shape)[:, self._keeps_block]
        return Counts(features.take(kept), counts.values.take(kept), by_block, counts.words)
