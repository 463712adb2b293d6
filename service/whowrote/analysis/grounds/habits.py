"""The table of habits that the two sides share, and of those in which they differ."""

import math
from collections import Counter
from typing import Any, get_args

from whowrote.analysis.grounds.answer import Habit
from whowrote.analysis.grounds.sides import Sides
from whowrote.analysis.grounds.spotting import Item, standard_habits
from whowrote.languages.habits import Category
from whowrote.text.function_words import function_word_forms

_MOST = {"both": 20, "questioned": 12, "known": 8}
# The figures below only choose and order the rows.
# The share of writers with a habit that is assumed before any are counted.
_STANDARD_SHARE, _UNUSUAL_SHARE = 0.6, 0.1
# Each row of a category lowers the next, so that one long list of slips does not fill the table.
_DAMPING = 0.85
# A function word is a habit if both sides use it this many times as often as others do, or if one side would have
# this many uses at the other's rate, and has none.
_MARKED_RATIO, _MISSED_USES, _MOST_WORDS = 5, 5, 3


def compare_habits(sides: Sides) -> dict[str, Any]:
    """The fields of `Grounds` that need no score."""
    rows: dict[str, list[tuple[float, Item]]] = {found_in: [] for found_in in _MOST}
    for item in sides.questioned.uses.keys() | sides.known.uses.keys():
        if item.category in get_args(Category) or _is_marked_word(sides, item):
            questioned, known = (side.uses[item] for side in sides.both)
            # One slip in much known text is not expected in a short questioned one.
            if questioned or known > 1 or _missed_uses(sides, item) > 0.5:
                found_in = "both" if questioned and known else "questioned" if questioned else "known"
                rows[found_in].append((_interest(sides, item), item))
    habits = [
        _habit(sides, item, found_in) for found_in, own in rows.items() for item in _varied(own)[: _MOST[found_in]]
    ]
    return {"habits": habits, "counted": sides.counted}


def _missed_uses(sides: Sides, item: Item) -> float:
    """How often the side that lacks it would have it at the other's rate. 0 if both have it."""
    has, lacks = sides.both if sides.questioned.uses[item] else sides.both[::-1]
    return 0 if lacks.uses[item] else has.uses[item] * lacks.words / max(has.words, 1)


def _is_marked_word(sides: Sides, item: Item) -> bool:
    if item.category != "token" or item.name not in function_word_forms(sides.known.language):
        return False
    if any(side.uses[Item(category, item.name)] for side in sides.both for category in get_args(Category)):
        return False
    uses = [side.uses[item] for side in sides.both]
    if not all(uses):
        return max(uses) > 2 and _missed_uses(sides, item) >= _MISSED_USES
    rates = sides.rates(item)
    is_marked = min(rates.questioned, rates.known) >= _MARKED_RATIO * (rates.others or 0)
    return is_marked and min(uses) > 1 and sides.others.writers > 0


def _interest(sides: Sides, item: Item) -> float:
    is_standard = item.category == "token" or item in standard_habits(sides.known.language)
    assumed, others = _STANDARD_SHARE if is_standard else _UNUSUAL_SHARE, sides.others
    users: float | None = others.users(item)
    if users is None:
        users = _STANDARD_SHARE * others.writers if item.category in others.uncounted else others.fewest_writers // 2
    rarity = -math.log((users + 2 * assumed) / (others.writers + 2))
    if missed := _missed_uses(sides, item):
        return rarity / 4 + math.log1p(missed)
    return rarity * (1 + math.log(min(side.uses[item] for side in sides.both)) / 4)


def _varied(rows: list[tuple[float, Item]]) -> list[Item]:
    seen, damped = Counter[str](), []
    for interest, item in sorted(rows, key=lambda row: (-row[0], row[1])):
        if item.category != "token" or seen["token"] < _MOST_WORDS:
            damped.append((-interest * _DAMPING ** seen[item.category], item))
        seen[item.category] += 1
    return [item for _, item in sorted(damped)]


def _habit(sides: Sides, item: Item, found_in: Any) -> Habit:
    category: Any = "word" if item.category == "token" else item.category
    return Habit(
        category=category,
        habit=item.name,
        standard=sides.questioned.standard_forms.get(item) or sides.known.standard_forms.get(item),
        found_in=found_in,
        rates=sides.rates(item),
        writers=sides.others.users(item),
        lines=sides.lines(item),
    )
