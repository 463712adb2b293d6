"""The terms of a score that a person should see, and where they are in the text."""

import math
from typing import Any

import numpy as np

from whowrote.analysis.answers import Feature, Step, Vote
from whowrote.features.counts import Counts
from whowrote.features.extractor import Extractor
from whowrote.features.family import Kind
from whowrote.kernels import loops
from whowrote.learning.learners.scorer import Terms
from whowrote.learning.model import Model
from whowrote.text.passage import Passage
from whowrote.text.text import Text

MOST_SPANS = 20
_CANDIDATES_PER_FEATURE = 6
_NEGLIGIBLE = 1e-12


def explain(
    text: Text, passage: Passage, language: str, extractor: Extractor, terms: Terms, score: float, top: int
) -> dict[str, Any]:
    """The fields that a prediction and a vote share."""
    features = _features(text, passage, language, extractor, terms, top) if top else []
    rest = score - terms.base - math.fsum([feature.contribution for feature in features])
    return {"score": score, "base": terms.base, "rest": rest, "features": features}


def explain_path(extractor: Extractor, terms: Terms) -> dict[str, Any]:
    """A prediction's `steps`, and the same as sentences in `path`."""
    steps = []
    for test in terms.path:
        block, position = extractor.block_of(test.feature)
        steps.append(
            Step(
                family=block.spec.family,
                feature=block.names[position],
                is_rate=block.is_count,
                value=test.value,
                threshold=test.threshold,
                is_above=test.value > test.threshold,
                change=test.change,
            )
        )
    return {"steps": steps, "path": [*map(_describe_step, steps)]}


def _describe_step(step: Step) -> str:
    amount = f"occurs {step.value:.3g} times per 100 words" if step.is_rate else f"is {step.value:.4g}"
    side = "more than" if step.is_above else "at most"
    return f'{step.family} "{step.feature}" {amount}, {side} {step.threshold:.4g}: {step.change:+.3f}'


def explain_votes(text: Text, language: str, model: Model, counts: Counts, top: int) -> list[Vote]:
    spec, votes = model.extractor.spec, []
    for index, segment in enumerate(spec.read(text).segments(spec.segment_words)):
        evidence = model.classifier.scorer.weigh(counts.segment(index))
        choice = int(evidence.scores.argmax())
        votes.append(
            Vote(
                spans=text.as_sent(segment, [(0, len(segment))]),
                label=model.labels[choice] if choice < len(model.labels) else None,
                **explain(
                    text, segment, language, model.extractor, evidence.terms(choice), evidence.scores.item(choice), top
                ),
            )
        )
    return votes


def _features(
    text: Text, passage: Passage, language: str, extractor: Extractor, terms: Terms, top: int
) -> list[Feature]:
    """The strongest features, less n-grams that mostly point at words which a stronger one already shows."""
    quota = {True: top - top // 4, False: top // 2}
    codes, starts = passage.codes, passage.tokens.starts
    is_shown = np.zeros(len(starts) + 2, np.uint8)
    features, values, contributions = terms.features.data, terms.values.data, terms.contributions.data
    weights, distances = (None if each is None else each.data for each in (terms.weights, terms.distances))
    listed: list[Feature] = []
    for index in loops.strongest(terms.contributions, top * _CANDIDATES_PER_FEATURE, _NEGLIGIBLE):
        contribution = contributions[index]
        if not quota[is_for := contribution > 0]:
            continue
        block, position = extractor.block_of(features[index])
        family, spans = block.spec.family, block.locate(position, passage, MOST_SPANS)
        if block.overlaps and not loops.claim_tokens(spans, codes, starts, is_shown):
            continue
        quota[is_for] -= 1
        name, weight, sent = block.names[position], weights[index] if weights else None, text.as_sent(passage, spans)
        distance, notes = distances[index] if distances else None, block.notes(position, passage, spans) or None
        kind: Kind = "topic" if block.is_topic(name, language) else "style"
        listed.append(Feature(family, name, values[index], weight, contribution, sent, distance, notes, kind))
        if len(listed) == top:
            break
    return listed
