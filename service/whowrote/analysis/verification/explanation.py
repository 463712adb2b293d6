"""A verification's score, taken apart by method, by feature and by sentence."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from whowrote.analysis.explanation import explain
from whowrote.analysis.verification.answer import MethodShare, WeighedPassage
from whowrote.analysis.verification.background import PairScores, TextFeatures
from whowrote.analysis.verification.lambdag import END
from whowrote.analysis.verification.model import Verifier
from whowrote.arrays import Floats, Ints
from whowrote.features.families import FAMILIES
from whowrote.learning.learners.scorer import Terms
from whowrote.text.passage import Passage
from whowrote.text.sentences import sentence_starts
from whowrote.text.text import Text

_PASSAGES_EACH_WAY, _LONGEST_PASSAGE_TOKENS = 5, 80
_IMPOSTORS = "The share of rounds, on random parts of the features, in which the known writer beat reference writers."
_LAMBDAG = (
    "How much more probable the topic-masked sentences are by the known writer's grammar than by the "
    "population's: a log10 ratio, over the root of their length."
)


def explain_score(
    verifier: Verifier,
    comparison: PairScores,
    weights: Floats,
    base: float,
    questioned: tuple[Text, Passage, TextFeatures],
    top: int,
) -> dict[str, Any]:
    """The fields of a `Verification` that explain its score. `weights` run beside the comparison's values."""
    text, passage, counted = questioned
    methods = _methods(verifier, comparison.values[0, 0], weights)
    score = base + math.fsum(method.contribution for method in methods)
    # The features that the questioned text lacks have nothing to point at, and stay in `rest`.
    present = np.unique(counted.counts.features)
    values, slopes = (each[present] for each in linear_form(verifier, comparison, weights))
    terms = Terms(base, present, values, values * slopes, slopes)
    grammar = weights[-1] * comparison.grammar_terms[0] if comparison.grammar_terms else None
    passages = _passages(verifier, questioned, terms, grammar) if top else []
    return explain(text, passage, verifier.languages[0], verifier.extractor, terms, score, top) | {
        "methods": methods,
        "passages": passages,
    }


def linear_form(verifier: Verifier, comparison: PairScores, weights: Floats) -> tuple[Floats, Floats]:
    """Each feature's value in the questioned text and its slope. Their products add up to the weighted cosines."""
    edges = verifier.background.space.edges
    by_block = weights[: len(edges) - 1] * comparison.scales[0, 0]
    slopes = by_block.repeat(np.diff(edges)) * comparison.known.directions.vectors[0]
    return comparison.questioned.directions.vectors[0], slopes


def _methods(verifier: Verifier, values: Floats, weights: Floats) -> list[MethodShare]:
    described: list[tuple[Any, str]] = []
    for spec in verifier.extractor.spec.families:
        lengths = "-".join(map(str, sorted({spec.shortest, spec.longest})))
        features = f"{FAMILIES[spec.family].unit or spec.family} {lengths}-grams"
        described.append(("similarity", f"The cosine of {features}, in standard deviations of the cohort's."))
    described += [("impostors", _IMPOSTORS), ("lambdag", _LAMBDAG)]
    return [
        MethodShare(method=method, description=description, value=value, weight=weight, contribution=value * weight)
        for (method, description), value, weight in zip(described, values.tolist(), weights.tolist(), strict=False)
    ]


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
