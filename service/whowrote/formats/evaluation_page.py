"""An evaluation as an HTML page."""

from whowrote.formats.pages import render_page
from whowrote.formats.plots import length_plot, reliability_plot
from whowrote.learning.card import Evaluation


def evaluation_page(evaluation: Evaluation) -> str:
    plots = [reliability_plot(evaluation.breakdown.reliability)]
    plots += [length_plot(evaluation.by_length)] if evaluation.by_length else []
    confusion = evaluation.breakdown.confusion
    answers = list(dict.fromkeys([*confusion, *(answer for row in confusion.values() for answer in row)]))
    return render_page("evaluation.html", e=evaluation, plots=plots, confusion=confusion, answers=answers)
