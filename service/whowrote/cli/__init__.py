"""The `whowrote` command. A command's module is imported only to run it, because that takes far longer than help."""

import gc
import io
import sys
from importlib import import_module
from typing import Any, NamedTuple

import click


class _Entry(NamedTuple):
    """`summary` is the first sentence of the command's own help."""

    module: str
    summary: str
    is_audited: bool = True


COMMANDS = {
    "attribute": _Entry("attribute", "Say which author of CORPUS, if any, wrote each FILE."),
    "audit": _Entry("audit", "Check the audit log.", is_audited=False),
    "characteristic": _Entry("describe", "List the words that mark one set of texts off from another."),
    "cluster": _Entry("cluster", "Group and map texts by their word rates."),
    "evaluate": _Entry("train", "Score a model on a CORPUS that it was not trained on."),
    "features": _Entry(
        "features", "List the features of FILE (txt, docx, pdf, html, TEI or eml), or of standard input if FILE is -."
    ),
    "link": _Entry("link", "Say which accounts of CORPUS are probably one writer."),
    "models": _Entry("models", "List, show and manage models."),
    "pan": _Entry(
        "pan", "Answer the PAN shared task in PATH, a folder or a zip, with the files that PAN's evaluators read."
    ),
    "profile": _Entry(
        "profile", "Profile the writer of FILE (txt, docx, pdf, html, TEI or eml), or of standard input if FILE is -."
    ),
    "replay": _Entry("replay", "Do a saved analysis again, and confirm it (exit status 0) or refute it (1)."),
    "score": _Entry("score", "Profile every document of a CORPUS, or apply one model to each, into JSON Lines or CSV."),
    "serve": _Entry("serve", "Start the HTTP service.", is_audited=False),
    "train": _Entry("train", "Train, validate and store a model."),
    "verify": _Entry(
        "verify", "Weigh whether the writer of the KNOWN files, or one author of a corpus, also wrote QUESTIONED."
    ),
    "worker": _Entry("serve", "Run jobs, one at a time.", is_audited=False),
}


class _Commands(click.Group):
    _loaded: frozenset[str] = frozenset()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS and cmd_name not in self._loaded:
            self.add_command(_load(cmd_name))
            self._loaded |= {cmd_name}
        return super().get_command(ctx, cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        click.Group(commands=_listed()).format_commands(ctx, formatter)

    def invoke(self, ctx: click.Context) -> Any:
        # A terminal that cannot show a character gets a question mark, and not a traceback.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        try:
            return super().invoke(ctx)
        except (BrokenPipeError, click.exceptions.Exit):
            raise
        except Exception as error:
            from whowrote.cli.output import plain
            from whowrote.errors import WhowroteError

            if isinstance(error, WhowroteError | OSError):
                raise click.ClickException(plain(str(error)).plain) from error
            if isinstance(error, click.ClickException):
                error.message = plain(error.message).plain  # type: ignore[misc]
            raise


def _load(name: str) -> click.Command:
    entry = COMMANDS[name]
    # Imports make many objects and little garbage. Searching them would take a tenth of a short command.
    gc.disable()
    from pydantic import BaseModel

    # A command uses few of the schemas that it imports. A server builds all of them at once, before it forks.
    BaseModel.model_config["defer_build"] = entry.module != "serve"
    try:
        from whowrote.cli.audit import audited

        command: click.Command = getattr(import_module(f"whowrote.cli.{entry.module}"), name)
    finally:
        del BaseModel.model_config["defer_build"]
        gc.freeze()
        gc.enable()
    return audited(command) if entry.is_audited else command


def _listed() -> list[click.Command]:
    """Stand-ins, from which click lists the commands and suggests one for a mistyped name."""
    return [click.Command(name, help=entry.summary) for name, entry in COMMANDS.items()]


@click.group(cls=_Commands, commands=_listed())
@click.version_option(package_name="whowrote")
def main() -> None:
    """Who wrote a text, how sure that is, and which features say so."""
