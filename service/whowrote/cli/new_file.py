"""The path of a file that a command writes."""

from pathlib import Path
from typing import Any

import click


class _NewFile(click.Path):
    """Checked before the work begins. A slip of the hand must not cost anyone a file."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = Path(str(super().convert(value, param, ctx)))
        if path.is_file() and path.stat().st_size:
            self.fail("The file exists. Remove it, or choose another name.", param, ctx)
        if not path.absolute().parent.is_dir():
            self.fail("Its folder does not exist.", param, ctx)
        return path


NEW_FILE = _NewFile(dir_okay=False, readable=False)
