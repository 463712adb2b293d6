"""A pair's score as a verifier's scorer gives it, and the scorer of verifiers that users train."""

from dataclasses import dataclass, field
from typing import Any

from whowrote.analysis.verification.answer import MethodShare
from whowrote.analysis.verification.background import Background, TextFeatures
from whowrote.analysis.verification.calibration import Calibrator
from whowrote.arrays import Floats, Ints
from whowrote.features.extractor import FeatureSpec
from whowrote.features.families import FAMILIES
from whowrote.learning.card import VerifierCard, VerifierValidation

_IMPOSTORS = "The share of rounds, on random parts of the features, in which the known writer beat reference writers."
_LAMBDAG = (
    "How much more probable the topic-masked sentences are by the known writer's grammar than by the "
    "population's: a log10 ratio, over the root of their length."
)


@dataclass(frozen=True)
class Weighing:
    """The score is `base` plus the methods' contributions. If `is_answered` is false, it is not to be relied on.

    `values` * `slopes`, both (features,), are each feature's part of it, and `grammar` each symbol's part by LambdaG.
    """

    population: str
    validation: VerifierValidation
    is_answered: bool
    base: float
    methods: list[MethodShare]
    values: Floats
    slopes: Floats
    grammar: Floats | None = None
    warnings: list[str] = field(default_factory=list)


def method_shares(described: list[tuple[Any, str]], values: Floats, weights: Floats) -> list[MethodShare]:
    return [
        MethodShare(method=method, description=description, value=value, weight=weight, contribution=value * weight)
        for (method, description), value, weight in zip(described, values.tolist(), weights.tolist(), strict=False)
    ]


def block_names(spec: FeatureSpec) -> list[str]:
    lengths = ("-".join(map(str, sorted({each.shortest, each.longest}))) for each in spec.families)
    units = (FAMILIES[each.family].unit or each.family for each in spec.families)
    return [f"{unit} {length}-grams" for unit, length in zip(units, lengths, strict=True)]


@dataclass(frozen=True)
class CohortScorer:
    """Compares with one population, in the features as they are counted."""

    background: Background
    calibrator: Calibrator

    @property
    def most_words(self) -> Ints:
        return self.calibrator.fusion.word_ranges[:, 1]

    def weigh(self, spec: FeatureSpec, card: VerifierCard, known: TextFeatures, questioned: TextFeatures) -> Weighing:
        comparison = self.background.compare([known], [questioned])
        ratio = self.calibrator.ratios(pair := comparison.pair())
        factor, is_answered = ratio.factors.item(), bool(ratio.is_answered[0])
        lines, constants = self.calibrator.fusion.line(pair.words)
        weights, edges = factor * lines[0], self.background.space.edges
        by_block = weights[: len(edges) - 1] * comparison.scales[0, 0]
        described = [
            ("similarity", f"The cosine of {name}, in standard deviations of the cohort's.")
            for name in block_names(spec)
        ]
        described += [("impostors", _IMPOSTORS), ("lambdag", _LAMBDAG)]
        discount = (
            "The texts lean away from the reference population's genre, which alone can make them alike. The score "
            f"was therefore multiplied by {factor:.3g}. A verifier trained on this kind of text would say more."
        )
        return Weighing(
            population=card.population,
            validation=card.validation,
            is_answered=is_answered,
            base=factor * constants.item(),
            methods=method_shares(described, comparison.values[0, 0], weights),
            values=comparison.questioned.directions.vectors[0],
            slopes=by_block.repeat(edges[1:] - edges[:-1]) * comparison.known.directions.vectors[0],
            grammar=weights[-1] * comparison.grammar_terms[0] if comparison.grammar_terms else None,
            warnings=[discount] * (is_answered and factor < 1),
        )
