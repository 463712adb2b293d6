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
from joblib import Memory, Parallel, delayed

from models import attribution_calibration, attribution_cases, corpora, detectors, verifier
from whowrote.analysis.registry import Registry
from whowrote.analysis.verification.comparison import DEFAULT_VERIFIER
from whowrote.analysis.verification.model import Verifier
from whowrote.analysis.verification.style.measure import Encoder
from whowrote.formats.recipes import read_recipe
from whowrote.learning.card import Source
from whowrote.learning.data.corpus import CorpusDocument
from whowrote.learning.data.sample import Sample, prepare
from whowrote.learning.model import Model
from whowrote.learning.recipe import Recipe
from whowrote.learning.training import GENRE_DETECTOR, train_on

HERE = Path(__file__).parent
BUNDLE = tomllib.loads((HERE / "bundle.toml").read_text("utf-8"))


def documents_of(group: dict[str, Any], hold_out: bool, key: str = "corpora") -> list[CorpusDocument]:
    names = BUNDLE["corpora"][group[key]] if isinstance(group[key], str) else group[key]
    documents = []
    for name in names:
        own = corpora.load(name, group.get("language"))[:: group.get("one_in", {}).get(name, 1)]
        documents += own if name.startswith(("novels", "llm")) else corpora.pooled(own)
    by_work = any(name.startswith("author") for name in group["models"])
    return corpora.hold_out(documents, by_work)[0] if hold_out else documents


def recipe_of(name: str) -> Recipe:
    return GENRE_DETECTOR if name.startswith("genre") else read_recipe(HERE / "recipes" / f"{name}.toml")


def build_group(group: dict[str, Any], names: list[str], folder: Path, hold_out: bool) -> None:
    documents, language = documents_of(group, hold_out), group.get("language", "")
    if (first := group["models"][0]).startswith("genre"):
        documents = detectors.genre_examples(language, documents)
    sample = prepare(recipe_of(first), documents)
    for name in names:
        own = sample
        if name.startswith("register"):
            examples = detectors.register_examples(language, documents, documents_of(group, hold_out, "literary"))
            own = prepare(recipe_of(name), examples, sample.extractor)
        elif name.startswith("machine"):
            own = prepare(recipe_of(name), detectors.machine_examples(documents), sample.extractor)
        _build_model(name, own, folder)


def _build_model(name: str, sample: Sample, folder: Path) -> None:
    started, recipe = time.monotonic(), recipe_of(name)
    if recipe.features.for_languages(sample.languages) != sample.extractor.spec:
        raise SystemExit(f"{name} must have the same [features] as the other models of its group.")
    documents = corpora.for_target(recipe.target, list(sample.documents))
    detector = _registry(folder).get(f"genre-{sample.languages[0]}") if recipe.genres else None
    model = train_on(recipe, replace(sample, documents=documents), detector and detector.as_detector)
    # Corpora without the label still shaped the vocabulary or the detector, so they keep their credit.
    labelled = Counter(corpus for corpus, _ in {(d.keys["corpus"], d.id) for d in documents if recipe.target in d.keys})
    used = [d.keys["corpus"] for d in documents] + [source.name for source in (detector.card.data if detector else ())]
    card = model.card.model_copy(update={"data": _sources(used, labelled), "limits": _limits(name) + model.card.limits})
    version = _replace_stored(name, replace(model, card=card), folder)
    whole = card.validation.scores[0]
    print(
        f"{name}@{version}: accuracy {whole.accuracy:.3f}, baseline {whole.majority_baseline:.3f}, "
        f"{time.monotonic() - started:.0f} s",
        flush=True,
    )


def build_verifier(language: str, folder: Path, cache: Path | None) -> None:
    """With a `cache`, the counts and the measure of style are kept there, and only the rest is made again."""
    started, name, memory = time.monotonic(), f"verifier-{language}-modern", Memory(cache, verbose=0)
    recipe = recipe_of(name)
    counted, encoder = memory.cache(_learn_style)(recipe, language)
    model = verifier.assemble(recipe, language, counted, encoder)
    # The simulated cases are English, and that verifier is built first.
    english = None if language == "en" else _registry(folder).get_verifier(DEFAULT_VERIFIER).scorer
    weights = english.attribution if english else attribution_calibration.fit_for(model)
    model = replace(model, scorer=replace(model.scorer, attribution=weights))
    texts = Counter({corpus: sum(map(len, own.threads)) for corpus, (_, own) in counted.corpora.items()})
    model.card.data = _sources([*texts, *attribution_cases.CORPORA, *attribution_cases.LONE_TEXTS], texts)
    model.card.limits[:0] = BUNDLE["limits"]["verifier"]
    version = _replace_stored(name, model, folder)
    print(f"{name}@{version}: Cllr {model.card.validation.cllr:.3f}, {time.monotonic() - started:.0f} s")


def _learn_style(recipe: Recipe, language: str) -> tuple[verifier.Counted, Encoder]:
    counted = verifier.count(recipe.features, language)
    return counted, verifier.learn_encoder(counted, language)


def _sources(used: Iterable[str], labelled: Counter[str]) -> list[Source]:
    return [Source(name=name, documents=labelled[name], **BUNDLE["sources"][name]) for name in dict.fromkeys(used)]


def _registry(folder: Path) -> Registry:
    return Registry(own=folder, bundled=folder / "none")


def _replace_stored(name: str, model: Model | Verifier, folder: Path) -> str:
    shutil.rmtree(folder / name, ignore_errors=True)
    return _registry(folder).save(name, model).version


def _limits(name: str) -> list[str]:
    return [limit for key, own in BUNDLE["limits"].items() if f"-{key}-" in f"-{name}-" for limit in own]


@click.command()
@click.argument("only", nargs=-1)
@click.option("--out", type=click.Path(path_type=Path), default=HERE / "registry", help="Where to build.")
@click.option("--hold-out", is_flag=True, help="Leave out the authors that the benchmarks test on.")
@click.option("--jobs", default=2, show_default=True, help="Groups built at once. Each takes up to 8 GB.")
@click.option("--cache", type=click.Path(path_type=Path), help="Keep the slow parts of the verifiers here.")
def main(only: tuple[str, ...], out: Path, hold_out: bool, jobs: int, cache: Path | None) -> None:
    """Build every model, or those whose names hold ONLY."""
    chosen = [(g, [m for m in g["models"] if not only or any(o in m for o in only)]) for g in BUNDLE["groups"]]
    # The trait models hold the genre detectors, which therefore come first.
    for is_detector in (True, False):
        Parallel(jobs, batch_size=1)(
            delayed(build_group)(group, names, out, hold_out)
            for group, names in chosen
            if names and names[0].startswith("genre") == is_detector
        )
    for language in verifier.PLANS:
        if not only or any(part in f"verifier-{language}-modern" for part in only):
            build_verifier(language, out, cache)


if __name__ == "__main__":
    main()
