"""The plots of a cluster study, as SVG. An author has a shape as well as a colour, for printing in grey."""

import math
import unicodedata
from collections.abc import Sequence
from html import escape

import numpy as np

from whowrote.arrays import Floats
from whowrote.formats.newick import Fork, leaves_under

_MARGIN, _TOP, _ROW, _TREE_WIDTH, _AXIS_HEIGHT = 24, 56, 18, 520, 44
_FONT_SIZE = 12
# SVG cannot measure text, so the room for it is a generous guess.
_CHARACTER_WIDTH = 8
_LEAF_X = _MARGIN + _TREE_WIDTH
_LEFT, _FRAME_WIDTH, _FRAME_HEIGHT, _PADDING = 76, 620, 520, 36
_LONGEST_LABEL = 40
# Dark enough to read as text. With the shapes, they make 40 pairs.
_COLOURS = ("#0060a8", "#c44e00", "#007a58", "#a8447e", "#8a6d00", "#5b3fa8", "#b01830", "#00758a")
_SHAPES = (
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "m-3.5-3.5h7v7h-7z",
    "m0-5l4.5 8h-9z",
    "m0-5l5 5l-5 5l-5-5z",
    "m0 5l4.5-8h-9z",
)
_NO_AUTHOR = "#222", "m-1-5h2v4h4v2h-4v4h-2v-4h-4v-2h4z"

_Authors = Sequence[str | None]
_Styles = dict[str | None, tuple[str, str]]


def tree_svg(title: str, names: Sequence[str], authors: _Authors, forks: Sequence[Fork]) -> str:
    """The root is on the left. A dendrogram has an axis of distance, and a consensus the support of each branch."""
    tallest, styles = max(fork.height for fork in forks) or 1.0, _styles(authors)

    def x_of(distance: float) -> float:
        return _LEAF_X - _TREE_WIDTH * distance / tallest

    order = leaves_under(len(names) + len(forks) - 1, len(names), forks)
    points = {leaf: (x_of(0), float(_TOP + row * _ROW)) for row, leaf in enumerate(order)}
    parts, branches = [], []
    for leaf, (x, y) in points.items():
        style = styles[authors[leaf]]
        parts += [_marker(x + 9, y, style), _text(x + 19, y + 4, names[leaf], f'class="name" fill="{style[0]}"')]
    for node, fork in enumerate(forks, len(names)):
        (x1, y1), *between, (x2, y2) = (points[child] for child in fork.children)
        x, y = points[node] = x_of(fork.height), (y1 + y2) / 2
        rungs = "".join(f"M{x:.1f} {level:.1f}H{end:.1f}" for end, level in between)
        branches.append(f'<path d="M{x1:.1f} {y1:.1f}H{x:.1f}V{y2:.1f}H{x2:.1f}{rungs}"/>')
        if fork.support is not None and fork is not forks[-1]:
            parts.append(_text(x - 3, y - 3, f"{fork.support:.0%}", 'text-anchor="end" font-size="10"'))
    parts += ['<g fill="none" stroke="#333" stroke-width="1.2">', *branches, "</g>"]

    axis_y = _TOP + len(names) * _ROW
    if forks[-1].support is None:
        ticks = _ticks(0, tallest)
        axis = f"M{_MARGIN} {axis_y}H{_LEAF_X}" + "".join(f"M{x_of(tick):.1f} {axis_y}v5" for tick in ticks)
        parts.append(f'<path d="{axis}" fill="none" stroke="#666"/>')
        parts += (_text(x_of(tick), axis_y + 19, f"{tick:g}", 'text-anchor="middle"') for tick in ticks)
    else:
        parts.append(_text(_MARGIN, axis_y + 19, "A branch shows the share of the trees that have it.", 'fill="#444"'))
    return _page(title, parts, styles, _LEAF_X + 19 + max(map(_width, names)), axis_y + _AXIS_HEIGHT)


