"""Does a saved analysis again, and says what differs."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from whowrote.analysis.answers import Extraction, Profile
from whowrote.analysis.profile.question import ProfileQuestion
from whowrote.analysis.question import TOP_FEATURES
from whowrote.analysis.registry import Registry
from whowrote.errors import DamagedModelError, InvalidInputError, ModelNotFoundError, describe_invalid
from whowrote.evidence import audit_trail, case_bundle, report
from whowrote.evidence.exhibits import QUESTIONS, Exhibits, answer_from
from whowrote.evidence.gathering import Given, MissingInputError
from whowrote.evidence.record import FORMAT_VERSION, EvidenceRecord, checksum
from whowrote.evidence.recording import make_record, software
from whowrote.evidence.redoing import Redoing
from whowrote.evidence.releases import RELEASES, ReleasedRegistry, release_of_profile
from whowrote.text.text import Text

# A fit may differ in its last digits from one processor to another. The record's checksum covers those too.
_TOLERANCE = 1e-9
_MOST_DIFFERENCES = 10
_NOT_A_RESULT = "This is not a whowrote record, report or CASE bundle, nor a saved profile."
DifferenceKind = Literal["input", "model", "software", "answer", "record"]


class Difference(BaseModel):
    kind: DifferenceKind
    detail: str


class ReplayResult(BaseModel):
    confirmed: bool
    outcome: Literal["confirmed", "refuted", "incomplete"] = Field(
        description="`incomplete` if nothing differs, but a part rests on what only an earlier release has."
    )
    differences: list[Difference] = Field(description="Other software alone does not refute a result.")
    unchecked: list[str] = Field(default=[], description="Each part that could not be done again, with the cause.")
    redo_with: str | None = Field(default=None, description="The release that can check those parts.")
    record_sha256: str | None = None


@dataclass(frozen=True)
class _Unchecked:
    release: str
    parts: list[str]


def replay(saved: str, given: Given, registry: Registry, options: Mapping[str, Any] | None = None) -> ReplayResult:
    """`options` are those of the request for a plain profile, which does not hold them."""
    page = saved if saved.lstrip().startswith("<") else None
    data = _parsed(saved if page is None else report.embedded_record(page))
    bundle = data if "@context" in data else None
    data = data if bundle is None else _parsed(case_bundle.embedded_record(bundle))
    is_plain = page is None and bundle is None and "predictions" in data
    if options and not is_plain:
        raise InvalidInputError("A record holds its own options.")
    found: list[Difference] = []
    unchecked = None
    try:
        for finding in (
            _plain(data, given, registry, options or {}) if is_plain else _recorded(data, page, bundle, given, registry)
        ):
            if isinstance(finding, Difference):
                found.append(finding)
            else:
                unchecked = finding if finding.parts else None
    except MissingInputError as error:
        found.append(Difference(kind="input", detail=str(error)))
    except (ModelNotFoundError, DamagedModelError) as error:
        found.append(Difference(kind="model", detail=str(error)))
    except ValidationError as error:
        found.append(Difference(kind="record", detail=f"It is not as whowrote writes it. {describe_invalid(error)}"))
    except InvalidInputError as error:
        found.append(Difference(kind="answer", detail=f"The analysis is now refused: {error}"))
    refuted = any(difference.kind != "software" for difference in found)
    confirmed = not refuted and not unchecked
    sha256 = None if refuted or is_plain else data["sha256"]
    result = ReplayResult(
        confirmed=confirmed,
        outcome="refuted" if refuted else "confirmed" if confirmed else "incomplete",
        differences=found,
        unchecked=unchecked.parts if unchecked else [],
        redo_with=unchecked.release if unchecked else None,
        record_sha256=sha256,
    )
    audit_trail.note(confirmed=confirmed, outcome=result.outcome, record_sha256=sha256)
    return result


def _parsed(text: str | None) -> dict[str, Any]:
    try:
        data = json.loads(text or "", object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        cause = f" It is not valid JSON: {error.msg} (line {error.lineno}, column {error.colno})." if text else ""
        raise InvalidInputError(f"{_NOT_A_RESULT}{cause}") from None
    except (ValueError, RecursionError):
        raise InvalidInputError(_NOT_A_RESULT) from None
    if not isinstance(data, dict) or not data.keys() & {"@context", "predictions", "format_version"}:
        raise InvalidInputError(f"{_NOT_A_RESULT} An attribution or verification replays from its evidence only.")
    if isinstance(version := data.get("format_version"), int) and version > FORMAT_VERSION:
        raise InvalidInputError("The record was written by a newer release of whowrote.")
    return data


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A reader would see the first of two values, and the check only the last."""
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError
    return fields


def _recorded(
    data: dict[str, Any], page: str | None, bundle: dict[str, Any] | None, given: Given, registry: Registry
) -> Iterator[Difference | _Unchecked]:
    record = EvidenceRecord.model_validate(data)
    for package, then in record.software.items():
        if (now := software().get(package)) != then:
            yield Difference(kind="software", detail=f"{package} was {then}, and is now {now}.")
    if record.sha256 != checksum(data):
        yield Difference(kind="record", detail="It was changed after it was made: it does not match its checksum.")
    question = QUESTIONS[record.kind].model_validate(record.parameters)
    exhibits = given.exhibits_of(record)
    if not exhibits.documents():
        raise MissingInputError("The record names no questioned text.")
    faults: list[str] = []
    if release := RELEASES.get(record.software.get("whowrote", "")):
        redoing = Redoing(release, registry)
        again, faults = redoing.record(question, exhibits, record), redoing.faults
        yield _Unchecked(release.version, redoing.unchecked)
    else:
        answer = answer_from(question, exhibits, registry)
        again = make_record(question, exhibits, answer, registry).model_dump(mode="json")
    data = record.model_dump(mode="json")
    changes = [
        *_reported("answer", faults),
        *_reported("model", _differences(data["models"], again["models"], 0, "models")),
        *_reported("answer", _differences(data["result"], again["result"], _TOLERANCE, "result")),
        *_reported("record", _differences(data["question"], again["question"], 0, "question")),
        *_reported("record", _differences(data["parameters"], again["parameters"], 0, "parameters")),
    ]
    yield from changes
    if not changes:
        yield from _reported("answer", _rendering_differences(record, exhibits, page, bundle))


