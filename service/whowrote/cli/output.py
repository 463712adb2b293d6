"""What commands give back: tables for people or the API's JSON, progress bars, and new files."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TypeVar, cast

import click
from pydantic import BaseModel
from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from whowrote.evidence.audit_trail import log_answer
from whowrote.learning.progress import Progress, silent

_Result = TypeVar("_Result", bound=BaseModel)

# The control characters that JSON need not escape, and a terminal may obey.
_UNESCAPED_CONTROLS = re.compile("[\x7f-\x9f]")

json_option = click.option("--json", "as_json", is_flag=True, help="Print what the API returns.")


def show(result: _Result, as_json: bool, render: Callable[[_Result], Iterable[RenderableType]]) -> None:
    log_answer(result)
    if as_json:
        content = result.model_dump_json(indent=2)
        click.echo(_UNESCAPED_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", content).encode())
        return
    console = Console()
    for part in render(result):
        console.print(plain(part) if isinstance(part, str) else part)


def plain(string: str) -> Text:
    """Users' text is neither markup nor terminal codes."""
    return Text("".join(c if c.isprintable() or c == "\n" else "\ufffd" for c in string))


class _Terminal(io.RawIOBase):
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def write(self, lines: Any) -> int:
        self._file.write(plain(lines.decode(errors="replace").replace("\r\n", "\n")).plain.encode())
        self._file.flush()
        return len(lines)


def plain_on_terminal(file: IO[bytes]) -> IO[bytes]:
    """For whole lines of UTF-8. A file or a pipe gets them exactly, because a program may match the ids."""
    return cast(IO[bytes], _Terminal(file)) if file.isatty() else file


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    result = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in headings:
        result.add_column(plain(heading), overflow="fold")
    for row in rows:
        result.add_row(*map(plain, row))
    return result


def percent(probability: float) -> str:
    """Never rounds a doubt away."""
    return ">99%" if probability > 0.99 else "<1%" if probability < 0.01 else f"{probability:.0%}"


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Drawn on standard error, and only on a terminal."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield silent
        return
    from rich import progress

    # A step may name a label or a file, which must not be read as markup.
    step_column = progress.TextColumn("{task.description}", markup=False)
    columns = progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn(), step_column
    with progress.Progress(*columns, console=console, transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("starting", total=1)
        yield lambda share, step: bar.update(task, completed=share, description=plain(step).plain)


class _NewFile(click.Path):
    """Checked before the work begins. A slip of the hand must not cost anyone a file.

    A command's `corpus`, `reference` or `paths` must be eager, to be known by then.
    """

    def __init__(self, is_evidence: bool) -> None:
        super().__init__(dir_okay=False, readable=False)
        self._is_evidence = is_evidence

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = Path(value)
        # Other output may go to a device, or to the empty file that `mktemp` makes.
        if self._is_evidence and (path.exists() or path.is_symlink()):
            self.fail("The file exists, and evidence is never written over. Choose another name.", param, ctx)
        super().convert(value, param, ctx)
        if path.is_file() and path.stat().st_size:
            self.fail("The file exists. Remove it, or choose another name.", param, ctx)
        if not path.absolute().parent.is_dir():
            self.fail("Its folder does not exist.", param, ctx)
        given = [ctx.params.get("corpus"), ctx.params.get("reference"), *ctx.params.get("paths", ())] if ctx else []
        corpora = [each.resolve() for each in given if isinstance(each, Path)]
        if value != "-" and any(map(path.resolve().is_relative_to, corpora)):
            self.fail("It would become a part of the corpus. Choose another folder.", param, ctx)
        return path


NEW_FILE, EVIDENCE_FILE = _NewFile(is_evidence=False), _NewFile(is_evidence=True)
