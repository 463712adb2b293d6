"""The path of a file that a command writes."""

from pathlib import Path
from typing import Any

import click


class _NewFile(click.Path):
    """Checked before the work begins. A slip of the hand must not cost anyone a file.

    A command's `corpus` or `paths` must be eager, to be known by then.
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
        given = [ctx.params.get("corpus"), *ctx.params.get("paths", ())] if ctx else []
        corpora = [each.resolve() for each in given if isinstance(each, Path)]
        if value != "-" and any(map(path.resolve().is_relative_to, corpora)):
            self.fail("It would become a part of the corpus. Choose another folder.", param, ctx)
        return path


NEW_FILE, EVIDENCE_FILE = _NewFile(is_evidence=False), _NewFile(is_evidence=True)
