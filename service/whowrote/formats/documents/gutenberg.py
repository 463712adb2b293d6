"""What Project Gutenberg puts round a book."""

import re
from dataclasses import replace

from whowrote.formats.documents import Extracted

_START = re.compile(
    r"^[ \t]*+(?:\*{3} ?START OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG(?:[^*]{0,400}\*{3}|.*)"
    r"|\*END\* ?THE SMALL PRINT.*|\*END THE SMALL PRINT.*)",
    re.IGNORECASE | re.MULTILINE,
)
_END = re.compile(r"^[ \t]*+(?:\*{3} ?)?End of (?:the |this )?(?:copyrighted )?Project Gutenberg", re.I | re.M)
_CREDITS = re.compile(
    r"\s*+(?:Produced by|(?:This )?E-?(?:text|book) (?:was )?(?:prepared|produced) by|Transcribed from)"
    r"[^\n]*+(?:\n[ \t]*+\S[^\n]*+){0,6}+(?=\n\s*\n)",
    re.IGNORECASE,
)


def without_gutenberg(extracted: Extracted) -> Extracted:
    text, removed = extracted.text, []
    if start := _START.search(text):
        credit = _CREDITS.match(text, start.end())
        text = text[(credit or start).end() :]
        removed.append("Project Gutenberg's header")
    if end := _END.search(text):
        text = text[: end.start()]
        removed.append("Project Gutenberg's licence")
    return replace(extracted, text=text.strip(), removed=extracted.removed + removed) if removed else extracted
