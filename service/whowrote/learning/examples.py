"""What a learner is given."""

from dataclasses import dataclass

import numpy as np

from whowrote.arrays import Flags, Floats, Ints
from whowrote.features.counts import Counts
from whowrote.learning.table import Columns


@dataclass(frozen=True)
class Examples:
    """Training segments with the class, group and weight of each, and which features may be used."""

    counts: Counts
    truth: Ints
    groups: Ints
    weights: Floats
    classes: int
    is_count: Flags
    is_allowed: Flags

    def columns(self, most: int) -> Columns:
        """The allowed features in most segments. Measures are in all, so they come first."""
        spread = np.bincount(self.counts.features, minlength=len(self.is_allowed)) * self.is_allowed
        chosen = np.argsort(-spread, kind="stable")[: min(most, np.count_nonzero(spread))]
        features = np.sort(chosen).astype(np.int32)
        return Columns(features, self.is_count[features])
