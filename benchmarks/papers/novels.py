"""Zehe and others: the nationality of 100 Spanish-language novels, by segment votes."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.metrics import f1_score

from benchmarks.comparison import cross_validate
from benchmarks.papers.common import WHOLE_TEXT, counted, recipe, table
from models.corpora import load

PLOT = Path(__file__).parents[2] / "docs" / "novels-sweep.png"
SEGMENTS, COSTS, SWEEP_FOLDS = (100, 1000, 10_000, WHOLE_TEXT), (1e-5, 1e-2, 1, 1e2, 1e4, 1e5), 5
PAPERS_SEGMENT, PAPERS_COST = 1000, 1e4


def features(segment_words=PAPERS_SEGMENT, mask_names=True, longest=1):
    families = [
        {"family": "frequent", "shortest": n, "longest": n, "max_features": 1000} for n in range(1, longest + 1)
    ]
    return {"form": "literary", "mask_names": mask_names, "segment_words": segment_words, "families": families}


def run(sample, group_by="id", c=PAPERS_COST, folds=10):
    learner = {"loss": "squared_hinge", "c": c, "idf_power": 1}
    return cross_validate(
        recipe("nationality", group_by=group_by, folds=folds, learner=learner, combine="vote"), sample
    )


def f1(result):
    return float(f1_score(result.truth, result.answers, average="weighted"))


def f1_after_search(results):
    """Each fold is answered by the setting that did best on the other folds, so the search cannot flatter."""
    truth, folds = np.array(results[0].truth), np.array(results[0].folds)
    options, answers = [np.array(result.answers) for result in results], np.empty_like(truth)
    for fold in np.unique(folds):
        rest = folds != fold
        merits = [f1_score(truth[rest], option[rest], average="weighted") for option in options]
        answers[~rest] = options[np.argmax(merits)][~rest]
    return float(f1_score(truth, answers, average="weighted"))


def plot(sweep):
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    for (words, scores), marker in zip(sweep.items(), "osD^", strict=True):
        axes.semilogx(COSTS, scores, marker=marker, label="whole novel" if words == WHOLE_TEXT else f"{words:,} words")
    axes.set(xlabel="C", ylabel=f"Weighted F1, {SWEEP_FOLDS} folds by novel", ylim=(0, 1))
    axes.legend(title="Segment")
    figure.savefig(PLOT, dpi=110)


def report():
    novels = [document for document in load("novels-es") if document.keys["in_paper"] == "true"]
    sample = counted(novels, features())
    headline = run(sample)
    rows = [["Words, names masked", f1(headline), f1(run(sample, "author")), 0.868]]
    for name, options, papers in (
        ("Words, names kept", {"mask_names": False}, 0.817),
        ("1-4-grams", {"longest": 4}, 0.804),
    ):
        other = counted(novels, features(**options))
        rows.append([name, f1(run(other)), f1(run(other, "author")), papers])
    samples = {words: sample if words == PAPERS_SEGMENT else counted(novels, features(words)) for words in SEGMENTS}
    cells = {(words, c): run(samples[words], c=c, folds=SWEEP_FOLDS) for words in SEGMENTS for c in COSTS}
    sweep = {words: [f1(cells[words, c]) for c in COSTS] for words in SEGMENTS}
    plot(sweep)
    words, c = max(cells, key=lambda cell: f1(cells[cell]))
    by_author = f1(run(samples[words], "author", c))
    rows.append(["Words, names masked, searched", f1_after_search(list(cells.values())), by_author, 0.868])
    return "\n\n".join(
        [
            f"Weighted F1 on {len(novels)} novels, ten folds, majority baseline {headline.majority_baseline:.3f}.",
            table(["Features", "Folds by novel", "Folds by author", "Paper"], rows),
            table(["Segment words", *(f"C = {c:g}" for c in COSTS)], ([w, *s] for w, s in sweep.items())),
            table(["Country", "Stable top features"], ([c, ", ".join(f)] for c, f in headline.stable_features.items())),
        ]
    )
