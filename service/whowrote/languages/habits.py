"""Habits of typing that a reader can see, and those that languages in the Latin script share.

No model counts these, so a rule can change without harm to stored ones, except that the `body` form leaves out the
greetings and sign-offs. A text is matched as it was typed, but with straight quotes, line feeds for all breaks, and NUL
where something was left out. Keep the patterns linear.
"""

from dataclasses import dataclass
from typing import Literal

Category = Literal[
    "spelling", "apostrophe", "grammar", "abbreviation", "punctuation", "capitals", "emoticon", "greeting", "word"
]


@dataclass(frozen=True)
class HabitRule:
    """A group named `at` is the part to point at. `{}` in the name stands for that part, in lower case.

    Each match also counts for the `general` habit. One that `is_standard` is no surprise in any writer.
    """

    category: Category
    name: str
    pattern: str
    general: str | None = None
    is_standard: bool = False


SMALL, CAPITAL = "a-zß-öø-ÿ", "A-ZÀ-ÖØ-Þ"
MISSING_APOSTROPHE, MISSING_ACCENT = "any missing apostrophe", "any missing accent"
OPENS, SIGNS_OFF = 'opens with "{}"', 'signs off with "{}"'


def phrase(choices: str) -> str:
    """Whole words in any case, perhaps over a wrapped line. `choices` is a pattern."""
    wrapped = choices.replace(" ", r"(?: {1,2}+\n?+|\n)")
    return rf"(?<![\w'/.@#-])(?i:{wrapped})(?![\w'/@-])"


def not_after(words: str) -> str:
    """Put before a pattern. `words` are separated by spaces, and match in any case."""
    return "".join(rf"(?<!\b(?i:{word})\s)" for word in words.split())


def greeting(choices: str) -> HabitRule:
    pattern = rf"^ *+(?P<at>{phrase(choices)})(?: [\w.'@]{{1,20}}+){{0,3}} *+(?:[,:;!.-]++|$)"
    return HabitRule("greeting", OPENS, pattern)


def sign_off(choices: str) -> HabitRule:
    """On a line of its own or at the end of one, perhaps with a name."""
    name = rf"(?:[ ,-]{{1,3}}+[{CAPITAL}][\w.]{{0,20}}+){{0,2}}"
    pattern = rf"(?:^ *+|[.!?] ++)(?P<at>{phrase(choices)})(?=[.!]{{0,3}}+{name}[ ,.!]*+$)"
    return HabitRule("greeting", SIGNS_OFF, pattern)


def _sign(name: str, pattern: str, is_standard: bool = False) -> HabitRule:
    return HabitRule("punctuation", name, pattern, is_standard=is_standard)


_FACE = (
    r"(?<![\d:;=(/\\])(?:[:;=]['-]?(?:\)++|\(++(?!\w))|[:;]-?[DPp](?!\w))"
    r"|(?<!\S)(?:[xX]D++|\^_*+\^|-_++-|<3|:-?/)(?!\S)"
)
# Joined ones are drawn as one. Ticks, stars and arrows are a list's bullets.
_EMOJI = "(?<!\u200d)(?![✓✗★☆➔➢➤])[\u2600-\u27bf\U0001f300-\U0001f3fa\U0001f400-\U0001faff]"
# Where two rules match one character, the earlier has it.
COMMON_HABITS = (
    HabitRule("emoticon", "{}", _FACE, "any emoticon"),
    HabitRule("emoticon", "{}", _EMOJI, "any emoji"),
    _sign("?! together", r"(?<![?!])(?:\?++!|!++\?)[?!]*+"),
    _sign("repeated !", r"!!++"),
    _sign("repeated ?", r"\?\?++"),
    _sign("repeated comma", r",,++"),
    _sign("two dots", r"(?<![./])\.\.(?![./])"),
    _sign("three dots", r"(?<!\.)\.\.\.(?!\.)|…", is_standard=True),
    _sign("four dots or more", r"\.{4,}+"),
    _sign("two hyphens as a dash", r"(?<=[\w ])--(?=[\w ])"),
    _sign("spaced hyphen as a dash", r"(?<=\w )-(?= \w)", is_standard=True),
    _sign("long dash", r"[–—]", is_standard=True),
    _sign("space before a comma or full stop", r"(?<=\w) [,.](?!\S)"),
    _sign("space before ? or !", r"(?<=\w) [?!]"),
    _sign("no space after a comma", rf"(?<=[{SMALL}]{{2}}),(?=[{SMALL}{CAPITAL}][{SMALL} ])"),
    _sign("no space after a sentence", rf"(?<=[{SMALL}]{{2}})[.?!](?=[{CAPITAL}][{SMALL} '])"),
    _sign("two spaces after a sentence", r"(?<=[.?!])  (?=\w)"),
    _sign("space inside brackets", r"\( (?=\w)|(?<=\w) \)"),
    _sign("asterisks for emphasis", r"(?<![\w*])\*(?=\w[^*\n]{0,40}+\*)"),
    _sign("semicolon", r"(?<=\w);(?!\S)", is_standard=True),
    _sign("ampersand", r"(?<=\w )&(?= \w)"),
    _sign("exclamation mark", r"(?<![!?])!(?![!?])", is_standard=True),
    _sign("single quotation marks", r"(?<!\S)'(?=\w[^'\n]{0,60}+'(?!\w))", is_standard=True),
    HabitRule(
        "capitals",
        "small letter after a sentence's end",
        rf"(?<=[{SMALL}]{{3}})(?<!\betc)[.?!] ++(?P<at>[{SMALL}]++)",
    ),
    HabitRule("capitals", "run of words in capitals", rf"\b[{CAPITAL}]{{2,}}+(?: [{CAPITAL}']++){{2,}}+\b"),
)
