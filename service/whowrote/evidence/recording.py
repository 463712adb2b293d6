"""Makes the record of an answer, and renders it in the three forms that evidence is handed in as."""

import json
import platform
import unicodedata
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import cache, partial
from importlib.metadata import version
from typing import Literal

from pydantic import BaseModel

from whowrote.analysis.answers import Profile
from whowrote.analysis.profile.evaluation import validation_of
from whowrote.analysis.profile.question import ProfileQuestion
from whowrote.analysis.question import Question, pinned_reference
from whowrote.analysis.registry import Registry
from whowrote.analysis.screening import Case, screen
from whowrote.analysis.verification.answer import Verification
from whowrote.evidence import audit_trail
from whowrote.evidence.case_bundle import case_bundle
from whowrote.evidence.exhibits import QUESTIONS, Attributions, Exhibits, content_of
from whowrote.evidence.record import EvidenceRecord, RecordedModel, RecordedValidation, digest
from whowrote.evidence.report import report_page
from whowrote.learning.card import ModelId, Scores

# Those that read a file or compute an answer.
_PACKAGES = (
    *("whowrote", "numpy", "scipy", "scikit-learn", "py3langid", "python-crfsuite", "sentencex"),
    *("chardet", "ftfy", "lxml", "markdown-it-py", "pypdf", "python-oxmsg", "quotequail", "striprtf"),
    "beautifulsoup4",
)


def make_record(question: Question, exhibits: Exhibits, result: BaseModel, registry: Registry) -> EvidenceRecord:
    if isinstance(result, Verification):
        # The text's language may have chosen the verifier, and a replay must ask the same version.
        question = question.model_copy(update={"model": pinned_reference(result.model)})
    record = EvidenceRecord(
        kind=question.record_kind,
        question=question.wording,
        created_at=f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        software=software(),
        parameters=question.model_dump(mode="json", include=set(QUESTIONS[question.record_kind].model_fields)),
        inputs=[exhibit.entry for exhibit in exhibits.items],
        corpus=exhibits.corpus,
        reference_corpus=exhibits.reference_corpus,
        skipped=list(exhibits.skipped),
        models=_models(question, exhibits, result, registry),
        result=json.loads(result.model_dump_json()),
    ).sealed()
    audit_trail.note(record_sha256=record.sha256)
    return record


@cache
def software() -> dict[str, str]:
    python = {"python": platform.python_version(), "unicode": unicodedata.unidata_version}
    return {package: version(package) for package in _PACKAGES} | python


def _models(question: Question, exhibits: Exhibits, result: BaseModel, registry: Registry) -> list[RecordedModel]:
    return [describe() for describe in model_entries(question, exhibits, result, registry)]


def model_entries(
    question: Question, exhibits: Exhibits, result: BaseModel, registry: Registry
) -> list[Callable[[], RecordedModel]]:
    """Each is read only when it is called, so that a replay can go on past a model that is gone."""
    if isinstance(result, Attributions):
        known = [(each.entry.candidate, each.entry.group, each.entry.text_sha256) for each in exhibits.known()]
        fitted_from = [question.model_dump(mode="json", include={"open_set", "recipe"}), known]
        methods = dict.fromkeys((each.model.name, each.model.version) for each in result.results if each.model)
        return [partial(RecordedModel, name=n, version=tag, sha256=digest([tag, *fitted_from])) for n, tag in methods]
    if isinstance(result, Verification):
        return [partial(_stored, result.model, registry)]
    assert isinstance(result, Profile)
    used = {f"{p.model.name}@{p.model.version}": p.model for p in result.predictions.values() if p.model}
    return [
        *(partial(_validated, model, registry) for model in used.values()),
        *(partial(_detector, name, registry) for name in _detectors(question, exhibits, result, registry)),
    ]


def _detectors(question: Question, exhibits: Exhibits, result: Profile, registry: Registry) -> Iterator[str]:
    assert isinstance(question, ProfileQuestion)
    router, genre = f"register-{result.language}", f"genre-{result.language}"
    if router not in registry.bundled_names:
        return
    yield router
    if result.register_ == "modern" and genre in registry.bundled_names:
        # A null genre is the detector's answer too, unless the text was declined. A stated register hides that.
        may_be_declined = question.register_ and not result.genre
        content = content_of(exhibits.documents()[0])
        if not (may_be_declined and screen(Case(content, None, question.language), registry.get(router))):
            yield genre
    if result.machine_written is not None:
        yield f"machine-{result.language}"


def _detector(name: str, registry: Registry) -> RecordedModel:
    return _stored(registry.get(name).identity, registry)


def _stored(model: ModelId, registry: Registry) -> RecordedModel:
    manifest = registry.manifest(model.name, model.version)
    return RecordedModel(
        name=model.name,
        version=model.version,
        sha256=manifest.behaviour.arrays_sha256,
        target=manifest.behaviour.recipe.target,
        data=manifest.card.data,
        limits=manifest.card.limits,
    )


def _validated(identity: ModelId, registry: Registry) -> RecordedModel:
    model = registry.get(f"{identity.name}@{identity.version}")
    measured = validation_of(model)
    validation = RecordedValidation(
        method=measured.method,
        groups=model.card.validation.groups,
        overall=_brief(measured.scores),
        by_length=[*map(_brief, measured.by_length)],
        reliability=measured.breakdown.reliability,
        beats_baseline=model.card.validation.breakdown.beats_baseline,
    )
    priors = dict(zip(model.labels, model.priors.round(6).tolist(), strict=True))
    return _stored(identity, registry).model_copy(update={"validation": validation, "priors": priors})


def _brief(scores: Scores) -> Scores:
    return scores.model_copy(update={"recall": {}})


EvidenceForm = Literal["record", "report", "case"]

MEDIA_TYPES: dict[EvidenceForm, str] = {
    "record": "application/vnd.whowrote.record+json",
    "report": "text/html",
    "case": "application/ld+json",
}


def render(form: EvidenceForm, record: EvidenceRecord, exhibits: Exhibits) -> bytes:
    if form == "report":
        return report_page(record, exhibits).encode()
    data = case_bundle(record) if form == "case" else record.model_dump(mode="json")
    return f"{json.dumps(data, indent=1)}\n".encode()
