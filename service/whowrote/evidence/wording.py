"""What an answer may be said to mean. The report, the CASE bundle and the commands use these words alone."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from whowrote.analysis.answers import Feature, Prediction, Step
from whowrote.analysis.names import genre_name, label_name, language_name
from whowrote.features.families import FAMILIES
from whowrote.learning.card import AppliedValidation
from whowrote.text.characters import NAME_MASK

# A profile does not wait for the schemas of casework to be built.
if TYPE_CHECKING:
    from whowrote.analysis.attribution.answer import Attribution
    from whowrote.analysis.grounds.answer import CaseFeature, Counted, Habit, Line, Rates
    from whowrote.analysis.verification.answer import Verification

NONE_OF_THEM = "none of them"
ELSEWHERE = "another country or first language"
TOPIC = "may come from what the text is about, and not from the writer's habits"
NO_FINDING = "This is not a finding, and is no evidence for or against anyone."
NOT_A_PROBABILITY = (
    "A likelihood ratio is not the probability that the known writer is the author. That also depends on the other "
    "evidence, and on how many people could have written the text."
)
HABITS = (
    "Habits are found by rule and may be misread, so check the lines. They describe the texts, and are not to be added "
    "to the score. The most striking are listed: two writers can share some by chance, and a short text lacks most."
)
LIMITS = (
    "Disguised or imitated style and machine-written or machine-edited text are not tested for. Any of them can "
    "make this result wrong.",
    "The method sees the text only, and cannot tell who typed or sent it. Each answer assumes a single writer.",
    "A shared topic, genre or workplace can look like a shared writer, and one writer differs from genre to genre.",
    "The validation figures hold for texts like those they were measured on. They were not measured on this case.",
    "The result is a lead, and not proof. It should not be the only ground for a decision about a person.",
)
_MACHINE_LIMIT = (
    "Disguised or imitated style and machine-edited text are not tested for, and the check for machine-written text "
    "misses some. Any of them can make this result wrong."
)
METHODS = {
    "svm": "a support vector machine (SVM), which gives every word and run of letters a weight and adds them up",
    "rd": "a weighted sum (SVM) of RD words alone: those that are representative and distinctive, because one group "
    "uses them evenly and unlike the others",
    "tree": "decision trees, which ask a series of yes-or-no questions about how often words and signs occur",
}
WEAK_MODEL = "When it was tested, this model was no better than always giving the commonest label."
REGISTERS = {"modern": "present-day writing", "literary": "literary writing"}
_FEWEST_TEXTS = 20
_LEAST_CHANGE = 0.0005
_BREAKS = re.compile("[\r\n\u2028]+")
# Odds under 2 to 1 are "no support" on the verbal scale of a verification, too.
_CLEAR_LEAD = 2
_REASONS = {
    "too_short": "there is too little text",
    "unsupported_language": "the language cannot be compared",
    "no_model": "no model covers this text",
    "several_writers": "several people wrote the text",
    "out_of_domain": "the text is unlike those that the method was validated on",
}
_NEXT_STEPS: dict[str | None, str] = {
    "not_prose": "Remove any code, logs, tables and repeated lines, and ask again.",
    "no_population": "Gather texts of this kind by five or more other writers, and ask again with them as the "
    "reference writers, or train a verifier on them.",
}


@dataclass(frozen=True)
class Statement:
    headline: str
    meaning: str


def percent(probability: float) -> str:
    """Never rounds a doubt away."""
    return "over 99%" if probability > 0.99 else "under 1%" if probability < 0.01 else f"{probability:.0%}"


def chances(probabilities: dict[str, float], none: float | None) -> list[tuple[str, float]]:
    """Each label's probability over all outcomes, so that a stranger's nearest candidate does not look likely."""
    ranked = sorted(probabilities.items(), key=lambda item: (-item[1], item[0]))
    return [(label, among * (1 - (none or 0))) for label, among in ranked]


def of_prediction(prediction: Prediction, people: str | None, target: str | None = None) -> Statement:
    """`people` is what to call the labels if they are persons, such as "candidates"."""
    none, count = prediction.none_probability, len(prediction.probabilities)
    if prediction.reason == "other_nationality":
        nearest, among = chances(prediction.probabilities, None)[0]
        return Statement(
            f"{ELSEWHERE.capitalize()}, with probability {percent(none or 0)}",
            f"That is likelier than any one of the model's {count} countries, but rules none of them out. If the "
            f"writer is known to be from one of them, {label_name(nearest, target)} fits best, at {percent(among)}.",
        )
    if prediction.reason == "unknown_author":
        nobody = "" if none is None else f" The probability that the writer is none of them is {percent(none)}."
        return Statement(
            "Nobody is named",
            f"The text is not close enough to any of the {count} {people or 'labels'} to name one.{nobody} "
            "This identifies nobody, and does not rule any of them out.",
        )
    if prediction.label is None:
        return _declined(prediction.reason)
    others = dict(chances(prediction.probabilities, none))
    chance = others.pop(prediction.label)
    weak = "This answer is more probably wrong than right. " if chance < 0.5 else ""
    rival, rivals_chance = next(iter(others.items()), ("", 0))
    if chance < _CLEAR_LEAD * rivals_chance:
        weak += f"It is not clearly ahead of {label_name(rival, target)}, at {percent(rivals_chance)}. "
    if target == "nationality" and none is not None:
        caveat = f"This allows for a probability of {percent(none)} that the writer has {ELSEWHERE}."
    elif people is None:
        caveat = f"The model can choose only among its {count} labels, and the writer may fit none."
    elif none is None:
        caveat = (
            f"This assumes that the writer is one of the {count} {people}. That was not tested: one of them is named "
            "even if somebody else wrote the text."
        )
    else:
        caveat = f"This allows for a probability of {percent(none)} that the writer is none of the {count} {people}."
    return Statement(
        f"{'Closest in style' if people else 'Best-fitting label'}: {label_name(prediction.label, target)}, "
        f"with probability {percent(chance)}",
        f"{weak}The probability rests on the text and on assumed starting odds, and on no other evidence. {caveat}",
    )


def of_verification(found: Verification) -> Statement:
    if found.log10_lr is None:
        return _declined(found.reason)
    ratio, same, other = 10 ** abs(found.log10_lr), "the writer of the known texts", "another writer"
    more, less = (same, other) if found.log10_lr > 0 else (other, same)
    if ratio < 1.05:
        weight = f"about as probable if {same} wrote the questioned text as if {other} did"
    else:
        weight = f"about {_figure(ratio)} times as probable if {more} wrote the questioned text as if {less} did"
    bound = " The ratio was cut back to the limit that the validation supports." if found.bounded else ""
    return Statement(
        f"Weight of the evidence: {found.verbal}",
        f"The observed style is {weight} (log10 likelihood ratio {found.log10_lr:+.2f}).{bound} {NOT_A_PROBABILITY}",
    )


def cautions(answer: Prediction | Verification) -> list[str]:
    from whowrote.analysis.attribution.answer import Attribution

    found = list(answer.warnings)
    windows = answer.windows if isinstance(answer, Attribution) else None
    if len({window.label for window in windows or ()} - {None}) > 1:
        found.append(
            "Parts of this text are closest to different candidates. If it has several writers, the answer for the "
            "whole does not hold, and a low probability rules nobody out."
        )
    return found


def shared_warnings(by_trait: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """For each warning that several traits have, how to say it once: after their names, unless all have it."""
    shared = {}
    for warning in (warning for own in by_trait.values() for warning in own):
        *others, last = (trait for trait, own in by_trait.items() if warning in own)
        if others:
            names = f"{', '.join(others)} and {last}".capitalize()
            shared[warning] = warning if len(others) + 1 == len(by_trait) else f"{names}: {warning}"
    return shared


def track_record(tested: AppliedValidation) -> str:
    length = "" if tested.words is None else f" of about {tested.words:,} words"
    kind = "like those that it learnt from" if tested.genre is None else genre_name(tested.genre)
    few = " So few texts make that figure unsure." if tested.texts < _FEWEST_TEXTS else ""
    return (
        f"On {tested.texts:,} test texts{length} ({kind}), this model was right for {percent(tested.accuracy)}.{few} "
        f"Always giving one label is right for {percent(tested.baseline)}."
    )


def of_text(genre: str | None, machine_written: bool | None) -> str:
    """Empty if nothing is known. A machine's text is not spoken of here, as every prediction warns of it."""
    said = [f"The text reads most like {genre_name(genre)}."] if genre else []
    if machine_written is False:
        said.append("No sign of a language model was found, which does not prove that a person wrote it.")
    return " ".join(said)


