"""Model cards and scores as tables."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import RenderableType

from whowrote.analysis.catalogue import ModelCard, ModelList, ModelSummary, StoredVersion
from whowrote.analysis.names import genre_name
from whowrote.cli.output import table
from whowrote.learning.card import Evaluation, Scores, TrialScores, VerifierValidation
from whowrote.learning.genres import UNSEEN


def render_list(listing: ModelList) -> Iterator[RenderableType]:
    yield table(
        ["Name", "Version", "Labels", "Accuracy", "Baseline"],
        ([m.name, m.version, str(len(m.labels) or ""), *figures(m)] for m in listing.models),
    )


def figures(model: ModelSummary | StoredVersion) -> list[str]:
    """Accuracy and its baseline or, named so that it cannot pass for one, a verifier's Cllr and that of silence."""
    if model.cllr is not None:
        return [f"Cllr {model.cllr:.3f}", "Cllr 1"]
    return [f"{model.accuracy:.3f}", f"{model.majority_baseline:.3f}"]


def render_card(card: ModelCard) -> Iterator[RenderableType]:
    if isinstance(card.validation, VerifierValidation):
        yield from _render_verifier(card, card.validation)
        return
    yield f"{card.name}@{card.version} predicts {card.target} for texts in {', '.join(card.languages)}."
    yield f"Validation, on {card.validation.groups:,} groups: {card.validation.method}"
    yield _scores_table(s for s in card.validation.scores if s.genre is None or s.words is None)
    yield from _by_genre_and_length(card.validation.scores)
    yield table(
        ["Label", "Prior", "Strongest features"],
        (
            [label, f"{card.priors[label]:.2f}", " | ".join(f.feature for f in features[:8])]
            for label, features in card.top_features.items()
        ),
    )
    yield _data_table(card)
    if card.validation.search:
        grid = ([str(p.segment_words), f"{p.c:g}", f"{p.accuracy:.3f}"] for p in card.validation.search)
        yield table(["Segment words", "C", "Accuracy"], grid)
    if card.siblings:
        yield from render_list(ModelList(models=[card, *card.siblings]))
    yield from card.limits


def render_evaluation(result: Evaluation) -> Iterator[RenderableType]:
    yield f"{result.model.name}@{result.model.version}. {result.method}"
    yield _scores_table([result.scores, *result.by_length])
    yield table(["Label", "Recall"], ([label, f"{r:.3f}"] for label, r in result.scores.recall.items()))
    for reason, count in result.abstentions.items():
        yield f"Abstained on {count} as {reason}."
    if result.unknown_labels:
        yield f"Labels that the model lacks: {', '.join(result.unknown_labels)}."
    if result.unlabelled:
        yield f"Left out {result.unlabelled} documents without a label."
    if result.trained_on:
        yield f"Left out {result.trained_on} documents that the model was trained on."
    yield from result.limits


def _render_verifier(card: ModelCard, validation: VerifierValidation) -> Iterator[RenderableType]:
    def row(known: str, questioned: str, s: TrialScores) -> list[str]:
        measures = (f"{x:.3f}" for x in (s.cllr, s.cllr_min, s.equal_error_rate, s.auc))
        return [known, questioned, f"{s.same_author_trials:,}", f"{s.different_author_trials:,}", *measures]

    yield f"{card.name}@{card.version} tells whether texts in {', '.join(card.languages)} have one writer."
    yield f"Reference population: {card.population}."
    yield f"Validation, on {validation.authors:,} authors: {validation.method}"
    rows = [row("{}-{}".format(*s.known_words), "{}-{}".format(*s.questioned_words), s) for s in validation.by_amount]
    headings = ["Known", "Questioned", "Same", "Different", "Cllr", "Cllr-min", "EER", "AUC"]
    yield table(headings, [row("overall", "", validation), *rows])
    yield f"It answered {validation.answered:.0%} of the trials. Its log10 ratios stop at {validation.log10_lr_bound}."
    yield _data_table(card)
    yield from card.limits


def _by_genre_and_length(scores: Sequence[Scores]) -> Iterator[RenderableType]:
    cells = {(s.genre, s.words): f"{s.accuracy:.3f}" for s in scores if s.genre and s.words}
    if cells:
        genres, lengths = dict.fromkeys(genre for genre, _ in cells), sorted({words for _, words in cells})
        rows = ([genre, *(cells.get((genre, words), "") for words in lengths)] for genre in genres)
        yield table(["Accuracy, by words", *map(str, lengths)], rows)
    if any(s.genre == UNSEEN for s in scores):
        yield f"The genre '{UNSEEN}' stands for {genre_name(UNSEEN)}."


def _data_table(card: ModelCard) -> RenderableType:
    return table(
        ["Data", "Labelled", "Credit", "Terms"],
        ([s.name, f"{s.documents:,}", s.credit or "", s.terms or ""] for s in card.data),
    )


def _scores_table(scores: Iterable[Scores]) -> RenderableType:
    def row(s: Scores) -> list[str]:
        interval = "{:.2f}-{:.2f}".format(*s.accuracy_interval) if s.accuracy_interval else ""
        others = ("" if x is None else f"{x:.3f}" for x in (s.majority_baseline, s.macro_f1, s.calibration_error))
        words = "all" if s.words is None else str(s.words)
        return [s.genre or words, f"{s.texts:,}", f"{s.accuracy:.3f}", interval, *others]

    return table(["Words or genre", "Texts", "Accuracy", "95%", "Baseline", "Macro-F1", "ECE"], map(row, scores))
