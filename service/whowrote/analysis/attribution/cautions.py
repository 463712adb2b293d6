"""What the reader of an attribution must know about its known texts."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from whowrote.analysis.attribution.known import Overlap, Shared
from whowrote.analysis.names import genre_name, language_name

if TYPE_CHECKING:
    from whowrote.analysis.attribution.model import CandidateModel

_MOST_LISTED = 5


def of_overlap(overlap: Overlap) -> Iterator[str]:
    if overlap.is_known:
        yield (
            "Much of this text is also among the known texts of "
            f"{'; '.join(dict.fromkeys(copy.candidate for copy in overlap.also_known))}. The answer then "
            "recognises the text, and is no evidence of style. Remove it from the known texts."
        )
    elif overlap.copied:
        yield "Part of this text is also in the known texts, word for word. It was left out: a copy is not style."


def of_shared(shared: Sequence[Shared]) -> Iterator[str]:
    if pairs := sorted({" and ".join(sorted((each.candidate, each.other))) for each in shared}):
        more = f"; and {len(pairs) - _MOST_LISTED} more pairs" * (len(pairs) > _MOST_LISTED)
        yield (
            f"The same text is known under two candidates: {'; '.join(pairs[:_MOST_LISTED])}{more}. It was left out "
            "for each who has other writing. Keep it under its writer only."
        )


def of_model(model: "CandidateModel", left_out: Sequence[str], language: str) -> Iterator[str]:
    if left_out:
        names = "; ".join(left_out)
        yield f"Not compared, and so not ruled out, for want of writing in {language_name(language)}: {names}."
    if divided := [label for label, flag in zip(model.labels, model.known.is_divided, strict=True) if flag]:
        yield f"Known from one text or a few short ones, whose topic may pass for style: {'; '.join(divided)}."
    if model.styles and (genres := model.styles.differing_genres()):
        listed = "; ".join(
            f"{', '.join(model.labels[row] for row in rows)}: nearest to {genre_name(genre)}"
            for genre, rows in genres.items()
        )
        yield (
            f"The candidates' known texts seem to differ in genre ({listed}). A text may then go to whoever is known "
            "in its genre. Use known texts of one kind, like the questioned one."
        )