def limits(machine_written: bool | None) -> tuple[str, ...]:
    return LIMITS if machine_written is None else (_MACHINE_LIMIT, *LIMITS[1:])


def none_name(target: str | None) -> str:
    return ELSEWHERE if target == "nationality" else NONE_OF_THEM


def family_title(name: str) -> str:
    return FAMILIES[name].title if name in FAMILIES else name


def with_names(words: str) -> str:
    """Some models see one sign in place of every proper name."""
    return words.replace(NAME_MASK, "⟨a name⟩")


def feature_name(feature: Feature) -> str:
    # Only a result of release 0.1.0 has no `kind`, and it must be rendered as it was then.
    name = _visible(feature.family, with_names(feature.feature) if feature.kind else feature.feature)
    return name if feature.value else f"{name} (absent)"


def _visible(family: str, feature: str) -> str:
    """Brackets show where a run of characters ends, and ¶ is a break."""
    name = "".join(c if c.isprintable() else "¶" if c in "\n\u2028" else f"⟨U+{ord(c):04X}⟩" for c in feature)
    return f"[{name}]" if family in FAMILIES and FAMILIES[family].is_bracketed else name


def path_step(step: Step, label: str) -> str:
    """One test of a tree, and what it did for `label`."""
    figure, side = _figure(step.value, 3), "more than" if step.is_above else "at most"
    amount = f"occurs {figure} times in 100 words" if step.is_rate else f"is {figure}"
    is_absent = step.is_rate and not step.value
    found = "does not occur" if is_absent else f"{amount}, which is {side} {_figure(step.threshold, 3)}"
    speaks = f"speaks {'for' if step.change > 0 else 'against'} {label}"
    effect = speaks if abs(step.change) >= _LEAST_CHANGE else "changes nothing"
    return f"“{_visible(step.family, with_names(step.feature))}” ({family_title(step.family)}) {found}. That {effect}."


