"""A progress bar for the commands that take a while."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console

from whowrote.learning.progress import Progress, silent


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
        yield lambda share, step: bar.update(task, completed=share, description=step)
