"""`whowrote replay`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from rich.console import RenderableType

from whowrote.cli.output import json_option, show
from whowrote.evidence import replay as replaying
from whowrote.evidence.gathering import Given
from whowrote.formats.plain_text import read_text
from whowrote.settings import read_settings
from whowrote.wiring import open_registry

_REQUEST_OPTIONS = {"language", "register", "method", "priors", "top_features"}
# 2 is click's, for a usage error.
_EXIT_STATUS = {"refuted": 1, "incomplete": 3}


@click.command()
@click.argument("saved", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("inputs", metavar="INPUT...", type=click.Path(exists=True, path_type=Path), nargs=-1, required=True)
@click.option("--options", metavar="JSON", help='For a plain profile, options of its request: {"priors": ...}.')
@json_option
def replay(saved: Path, inputs: tuple[Path, ...], options: str | None, as_json: bool) -> None:
    """Do a saved analysis again, and confirm it (exit status 0) or refute it (1).

    SAVED is a record, an HTML report, a CASE bundle or a plain profile in JSON. Each INPUT is a file, folder or corpus
    that it was made from, or the JSON body of its request, in any order.

    The status is 3 if nothing differs, but a part rests on a model or method that only an earlier release has.
    """
    registry = open_registry(read_settings())
    verdict = replaying.replay(read_text(saved), Given(inputs), registry, _parsed(options))
    show(verdict, as_json, _render)
    if not verdict.confirmed:
        raise SystemExit(_EXIT_STATUS[verdict.outcome])


def _parsed(options: str | None) -> dict[str, Any]:
    try:
        fields = json.loads(options or "{}")
    except ValueError:
        fields = None
    if not isinstance(fields, dict) or not fields.keys() <= _REQUEST_OPTIONS:
        keys = ", ".join(sorted(_REQUEST_OPTIONS))
        raise click.BadParameter(f"Give a JSON object with any of {keys}.", param_hint="--options")
    return fields


def _render(verdict: replaying.ReplayResult) -> Iterator[RenderableType]:
    if verdict.confirmed:
        yield "Confirmed: these inputs and the saved model versions give the saved answer."
    elif verdict.outcome == "incomplete":
        yield (
            "Incomplete: nothing that could be checked differs. To check the rest, replay it with whowrote "
            f"{verdict.redo_with}."
        )
    else:
        yield "Refuted: the saved file is not what these inputs and the saved model versions give."
    yield from (f"{difference.kind}: {difference.detail}" for difference in verdict.differences)
    yield from (f"Not checked: {part}" for part in verdict.unchecked)
    if verdict.record_sha256:
        yield f"Record {verdict.record_sha256}"
