"""A record as a printable page. The same record and texts always give the same bytes, so a replay can check one."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from whowrote.analysis.attribution_results import Attribution
from whowrote.analysis.evidence import wording
from whowrote.analysis.evidence.findings import Finding, findings_of
from whowrote.analysis.evidence.highlights import Mark, Run, marks_in, runs
from whowrote.analysis.evidence.inquiry import Exhibit, Exhibits
from whowrote.analysis.evidence.record import EvidenceRecord
from whowrote.analysis.verification import VERBAL_SCALE, Verification
from whowrote.formats import plots
from whowrote.formats.pages import render_page

_EMBEDDED = re.compile(r'<script type="application/json" id="whowrote-record">([^<]*)</script>')
_PLOTTED_CANDIDATES, _PLOTTED_FROM = 4, 0.1


def report_page(record: EvidenceRecord, exhibits: Exhibits) -> str:
    findings, documents = findings_of(record), exhibits.documents()
    return render_page(
        "report.html",
        record=record,
        findings=findings,
        sections=[_section(finding, documents[finding.document]) for finding in findings],
        known=[entry for entry in record.inputs if entry.role == "known"],
        parameters={
            key: json.dumps(value, ensure_ascii=False, sort_keys=True) for key, value in record.parameters.items()
        },
        embedded=json.dumps(record.model_dump(mode="json"), sort_keys=True).replace("<", "\\u003c"),
        exhibits=exhibits,
        wording=wording,
        verbal_scale=VERBAL_SCALE,
    )


def embedded_record(page: str) -> str | None:
    found = _EMBEDDED.search(page)
    return found[1] if found else None


def _section(finding: Finding, pieces: Sequence[Exhibit]) -> dict[str, Any]:
    texts = [(piece.entry, [*_runs(finding, piece.text, at)]) for at, piece in enumerate(pieces)]
    windows = finding.answer.windows if isinstance(finding.answer, Attribution) else None
    return {
        "finding": finding,
        "texts": texts,
        "passages": [*_passages(finding, pieces)],
        "plots": [*_validation_plots(finding)],
        "windows": [(w, dict(wording.chances(w.probabilities, w.none_probability))) for w in windows or ()],
        "rolling": _rolling_plot(finding, pieces),
    }


def _runs(finding: Finding, text: str, piece: int) -> Iterator[Run]:
    answer = finding.answer
    marks: list[Mark] = []
    for number, feature in enumerate(answer.features, 1):
        marks += marks_in(piece, feature.spans, "for" if feature.contribution > 0 else "against", str(number))
    if isinstance(answer, Verification | Attribution):
        marks += marks_in(piece, answer.copied, "copied")
    return runs(text, marks)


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


def _rolling_plot(finding: Finding, pieces: Sequence[Exhibit]) -> plots.Plot | None:
    windows = finding.answer.windows if isinstance(finding.answer, Attribution) else None
    if not (read := [window for window in windows or () if window.probabilities]) or pieces[0].entry.is_piece:
        return None
    lines: dict[str, list[tuple[float, float]]] = {}
    nobody = []
    for window in read:
        place = 50 * (window.span[0] + window.span[1]) / len(pieces[0].text)
        for name, chance in wording.chances(window.probabilities, window.none_probability):
            lines.setdefault(name, []).append((place, chance))
        if window.none_probability is not None:
            nobody.append((place, window.none_probability))
    peaks = {name: max(chance for _, chance in points) for name, points in lines.items()}
    highest = sorted((name for name in peaks if peaks[name] >= _PLOTTED_FROM), key=lambda name: (-peaks[name], name))
    return plots.rolling_plot({name: lines[name] for name in highest[:_PLOTTED_CANDIDATES]}, nobody)
