"""The grounds of a verification or an attribution, as tables."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from whowrote.analysis.attribution.answer import Attribution
from whowrote.analysis.grounds.answer import Habit, Line, Lines
from whowrote.analysis.verification.answer import Verification
from whowrote.cli.output import table
from whowrote.evidence import wording

_RATES = "Q / K / others"


def grounds(answer: Verification | Attribution) -> Iterator[RenderableType]:
    if sentence := wording.of_style_alone(answer):
        yield sentence
    if answer.counted:
        yield f"\n{wording.of_counted(answer)} Q is the questioned text, and K the known ones."
    if answer.features:
        yield table(["Adds", f"Feature (+ for {wording.side_of(answer)})", _RATES, "In context"], _features(answer))
    if any(feature.kind == "topic" for feature in answer.features):
        yield f"† A topic feature {wording.TOPIC}.\n"
    for title, habits in wording.habit_tables(answer.habits):
        yield table([title, _RATES, "Writers", "In context"], (_habit(answer, habit) for habit in habits))
    if answer.habits:
        yield f"{wording.HABITS}\n"


def _features(answer: Verification | Attribution) -> Iterator[list[str]]:
    for feature in answer.features:
        adds = f"{feature.contribution:+.3f}{'†' if feature.kind == 'topic' else ''}"
        rates = " / ".join(wording.rate_figures(feature.rates))
        context = wording.members_of(feature) or _context(feature.lines)
        yield [adds, wording.feature_name(feature), rates, context]
    yield [f"{answer.rest:+.3f}", "(all else)", "", ""]
    yield [f"{answer.base:+.3f}", "(starting value)", "", ""]


def _habit(answer: Verification | Attribution, habit: Habit) -> list[str]:
    name, rates = f"{habit.category}: {wording.habit_name(habit)}", " / ".join(wording.rate_figures(habit.rates))
    return [name, rates, wording.writers_with(habit, answer.counted), _context(habit.lines)]


def _context(lines: Lines | None) -> str:
    sides: dict[str, Sequence[Line]] = {"Q": lines.questioned, "K": lines.known} if lines else {}
    return "\n".join(
        "{}: {}«{}»{}".format(side, *wording.line_parts(use, 24)) for side in sides for use in sides[side][:1]
    )
