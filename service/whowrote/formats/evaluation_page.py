"""An evaluation as an HTML page."""

from whowrote.formats.pages import render_page
from whowrote.formats.plots import length_plot, reliability_plot
from whowrote.learning.card import Evaluation


def evaluation_page(evaluation: Evaluation) -> str:
    breakdown = evaluation.breakdown
    plots = [reliability_plot(breakdown.reliability)] if breakdown else []
    plots += [length_plot(evaluation.by_length)] if evaluation.by_length else []
    confusion = breakdown.confusion if breakdown else {}
    answers = list(dict.fromkeys([*confusion, *(answer for row in confusion.values() for answer in row)]))
    return render_page("evaluation.html", e=evaluation, plots=plots, confusion=confusion, answers=answers)