def _rendering_differences(
    record: EvidenceRecord, exhibits: Exhibits, page: str | None, bundle: dict[str, Any] | None
) -> Iterator[str]:
    try:
        if page is not None:
            yield from _page_difference(page, report.report_page(record, exhibits))
        if bundle is not None:
            yield from _differences(bundle, case_bundle.case_bundle(record), 0, "bundle")
    except (LookupError, ArithmeticError, TypeError, ValueError):
        # An answer that could not be computed again may hold anything.
        yield "The record within it gives no page or bundle."


def _page_difference(saved: str, again: str) -> Iterator[str]:
    pairs = zip_longest(*(re.split("\r\n?|\n", page.strip()) for page in (saved, again)))
    if line := next((number for number, (then, now) in enumerate(pairs, 1) if then != now), None):
        yield (
            f"The record within the page holds, but from line {line:,} the page is not what that record gives. It was "
            "edited, saved again by a browser or an editor, or made by another release."
        )


def _plain(
    data: dict[str, Any], given: Given, registry: Registry, options: Mapping[str, Any]
) -> Iterator[Difference | _Unchecked]:
    saved = Profile.model_validate(data)
    content = next((c for c in given.contents() if Text(c).sha256 == saved.text_sha256), None)
    if content is None:
        raise MissingInputError(f"No input has the text that was profiled (SHA-256 {saved.text_sha256}).")
    # The order of pieces has no effect on the answer, but spans count by it.
    if isinstance(shown := data.get("texts"), list) and sorted(map(str, shown)) == sorted(content):
        content = shown
    if any(data.get(key) not in (None, content) for key in ("text", "texts")):
        yield Difference(kind="input", detail="The text in the saved profile is not the text that was profiled.")
    answer = {key: value for key, value in data.items() if key not in ("id", *Extraction.model_fields)}
    release = release_of_profile(data)
    tried: list[list[str]] = []
    for guess in _likely_options(saved, ReleasedRegistry(registry, release) if release else registry):
        question = ProfileQuestion.model_validate(guess | dict(options))
        if release:
            redoing = Redoing(release, registry)
            tried.append([*_differences(answer, redoing.profile(question, content, answer), 0), *redoing.faults])
            yield _Unchecked(release.version, redoing.unchecked)
        else:
            tried.append([*_differences(answer, json.loads(question.answerer(registry)(content).model_dump_json()), 0)])
        if not tried[-1]:
            return
    fewest = min(tried, key=len)
    yield from _reported("answer", fewest)


def _likely_options(saved: Profile, registry: Registry) -> Iterator[dict[str, Any]]:
    """A stated language or register is believed only if a bundled model that answered bears it out."""
    models = {trait: p.model for trait, p in saved.predictions.items() if p.model}
    pinned = {trait: f"{model.name}@{model.version}" for trait, model in models.items()}
    options: dict[str, Any] = {"traits": [*saved.predictions], "models": pinned}
    stated = {"language": saved.language, "register": saved.register_}
    names = [model.name.split("-") for model in models.values() if model.name in registry.bundled_names]
    ways = [options | {"method": name[3]} for name in names if len(name) == 4][:1] or [options]
    ways += [ways[0] | stated for name in names if name[1:3] == [*stated.values()]][:1]
    listed = max((len(prediction.features) for prediction in saved.predictions.values()), default=0)
    for top in dict.fromkeys([listed, TOP_FEATURES, *range(listed, min(2 * listed + 2, listed + 20, 1000)), 1000]):
        yield from (way | {"top_features": top} for way in ways)


def _differences(saved: Any, again: Any, tolerance: float, path: str = "") -> Iterator[str]:
    if isinstance(saved, dict) and isinstance(again, dict):
        for key in saved | again:
            inner = f"{path}.{key}".lstrip(".")
            if key in saved and key in again:
                yield from _differences(saved[key], again[key], tolerance, inner)
            else:
                yield f"{inner} is only in the {'saved result' if key in saved else 'replay'}."
    elif isinstance(saved, list) and isinstance(again, list) and len(saved) == len(again):
        for index, pair in enumerate(zip(saved, again, strict=True)):
            yield from _differences(*pair, tolerance, f"{path}.{index}")
    elif isinstance(saved, float) and isinstance(again, float):
        if not math.isclose(saved, again, rel_tol=tolerance, abs_tol=tolerance):
            yield f"{path} was saved as {saved}, and replays as {again}."
    elif saved != again:
        yield f"{path} was saved as {_brief(saved)}, and replays as {_brief(again)}."


def _brief(value: Any) -> str:
    return f"a list of {len(value)}" if isinstance(value, list) else json.dumps(value)[:80]


def _reported(kind: DifferenceKind, details: Iterable[str]) -> Iterator[Difference]:
    every = [*details]
    yield from (Difference(kind=kind, detail=detail) for detail in every[:_MOST_DIFFERENCES])
    if rest := every[_MOST_DIFFERENCES:]:
        yield Difference(kind=kind, detail=f"{len(rest):,} more differ.")
