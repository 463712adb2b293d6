"""A trained verifier: all that serving needs."""

from dataclasses import dataclass

import numpy as np

from whowrote.features.extractor import Extractor
from whowrote.learning.card import VerifierCard
from whowrote.learning.domain import Domain
from whowrote.learning.recipe import Recipe
from whowrote.learning.verification.background import Background, Writing
from whowrote.learning.verification.judge import Judge
from whowrote.learning.verification.masking import Mask
from whowrote.text.passage import Passage


@dataclass(frozen=True)
class Verifier:
    """The registry sets `name` and `version`."""

    recipe: Recipe
    languages: list[str]
    min_words: int
    extractor: Extractor
    background: Background
    judge: Judge
    domain: Domain
    card: VerifierCard
    name: str = ""
    version: str = ""

    def read(self, passage: Passage) -> Writing:
        grammar = self.background.grammar
        return read(passage, self.extractor, grammar.mask if grammar else None)


def read(passage: Passage, extractor: Extractor, mask: Mask | None) -> Writing:
    counts = extractor.count(passage.segments(extractor.spec.segment_words))
    return Writing(counts, len(passage.tokens) - passage.words, mask.apply(passage) if mask else np.zeros(0, np.uint16))
