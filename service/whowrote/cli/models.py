"""`whowrote models`."""

from collections.abc import Iterator
from pathlib import Path

import click
from rich.console import RenderableType

from whowrote.analysis.catalogue import Alias, Imported, ModelList, describe_model, import_model, list_models
from whowrote.analysis.registry import Registry
from whowrote.cli.cards import figures, render_card
from whowrote.cli.output import NEW_FILE, json_option, plain, show, table
from whowrote.settings import read_settings
from whowrote.storage.model_archive import write_archive
from whowrote.storage.model_folder import DEFAULT
from whowrote.wiring import open_registry, open_shared


class _ListOrShow(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = [arg for arg in args if not arg.startswith("-")]
        if words and words[0] in self.commands:
            at = args.index(words[0])
            args = [words[0], *args[:at], *args[at + 1 :]]
        elif "--help" not in args:
            args = ["show" if words else "list", *args]
        return super().parse_args(ctx, args)


@click.group(cls=_ListOrShow, subcommand_metavar="[REF | COMMAND [ARGS]...]")
def models() -> None:
    """List, show and manage models.

    Alone, it lists them. Given a REF (name, name@alias or name@version), it shows that model's card.
    """


@models.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List every version, with its aliases."""
    show(list_models(_registry()), as_json, _render_versions)


@models.command("show")
@click.argument("reference", metavar="REF")
@json_option
def show_card(reference: str, as_json: bool) -> None:
    """Show a model's card."""
    show(describe_model(_registry(), reference), as_json, render_card)


@models.command("alias")
@click.argument("reference", metavar="NAME@VERSION")
@click.argument("alias")
@json_option
def set_alias(reference: str, alias: str, as_json: bool) -> None:
    """Point ALIAS at a version. The alias `default` is what the bare name means."""
    registry = _registry()
    files = registry.files(reference)
    registry.set_alias(files.name, alias, files.version)
    show(Alias(name=files.name, alias=alias, version=files.version), as_json, _render_alias)


@models.command()
@click.argument("reference", metavar="NAME[@ALIAS]")
@json_option
def rollback(reference: str, as_json: bool) -> None:
    """Point an alias at its previous version. Repeat it to go further back."""
    name, separator, alias = reference.partition("@")
    alias = alias if separator else DEFAULT
    show(Alias(name=name, alias=alias, version=_registry().roll_back(name, alias)), as_json, _render_alias)


@models.command()
@click.argument("reference", metavar="REF")
@click.option("--all", "everything", is_flag=True, help="Confirm that a bare name means every version and alias.")
def delete(reference: str, everything: bool) -> None:
    """Delete an alias, a version that no alias names, or a whole name."""
    from whowrote.jobs.store import JobStore

    settings = read_settings()
    JobStore(open_shared(settings) / "jobs", settings).check_unneeded(reference)
    _registry().delete(reference, everything)
    click.echo(f"Deleted {reference}.")


@models.command()
@click.argument("reference", metavar="REF")
@click.argument("file", type=NEW_FILE, required=False)
def export(reference: str, file: Path | None) -> None:
    """Write one version to a zip file, by default NAME-VERSION.zip."""
    files = _registry().files(reference)
    file = file or Path(f"{files.name}-{files.version}.zip")
    with file.open("xb") as stream:
        try:
            stream.write(write_archive(files))
            stream.flush()
        except BaseException:
            file.unlink()
            raise
    click.echo(plain(f"Wrote {files.name}@{files.version} to {file}.").plain)


@models.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--name", help="By default, the name that it was exported with.")
@click.option("--make-default", is_flag=True, help="Serve it under the bare name even if the name has a default.")
@json_option
def import_(file: Path, name: str | None, make_default: bool, as_json: bool) -> None:
    """Check an exported version, and add it to the registry."""
    settings = read_settings()
    with file.open("rb") as stream:
        imported = import_model(open_registry(settings), stream, name, make_default, settings.max_upload_bytes)
    show(imported, as_json, _render_imported)


def _registry() -> Registry:
    return open_registry(read_settings())


def _render_versions(listing: ModelList) -> Iterator[RenderableType]:
    own = [model for model in listing.models if not model.bundled]
    yield table(
        ["Bundled", "Version", "Labels", "Accuracy", "Baseline"],
        ([m.name, m.version, str(len(m.labels) or ""), *figures(m)] for m in listing.models if m.bundled),
    )
    if own:
        yield table(
            ["Yours", "Version", "Aliases", "Saved (UTC)", "Accuracy", "Baseline"],
            (
                [
                    model.name,
                    v.version,
                    ", ".join(v.aliases),
                    f"{v.saved_at:%Y-%m-%d %H:%M}" if v.saved_at else "",
                    *figures(v),
                ]
                for model in own
                for v in model.versions
            ),
        )
    yield from (f"{m.name} has no default. Ask for {m.name}@{m.version}." for m in own if not m.is_default)
    yield from (fault.detail for fault in listing.damaged)


def _render_alias(alias: Alias) -> Iterator[RenderableType]:
    yield f"{alias.name}@{alias.alias} now means version {alias.version}."


def _render_imported(imported: Imported) -> Iterator[RenderableType]:
    yield f"Imported {imported.name}@{imported.version}. It is {'' if imported.is_default else 'not '}the default."
