"""Self-contained HTML pages from the templates, in which every value is escaped."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

from whowrote.formats.reports.plots import length_plot, reliability_plot
from whowrote.learning.card import Evaluation

if TYPE_CHECKING:
    from jinja2 import Environment

# Controls are invisible, and those of direction could reverse the page's own words.
_HIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def render_page(template: str, **values: Any) -> str:
    page = re.sub("\r\n?", "\n", _environment().get_template(template).render(**values))
    # A lone surrogate cannot be saved as UTF-8.
    return _HIDDEN.sub(lambda found: f"⟨U+{ord(found[0]):04X}⟩", page).encode("utf-8", "replace").decode()


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    return Environment(
        loader=PackageLoader("whowrote.formats.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def evaluation_page(evaluation: Evaluation) -> str:
    plots = [reliability_plot(evaluation.breakdown.reliability)]
    plots += [length_plot(evaluation.by_length)] if evaluation.by_length else []
    confusion = evaluation.breakdown.confusion
    answers = list(dict.fromkeys([*confusion, *(answer for row in confusion.values() for answer in row)]))
    return render_page("evaluation.html", e=evaluation, plots=plots, confusion=confusion, answers=answers)
