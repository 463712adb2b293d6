"""A record as a printable page. The same record and texts always give the same bytes, so a replay can check one."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from whowrote.analysis.attribution.answer import Attribution
from whowrote.analysis.verification.answer import Verification
from whowrote.analysis.verification.comparison import VERBAL_SCALE
from whowrote.evidence import wording
from whowrote.evidence.exhibits import Exhibit, Exhibits
from whowrote.evidence.findings import (
    Finding,
    about_text,
    findings_of,
    is_first_release,
    knows_genres,
    limits_of,
    why_declined,
)
from whowrote.evidence.record import EvidenceRecord
from whowrote.formats.reports import plots
from whowrote.formats.reports.pages import render_page

WHOLE_CHARACTERS = 20_000
_WHOLE_IN_STRETCHES = 200_000
_CONTEXT = 120


@dataclass(frozen=True)
class Mark:
    """`styles` of the marks over a run are joined. `tag` is shown where the mark ends."""

    start: int
    end: int
    style: str
    tag: str = ""


@dataclass(frozen=True)
class Run:
    """A run with `omitted` stands for that many characters that are not shown. One that `opens` stands for the
    start of the stretch with that number."""

    text: str = ""
    styles: str = ""
    tags: str = ""
    omitted: int = 0
    opens: int = 0


def marks_in(piece: int, spans: Iterable[Sequence[int]], style: str, tag: str = "") -> list[Mark]:
    return [Mark(span[0], span[1], style, tag) for span in spans if (span[2] if len(span) > 2 else 0) == piece]


def runs(text: str, marks: Sequence[Mark], stretches: Mapping[int, int] | None = None) -> Iterator[Run]:
    """Offsets are code points, as Python's are. Of a long text, only the surroundings of the marks are kept.

    `stretches` has the number of the stretch that begins at each offset.
    """
    stretches = stretches or {}
    is_long = len(text) > (_WHOLE_IN_STRETCHES if stretches else WHOLE_CHARACTERS)
    starting: dict[int, list[Mark]] = {}
    for mark in marks:
        starting.setdefault(mark.start, []).append(mark)
    edges = sorted({0, len(text), *starting, *stretches, *(mark.end for mark in marks)})
    over: list[Mark] = []
    for start, end in pairwise(edges):
        over = [mark for mark in [*over, *starting.get(start, ())] if mark.end > start]
        styles = " ".join(sorted({mark.style for mark in over}))
        tags = ",".join(dict.fromkeys(mark.tag for mark in over if mark.end == end and mark.tag))
        if start in stretches:
            yield Run(opens=stretches[start])
        if is_long and end - start > 5 * _CONTEXT:
            yield Run(text[start : start + _CONTEXT], styles)
            yield Run(omitted=end - start - 2 * _CONTEXT)
            yield Run(text[end - _CONTEXT : end], styles, tags)
        else:
            yield Run(text[start:end], styles, tags)


_EMBEDDED = re.compile(r'<script type="application/json" id="whowrote-record">([^<]*)</script>')
_PLOTTED_CANDIDATES, _PLOTTED_FROM = 4, 0.1


def report_page(record: EvidenceRecord, exhibits: Exhibits) -> str:
    findings, documents = findings_of(record), exhibits.documents()
    return render_page(
        "report.html",
        record=record,
        findings=findings,
        is_first_release=is_first_release(record),
        knows_genres=knows_genres(record),
        about_text=about_text(record),
        limits=limits_of(record),
        shared_warnings=wording.shared_warnings({each.trait: each.warnings for each in findings if each.trait}),
        sections=[_section(record, finding, documents[finding.document]) for finding in findings],
        known=[entry for entry in record.inputs if entry.role == "known"],
        known_names=_known_names(record),
        reference=[entry for entry in record.inputs if entry.role == "reference"],
        parameters={
            key: json.dumps(value, ensure_ascii=False, sort_keys=True) for key, value in _parameters(record).items()
        },
        embedded=json.dumps(record.model_dump(mode="json"), sort_keys=True).replace("<", "\\u003c"),
        exhibits=exhibits,
        wording=wording,
        verbal_scale=VERBAL_SCALE,
    )


def embedded_record(page: str) -> str | None:
    found = _EMBEDDED.search(page)
    return found[1] if found else None


def _parameters(record: EvidenceRecord) -> dict[str, Any]:
    """`method` only chooses among the bundled models, and each answer says what its own was."""
    return {key: value for key, value in record.parameters.items() if key != "method" or is_first_release(record)}


def _known_names(record: EvidenceRecord) -> dict[tuple[str | None, str], str]:
    """What to call a known text, by its candidate in an attribution and its SHA-256."""
    names: dict[tuple[str | None, str], str] = {}
    numbers = Counter[str | None]()
    for entry in (entry for entry in record.inputs if entry.role == "known"):
        numbers[candidate := entry.candidate if record.kind == "attribution" else None] += 1
        name = f"text {numbers[candidate]}" if entry.name is None else str(entry.name)
        names.setdefault((candidate, entry.text_sha256), name)
    return names


def _section(record: EvidenceRecord, finding: Finding, pieces: Sequence[Exhibit]) -> dict[str, Any]:
    windows = finding.answer.windows if isinstance(finding.answer, Attribution) else None
    is_numbered = not is_first_release(record)
    stretches = {window.span[0]: number for number, window in enumerate(windows or (), 1) if is_numbered}
    texts = [(piece.entry, [*_runs(finding, piece.text, at, stretches)]) for at, piece in enumerate(pieces)]
    return {
        "finding": finding,
        "why": why_declined(record, finding),
        "texts": texts,
        "passages": [*_passages(finding, pieces)],
        "plots": [*_validation_plots(finding)],
        "windows": [(w, dict(wording.chances(w.probabilities, w.none_probability))) for w in windows or ()],
        "rolling": _rolling_plot(finding, pieces, is_numbered),
    }


def _runs(finding: Finding, text: str, piece: int, stretches: Mapping[int, int]) -> Iterator[Run]:
    answer = finding.answer
    marks: list[Mark] = []
    for number, feature in enumerate(answer.features, 1):
        marks += marks_in(piece, feature.spans, "for" if feature.contribution > 0 else "against", str(number))
    if isinstance(answer, Verification | Attribution):
        marks += marks_in(piece, answer.copied, "copied")
    return runs(text, marks, stretches)


def _passages(finding: Finding, pieces: Sequence[Exhibit]) -> Iterator[tuple[float, str]]:
    for passage in finding.answer.passages if isinstance(finding.answer, Verification) else ():
        start, end, piece = [*passage.span, 0][:3]
        yield passage.contribution, pieces[piece].text[start:end]


def _validation_plots(finding: Finding) -> Iterator[plots.Plot]:
    answer = finding.answer
    if isinstance(answer, Verification):
        if answer.validation.tippett:
            yield plots.tippett_plot(answer.validation.tippett, answer.log10_lr)
    elif isinstance(answer, Attribution):
        if answer.validation and answer.validation.reliability:
            yield plots.reliability_plot(answer.validation.reliability)
    elif finding.model and (validation := finding.model.validation):
        if validation.reliability:
            yield plots.reliability_plot(validation.reliability)
        if validation.by_length:
            yield plots.length_plot(validation.by_length)


def _rolling_plot(finding: Finding, pieces: Sequence[Exhibit], is_numbered: bool) -> plots.Plot | None:
    windows = finding.answer.windows if isinstance(finding.answer, Attribution) else None
    if not (read := [(n, w) for n, w in enumerate(windows or (), 1) if w.probabilities]) or pieces[0].entry.is_piece:
        return None
    lines: dict[str, list[tuple[float, float]]] = {}
    nobody = []
    for number, window in read:
        place = number if is_numbered else 50 * (window.span[0] + window.span[1]) / len(pieces[0].text)
        for name, chance in wording.chances(window.probabilities, window.none_probability):
            lines.setdefault(name, []).append((place, chance))
        if window.none_probability is not None:
            nobody.append((place, window.none_probability))
    peaks = {name: max(chance for _, chance in points) for name, points in lines.items()}
    highest = sorted((name for name in peaks if peaks[name] >= _PLOTTED_FROM), key=lambda name: (-peaks[name], name))
    return plots.rolling_plot(
        {name: lines[name] for name in highest[:_PLOTTED_CANDIDATES]},
        nobody,
        len(windows or ()) if is_numbered else None,
    )
