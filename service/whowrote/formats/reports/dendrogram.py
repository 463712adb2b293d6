"""A cluster tree as SVG: the root on the left, and a name beside each leaf on the right."""

import math
import unicodedata
from collections.abc import Sequence
from html import escape

from whowrote.arrays import Floats, Ints

_MARGIN, _TOP, _ROW, _TREE_WIDTH, _AXIS_HEIGHT = 24, 56, 18, 520, 44
_FONT_SIZE = 12
# SVG cannot measure text, so the room for it is a generous guess.
_CHARACTER_WIDTH = 8
_LEAF_X = _MARGIN + _TREE_WIDTH


def dendrogram_svg(names: Sequence[str], merges: Floats, order: Ints, title: str) -> str:
    """`merges` is a SciPy linkage matrix over `names`, and `order` has its leaves from top to bottom."""
    tallest = float(merges[:, 2].max()) or 1.0

    def x_of(distance: float) -> float:
        return _LEAF_X - _TREE_WIDTH * distance / tallest

    points = {leaf: (x_of(0), float(_TOP + row * _ROW)) for row, leaf in enumerate(order.tolist())}
    labels = [_text(_LEAF_X + 6, y + _FONT_SIZE / 3, names[leaf], 'class="name"') for leaf, (_, y) in points.items()]
    branches = []
    for node, (one, other, distance, _) in enumerate(merges.tolist(), len(names)):
        (x1, y1), (x2, y2), x = points[int(one)], points[int(other)], x_of(distance)
        points[node] = x, (y1 + y2) / 2
        branches.append(f'<path d="M{x1:.1f} {y1:.1f}H{x:.1f}V{y2:.1f}H{x2:.1f}"/>')

    axis_y = _TOP + len(names) * _ROW
    ticks = _ticks(tallest)
    axis = f"M{_MARGIN} {axis_y}H{_LEAF_X}" + "".join(f"M{x_of(tick):.1f} {axis_y}v5" for tick in ticks)
    width = max(_LEAF_X + 6 + max(map(_width, names)), _MARGIN + _width(title)) + _MARGIN
    height = axis_y + _AXIS_HEIGHT
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
            f' font-family="sans-serif" font-size="{_FONT_SIZE}">',
            f"<title>{_escaped(title)}</title>",
            '<rect width="100%" height="100%" fill="white"/>',
            _text(_MARGIN, _MARGIN + 4, title, 'font-weight="bold"'),
            '<g fill="none" stroke="#1f4e79" stroke-width="1.3">',
            *branches,
            "</g>",
            *labels,
            f'<path d="{axis}" fill="none" stroke="#666"/>',
            *(_text(x_of(tick), axis_y + 19, f"{tick:g}", 'text-anchor="middle" fill="#444"') for tick in ticks),
            "</svg>\n",
        ]
    )


def _ticks(tallest: float) -> list[float]:
    power = 10.0 ** math.floor(math.log10(tallest / 6))
    step = next(power * factor for factor in (1, 2, 5, 10) if tallest / (power * factor) < 7)
    return [step * index for index in range(int(tallest / step) + 1)]


def _text(x: float, y: float, string: str, attributes: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{_escaped(string)}</text>'


def _escaped(string: str) -> str:
    """XML has no way to write most control characters."""
    return escape("".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in string))


def _width(string: str) -> int:
    return _CHARACTER_WIDTH * sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in string)
