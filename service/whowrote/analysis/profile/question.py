"""All traits of a text, each from the model that fits its language and register."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Self, cast, get_args

from pydantic import Field

from whowrote.analysis.answers import Method, Prediction, Profile, Register, Trait
from whowrote.analysis.names import language_name
from whowrote.analysis.profile.prediction import OWN_CANDIDATES, predict
from whowrote.analysis.profile.staging import Stages, finish
from whowrote.analysis.question import TOP_FEATURES, LanguageTag, Question, TopFeatures, Writing, pinned_reference
from whowrote.analysis.registry import Registry
from whowrote.analysis.screening import Case, Objection, screen, screen_text
from whowrote.errors import InvalidInputError
from whowrote.learning.genres import UNSEEN
from whowrote.learning.model import MIN_WORDS, Model
from whowrote.storage.cache import FeatureCache
from whowrote.storage.model_folder import DEFAULT
from whowrote.text.text import Text, text_sha256

TRAITS: tuple[Trait, ...] = get_args(Trait)
_REGISTER_MODEL = "register-"
# In shorter texts, too many people would be taken for machines.
MACHINE_WORDS = 150
# Tuned on development texts, so that people are seldom flagged in any genre.
MACHINE_PROBABILITY = 0.96
_MACHINE_WARNING = "The text reads as a language model's, so the answer may describe nobody."


class ProfileQuestion(Question):
    record_kind = "profile"

    traits: list[Trait] = Field(
        default_factory=lambda: [*TRAITS], min_length=1, json_schema_extra={"default": [*TRAITS]}
    )
    language: LanguageTag | None = Field(None, description="`en-GB` is `en`. Detected by default.", examples=["en"])
    register_: Register | None = Field(None, alias="register", description="Detected by default.")
    method: Method = Field("svm", description="`tree` and `rd` are smaller and easier to read, but less accurate.")
    models: dict[Trait, str] = Field(
        default_factory=dict, description="By trait, a model reference to use in place of the bundled model."
    )
    top_features: TopFeatures = TOP_FEATURES
    priors: dict[Trait, dict[str, Annotated[float, Field(ge=0)]]] = Field(
        default_factory=dict,
        description="By trait, how common each of the model's labels is among the possible writers.",
        examples=[{"gender": {"female": 0.5, "male": 0.5}}],
    )

    @property
    def wording(self) -> str:
        return "Which of each model's labels best fits the writer of the questioned text, and how probable is it?"

    def pinned(self, registry: Registry) -> Self:
        models = {trait: pinned_reference(model) for trait, model in self._chosen_models(registry).items()}
        return self.model_copy(update={"models": models})

    def in_language(self, language: str | None) -> Self:
        """The question for a document that may state a language of its own."""
        return self.model_copy(update={"language": language or self.language})

    def answerer(self, registry: Registry, cache: FeatureCache | None = None) -> Callable[[Writing], Profile]:
        stages = self.stager(registry, cache)
        return lambda content: finish(stages(content))

    def stager(self, registry: Registry, cache: FeatureCache | None = None) -> Callable[[Writing], Stages[Profile]]:
        """The same work, for `Staged` to do on many texts."""
        profiler = _Profiler(self, models := self._chosen_models(registry), registry, cache)
        # Features would quote the text. And one worker alone too seldom sees a text twice to repay the keeping.
        if self.top_features or not (cache and cache.store.is_shared):
            return profiler.stages
        options = self.model_dump_json(include={*ProfileQuestion.model_fields})
        question = f"{_release(registry)}{options}{[model.identity for model in models.values()]}"

        def stages(content: Writing) -> Stages[Profile]:
            if (profile := cache.recall(Profile, question, text := Text(content))) is None:
                profile = yield from profiler.stages(text)
                cache.keep(question, text, profile)
            return profile

        return stages

    def _chosen_models(self, registry: Registry) -> dict[Trait, Model]:
        models = {trait: registry.get(reference) for trait, reference in self.models.items()}
        for trait, model in models.items():
            # A user's key may mean any trait, whatever it is called. Only the service's own are known not to.
            target = model.recipe.target
            is_detector = model.name in registry.bundled_names or (
                target == "register" and set(model.labels) == set(get_args(Register))
            )
            if target != trait and (target in TRAITS or is_detector):
                alone = f"POST /v1/models/{model.name}/predict or `whowrote score --model {model.name}`"
                raise InvalidInputError(f"{model.name} predicts {target}, not {trait}. Apply it by {alone}.", "models")
        return models


@dataclass(frozen=True)
class _Profiler:
    question: ProfileQuestion
    chosen_models: Mapping[Trait, Model]
    registry: Registry
    cache: FeatureCache | None

    def stages(self, content: Writing | Text) -> Stages[Profile]:
        question = self.question
        case = Case(content, self.cache, question.language)
        register, declined = yield from self._route(case, question.register_)
        is_modern = declined is None and register == "modern"
        yield
        genre = None if declined else self._genre(case) if is_modern or question.register_ else "novel"
        predictions: dict[str, Prediction] = {}
        for trait in dict.fromkeys(question.traits):
            yield
            name = f"{trait}-{case.language}-{register}-{question.method}"
            model = self.chosen_models.get(trait)
            if model is None and declined is None and name in self.registry.bundled_names:
                model = self.registry.get(name)
            if model is None:
                reason, detail = declined or no_model(trait, case.language, register, question.method)
                predictions[trait] = Prediction(
                    status="abstained", reason=reason, detail=detail, warnings=case.warnings
                )
            else:
                predictions[trait] = predict(case, model, question.top_features, question.priors.get(trait))
        yield
        if machine_written := self._is_machine_written(case) if is_modern else None:
            for prediction in predictions.values():
                prediction.warnings.insert(0, _MACHINE_WARNING)
        return Profile(
            language=case.language,
            register=register,
            genre=genre,
            machine_written=machine_written,
            words=case.text.normal.words,
            text_sha256=case.text.sha256,
            predictions=predictions,
        )

    def _genre(self, case: Case) -> str | None:
        if (name := f"genre-{case.language}") not in self.registry.bundled_names:
            return None
        likeliest = next(iter(case.genres(self.registry.get(name).as_detector)))
        return None if likeliest == UNSEEN else likeliest

    def _is_machine_written(self, case: Case) -> bool | None:
        name = f"machine-{case.language}"
        if case.text.normal.words < MACHINE_WORDS or name not in self.registry.bundled_names:
            return None
        model = self.registry.get(name)
        probabilities = model.classify(case.counts(model.extractor)).probabilities
        return probabilities.item(model.labels.index("machine")) >= MACHINE_PROBABILITY

    def _route(self, case: Case, stated: Register | None) -> Stages[tuple[Register | None, Objection | None]]:
        """The text's register, and the objection that all bundled models share, if there is one."""
        if objection := screen_text(case, _languages(self.registry.bundled_names), MIN_WORDS):
            return stated, objection
        yield
        detector = self.registry.get(f"{_REGISTER_MODEL}{case.language}")
        if objection := screen(case, detector):
            return stated, objection
        if stated:
            return stated, None
        probabilities = detector.classify(case.counts(detector.extractor)).probabilities
        return cast(Register, detector.labels[probabilities.argmax()]), None


@functools.lru_cache(4)
def _release(registry: Registry) -> str:
    """Replicas of two releases may share a cache during an upgrade."""
    from importlib import metadata  # Slow to import.

    versions = [registry.aliases(name)[DEFAULT] for name in sorted(registry.bundled_names)]
    return text_sha256(f"{metadata.version('whowrote')}{versions}")


@functools.cache
def _languages(bundled_names: frozenset[str]) -> set[str]:
    return {name.removeprefix(_REGISTER_MODEL) for name in bundled_names if name.startswith(_REGISTER_MODEL)}


def no_model(trait: Trait, language: str | None, register: Register | None, method: str) -> Objection:
    detail = f"There is no bundled {method} model of {trait} for {register} text in {language_name(language or '')}."
    return Objection("no_model", f"{detail} {OWN_CANDIDATES}" if trait == "author" else detail)
