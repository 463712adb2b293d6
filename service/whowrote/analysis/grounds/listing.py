"""The features that an answer of casework lists, each with its rates and its lines."""

import math
from collections.abc import Mapping, Sequence

from whowrote.analysis.answers import Feature
from whowrote.analysis.explanation import MOST_SPANS
from whowrote.analysis.grounds.answer import CaseFeature, Rates, as_case_feature
from whowrote.analysis.grounds.concordance import CONTENT_WORDS, FUNCTION_WORDS, GROUPS
from whowrote.analysis.grounds.sides import Sides
from whowrote.analysis.grounds.spotting import Item
from whowrote.features.extractor import Extractor
from whowrote.features.family import Kind

_MEMBERS = 5
_NEGLIGIBLE = 1e-12


def list_items(sides: Sides, totals: Mapping[Item, float], top: int) -> list[CaseFeature]:
    """The strongest for and against, then the others in groups, which take up to a third of the places."""
    ranked = sorted((item for item in totals if item not in GROUPS), key=lambda item: (-abs(totals[item]), item))
    room = top - min(len(GROUPS), top // 3)
    quota, chosen = {True: room - room // 4, False: max(room // 2, 1)}, list[Item]()
    for item in ranked:
        if len(chosen) < room and quota[is_for := totals[item] > 0] and abs(totals[item]) > _NEGLIGIBLE:
            quota[is_for] -= 1
            chosen.append(item)
    groups = [_group(sides, group, totals, ranked, chosen) for group in GROUPS]
    groups = sorted((g for g in groups if abs(g.contribution) > _NEGLIGIBLE), key=lambda g: -abs(g.contribution))
    return [_single(sides, item, totals[item]) for item in chosen] + groups[: top - room]


def _kind(group: Item) -> Kind:
    return "topic" if group == CONTENT_WORDS else "style"


def _single(sides: Sides, item: Item, contribution: float) -> CaseFeature:
    text = sides.questioned.text
    return CaseFeature(
        family="word" if item.category == "token" else "habit",
        feature=item.name,
        value=float(sides.questioned.uses[item]),
        weight=None,
        contribution=contribution,
        spans=[text.in_pieces(*place)[0] for place in sides.questioned.places(item)[:MOST_SPANS]],
        kind=_kind(sides.group_of(item)),
        rates=sides.rates(item),
        lines=sides.lines(item),
    )


def _group(
    sides: Sides, group: Item, totals: Mapping[Item, float], ranked: Sequence[Item], listed: Sequence[Item]
) -> CaseFeature:
    own = [item for item in ranked if sides.group_of(item) == group]
    taken, members = [item for item in own if item in listed], [item for item in own if item not in listed]
    # How the content words fall between the others is a matter of the function words.
    unseen = totals.get(group, 0) if group == FUNCTION_WORDS else 0
    contribution = math.fsum([unseen, *(totals[item] for item in members)])
    leading = [item for item in members if totals[item] * contribution > 0][:_MEMBERS]
    uses = [max(side.uses[group] - sum(side.uses[item] for item in taken), 0) for side in sides.both]
    if (others := sides.others.rate(group)) is not None:
        others = max(others - sum(sides.others.rate(item) or 0 for item in taken), 0)
    places = [sorted(place for item in leading for place in side.places(item)[:1]) for side in sides.both]
    return CaseFeature(
        family="group",
        feature=group.name,
        value=float(uses[0]),
        weight=None,
        contribution=contribution,
        spans=[sides.questioned.text.in_pieces(*place)[0] for place in places[0]],
        kind=_kind(group),
        rates=Rates(questioned=sides.questioned.rate(uses[0]), known=sides.known.rate(uses[1]), others=others),
        lines=sides.lines_at(*places),
        members=[item.name for item in leading],
    )


def with_rates(sides: Sides, extractor: Extractor, feature: Feature) -> CaseFeature:
    """A feature as its model counts it. The others' rate is known for a single word or sign only."""
    result = as_case_feature(feature)
    for block in extractor.blocks:
        at = f"\n{block.names.lines}".find(f"\n{feature.feature}\n") if block.spec.family == feature.family else -1
        if at < 0 or not block.is_count:
            continue
        position, found = int(block.names.starts.searchsorted(at)), []
        for side in sides.both:
            passage = side.passage
            found.append(
                [(start, end) for start, end in passage.origins(block.locate(position, passage, len(passage)))]
            )
        token = Item("token", feature.feature)
        others = sides.others.rate(token) if feature.family == "word" and sides.questioned.uses[token] else None
        questioned, known = sides.both
        result.rates = Rates(questioned=questioned.rate(len(found[0])), known=known.rate(len(found[1])), others=others)
        result.lines = sides.lines_at(*found)
    return result
