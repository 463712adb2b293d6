"""Trees, and the Newick format. Nothing recurses, because a dendrogram may be as deep as it has leaves."""

import re
from collections.abc import Sequence
from typing import NamedTuple


class Fork(NamedTuple):
    """A tree is its forks, children first. The leaves are numbered from 0, and the forks carry on from them.

    A fork of a consensus has `support`, and its height is not a distance.
    """

    children: tuple[int, ...]
    height: float
    support: float | None = None


def leaves_under(node: int, leaves: int, forks: Sequence[Fork]) -> list[int]:
    """From left to right."""
    found, waiting = [], [node]
    while waiting:
        if (node := waiting.pop()) < leaves:
            found.append(node)
        else:
            waiting += reversed(forks[node - leaves].children)
    return found


def newick(names: Sequence[str], forks: Sequence[Fork]) -> str:
    """A dendrogram has branch lengths, and a consensus has its support as the labels of inner nodes."""
    written = dict(enumerate(map(_label, names)))
    heights = [0.0] * len(names) + [fork.height for fork in forks]
    for node, fork in enumerate(forks, len(names)):
        branches = (
            written.pop(child) + (f":{fork.height - heights[child]:.8g}" if fork.support is None else "")
            for child in fork.children
        )
        support = "" if fork.support is None or fork is forks[-1] else f"{fork.support:.3g}"
        written[node] = f"({','.join(branches)}){support}"
    return f"{written.popitem()[1]};"


def _label(name: str) -> str:
    """An underscore stays bare, as R writes it, since R's ape keeps the quotes of a quoted label."""
    return name if re.fullmatch(r"[\w.-]+", name) else "'" + name.replace("'", "''") + "'"
