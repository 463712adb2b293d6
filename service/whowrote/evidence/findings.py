"""A record's result, one finding at a time."""

import re
from dataclasses import dataclass

from whowrote.analysis.answers import Prediction, Profile
from whowrote.analysis.attribution.answer import Attribution
from whowrote.analysis.names import label_name
from whowrote.analysis.verification.answer import Verification
from whowrote.evidence import wording
from whowrote.evidence.exhibits import Attributions
from whowrote.evidence.record import EvidenceRecord, RecordedModel
from whowrote.learning.card import AppliedValidation


@dataclass(frozen=True)
class Finding:
    """`document` is the position of the questioned document that it is about."""

    title: str
    statement: wording.Statement
    answer: Prediction | Verification
    model: RecordedModel | None
    document: int = 0
    trait: str | None = None
    none_name: str = wording.NONE_OF_THEM
    target: str | None = None

    def name_of(self, label: str) -> str:
        return label_name(label, self.target)

    @property
    def path(self) -> list[str]:
        answer = self.answer
        if not isinstance(answer, Prediction) or answer.label is None:
            return []
        return [wording.path_step(step, self.name_of(answer.label)) for step in answer.steps or ()]

    @property
    def method(self) -> str | None:
        """In words. A bundled model's name ends in its method."""
        if self.path:
            return wording.METHODS["tree"]
        bundled = self.model and re.search("-(?:modern|literary)-(svm|rd|tree)$", self.model.name)
        return wording.METHODS[bundled[1]] if bundled else None

    @property
    def is_weak(self) -> bool:
        return bool(self.model and self.model.validation and self.model.validation.beats_baseline is False)

    @property
    def track_record(self) -> str | None:
        answer = self.answer
        if isinstance(answer, Prediction) and answer.label and isinstance(answer.validation, AppliedValidation):
            return wording.track_record(answer.validation)
        return None

    @property
    def warnings(self) -> list[str]:
        return wording.cautions(self.answer)

    @property
    def has_grounds(self) -> bool:
        """A profile has none, and nor has a result of release 0.1.0, which must be rendered as it was then."""
        return isinstance(self.answer, Verification | Attribution) and self.answer.counted is not None

    @property
    def chances(self) -> list[tuple[str, float]]:
        if isinstance(self.answer, Verification):
            return []
        return wording.chances(self.answer.probabilities, self.answer.none_probability)


def findings_of(record: EvidenceRecord) -> list[Finding]:
    models = {(model.name, model.version): model for model in record.models}

    def model_of(answer: Prediction | Verification) -> RecordedModel | None:
        return models.get((answer.model.name, answer.model.version)) if answer.model else None

    if record.kind == "verification":
        found = Verification.model_validate(record.result)
        return [Finding("Same writer or not", wording.of_verification(found), found, model_of(found))]
    if record.kind == "attribution":
        return [
            Finding(f"Document {each.id}", wording.of_prediction(each, "candidates"), each, model_of(each), at)
            for at, each in enumerate(Attributions.model_validate(record.result).results)
        ]
    predictions, findings = Profile.model_validate(record.result).predictions, []
    for trait in dict.fromkeys(record.parameters["traits"]):
        model = model_of(prediction := predictions[trait])
        # A model of the user's may stand in for a trait, and predict something else.
        target = (model and model.target) or trait
        people = "authors that the model knows" if target == "author" else None
        worded_as = target if knows_genres(record) else None
        statement, none = wording.of_prediction(prediction, people, worded_as), wording.none_name(worded_as)
        findings.append(
            Finding(target.capitalize(), statement, prediction, model, trait=trait, none_name=none, target=worded_as)
        )
    return findings


def knows_genres(record: EvidenceRecord) -> bool:
    """A profile of release 0.1.0 does not, and must be rendered as it was then, or its replay would fail."""
    return "genre" in record.result


def is_first_release(record: EvidenceRecord) -> bool:
    """Its page must be rendered as it was then, or its replay would fail."""
    return record.format_version == 1


def why_declined(record: EvidenceRecord, finding: Finding) -> str | None:
    answer = finding.answer
    if is_first_release(record):
        return answer.detail
    language = answer.language if isinstance(answer, Attribution) else record.result.get("language")
    return wording.why_declined(answer, finding.trait, language, record.result.get("register"))


def about_text(record: EvidenceRecord) -> str:
    return wording.of_text(record.result.get("genre"), record.result.get("machine_written"))


def limits_of(record: EvidenceRecord) -> tuple[str, ...]:
    return wording.limits(record.result.get("machine_written"))
