"""All traits of a text, each from the model that fits its language and register."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import cast, get_args

from whowrote.analysis.answers import Method, Prediction, Profile, Register, Trait, abstention
from whowrote.analysis.profile.prediction import OWN_CANDIDATES, TOP_FEATURES, predict
from whowrote.analysis.registry import Registry
from whowrote.analysis.screening import Case, screen, screen_text
from whowrote.errors import InvalidInputError
from whowrote.learning.model import MIN_WORDS, Model
from whowrote.storage.cache import FeatureCache

TRAITS: tuple[Trait, ...] = get_args(Trait)
_REGISTER_MODEL = "register-"


@dataclass(frozen=True)
class Options:
    traits: Sequence[Trait] = TRAITS
    language: str | None = None
    register: Register | None = None
    method: Method = "svm"
    models: Mapping[Trait, Model] = field(default_factory=dict)
    top_features: int = TOP_FEATURES
    priors: Mapping[Trait, Mapping[str, float]] = field(default_factory=dict)
    cache: bool = True

    def __post_init__(self) -> None:
        for trait, model in self.models.items():
            # A user's key may mean any trait, whatever it is called. Only the service's own are known not to.
            target = model.recipe.target
            is_detector = target == "register" and set(model.labels) == set(get_args(Register))
            if target != trait and (target in TRAITS or is_detector):
                alone = f"POST /v1/models/{model.name}/predict or `whowrote score --model {model.name}`"
                raise InvalidInputError(f"{model.name} predicts {target}, not {trait}. Apply it by {alone}.", "models")


class Profiler:
    def __init__(self, registry: Registry, cache: FeatureCache | None = None) -> None:
        self.registry, self.cache = registry, cache
        self._languages = {
            name.removeprefix(_REGISTER_MODEL) for name in registry.bundled_names if name.startswith(_REGISTER_MODEL)
        }

    def profile(self, content: str | Sequence[str], options: Options) -> Profile:
        case = Case(content, self.cache if options.cache else None, options.language)
        register, declined = self._route(case, options.register)
        predictions: dict[str, Prediction] = {}
        for trait in dict.fromkeys(options.traits):
            name = f"{trait}-{case.language}-{register}-{options.method}"
            model = options.models.get(trait)
            if model is None and declined is None and name in self.registry.bundled_names:
                model = self.registry.get(name)
            if model is None:
                predictions[trait] = declined or _no_model(trait, case, register, options.method)
            else:
                predictions[trait] = predict(case, model, options.top_features, options.priors.get(trait))
        return Profile(
            language=case.language,
            register=register,
            words=case.text.normal.words,
            text_sha256=case.text.sha256,
            predictions=predictions,
        )

    def _route(self, case: Case, stated: Register | None) -> tuple[Register | None, Prediction | None]:
        """The text's register, and the abstention that all bundled models share, if there is one."""
        if objection := screen_text(case, self._languages, MIN_WORDS):
            return stated, abstention(*objection)
        detector = self.registry.get(f"{_REGISTER_MODEL}{case.language}")
        if objection := screen(case, detector):
            return stated, abstention(*objection)
        if stated:
            return stated, None
        _, probabilities = detector.classify(case.counts(detector.extractor))
        return cast(Register, detector.labels[probabilities.argmax()]), None


def _no_model(trait: Trait, case: Case, register: Register | None, method: str) -> Prediction:
    detail = f"There is no bundled {method} model of {trait} for {register} text in '{case.language}'."
    return abstention("no_model", f"{detail} {OWN_CANDIDATES}" if trait == "author" else detail)
