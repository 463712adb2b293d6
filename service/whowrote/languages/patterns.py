"""Builds the regular expressions of `Language.grammar`. Keep them narrow: a false alarm is worse than a miss.

A passage is matched as ` word/TAG word/TAG`, with a line for each sentence. A group named `error` is the part to
point at. One named `singular` must be a noun that is common both with and without a final `s`. A pattern that
begins with `^` is tried only there.
"""

import re

_END = r"(?!\S)"


def word(choices: str) -> str:
    return rf" (?:{'|'.join(choices.split())})/\S++"


def cue(choices: str) -> str:
    """`word`, for plain words one of which is in every match. A sentence that has none is not searched."""
    return f"(?#{choices}){word(choices)}"


def cues_of(pattern: str) -> list[list[str]]:
    return [choices.split() for choices in re.findall(r"\(\?#(.*?)\)", pattern)]


def tag(choices: str) -> str:
    return rf" [^\s/]++/(?:{'|'.join(choices.split())}){_END}"


def after(context: str, error: str) -> str:
    """Only `error` is pointed at."""
    return f"{context}(?P<error>{error})"


def any_but(excluded: str) -> str:
    return rf"(?:(?!{excluded}) \S++)"


WORD = r" \w\S*+"
# Fifty words with no sign between them. Matching only from a sign or a line's start keeps it linear.
UNBROKEN = after(r"(?:^| [^\w\s]\S*+)", rf"(?:{WORD}){{50,}}+")
FULL_STOP = word(r"\.") + "$"
