"""A passage's commonest features by name. A long text has millions of n-grams, so only the contenders are named."""

from heapq import nsmallest

import numpy as np

from whowrote.arrays import Ints
from whowrote.features.family import Family, FamilySpec
from whowrote.features.ngrams import NgramFamily
from whowrote.text.passage import Passage


def commonest(family: type[Family], spec: FamilySpec, passage: Passage, most: int) -> tuple[dict[str, float], int]:
    """The largest counts, with equal ones in order of name, and how many distinct features there are in all."""
    if issubclass(family, NgramFamily):
        values, total = _contenders(family, spec, passage, most)
    else:
        total = len(values := family.describe(spec, passage))
    return dict(nsmallest(most, values.items(), key=lambda item: (-item[1], item[0]))), total


def _contenders(
    family: type[NgramFamily], spec: FamilySpec, passage: Passage, most: int
) -> tuple[dict[str, float], int]:
    by_length = []
    for length, windows in enumerate(family._keys_by_length(spec, passage), spec.shortest):
        firsts = family._firsts(spec, passage, length)
        _, examples, counts = np.unique(windows.take(firsts), return_index=True, return_counts=True)
        by_length.append(np.array([firsts.take(examples), np.full(len(counts), length), counts], np.int32))
    ngrams = np.hstack(by_length)
    if (total := ngrams.shape[1]) > most:
        firsts, _, counts = ngrams
        least = np.partition(counts, -most)[-most]
        above, tied = np.flatnonzero(counts > least), np.flatnonzero(counts == least)
        # Most n-grams may tie at one use. Names sort by their first unit, and there are far fewer of those.
        ranks, room = _unit_ranks(family, spec, passage, firsts[tied]), most - len(above)
        ngrams = ngrams[:, np.append(above, tied[ranks <= np.partition(ranks, room - 1)[room - 1]])]
    return {family._name(spec, passage, at, length): float(count) for at, length, count in ngrams.T.tolist()}, total


def _unit_ranks(family: type[NgramFamily], spec: FamilySpec, passage: Passage, places: Ints) -> Ints:
    """For the unit at each place, its rank by name."""
    units = family._units(spec, passage).take(places)
    _, examples, kinds = np.unique(units, return_index=True, return_inverse=True)
    names = [family._name(spec, passage, place, 1) for place in places.take(examples).tolist()]
    ranks: Ints = np.argsort(sorted(range(len(names)), key=names.__getitem__)).take(kinds)
    return ranks
