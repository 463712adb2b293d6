"""Rebuilds the bundled registry from the recipes: `uv run python -m models.build`."""

import shutil
import time
import tomllib
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from joblib import Parallel, delayed

from models import corpora, register, verifier
from whowrote.analysis.registry import Registry
from whowrote.analysis.verification.comparison import DEFAULT_VERIFIER
from whowrote.analysis.verification.fitting.training import train_verifier
from whowrote.analysis.verification.model import Verifier
from whowrote.formats.recipes import read_recipe
from whowrote.learning.card import Source
from whowrote.learning.data.corpus import CorpusDocument
from whowrote.learning.data.sample import Sample, prepare
from whowrote.learning.model import Model
from whowrote.learning.training import train_on

HERE = Path(__file__).parent
BUNDLE = tomllib.loads((HERE / "bundle.toml").read_text("utf-8"))


def _build_group(group: dict[str, Any], folder: Path, hold_out: bool) -> None:
    def load(names: list[str]) -> list[CorpusDocument]:
        documents = [
            document for name in names for document in corpora.load(name)[:: group.get("one_in", {}).get(name, 1)]
        ]
        by_work = any(name.startswith("author") for name in group["models"])
        return corpora.hold_out(documents, by_work)[0] if hold_out else documents

    documents = load(group["corpora"])
    sample = prepare(read_recipe(HERE / "recipes" / f"{group['models'][0]}.toml"), documents)
    for name in group["models"]:
        _build_model(name, sample, folder)
    if router := group.get("register"):
        recipe = read_recipe(HERE / "recipes" / f"{router['model']}.toml")
        mixed = register.examples(sample.languages[0], documents, load(router["literary"]))
        _build_model(router["model"], prepare(recipe, mixed, sample.extractor), folder)


def _build_model(name: str, sample: Sample, folder: Path) -> None:
    started = time.monotonic()
    recipe = read_recipe(HERE / "recipes" / f"{name}.toml")
    if recipe.features != sample.extractor.spec:
        raise SystemExit(f"{name} must have the same [features] as the other models of its group.")
    documents = corpora.for_target(recipe.target, list(sample.documents))
    model = train_on(recipe, replace(sample, documents=documents))
    # Corpora without the label still shaped the vocabulary, so they keep their credit.
    labelled = Counter(corpus for corpus, _ in {(d.keys["corpus"], d.id) for d in documents if recipe.target in d.keys})
    data = _sources((d.keys["corpus"] for d in documents), labelled)
    card = model.card.model_copy(update={"data": data, "limits": _limits(name) + model.card.limits})
    version = _replace_stored(name, replace(model, card=card), folder)
    whole = card.validation.scores[0]
    print(
        f"{name}@{version}: accuracy {whole.accuracy:.3f}, baseline {whole.majority_baseline:.3f}, "
        f"{time.monotonic() - started:.0f} s",
        flush=True,
    )


def _build_verifier(folder: Path, hold_out: bool) -> None:
    started, name = time.monotonic(), DEFAULT_VERIFIER
    documents, genres = verifier.population(hold_out), verifier.other_genres()
    model = train_verifier(read_recipe(HERE / "recipes" / f"{name}.toml"), documents, "blogs", other_genres=genres)
    # The other genres have no authors to learn from, and keep their credit.
    labelled = Counter(d.keys["corpus"] for d in documents)
    model.card.data = _sources([*labelled, *(genre.partition(":")[0] for genre in genres)], labelled)
    model.card.limits[:0] = BUNDLE["limits"]["verifier"]
    version = _replace_stored(name, model, folder)
    print(f"{name}@{version}: Cllr {model.card.validation.cllr:.3f}, {time.monotonic() - started:.0f} s")


def _sources(used: Iterable[str], labelled: Counter[str]) -> list[Source]:
    return [Source(name=name, documents=labelled[name], **BUNDLE["sources"][name]) for name in dict.fromkeys(used)]


def _replace_stored(name: str, model: Model | Verifier, folder: Path) -> str:
    shutil.rmtree(folder / name, ignore_errors=True)
    return Registry(own=folder, bundled=folder / "none").save(name, model).version


def _limits(name: str) -> list[str]:
    return [limit for key, own in BUNDLE["limits"].items() if f"-{key}-" in f"-{name}-" for limit in own]


@click.command()
@click.argument("only", nargs=-1)
@click.option("--out", type=click.Path(path_type=Path), default=HERE / "registry", help="Where to build.")
@click.option("--hold-out", is_flag=True, help="Leave out the authors that the benchmarks test on.")
@click.option("--jobs", default=2, show_default=True, help="Groups built at once. Each takes up to 8 GB.")
def main(only: tuple[str, ...], out: Path, hold_out: bool, jobs: int) -> None:
    """Build every model, or those that share a vocabulary with a model whose name holds ONLY."""
    groups = [g for g in BUNDLE["groups"] if not only or any(o in m for o in only for m in g["models"])]
    Parallel(jobs, batch_size=1)(delayed(_build_group)(group, out, hold_out) for group in groups)
    if not only or any(part in DEFAULT_VERIFIER for part in only):
        _build_verifier(out, hold_out)


if __name__ == "__main__":
    main()
