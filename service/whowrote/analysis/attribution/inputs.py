"""The inputs of attribution's logistic models. They were chosen by trial, and their order is that of the weights."""

import math
from dataclasses import dataclass

import numpy as np

from whowrote.analysis.attribution.observation import Observation, Scores
from whowrote.arrays import Floats

# The longest simulated question. A longer text gains no further confidence.
_LONGEST_WORDS, _USUAL_LOG_WORDS = 2000, 5.5
# Keeps logarithms and quotients finite.
_EPSILON = 0.02
# Candidates of one genre are seldom further than this from their nearest neighbour.
USUAL_ISOLATION = 0.45
# The root mean square of z-scores. The bundled populations' own writers have about 0.5, and other genres 2.5 or more.
_FAMILIAR = 1.8
_LARGEST_Z = 6


@dataclass(frozen=True)
class Variant:
    """The methods whose scores choose among the candidates, and those that tell a stranger."""

    name: str
    choosing: tuple[str, ...]
    doubting: tuple[str, ...]
    reads_population: bool = False
    # Multiplies the fitted odds of a stranger.
    caution: float = 1


FAMILIAR = Variant("familiar", ("ngrams", "embedding", "departure"), ("ngrams", "embedding_cosine"), True)
# Long works differ in subject as much as in writer, so no regression on content words has a say. The
# caution is tuned: real strangers share a candidate's period more often than the simulated ones do.
PRINTED = Variant("printed", ("distorted", "function", "embedding", "departure"), ("distorted", "embedding"), True, 1.5)
# Far from its populations, or in another language, the measure of style does more harm than good.
PLAIN = Variant("plain", ("ngrams",), ("ngrams", "cosine"))
VARIANTS = (FAMILIAR, PRINTED, PLAIN)


def variant_for(observation: Observation, is_printed: bool) -> Variant:
    """It depends on the known texts alone, so all the texts of a case are judged alike."""
    if (found := observation.comparison) is None:
        return PLAIN
    if is_printed:
        return PRINTED
    oddness = math.sqrt(np.square(found.typicality[:, 0].mean(axis=0)).mean())
    return FAMILIAR if oddness < _FAMILIAR and found.is_vouched_for.mean() >= 0.5 else PLAIN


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
    if variant.reads_population and (found := observation.comparison):
        # Two texts that depart from the population in the same way are alike for that reason alone.
        shared_oddness = math.sqrt(max(found.typicality[best].clip(-_LARGEST_Z, _LARGEST_Z).prod(axis=0).mean(), 0))
        evidence += found.values[best].tolist()
        context += np.delete(found.values, best, axis=0).mean(axis=0).tolist()
        context += [max(found.isolation[best] - USUAL_ISOLATION, 0), found.genre_distances[best]]
        context += [shared_oddness, found.is_vouched_for[best]]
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
