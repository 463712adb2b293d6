"""The three forms that evidence is handed in as."""

import json
from typing import Literal

from whowrote.analysis.evidence.case_bundle import case_bundle
from whowrote.analysis.evidence.inquiry import Exhibits
from whowrote.analysis.evidence.record import EvidenceRecord
from whowrote.analysis.evidence.report import report_page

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
