"""`whowrote train` and `evaluate`."""

from pathlib import Path
from typing import Any

import click

from whowrote.analysis.catalogue import describe_model
from whowrote.analysis.profile import evaluation
from whowrote.analysis.training import Order, train_and_store
from whowrote.cli.cards import render_card, render_evaluation
from whowrote.cli.inputs import corpus_options, load_corpus
from whowrote.cli.output import NEW_FILE, json_option, plain, progress_bar, show
from whowrote.formats.recipes import read_recipe
from whowrote.formats.reports.pages import evaluation_page
from whowrote.settings import read_settings
from whowrote.wiring import open_registry

_CORPUS = click.Path(exists=True, path_type=Path)
_report_option = click.option("--report", type=NEW_FILE, help="Write the evaluation here as an HTML page.")


@click.command()
@click.argument("corpus", type=_CORPUS, is_eager=True)
@click.option("--name", required=True, help="The model's name in the registry.")
@click.option(
    "--task",
    type=click.Choice(["classification", "verification"]),
    help="A verifier tells whether two texts have one writer. By default, classification.",
)
@click.option(
    "--target", help="The key to predict, such as gender. Needed unless the recipe has one, or for a verifier."
)
@click.option("--group-by", help="Documents that share this key stay in one fold. 'id' says that none are related.")
@click.option(
    "--open-set/--closed-set", default=None, help="Whether the model may answer 'none of them'. For authors it may."
)
@click.option("--recipe", "recipe_file", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="TOML.")
@click.option("--make-default", is_flag=True, help="Serve this version, even in place of another or if it is weak.")
@corpus_options
@_report_option
@json_option
def train(
    corpus: Path,
    name: str,
    task: str | None,
    target: str | None,
    group_by: str | None,
    open_set: bool | None,
    recipe_file: Path | None,
    make_default: bool,
    report: Path | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Train, validate and store a model. CORPUS is a folder, zip, table, mbox or JSON Lines file."""
    registry = open_registry(read_settings())
    registry.check_name(name)
    recipe = read_recipe(recipe_file, task=task, target=target, group_by=group_by, open_set=open_set)
    if report and recipe.task == "verification":
        raise click.UsageError("--report is for classifiers. A verifier's validation is in each verification's report.")
    documents = load_corpus(corpus, recipe.target, **reading)
    with progress_bar() as progress:
        order = Order(name, recipe, corpus.resolve().name, make_default)
        trained = train_and_store(registry, order, documents, progress)
    reference = f"{name}@{trained.version}"
    card = describe_model(registry, reference)
    show(card, as_json, render_card)
    notes = [warning for warning in trained.warnings if warning not in card.limits]
    for note in notes if trained.is_default else [*notes, f"This version is not the default. Ask for {reference}."]:
        click.echo(plain(note).plain, err=True)
    if report:
        report.write_text(evaluation_page(evaluation.validation_of(registry.get(reference))), "utf-8")


@click.command()
@click.argument("corpus", type=_CORPUS, required=False, is_eager=True)
@click.option("--model", "reference", required=True, metavar="REF", help="name, name@alias or name@version.")
@click.option("--target", help="The key that holds the true label. By default, the model's.")
@corpus_options
@_report_option
@json_option
def evaluate(
    corpus: Path | None, reference: str, target: str | None, report: Path | None, as_json: bool, **reading: Any
) -> None:
    """Score a model on a CORPUS that it was not trained on. With none, give its cross-validation."""
    model = open_registry(read_settings()).get(reference)
    if corpus is None:
        result = evaluation.validation_of(model)
    else:
        documents = load_corpus(corpus, target or model.recipe.target, held_out=True, **reading)
        with progress_bar() as progress:
            result = evaluation.evaluate(model, documents, target, progress)
    show(result, as_json, render_evaluation)
    if report:
        report.write_text(evaluation_page(result), "utf-8")
