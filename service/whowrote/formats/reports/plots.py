"""Line plots, as the coordinates that `templates/plot.html` draws."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from whowrote.learning.card import Bin, Scores, TippettPoint

_LEFT, _RIGHT, _WIDE_RIGHT, _BOTTOM, _TOP = 48, 328, 700, 208, 12
_FIFTHS = (0, 0.2, 0.4, 0.6, 0.8, 1)
_DASHED, _DOTTED = "5 4", "1.5 3"
_PATTERNS = (("", "#14508c"), ("9 3", "#a34700"), ("8 3 2 3", "#1d6b35"), ("3 3", "#7a2b8a"))
_GREY = "#666"
_FEW_TEXTS = 20


@dataclass(frozen=True)
class Line:
    """Lines differ in their dashes, so that they can be told apart in black and white."""

    name: str
    points: Sequence[tuple[float, float]]
    dashes: str = ""
    colour: str = _PATTERNS[0][1]
    has_dots: bool = True
    is_scatter: bool = False


@dataclass(frozen=True)
class Plot:
    """The vertical axis is a share, from 0 to 1."""

    title: str
    x_label: str
    y_label: str
    lines: Sequence[Line]
    x_ticks: Sequence[float] = _FIFTHS
    is_logarithmic: bool = False
    y_ticks: Sequence[float] = _FIFTHS
    is_wide: bool = False

    @property
    def right(self) -> int:
        return _WIDE_RIGHT if self.is_wide else _RIGHT

    def x(self, value: float) -> float:
        scale = math.log1p if self.is_logarithmic else float
        low, high = scale(self.x_ticks[0]), scale(self.x_ticks[-1])
        share = (scale(value) - low) / (high - low) if high > low else 0.5
        return round(_LEFT + share * (self.right - _LEFT), 1)

    def y(self, value: float) -> float:
        return round(_BOTTOM + value * (_TOP - _BOTTOM), 1)


def reliability_plot(bins: Sequence[Bin]) -> Plot:
    lines = [
        *_measured("Measured", [(each.confidence, each.accuracy, each.texts) for each in bins]),
        Line("Perfect calibration", [(0, 0), (1, 1)], _DASHED, _GREY, has_dots=False),
    ]
    return Plot("Reliability", "Stated probability", "Share of answers that were right", lines)


def length_plot(by_length: Sequence[Scores]) -> Plot:
    lengths = [scores.words or 0 for scores in by_length]
    lines = [
        *_measured("Accuracy", [(s.words or 0, s.accuracy, s.texts) for s in by_length]),
        Line("Always the commonest label", [(s.words or 0, s.majority_baseline) for s in by_length], _DASHED, _GREY),
    ]
    return Plot("Accuracy by length", "Words", "Accuracy", lines, lengths, is_logarithmic=True)


def _measured(name: str, points: Sequence[tuple[float, float, int]]) -> list[Line]:
    """A share of a few texts is mostly chance, so no line leads to it."""
    firm = Line(name, [(x, y) for x, y, texts in points if texts >= _FEW_TEXTS])
    few = [(x, y) for x, y, texts in points if texts < _FEW_TEXTS]
    unsure = Line(f"{name}, on under {_FEW_TEXTS} texts: unsure", few, is_scatter=True)
    return [line for line in (firm, unsure) if line.points]


def tippett_plot(points: Sequence[TippettPoint], found: float | None) -> Plot:
    lines = [
        Line("Trials with one writer", [(p.log10_lr, p.same) for p in points], has_dots=False),
        Line("Trials with two writers", [(p.log10_lr, p.different) for p in points], *_PATTERNS[1], has_dots=False),
    ]
    if found is not None:
        lines.append(Line("This case", [(found, 0), (found, 1)], _DOTTED, "#000", has_dots=False))
    reach = max(1, math.ceil(max(abs(x) for line in lines for x, _ in line.points)))
    step = math.ceil(reach / 5)
    reach += -reach % step
    ticks = range(-reach, reach + 1, step)
    return Plot("Tippett plot", "Log10 likelihood ratio", "Share of trials at or above it", lines, ticks)


def rolling_plot(
    by_name: Mapping[str, Sequence[tuple[float, float]]], nobody: Sequence[tuple[float, float]], stretches: int | None
) -> Plot:
    """Up to four names, each with its probability in each of the `stretches`, or for 0.1.0 at each per cent."""
    lines = [
        Line(name, points, *pattern, has_dots=len(points) < 25)
        for (name, points), pattern in zip(by_name.items(), _PATTERNS, strict=False)
    ]
    if nobody:
        lines.append(Line("None of the candidates", nobody, _DOTTED, "#000", has_dots=len(nobody) == 1))
    if stretches:
        step = math.ceil(stretches / 20)
        ticks = range(1, stretches + step, step)
        return Plot("Each stretch by itself", "Stretch", "Probability", lines, ticks, is_wide=True)
    return Plot("Each stretch by itself", "Position in the text (%)", "Probability", lines, range(0, 101, 20))
