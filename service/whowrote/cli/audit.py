"""`whowrote audit`, and putting commands in the audit log."""

import functools
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from whowrote.evidence import audit_log
from whowrote.evidence.audit_trail import audited_action
from whowrote.formats.files import file_hashes
from whowrote.settings import read_settings


@click.group()
def audit() -> None:
    """Check the audit log."""


@audit.command()
@click.argument("log", type=click.Path(dir_okay=False, path_type=Path), required=False)
@click.option("--head", metavar="HASH", help="A head that was noted earlier. Only this shows that the end was cut off.")
def verify(log: Path | None, head: str | None) -> None:
    """Check that no entry of LOG (by default WHOWROTE_AUDIT_LOG) was changed, removed or moved."""
    if head is not None and not re.fullmatch("[0-9a-f]{64}", head := head.strip().lower()):
        raise click.BadParameter("A head is 64 hexadecimal digits.", param_hint="--head")
    if (log := log or read_settings().audit_log) is None:
        raise click.UsageError("Name a log, or set WHOWROTE_AUDIT_LOG.")
    chain = audit_log.verify(log, head)
    click.echo(f"The chain is whole. Entries: {chain.entries:,}.\nHead: {chain.head}")
    if chain.torn_bytes:
        click.echo(f"An unfinished entry of {chain.torn_bytes:,} bytes follows, as a killed writer leaves one.")
    if chain.expected_at is None:
        click.echo("Keep the head elsewhere, and pass it as --head next time: a log that was cut short looks whole.")
    else:
        click.echo(f"The expected head is that of entry {chain.expected_at:,}.")


def audited(command: click.Command, prefix: str = "") -> click.Command:
    """With a log set, the command is logged before it starts, and `output.show` logs its answer before printing."""
    if isinstance(command, click.Group):
        for inner in command.commands.values():
            if inner.name not in ("list", "show"):
                audited(inner, f"{command.name}.")
    elif command.callback:
        command.callback = _logging(command, f"{prefix}{command.name}", command.callback)
    return command


def _logging(command: click.Command, action: str, run: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(run)
    def logged(**arguments: Any) -> None:
        with audited_action(read_settings().audit_log, action, _path_hashes(command, arguments)):
            run(**arguments)

    return logged


def _path_hashes(command: click.Command, arguments: dict[str, Any]) -> Iterator[str]:
    """Of the files that the command reads. `inputs.read_input` notes those that come as streams."""
    for parameter in command.params:
        if isinstance(parameter.type, click.Path) and parameter.type.exists:
            given = arguments.get(parameter.name or "") or ()
            for path in map(Path, given if isinstance(given, tuple) else [given]):
                # A pipe can be read only once.
                if path.is_file() or path.is_dir():
                    yield from file_hashes(path).values()
