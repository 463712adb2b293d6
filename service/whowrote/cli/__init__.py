"""The `whowrote` command. Commands import Flask or scikit-learn only when they need them."""

import io
import sys
from typing import Any

import click

from whowrote.cli import (
    attribute,
    audit,
    cluster,
    describe,
    features,
    link,
    models,
    pan,
    profile,
    replay,
    score,
    serve,
    train,
    verify,
)
from whowrote.cli.output import plain
from whowrote.errors import WhowroteError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        # A terminal that cannot show a character gets a question mark, and not a traceback.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (WhowroteError, OSError) as error:
            raise click.ClickException(plain(str(error)).plain) from error
        except click.ClickException as error:
            error.message = plain(error.message).plain  # type: ignore[misc]
            raise


_AUDITED = (
    profile.profile,
    attribute.attribute,
    verify.verify,
    link.link,
    replay.replay,
    features.features,
    describe.characteristic,
    cluster.cluster,
    train.train,
    train.evaluate,
    score.score,
    pan.pan,
    models.models,
)


@click.group(cls=_Commands, commands=[serve.serve, serve.worker, audit.audit, *map(audit.audited, _AUDITED)])
@click.version_option(package_name="whowrote")
def main() -> None:
    """Who wrote a text, how sure that is, and which features say so."""
