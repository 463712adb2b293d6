"""A verification's score, taken apart by method, by feature and by sentence."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from whowrote.analysis.explanation import explain
from whowrote.analysis.verification.answer import WeighedPassage
from whowrote.analysis.verification.background import TextFeatures
from whowrote.analysis.verification.lambdag import END
from whowrote.analysis.verification.model import Verifier
from whowrote.analysis.verification.weighing import Weighing
from whowrote.arrays import Floats, Ints
from whowrote.learning.learners.scorer import Terms
from whowrote.text.passage import Passage
from whowrote.text.sentences import sentence_starts
from whowrote.text.text import Text

_PASSAGES_EACH_WAY, _LONGEST_PASSAGE_TOKENS = 5, 80


def explain_score(
    verifier: Verifier, weighing: Weighing, questioned: tuple[Text, Passage, TextFeatures], top: int
) -> dict[str, Any]:
    """The fields of a `Verification` that explain its score."""
    text, passage, counted = questioned
    score = weighing.base + math.fsum(method.contribution for method in weighing.methods)
    # The features that the questioned text lacks have nothing to point at, and stay in `rest`.
    present = np.unique(counted.counts.features)
    values, slopes = weighing.values[present], weighing.slopes[present]
    terms = Terms(weighing.base, present, values, values * slopes, slopes)
    passages = _passages(verifier, questioned, terms, weighing.grammar) if top else []
    return explain(text, passage, verifier.languages[0], verifier.extractor, terms, score, top) | {
        "methods": weighing.methods,
        "passages": passages,
    }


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
