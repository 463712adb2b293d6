"""The options that save a command's answer as evidence."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from pydantic import BaseModel

from whowrote.analysis.question import Question
from whowrote.analysis.registry import Registry
from whowrote.cli.output import EVIDENCE_FILE
from whowrote.evidence.audit_trail import log_answer

if TYPE_CHECKING:
    from whowrote.evidence.exhibits import Exhibits
    from whowrote.evidence.recording import EvidenceForm

_HELP: dict["EvidenceForm", str] = {
    "report": "Write a printable HTML report to this new file.",
    "record": "Write a JSON record to this new file.",
    "case": "Write a CASE/UCO bundle to this new file.",
}


@dataclass(frozen=True)
class EvidenceFiles:
    paths: dict["EvidenceForm", Path]

    def write(self, question: Question, exhibits: "Exhibits", result: BaseModel, registry: Registry) -> None:
        if not self.paths:
            return
        from whowrote.evidence.recording import make_record, render

        record = make_record(question, exhibits, result, registry)
        contents = {path: render(form, record, exhibits) for form, path in self.paths.items()}
        log_answer(result)
        for path, content in contents.items():
            with path.open("xb") as file:
                file.write(content)


def evidence_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the parameter `evidence`."""

    @functools.wraps(command)
    def with_files(**arguments: Any) -> None:
        paths = {form: path for form in _HELP if (path := arguments.pop(form))}
        if len({path.resolve() for path in paths.values()}) < len(paths):
            raise click.UsageError("Give each form of evidence a file of its own.")
        command(**arguments, evidence=EvidenceFiles(paths))

    decorated: Callable[..., None] = with_files
    for form, help_text in reversed(_HELP.items()):
        decorated = click.option(f"--{form}", type=EVIDENCE_FILE, help=help_text)(decorated)
    return decorated