def why_declined(
    answer: Prediction | Verification, trait: str | None, language: str | None, register: str | None
) -> str | None:
    """For a reader with no terminal. The `detail` of the other cases is already in plain words."""
    from whowrote.analysis.attribution.answer import Attribution
    from whowrote.analysis.verification.answer import Verification

    if answer.reason == "unsupported_language":
        if language is None:
            return "The texts are not all in a language that the model reads."
        lack = (
            "too few candidates have known texts in it" if isinstance(answer, Attribution) else "no model here reads it"
        )
        return f"The text seems to be in {language_name(language)}, and {lack}."
    if answer.reason == "no_model":
        writing = f"{REGISTERS.get(register or '', 'writing')} in {language_name(language or '')}"
        return f"No built-in model of this kind tells the {trait} of {writing}."
    if isinstance(answer, Verification) and answer.cause == "not_prose":
        subject = "The known writing" if answer.side == "known" else "The questioned text"
        return f"{subject} does not read as running prose: it has too much code, too many figures or too many repeats."
    if isinstance(answer, Verification) and answer.cause == "no_population":
        return (
            "The method needs other writers of the same kind of text to compare with, and has none. The nearest are "
            f"{answer.population}."
        )
    return answer.detail


def next_step(answer: Prediction | Verification) -> str | None:
    """For a report. The console's advice names its own controls."""
    from whowrote.analysis.verification.answer import Verification

    return _NEXT_STEPS.get(answer.cause) if isinstance(answer, Verification) else None


