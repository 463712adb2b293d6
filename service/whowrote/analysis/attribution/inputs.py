"""The inputs of attribution's logistic models. They were chosen by trial, and their order is that of the weights."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from whowrote.analysis.attribution.observation import Comparison, Observation, Scores
from whowrote.arrays import Floats

# The longest simulated question. A longer text gains no further confidence.
_LONGEST_WORDS, _USUAL_LOG_WORDS = 2000, 5.5
# Keeps logarithms and quotients finite.
_EPSILON = 0.02
# Candidates of one genre are seldom further than this from their nearest neighbour.
USUAL_ISOLATION = 0.45
# The root mean square of z-scores. The bundled populations' own writers have about 0.5, and other genres 2.5 or more.
_FAMILIAR = 1.8
# Texts of a population's own genre have a lead of about 0.8, and everyday letters and reviews from elsewhere 0.1.
_FAMILIAR_LEAD = 0.3
_LARGEST_LEAD, _LARGEST_LOG10_LR, _USUAL_Z, _LARGEST_Z = 0.9, 3, 2, 6


def _by_ratio(found: Comparison, best: int, length: float) -> list[float]:
    """The verifier's ratios, which already allow for the lengths, for a shared subject and for a strange tone."""
    ratios = found.ratios.clip(-_LARGEST_LOG10_LR, _LARGEST_LOG10_LR)
    others, typicality = np.delete(ratios, best), found.typicality[best, 1].clip(-_USUAL_Z, _USUAL_Z)
    return [ratios[best], others.mean(), others.max(), min(found.leads[best], _LARGEST_LEAD), *typicality]


def _by_values(found: Comparison, best: int, length: float) -> list[float]:
    """The verifier's own inputs, for texts on which it would abstain."""
    # Two texts that depart from the population in the same way are alike for that reason alone.
    shared_oddness = math.sqrt(max(found.typicality[best].clip(-_LARGEST_Z, _LARGEST_Z).prod(axis=0).mean(), 0))
    genre = [max(found.isolation[best] - USUAL_ISOLATION, 0), found.genre_distances[best], found.is_vouched_for[best]]
    own, others = found.values[best], np.delete(found.values, best, axis=0).mean(axis=0)
    return [*own, *(length * own), *others, *genre, shared_oddness]


@dataclass(frozen=True)
class Variant:
    """The methods whose scores choose among the candidates, those that tell a stranger, and the verifier's part."""

    name: str
    choosing: tuple[str, ...]
    doubting: tuple[str, ...]
    by_population: Callable[[Comparison, int, float], list[float]] | None = None


FAMILIAR = Variant("familiar", ("ngrams", "embedding", "departure"), ("ngrams", "embedding_cosine"), _by_ratio)
# Long works differ in subject as much as in writer, so no regression on content words has a say.
PRINTED = Variant(
    "printed", ("distorted", "function", "embedding", "departure"), ("distorted", "embedding"), _by_values
)
# Far from its populations, the measure of style chooses badly. But it still tells a writer from their tone.
FOREIGN = Variant("foreign", ("ngrams",), ("ngrams", "cosine", "embedding_cosine"))
# For a language that has no measure of style.
PLAIN = Variant("plain", ("ngrams",), ("ngrams", "cosine"))


def variant_for(observation: Observation, is_printed: bool) -> Variant:
    """It depends on the known texts alone, so all the texts of a case are judged alike."""
    if (found := observation.comparison) is None:
        return PLAIN
    if is_printed:
        return PRINTED
    oddness = math.sqrt(np.square(found.typicality[:, 0].mean(axis=0)).mean())
    return FAMILIAR if oddness < _FAMILIAR and found.leads.mean() > _FAMILIAR_LEAD else FOREIGN


def lacks_cohort(observation: Observation, best: int) -> bool:
    """Whether nothing shows what is merely usual in this candidate's genre.

    No other candidate writes in it. A population can stand in for them, but not against the subject of a lone text.
    """
    if (found := observation.comparison) is None or found.isolation[best] <= USUAL_ISOLATION:
        return False
    is_familiar = found.is_vouched_for[best] and math.sqrt(np.square(found.typicality[best, 0]).mean()) < _FAMILIAR
    return bool(observation.known.is_divided[best] or not is_familiar)


def choice_scores(variant: Variant, observation: Observation) -> Floats:
    """(candidates, methods)."""
    scores = {name: each.values for name, each in observation.scores.items()}
    if observation.comparison:
        scores["departure"] = observation.comparison.departures
    return np.column_stack([scores[name] for name in variant.choosing])


def case_inputs(observation: Observation) -> Floats:
    """What decides how much a gap between two scores is worth."""
    known, left_out, candidates = observation.known, observation.scores["ngrams"].left_out, len(observation.known.words)
    amounts = [np.log(known.words).mean(), np.log(known.piece_words).mean(), known.is_divided.mean()]
    difficulty = [left_out.accuracy, math.log(left_out.other_spread + _EPSILON)]
    return np.array([_log_words(observation), math.log(candidates), 1 / candidates, *amounts, *difficulty])


def stranger_inputs(variant: Variant, observation: Observation, among: Floats) -> Floats:
    """What tells the best candidate's own text from a stranger's. `among` are the closed-set probabilities.

    Evidence about the text enters twice, since its weight depends on the text's length.
    """
    known, best, length = observation.known, int(among.argmax()), _log_words(observation)
    evidence = [math.log(among[best] / (1 - among[best] + 1e-3))]
    context = [length, math.log(len(among)), 1 / len(among), observation.scores["ngrams"].left_out.accuracy]
    context += [math.log(known.words[best]), math.log(known.piece_words[best]), known.is_divided[best]]
    for scores in map(observation.scores.__getitem__, variant.doubting):
        left_out = scores.left_out
        evidence += _standing(scores, best)
        context += [left_out.own[best] - left_out.others[best], math.log(left_out.other_spread + _EPSILON)]
    if variant.by_population and observation.comparison:
        context += variant.by_population(observation.comparison, best, length)
    return np.array([*context, *evidence, *(length * each for each in evidence)])


def _standing(scores: Scores, best: int) -> list[float]:
    """The best score beside left-out strangers', the runner-up's, left-out targets' and this text's other scores."""
    score, others, left_out = scores.values[best], np.delete(scores.values, best), scores.left_out
    spread = math.sqrt(others.var() + (left_out.other_spread + _EPSILON) ** 2 / len(others))
    return [
        score - left_out.others[best],
        score - others.max(),
        math.asinh((score - left_out.own[best]) / (left_out.own_spread + _EPSILON)),
        math.asinh((score - others.mean()) / spread),
    ]


def _log_words(observation: Observation) -> float:
    return math.log(min(max(observation.words, 1), _LONGEST_WORDS)) - _USUAL_LOG_WORDS
