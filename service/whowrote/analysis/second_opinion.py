"""What a verifier makes of the leading candidate. Candidates show only how they differ from each other, but a verifier
also knows how the rest of its population writes."""

from collections.abc import Mapping, Sequence

import numpy as np

from whowrote.analysis.verification_texts import Pile, at_most
from whowrote.learning.attribution.pieces import Known
from whowrote.learning.attribution.verdict import NO_OPINION, Opinion
from whowrote.learning.verification.background import Writing
from whowrote.learning.verification.trials import pairs_of
from whowrote.learning.verification.verifier import Verifier
from whowrote.text.document import Text


class SecondOpinion:
    def __init__(self, verifier: Verifier, candidates: Mapping[str, Sequence[Known]]) -> None:
        self._verifier, self._candidates = verifier, candidates
        self._most_known, self._most_questioned = verifier.judge.fusion.word_ranges[:, 1].tolist()
        self._known: dict[str, Writing | None] = {}

    def on(self, candidate: str, text: Text) -> Opinion:
        if candidate not in self._known:
            pile = Pile([known.text for known in self._candidates[candidate]])
            self._known[candidate] = self._read(pile, self._most_known)
        known, questioned = self._known[candidate], self._read(text, self._most_questioned)
        if known is None or questioned is None:
            return NO_OPINION
        judge, first = self._verifier.judge, np.zeros(1, int)
        pair = pairs_of(self._verifier.background.compare([known], [questioned]), first, first)
        trust, is_near = judge.fit.trust(pair)
        return Opinion(judge.fusion.scores(pair).item(), (trust * is_near).item())

    def _read(self, text: Text, most_words: int) -> Writing | None:
        passage = at_most(self._verifier.extractor.spec.read(text), most_words)
        is_usable = passage.words >= self._verifier.min_words and not self._verifier.domain.objection(passage)
        return self._verifier.read(passage) if is_usable else None