def of_changes(answer: Attribution) -> Iterator[str]:
    for change in answer.changes or ():
        stretch = sum(window.span[0] <= change.at for window in answer.windows or ())
        yield f"At about stretch {stretch:,}, the closest candidate changes from {change.before} to {change.after}."


def side_of(answer: Verification | Attribution) -> str:
    """What a positive contribution speaks for."""
    from whowrote.analysis.verification.answer import Verification

    return "one writer" if isinstance(answer, Verification) else answer.closest or answer.label or ""


def of_style_alone(answer: Verification | Attribution) -> str:
    """Empty if that was not checked."""
    from whowrote.analysis.verification.answer import Verification

    if (alone := answer.style_alone) is None:
        return ""
    if isinstance(answer, Verification):
        bound = answer.validation.log10_lr_bound
        outcome = f"the log10 ratio would be about {min(max(alone.score, -bound), bound):+.2f}"
    elif answer.label is None:
        return f"Without the content words, the closest candidate is {'still ' * alone.holds}{alone.label}."
    else:
        outcome = f"the closest candidate is {'still ' * alone.holds}{alone.label}"
    verdict = "stands" if alone.holds else "does not stand"
    return f"The answer {verdict} on style alone: without what may come from the subject, {outcome}."


def of_counted(answer: Verification | Attribution) -> str:
    from whowrote.analysis.verification.answer import Verification

    if (counted := answer.counted) is None:
        return ""
    whose, others = (
        ("", "reference writer")
        if isinstance(answer, Verification)
        else (f" of {answer.closest}, the closest candidate", "other candidate")
    )
    rates = (
        f"Rates are uses in 1,000 words, from {counted.questioned_words:,} questioned words and "
        f"{counted.known_words:,} known words{whose}."
    )
    if not counted.other_writers:
        return f"{rates} No other writers' words were counted."
    return (
        f"{rates} The others are {counted.other_writers:,} {others}{'s' * (counted.other_writers > 1)}, with "
        f"{counted.other_words:,} words in all; in more text, more of them would show each habit."
    )


def rate_figures(rates: Rates | None) -> list[str]:
    figures = (rates.questioned, rates.known, rates.others) if rates else (None,) * 3
    return ["-" if each is None else f"{each:.0f}" if each >= 10 else _figure(each) for each in figures]


def members_of(feature: CaseFeature) -> str:
    return f"most of all: {with_names(' · '.join(feature.members))}" if feature.members else ""


def habit_tables(habits: Sequence[Habit]) -> Iterator[tuple[str, list[Habit]]]:
    for title, is_shared in (("Shared habits", True), ("Differing habits", False)):
        if own := [habit for habit in habits if (habit.found_in == "both") == is_shared]:
            yield title, own


def habit_name(habit: Habit) -> str:
    return f"{habit.habit} ({habit.standard})" if habit.standard else habit.habit


def writers_with(habit: Habit, counted: Counted | None) -> str:
    if counted is None or not counted.other_writers:
        return "-"
    if habit.category in counted.uncounted:
        return "not counted"
    return f"{f'under {counted.fewest_writers}' if habit.writers is None else habit.writers} of {counted.other_writers}"


def line_parts(line: Line, context: int = 40) -> tuple[str, str, str]:
    """On one line, with ¶ for a break."""
    before, match, after = (_BREAKS.sub("¶", part).replace("\t", " ") for part in (line.before, line.match, line.after))
    return (
        before[-context:].split(" ", 1)[-1] if len(before) > context else before,
        match,
        after[:context].rsplit(" ", 1)[0] if len(after) > context else after,
    )


def _declined(reason: str | None) -> Statement:
    return Statement("No answer", f"No answer is given, because {_REASONS.get(reason or '', reason)}. {NO_FINDING}")


def _figure(ratio: float, digits: int = 2) -> str:
    """Two significant digits by default, as a calibration supports no more."""
    return f"{float(f'{ratio:.{digits}g}'):,g}"
