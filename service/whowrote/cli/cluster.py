"""`whowrote cluster`."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, get_args

import click
from rich.console import RenderableType

from whowrote.analysis.clustering import MOST_FREQUENT, Distance, Linkage
from whowrote.analysis.clustering.options import Unit, read_documents
from whowrote.analysis.clustering.question import ClusterQuestion, Findings
from whowrote.analysis.word_counts import bare_words
from whowrote.cli.inputs import author_column_option, report_reading, text_column_option
from whowrote.cli.output import NEW_FILE, json_option, progress_bar, show, table
from whowrote.formats.newick import leaves_under
from whowrote.formats.plain_text import read_text
from whowrote.learning.progress import part, tracked
from whowrote.text.text import Text

_POSITIVE = click.IntRange(min=1)
# Each option's file, by its name among a study's exports.
_OUTPUTS = {
    "svg": ("tree.svg", "Draw the dendrogram or the consensus tree here."),
    "pca": ("pca.svg", "Draw the principal components here, as SVG."),
    "loadings": ("loadings.svg", "Draw their loadings here, as SVG."),
    "mds": ("mds.svg", "Draw the multidimensional scaling here, as SVG."),
    "network": ("network.svg", "Draw the network of nearest neighbours here, as SVG."),
    "newick": ("tree.nwk", "Write the tree here."),
    "csv": ("distances.csv", "Write the distances here."),
    "frequencies": ("frequencies.csv", "Write the table of frequencies here, as CSV."),
    "edges": ("edges.csv", "Write the network's edges here, as CSV."),
}


def _numbers(value: str, number: Callable[[str], float] = int) -> float | list[float]:
    try:
        if ":" in value:
            first, last, step = map(int, value.split(":"))
            # One more than a consensus takes is enough to be refused.
            return [*range(first, last + 1, step)[:51]]
        return [*map(number, value.split(","))] if "," in value else number(value)
    except ValueError:
        raise click.BadParameter("Give a number, a list such as 20,50,100, or a range such as 20:100:20.") from None


def _output_options(command: Callable[..., None]) -> Callable[..., None]:
    for option, (_, purpose) in reversed(_OUTPUTS.items()):
        command = click.option(f"--{option}", type=NEW_FILE, help=purpose)(command)
    return command


@click.command()
@click.argument(
    "paths", metavar="PATH...", type=click.Path(exists=True, path_type=Path), nargs=-1, required=True, is_eager=True
)
@click.option("--distance", type=click.Choice(get_args(Distance)), default="manhattan", show_default=True)
@click.option("--linkage", type=click.Choice(get_args(Linkage)), default="complete", show_default=True)
@click.option(
    "--most-frequent",
    type=_numbers,
    metavar="N",
    help=f"How many features to compare: {MOST_FREQUENT}. N,N,... or FIRST:LAST:STEP asks for a consensus tree.",
)
@click.option("--consensus-strength", type=click.FloatRange(0.5, 1), help="The least support of a branch: 0.5.")
@click.option(
    "--words",
    "word_list",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Compare the words in this text file instead. N-grams take a line each.",
)
@click.option("--unit", type=click.Choice(get_args(Unit)), default="words", show_default=True)
@click.option("--ngram", type=_POSITIVE, default=1, help="How many units in a row make a feature: 1.")
@click.option(
    "--culling",
    type=lambda value: _numbers(value, float),
    metavar="N",
    help="Keep features that this percentage of the texts hold. A list or a range asks for a consensus tree.",
)
@click.option("--remove-pronouns", is_flag=True, help="Leave out personal pronouns.")
@click.option("--language", metavar="CODE", help="Whose pronouns to remove. By default it is detected.")
@click.option("--mask-names", is_flag=True, help="Leave out words capitalised inside a sentence.")
@click.option("--sample-words", type=_POSITIVE, help="Cut each text into samples of this size.")
@click.option("--random-samples", type=_POSITIVE, help="Draw this many samples a text at random instead.")
@click.option("--pool", is_flag=True, help="Join each author's texts into one.")
@text_column_option
@author_column_option
@_output_options
@json_option
def cluster(
    paths: tuple[Path, ...],
    word_list: Path | None,
    text_column: str | None,
    author_column: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Group and map texts by their word rates.

    A PATH is a document, or a corpus: a folder, a zip, a table, JSON Lines or an mbox.
    """
    outputs = [(path, name) for option, (name, _) in _OUTPUTS.items() if (path := options.pop(option))]
    if len({path.resolve() for path, _ in outputs}) < len(outputs):
        raise click.UsageError("Give each file its own name.")
    if word_list and (options["unit"], options["ngram"]) == ("words", 1):
        options["words"] = [word for chunk in bare_words(Text(read_text(word_list))) for word in chunk]
    elif word_list:
        options["words"] = [line for line in read_text(word_list).splitlines() if line]
    question = ClusterQuestion.of(**options)
    with progress_bar() as progress:
        progress(0, "reading")
        documents, reading = read_documents(paths, text_column, author_column)
    report_reading(reading)
    with progress_bar() as progress:
        found = question.findings(documents, progress=part(progress, 0, 0.9))
        exports = found.exports()
        for path, name in tracked(outputs, part(progress, 0.9, 1), "writing"):
            path.write_text(exports[name](), encoding="utf-8", newline="")
    show(found.answer, as_json, lambda _: _render(found))


def _render(found: Findings) -> Iterator[RenderableType]:
    study, count = found.answer, len(found.answer.documents)
    yield study.title
    rows = (study.documents[leaf] for leaf in leaves_under(count + len(found.forks) - 1, count, found.forks))
    yield table(["Text", "Nearest", "Distance"], ([row.id, row.nearest, f"{row.nearest_distance:.3f}"] for row in rows))
    if study.branches:
        yield table(["Support", "Group"], ([f"{b.support:.0%}", ", ".join(b.documents)] for b in study.branches))
    yield from study.warnings
