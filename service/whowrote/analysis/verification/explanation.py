"""A verification's score, taken apart by method, by feature and by sentence."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from whowrote.analysis.explanation import explain
from whowrote.analysis.grounds.answer import StyleAlone
from whowrote.analysis.grounds.concordance import Concordance
from whowrote.analysis.grounds.gathering import Gathering
from whowrote.analysis.grounds.listing import list_items, with_rates
from whowrote.analysis.grounds.sides import Sides
from whowrote.analysis.grounds.usage import NOBODY
from whowrote.analysis.verification.answer import WeighedPassage
from whowrote.analysis.verification.background import TextFeatures
from whowrote.analysis.verification.lambdag import END
from whowrote.analysis.verification.model import Verifier
from whowrote.analysis.verification.weighing import CohortScorer, Weighing
from whowrote.arrays import Floats, Ints
from whowrote.learning.learners.scorer import Terms
from whowrote.text.passage import Passage
from whowrote.text.sentences import sentence_starts
from whowrote.text.text import Text

_PASSAGES_EACH_WAY, _LONGEST_PASSAGE_TOKENS = 5, 80
# Where the verbal scale begins.
_LEAST_SUPPORT = math.log10(2)


def read_sides(verifier: Verifier, texts: Sequence[Text], passages: Sequence[Passage], population: str) -> Sides:
    """The known side comes first."""
    known, questioned = (
        Concordance(text, passage, verifier.languages[0], verifier.extractor.spec.unread_greetings(text))
        for text, passage in zip(texts, passages, strict=True)
    )
    scorer = verifier.scorer
    return Sides(questioned, known, NOBODY if isinstance(scorer, CohortScorer) else scorer.usage_of(population))


def explain_score(
    verifier: Verifier, weighing: Weighing, counted: TextFeatures, sides: Sides | None, top: int
) -> dict[str, Any]:
    """The fields of a `Verification` that explain its score. `counted` is the questioned text."""
    base, extractor = weighing.base, verifier.extractor
    score = base + math.fsum(method.contribution for method in weighing.methods)
    fields = {"score": score, "base": base, "rest": score - base, "methods": weighing.methods}
    if sides is None:
        return fields
    text, passage = sides.questioned.text, sides.questioned.passage
    present = np.unique(counted.counts.features)
    values, slopes = weighing.values[present], weighing.slopes[present]
    terms = Terms(base, present, values, values * slopes, slopes)
    every = Terms(base, np.arange(len(extractor)), weighing.values, weighing.values * weighing.slopes)
    gathering = Gathering(extractor, sides)
    if isinstance(verifier.scorer, CohortScorer):
        # Evidence that was made with a user's verifier lists its n-grams, and must still replay.
        listed = explain(text, passage, verifier.languages[0], extractor, terms, score, top)["features"]
        features = [with_rates(sides, extractor, feature) for feature in listed]
    else:
        features = list_items(sides, gathering.by_item(every), top)
    return fields | {
        "rest": score - base - math.fsum(feature.contribution for feature in features),
        "features": features,
        "passages": _passages(verifier, (text, passage, counted), terms, weighing.grammar),
        "style_alone": _style_alone(weighing, score, gathering.topic(every)),
    }


def _style_alone(weighing: Weighing, score: float, topic: float) -> StyleAlone:
    for method in weighing.methods:
        # Its share, from 0 to 1, cannot be taken apart, so all that it gives to the answer is counted as topic.
        if method.method == "impostors":
            topic += method.contribution - (min if score > 0 else max)(method.weight, 0)
    before, after = (math.copysign(abs(each) >= _LEAST_SUPPORT, each) for each in (score, score - topic))
    return StyleAlone(holds=before == after, topic=topic, score=score - topic)


def _passages(
    verifier: Verifier, questioned: tuple[Text, Passage, TextFeatures], terms: Terms, grammar: Floats | None
) -> list[WeighedPassage]:
    """A feature's contribution is shared among the sentences that have it. LambdaG's are by token already."""
    text, passage, counted = questioned
    tokens, firsts = passage.tokens, _first_tokens(text, passage, verifier.languages[0])
    spans = [(tokens.starts.item(a), tokens.ends.item(b - 1)) for a, b in pairwise([*firsts.tolist(), len(tokens)])]
    counts = verifier.extractor.count(passage.select(slice(*span)) for span in spans)
    each = np.zeros(len(verifier.extractor))
    each[terms.features] = terms.contributions
    each /= np.maximum(np.bincount(counts.features, minlength=len(each)), 1)
    shares = np.bincount(np.arange(len(spans)).repeat(counts.sizes.sum(axis=1)), each[counts.features], len(spans))
    if grammar is not None:
        shares += np.add.reduceat(grammar, np.flatnonzero(counted.symbols != END)[firsts])
    order = (-np.abs(shares)).argsort(kind="stable").tolist()
    chosen = [[index for index in order if sign * shares[index] > 0][:_PASSAGES_EACH_WAY] for sign in (1, -1)]
    return [
        WeighedPassage(span=text.as_sent(passage, [spans[index]])[0], contribution=shares.item(index))
        for index in sorted(chosen[0] + chosen[1], key=order.index)
    ]


def _first_tokens(text: Text, passage: Passage, language: str) -> Ints:
    """Sentences, cut where a piece ends, and into parts if they run on."""
    tokens = passage.tokens
    pieces = passage.origin_starts[tokens.starts].searchsorted(text.piece_starts)
    edges = np.unique(np.concatenate([sentence_starts(passage, language), pieces, [0, len(tokens)]])).tolist()
    return np.array([first for start, end in pairwise(edges) for first in range(start, end, _LONGEST_PASSAGE_TOKENS)])
