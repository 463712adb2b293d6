"""The range of texts that a model was validated on, and whether a new one falls inside it."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from operator import gt
from typing import Self

import numpy as np

from whowrote.arrays import Floats, Ints
from whowrote.learning.checks import require_numbers
from whowrote.text.passage import Passage, Texture

# In the order of `Texture`'s fields.
_CAUSES = ("has more program syntax", "has more numbers", "repeats its words more")
# A ceiling is this far from the top of the corpus's values, so each turns away about 1 in 500 of its texts.
_TAIL = 0.002
# A sample of this size has its ceiling raised by the distance from the median to that quantile. A tuned value.
_SAMPLE_FOR_TAIL = 300
# Rates this low are ordinary prose, however plain the corpus was.
_ALWAYS_ALLOWED = Texture(syntax=0.06, numbers=0.15, sameness=0.3)


@dataclass(frozen=True)
class Domain:
    """`ceilings[i]` holds the highest accepted textures for texts of `words[i]` words or more."""

    words: Ints
    ceilings: Floats

    @classmethod
    def fit(cls, words: Ints, textures: Floats, steps: Ints) -> Self:
        """From each text's length and `Texture` (texts, 3), a row of ceilings for each length in `steps`."""
        ceilings = []
        for step in steps:
            comparable = textures[(words >= step) & (words <= 3 * step)]
            if not len(comparable):
                comparable = textures
            middle, top = np.quantile(comparable, [0.5, 1 - _TAIL], axis=0)
            # A small sample has not shown its tail yet.
            unseen_tail = (top - middle) * min(2, _SAMPLE_FOR_TAIL / len(comparable))
            ceilings.append(np.maximum(top + unseen_tail, _ALWAYS_ALLOWED))
        # Rates steady as texts grow, so past the first, sparse step a longer text never gets more room.
        table = np.array(ceilings, np.float32)
        table[1:] = np.minimum.accumulate(table[1:])
        return cls(steps, table)

    @cached_property
    def _as_lists(self) -> tuple[list[int], list[list[float]]]:
        return self.words.tolist(), self.ceilings.tolist()

    def objection(self, passage: Passage) -> str | None:
        """Why the text is outside the domain, as a phrase about it, or None."""
        steps, table = self._as_lists
        ceilings = table[max(bisect_right(steps, passage.words) - 1, 0)]
        return next(compress(_CAUSES, map(gt, passage.texture, ceilings)), None)

    def check(self) -> None:
        require_numbers("domain limits", (max(len(self.words), 1),), self.words)
        require_numbers("domain limits", (len(self.words), len(Texture._fields)), self.ceilings)
