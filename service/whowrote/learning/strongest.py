"""The features that speak most for each label."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from whowrote.features.extractor import Extractor
from whowrote.learning.card import TopFeature
from whowrote.learning.scoring import Scorer

Strongest = dict[str, list[TopFeature]]
TOP_A_FOLD = 10


def top_features(extractor: Extractor, labels: Sequence[str], scorer: Scorer, most: int) -> Strongest:
    features, by_class = scorer.strengths()
    top: Strongest = {}
    for label, strengths in zip(labels, by_class, strict=False):
        bar = np.partition(strengths, -most)[-most] if len(strengths) > most else 0
        strong = np.flatnonzero((strengths >= bar) & (strengths > 0))
        top[label] = []
        for index in strong[np.argsort(-strengths[strong], kind="stable")[:most]]:
            block, position = extractor.block_of(features.item(index))
            name, weight = block.names[position], round(strengths.item(index), 4)
            top[label].append(TopFeature(family=block.spec.family, feature=name, weight=weight))
    return top


def stable_features(tops: Sequence[Strongest]) -> dict[str, list[str]]:
    """Those among a label's strongest in more than half of the fits."""
    stable = {}
    for label in tops[0]:
        seen = Counter(name for top in tops for name in dict.fromkeys(each.feature for each in top[label]))
        stable[label] = [name for name, fits in seen.most_common() if 2 * fits > len(tops)]
    return stable
