"""The grounds of an attribution: the closest candidate is the known side, and the rest are the others."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from whowrote.analysis.answers import Feature
from whowrote.analysis.grounds.answer import StyleAlone
from whowrote.analysis.grounds.concordance import Concordance
from whowrote.analysis.grounds.gathering import Gathering
from whowrote.analysis.grounds.habits import compare_habits
from whowrote.analysis.grounds.listing import list_items, with_rates
from whowrote.analysis.grounds.sides import Sides
from whowrote.analysis.grounds.spotting import Item
from whowrote.analysis.grounds.usage import Tally, Usage, characters_each, some_of
from whowrote.features.extractor import Extractor
from whowrote.learning.learners.scorer import ExplainedScores
from whowrote.text.text import Text

# More is not read, which bounds the time and the memory.
_MOST_WORDS, _MOST_KNOWN_CHARACTERS, _CANDIDATES_KEPT = 40_000, 250_000, 12


class CandidateGrounds:
    """Keep it for all the texts of a case: it counts each candidate once. `texts` are in the order of the scores."""

    def __init__(self, texts: Mapping[str, Sequence[str]], extractor: Extractor, language: str) -> None:
        self._texts, self._extractor, self._language = texts, extractor, language
        self._closest: dict[str, tuple[Concordance, Usage]] = {}

    def explain(
        self, text: Text, parts: Sequence[tuple[Extractor, ExplainedScores]], label: str, top: int
    ) -> dict[str, Any]:
        """The fields of an `Attribution` that explain the score of `label`, whether or not they are named.

        The scores are the sums of `parts`, each of which has features of its own.
        """
        labels, scores = list(self._texts), np.sum([part.scores for _, part in parts], axis=0)
        score, base = scores.item(own := labels.index(label)), sum(part.terms(own).base for _, part in parts)
        fields = {"closest": label, "score": score, "base": base, "rest": score - base}
        if not top:
            return fields
        sides, totals, topics = self._sides(text, label), defaultdict[Item, float](float), np.zeros(len(labels))
        for extractor, part in parts:
            gathering = Gathering(extractor, sides)
            topics += [gathering.topic(part.terms(each)) for each in range(len(labels))]
            for item, total in gathering.by_item(part.terms(own)).items():
                totals[item] += total
        features, topic = list_items(sides, totals, top), topics.item(own)
        by_style = labels[int((scores - topics).argmax())]
        return (
            fields
            | compare_habits(sides)
            | {
                "features": features,
                "rest": score - base - math.fsum(feature.contribution for feature in features),
                "style_alone": StyleAlone(holds=by_style == label, topic=topic, score=score - topic, label=by_style),
            }
        )

    def describe(self, text: Text, features: Sequence[Feature], label: str, top: int) -> dict[str, Any]:
        """For a recipe, whose features stay as the user chose them."""
        if not top:
            return {"closest": label}
        sides = self._sides(text, label)
        rated = [with_rates(sides, self._extractor, feature) for feature in features]
        return compare_habits(sides) | {"closest": label, "features": rated}

    def _sides(self, text: Text, label: str) -> Sides:
        if (closest := self._closest.get(label)) is None:
            known = self._read(Text(some_of(self._texts[label], _MOST_KNOWN_CHARACTERS, may_cut=False)))
            closest = known, Usage.of(tally for name, tally in self._tallies.items() if name != label)
            self._closest = dict([*self._closest.items(), (label, closest)][-_CANDIDATES_KEPT:])
        return Sides(self._read(text), *closest)

    def _read(self, text: Text) -> Concordance:
        spec = self._extractor.spec
        return Concordance(text, spec.read(text).sample(_MOST_WORDS), self._language, spec.unread_greetings(text))

    @cached_property
    def _tallies(self) -> dict[str, Tally]:
        characters = characters_each(len(self._texts))
        return {name: Tally.of(texts, self._language, characters) for name, texts in self._texts.items()}
