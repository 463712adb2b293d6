"""A record as a CASE/UCO bundle in JSON-LD. The same record always gives the same bundle, so a replay can check one."""

import json
import uuid
from collections.abc import Iterator
from typing import Any

from whowrote.analysis.verification.answer import Verification
from whowrote.evidence.findings import Finding, about_text, findings_of, limits_of
from whowrote.evidence.record import EvidenceRecord, RecordedInput

Node = dict[str, Any]

_RECORD_NAME = "whowrote evidence record"
_CONTEXT = {
    **{
        f"uco-{name}": f"https://ontology.unifiedcyberontology.org/uco/{name}/"
        for name in ("action", "analysis", "core", "observable", "tool", "types")
    },
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}


def case_bundle(record: EvidenceRecord) -> Node:
    return _Bundle(record).whole()


def embedded_record(bundle: Node) -> str | None:
    objects = bundle.get("uco-core:object")
    for node in objects if isinstance(objects, list) else ():
        match node:
            case {"uco-core:name": name, "uco-core:hasFacet": [{"uco-observable:dataPayload": str(payload)}]}:
                if name == _RECORD_NAME:
                    return payload
    return None


class _Bundle:
    def __init__(self, record: EvidenceRecord) -> None:
        self._record, self._made = record, 0
        self._subjects: list[tuple[Node, list[Node]]] = []

    def whole(self) -> Node:
        record = self._record
        time = _typed("dateTime", record.created_at)
        analysis = self._node("uco-analysis:Analysis", f"Authorship {record.kind}", record.question)
        tool = self._node("uco-tool:AnalyticTool", "whowrote")
        tool |= {"uco-tool:version": record.software["whowrote"], "uco-tool:toolType": "Authorship analysis"}
        texts = [(entry, self._input(entry)) for entry in record.inputs]
        corpus = sorted(record.corpus.files.items()) if record.corpus else []
        inputs = [node for _, node in texts] + [self._file(name, "The known corpus.", sha) for name, sha in corpus]
        inputs += [
            self._file(name, "The reference corpus.", sha) for name, sha in sorted(record.reference_files().items())
        ]
        models = [self._content(f"{m.name}@{m.version}", "A model that was used.", m.sha256) for m in record.models]
        results = []
        for finding in findings_of(record):
            about = [n for entry, n in texts if entry.role == "questioned" and entry.document == finding.document]
            results.append(self._result(finding, analysis, about))
        if said := about_text(record):
            results.append(self._stated("Kind of writing", said, analysis, [node for _, node in texts]))
        results.append(payload := self._payload())
        analysis |= {
            "uco-action:endTime": time,
            "uco-action:instrument": _links([tool, *models]),
            "uco-action:object": _links(inputs),
            "uco-action:result": _links(results),
        }
        bundle = self._node("uco-core:Bundle", f"whowrote {record.kind}", " ".join(limits_of(record)))
        objects = [analysis, tool, *models, *inputs, *results, *self._relate(payload)]
        return {"@context": _CONTEXT, **bundle, "uco-core:objectCreatedTime": time, "uco-core:object": objects}

    def _input(self, entry: RecordedInput) -> Node:
        name = f"{entry.role.capitalize()} text" if entry.name is None else str(entry.name)
        about = f"{entry.role.capitalize()} writing{f' of {entry.candidate}' if entry.candidate else ''}."
        if entry.origin == "file" and entry.sha256:
            return self._file(name, about, entry.sha256)
        return self._content(name, f"{about} The hash is of its text in UTF-8.", entry.text_sha256)

    def _file(self, name: str, description: str, sha256: str) -> Node:
        node: Node = self._content(name, description, sha256) | {"@type": "uco-observable:File"}
        node["uco-core:hasFacet"].append(self._node("uco-observable:FileFacet") | {"uco-observable:fileName": name})
        return node

    def _content(self, name: str, description: str, sha256: str) -> Node:
        value = {"uco-types:hashMethod": "SHA256", "uco-types:hashValue": _typed("hexBinary", sha256)}
        facet = self._node("uco-observable:ContentDataFacet")
        facet["uco-observable:hash"] = [self._node("uco-types:Hash") | value]
        return self._node("uco-observable:ContentData", name, description) | {"uco-core:hasFacet": [facet]}

    def _payload(self) -> Node:
        facet = self._node("uco-observable:ContentDataFacet") | {
            "uco-observable:mimeType": "application/json",
            "uco-observable:dataPayload": json.dumps(self._record.model_dump(mode="json"), sort_keys=True),
        }
        node = self._node("uco-observable:ContentData", _RECORD_NAME, "What `whowrote replay` checks.")
        return node | {"uco-core:hasFacet": [facet]}

    def _stated(self, title: str, statement: str, analysis: Node, about: list[Node]) -> Node:
        result = self._node("uco-analysis:AnalyticResult", title) | {
            "uco-core:statement": statement,
            "uco-analysis:originatingAnalysis": {"@id": analysis["@id"]},
        }
        self._subjects.append((result, about))
        return result

    def _relate(self, payload: Node) -> Iterator[Node]:
        """A result's content is the record, and a relationship ties it to each text that it is about."""
        for result, about in self._subjects:
            if self._record.software["whowrote"] == "0.1.0":  # Its bundles are replayed as it wrote them.
                result["uco-analysis:resultContent"] = _links(about)
                continue
            result["uco-analysis:resultContent"] = _links([payload])
            for text in about:
                yield self._node("uco-core:Relationship", "Is about") | {
                    "uco-core:source": _links([result]),
                    "uco-core:target": {"@id": text["@id"]},
                    "uco-core:kindOfRelationship": "Derived_From",
                    "uco-core:isDirectional": True,
                }

    def _result(self, finding: Finding, analysis: Node, about: list[Node]) -> Node:
        """With all of its warnings, shared or not, because a query returns a result by itself."""
        said = [f"{finding.statement.headline}.", finding.statement.meaning, finding.track_record, *finding.warnings]
        node = self._stated(finding.title, " ".join(filter(None, said)), analysis, about)
        if classes := [*self._classifications(finding)]:
            facet = self._node("uco-analysis:ArtifactClassificationResultFacet")
            node["uco-core:hasFacet"] = [facet | {"uco-analysis:classification": classes}]
        return node

    def _classifications(self, finding: Finding) -> Iterator[Node]:
        """Only the answer, because each one asserts that its class applies. A ratio is no confidence."""
        answer, kind = finding.answer, "uco-analysis:ArtifactClassification"
        if isinstance(answer, Verification):
            if answer.status == "ok":
                yield self._node(kind) | {"uco-analysis:class": answer.verbal}
        elif answer.label is not None:
            # Never rounded up to certainty.
            confidence = _typed("decimal", f"{min(dict(finding.chances)[answer.label], 0.999999):.6f}")
            fields = {"uco-analysis:class": answer.label, "uco-analysis:classificationConfidence": confidence}
            yield self._node(kind) | fields

    def _node(self, kind: str, name: str | None = None, description: str | None = None) -> Node:
        self._made += 1
        identity = uuid.uuid5(uuid.NAMESPACE_URL, f"whowrote:{self._record.sha256}/{self._made}")
        node = {"@id": identity.urn, "@type": kind, "uco-core:name": name, "uco-core:description": description}
        return {key: value for key, value in node.items() if value is not None}


def _links(nodes: list[Node]) -> list[Node]:
    return [{"@id": node["@id"]} for node in nodes]


def _typed(kind: str, value: str) -> Node:
    return {"@type": f"xsd:{kind}", "@value": value}