def scatter_svg(
    title: str,
    names: Sequence[str],
    authors: _Authors,
    points: Floats,
    axes: Sequence[str] = (),
    edges: Sequence[tuple[int, int, float]] = (),
) -> str:
    """Both axes have one scale, so that distances on the page are true. A name is drawn where there is room for it."""
    styles, frame = _styles(authors), np.array([_FRAME_WIDTH, _FRAME_HEIGHT])
    middle, centre = (points.min(axis=0) + points.max(axis=0)) / 2, np.array([_LEFT, _TOP]) + frame / 2
    per_pixel = float((np.ptp(points, axis=0) / (frame - 2 * _PADDING)).max()) or 0.01
    places = (centre + (points - middle) * [1, -1] / per_pixel).tolist()
    bottom, parts = _TOP + _FRAME_HEIGHT, []
    if axes:
        low, high = middle - frame / 2 * per_pixel, middle + frame / 2 * per_pixel
        lines = f"M{_LEFT} {_TOP}h{_FRAME_WIDTH}V{bottom}H{_LEFT}z"
        for tick in _ticks(low[0], high[0]):
            x = _LEFT + (tick - low[0]) / per_pixel
            lines += f"M{x:.1f} {bottom}v5"
            parts.append(_text(x, bottom + 19, f"{tick:g}", 'text-anchor="middle"'))
        for tick in _ticks(low[1], high[1]):
            y = bottom - (tick - low[1]) / per_pixel
            lines += f"M{_LEFT} {y:.1f}h-5"
            parts.append(_text(_LEFT - 8, y + 4, f"{tick:g}", 'text-anchor="end"'))
        parts += [
            f'<path d="{lines}" fill="none" stroke="#666"/>',
            _text(centre[0], bottom + 40, axes[0], 'text-anchor="middle"'),
            _text(-centre[1], _MARGIN, axes[1], 'text-anchor="middle" transform="rotate(-90)"'),
        ]
    heaviest = max((weight for _, _, weight in edges), default=1)
    for one, other, weight in edges:
        line = "M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*places[one], *places[other])
        parts.append(f'<path d="{line}" stroke="#bbb" stroke-width="{0.3 + 3 * weight / heaviest:.2f}"/>')
    parts += (_marker(x, y, styles[author], name) for (x, y), author, name in zip(places, authors, names, strict=True))
    parts += _labels(names, places, [styles[author][0] for author in authors])
    return _page(title, parts, styles, _LEFT + _FRAME_WIDTH, bottom + 56)


def _labels(names: Sequence[str], places: Sequence[Sequence[float]], colours: Sequence[str]) -> list[str]:
    """Each takes the first place around its point that is inside the frame and covers no point or other label."""
    boxes, labels = np.array([(x - 4, y - 4, x + 4, y + 4) for x, y in places]), []
    for name, (x, y), colour in zip(names, places, colours, strict=True):
        shown = name if len(name) <= _LONGEST_LABEL else f"{name[: _LONGEST_LABEL - 1]}\u2026"
        width = 0.75 * _width(shown)
        for left, top in ((x + dx, y + dy) for dy in (-5, -16, 6) for dx in (7, -7 - width, -width / 2)):
            is_clear = (boxes[:, :2] >= (left + width, top + 10)).any(axis=1) | (boxes[:, 2:] <= (left, top)).any(
                axis=1
            )
            if _LEFT < left < _LEFT + _FRAME_WIDTH - width and is_clear.all():
                boxes = np.vstack([boxes, (left, top, left + width, top + 10)])
                style = f'class="name" font-size="10" text-anchor="middle" fill="{colour}"'
                labels.append(_text(left + width / 2, top + 8.5, shown, style))
                break
    if unnamed := len(names) - len(labels):
        note = f"Points with no room for a name: {unnamed:,}"
        labels.append(_text(_MARGIN, _TOP - 10, note, 'font-size="10" fill="#444"'))
    return labels


def _styles(authors: _Authors) -> _Styles:
    named = enumerate(sorted({author for author in authors if author}))
    styles: _Styles = {name: (_COLOURS[at % len(_COLOURS)], _SHAPES[at % len(_SHAPES)]) for at, name in named}
    return styles | {None: _NO_AUTHOR} if None in authors else styles


def _marker(x: float, y: float, style: tuple[str, str], name: str = "") -> str:
    tip = f"<title>{_escaped(name)}</title>" if name else ""
    return f'<path d="M{x:.1f} {y:.1f}{style[1]}" fill="{style[0]}">{tip}</path>'


def _page(title: str, parts: Sequence[str], styles: _Styles, width: int, height: int) -> str:
    """Adds the title, and a legend under the plot if any text has an author."""
    legend, x = [], _MARGIN
    for author, style in styles.items() if any(styles) else ():
        name = (author or "No author given")[:_LONGEST_LABEL]
        if x > _MARGIN and x + 14 + _width(name) > width:
            x, height = _MARGIN, height + _ROW
        legend += [_marker(x + 4, height, style), _text(x + 14, height + 4, name, f'fill="{style[0]}"')]
        x += 30 + _width(name)
    width, height = max(width, _MARGIN + _width(title)) + _MARGIN, height + (_MARGIN if legend else 0)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
            f' font-family="sans-serif" font-size="{_FONT_SIZE}">',
            f"<title>{_escaped(title)}</title>",
            '<rect width="100%" height="100%" fill="white"/>',
            _text(_MARGIN, _MARGIN + 4, title, 'font-weight="bold"'),
            *parts,
            *legend,
            "</svg>\n",
        ]
    )


def _ticks(low: float, high: float) -> list[float]:
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) < 7)
    return [step * index for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _text(x: float, y: float, string: str, attributes: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{_escaped(string)}</text>'


def _escaped(string: str) -> str:
    """XML has no way to write most control characters."""
    return escape("".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in string))


def _width(string: str) -> int:
    return _CHARACTER_WIDTH * sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in string)
