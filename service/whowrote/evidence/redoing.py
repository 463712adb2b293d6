"""Answers an earlier release's question again, as far as what it rested on is still here."""

import math
from typing import Any

from pydantic import BaseModel

from whowrote.analysis.answers import Prediction, Profile, Trait, abstention
from whowrote.analysis.attribution.question import AttributionQuestion
from whowrote.analysis.profile.prediction import predict
from whowrote.analysis.profile.question import ProfileQuestion, no_model
from whowrote.analysis.question import Question, Writing, recipe_of
from whowrote.analysis.registry import Registry
from whowrote.analysis.screening import Case
from whowrote.analysis.verification.answer import Verification
from whowrote.analysis.verification.comparison import DEFAULT_VERIFIER
from whowrote.evidence.exhibits import Attributions, Exhibits, answer_from, content_of
from whowrote.evidence.record import EvidenceRecord, RecordedModel
from whowrote.evidence.recording import model_entries
from whowrote.evidence.releases import Release, ReleasedRegistry, in_present_words, within
from whowrote.learning.card import ModelId
from whowrote.storage.registry import RELEASED_VERSIONS, ReplacedModelError
from whowrote.text.text import Text, text_sha256

_POOLING = "texts are now pooled in another way"


class Redoing:
    """What cannot be computed is taken from the saved answer, and told in `unchecked`. Make one for each attempt."""

    def __init__(self, release: Release, registry: Registry) -> None:
        self._release, self._registry = release, ReleasedRegistry(registry, release)
        self._causes: dict[str, list[str]] = {}
        self._lacks_spans = False
        self.faults: list[str] = []

    @property
    def unchecked(self) -> list[str]:
        return [f"{', '.join(parts)}: {cause}." for cause, parts in self._causes.items()]

    def record(self, question: Question, exhibits: Exhibits, saved: EvidenceRecord) -> dict[str, Any]:
        """The parts of a record that a replay compares."""
        result: BaseModel
        if isinstance(question, ProfileQuestion):
            content = content_of(exhibits.documents()[0])
            result = self._profile(question, content, Profile.model_validate(saved.result))
        elif isinstance(question, AttributionQuestion):
            result = self._attributions(question, exhibits, Attributions.model_validate(saved.result))
        else:
            result = self._verification(question, exhibits, Verification.model_validate(saved.result))
        models = []
        for describe in model_entries(question, exhibits, result, self._registry):
            try:
                models.append(describe())
            except ReplacedModelError as gone:
                self._replaced("the model's hash and card", gone)
                same = (each for each in saved.models if (each.name, each.version) == (gone.name, gone.version))
                models.append(next(same, RecordedModel(name=gone.name, version=gone.version, sha256="")))
        return {
            "models": [model.model_dump(mode="json", exclude={"validation": {"beats_baseline"}}) for model in models],
            "result": self._as_then(question, result, saved.result),
            "question": question.wording,
            "parameters": within(self._release.parameters[saved.kind], question.model_dump(mode="json")),
        }

    def profile(self, question: ProfileQuestion, content: Writing, saved: dict[str, Any]) -> dict[str, Any]:
        return self._as_then(question, self._profile(question, content, Profile.model_validate(saved)), saved)

    def _profile(self, question: ProfileQuestion, content: Writing, saved: Profile) -> Profile:
        if _was_pooled_otherwise(content):
            # As one string in the old order it gives the old figures, but its spans do not count by piece.
            content, self._lacks_spans = "\n".join(sorted(content)), True
            self._skip("the spans", _POOLING)
        case, is_routed = Case(content, None, question.language), True
        try:
            again = question.model_copy(update={"traits": [], "models": {}}).answerer(self._registry)(content)
        except ReplacedModelError as gone:
            self._replaced("whether bundled models read the text" if question.register_ else "the register", gone)
            is_routed = False
            again = Profile(
                language=case.language,
                register=question.register_ or saved.register_,
                words=case.text.normal.words,
                text_sha256=case.text.sha256,
                predictions={},
            )
        for trait in dict.fromkeys(question.traits):
            then = saved.predictions.get(trait, Prediction(status="abstained"))
            chosen = {trait: question.models[trait]} if trait in question.models else {}
            alone = question.model_copy(update={"traits": [trait], "models": chosen})
            try:
                if is_routed:
                    again.predictions[trait] = alone.answerer(self._registry)(content).predictions[trait]
                else:
                    again.predictions[trait] = self._unrouted(alone, trait, case, again, then)
            except ReplacedModelError as gone:
                self._replaced(f"the {trait} prediction", gone)
                self._check_sums(f"The {trait} prediction", then)
                again.predictions[trait] = then.model_copy(update={"model": _identity(gone)})
        return again

    def _unrouted(
        self, question: ProfileQuestion, trait: Trait, case: Case, of: Profile, then: Prediction
    ) -> Prediction:
        """Without the register model, whose successor may route or decline the text otherwise."""
        reference = question.models.get(trait)
        may_be_declined = question.register_ or not of.register_
        if not reference and (not of.register_ or (may_be_declined and not then.model and then.reason != "no_model")):
            return abstention("out_of_domain", then.detail or "")
        name = f"{trait}-{of.language}-{of.register_}-{question.method}"
        if reference or name in self._registry.bundled_names:
            model = self._registry.get(reference or name)
            return predict(case, model, question.top_features, question.priors.get(trait))
        return abstention(*no_model(trait, of.language, of.register_, question.method))

    def _attributions(self, question: AttributionQuestion, exhibits: Exhibits, saved: Attributions) -> Attributions:
        """The method of every earlier release was replaced, so the answers are only checked for consistency."""
        method, documents, results = self._attribution_method(question), exhibits.documents(), []
        if len(saved.results) != len(documents):
            self.faults.append(f"There are {len(saved.results)} answers for {len(documents)} questioned documents.")
        for then, pieces in zip(saved.results, documents, strict=False):
            name = pieces[0].entry.name
            self._skip(f"the answer for {name}", f"attribution@{method.version} was replaced")
            self._check_sums(f"The answer for {name}", then)
            if strangers := sorted(then.probabilities.keys() - exhibits.candidates().keys()):
                self.faults.append(f"The answer for {name} names {strangers[0]}, who was no candidate.")
            has_model = then.model or then.probabilities
            results.append(then.model_copy(update={"id": name, "model": method if has_model else None}))
        return Attributions(results=results)

    def _attribution_method(self, question: AttributionQuestion) -> ModelId:
        """By the formula of that release, whatever the attributor's is now."""
        given = {key: value for key, value in (question.recipe or {}).items() if value is not None}
        recipe = recipe_of({"target": "author"} | given).model_dump_json() if given else None
        verifier = RELEASED_VERSIONS[self._release.version][DEFAULT_VERIFIER]
        method = f"{self._release.attribution_calibration}{verifier}{recipe}"
        return ModelId(name="attribution", version=text_sha256(method)[:12])

    def _verification(self, question: Question, exhibits: Exhibits, saved: Verification) -> BaseModel:
        try:
            again = answer_from(question, exhibits, self._registry)
        except ReplacedModelError as gone:
            self._replaced("the answer", gone)
            model = _identity(gone)
        else:
            assert isinstance(again, Verification)
            sides = [each.text for each in exhibits.known()], [each.text for each in exhibits.documents()[0]]
            # Of pieces that differ only in typography, another is now kept.
            if all(len(set(side)) == len(Text(side).pieces) for side in sides):
                return again
            self._skip("the answer", _POOLING)
            model = again.model
        self._check_sums("The answer", saved)
        return saved.model_copy(update={"model": model})

    def _check_sums(self, what: str, answer: Prediction | Verification) -> None:
        """What holds of an answer whichever model gave it."""
        if answer.score is not None and answer.base is not None and answer.rest is not None:
            total = answer.base + sum(feature.contribution for feature in answer.features) + answer.rest
            if not math.isclose(total, answer.score, rel_tol=1e-4, abs_tol=1e-4):
                self.faults.append(f"{what} has contributions that do not add up to its score.")
        if isinstance(answer, Prediction) and (shares := answer.probabilities):
            if not math.isclose(sum(shares.values()), 1, abs_tol=1e-4):
                self.faults.append(f"{what} has probabilities that do not add up to 1.")
            if answer.label is not None and shares.get(answer.label) != max(shares.values()):
                self.faults.append(f"{what} has a label that is not its most probable.")

    def _as_then(self, question: Question, result: BaseModel, saved: dict[str, Any]) -> dict[str, Any]:
        again: dict[str, Any] = within(self._release.results[question.record_kind], result.model_dump(mode="json"))
        self._keep_unchecked(again, saved)
        return again

    def _keep_unchecked(self, again: Any, saved: Any) -> None:
        if isinstance(again, list) and isinstance(saved, list):
            for pair in zip(again, saved, strict=False):
                self._keep_unchecked(*pair)
        elif isinstance(again, dict) and isinstance(saved, dict):
            for key in [key for key in again if key in saved and again[key] != saved[key]]:
                says_the_same = key in ("detail", "warnings") and in_present_words(saved[key]) == again[key]
                if says_the_same or (key == "spans" and self._lacks_spans):
                    again[key] = saved[key]
                elif key == "detail" and isinstance(again[key], str) and isinstance(saved[key], str):
                    self._skip("an abstention's detail", f'it now reads "{again[key]}"')
                    again[key] = saved[key]
                else:
                    self._keep_unchecked(again[key], saved[key])

    def _replaced(self, part: str, gone: ReplacedModelError) -> None:
        self._skip(part, f"{gone.name}@{gone.version} was replaced")

    def _skip(self, part: str, cause: str) -> None:
        if part not in (parts := self._causes.setdefault(cause, [])):
            parts.append(part)


def _identity(gone: ReplacedModelError) -> ModelId:
    return ModelId(name=gone.name, version=gone.version)


def _was_pooled_otherwise(content: Writing) -> bool:
    """Release 0.1.0 sorted the pieces as they were sent, and kept repeats."""
    return not isinstance(content, str) and Text(content).pieces != sorted(content)
