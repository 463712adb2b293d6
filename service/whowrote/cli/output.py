"""Printing for people, or as the API's JSON."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import click
from pydantic import BaseModel
from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from whowrote.storage.audit_trail import current

_Result = TypeVar("_Result", bound=BaseModel)

json_option = click.option("--json", "as_json", is_flag=True, help="Print what the API returns.")


def show(result: _Result, as_json: bool, render: Callable[[_Result], Iterable[RenderableType]]) -> None:
    log_answer(result)
    if as_json:
        click.echo(result.model_dump_json(indent=2).encode())
        return
    console = Console()
    for part in render(result):
        console.print(plain(part) if isinstance(part, str) else part)


def log_answer(result: BaseModel) -> None:
    """Call it before any of the answer is given."""
    if (trail := current.get()) and trail.stage == "asked":
        trail.write("done", answer_sha256=hashlib.sha256(result.model_dump_json().encode()).hexdigest())


def plain(string: str) -> Text:
    """Users' text is neither markup nor terminal codes."""
    return Text("".join(c if c.isprintable() or c == "\n" else "\ufffd" for c in string))


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    result = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in headings:
        result.add_column(heading, overflow="fold")
    for row in rows:
        result.add_row(*map(plain, row))
    return result


def percent(probability: float) -> str:
    """Never rounds a doubt away."""
    return ">99%" if probability > 0.99 else "<1%" if probability < 0.01 else f"{probability:.0%}"
