"""Markdown as it was typed, without its front matter and block quotations."""

import re
from collections import Counter

from markdown_it import MarkdownIt

from whowrote.errors import LimitError
from whowrote.formats.documents import Extracted, phrases, read_plain_text

_MOST_LINES = 500_000
_LINE_END = re.compile(r"\r\n?")
# The first line must be a setting, since a text may also open with a rule.
_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+)[ \t]*\n(?=(?:#.*\n|\n)*+[\w\"-]+ *[:=])(?s:.*?)^(?:\1|\.\.\.)[ \t]*$", re.MULTILINE
)
_BLOCKS = MarkdownIt().disable(["inline", "reference", "lheading"])


def read_markdown(content: bytes, name: str) -> Extracted:
    text = _LINE_END.sub("\n", read_plain_text(content, name).text)
    removed: Counter[str] = Counter()
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        removed["front matter"] += 1
    if len(lines := text.split("\n")) > _MOST_LINES:
        raise LimitError(f"{name} has more than {_MOST_LINES:,} lines. Save it as .txt.")
    quoted: set[int] = set()
    for token in _BLOCKS.parse(text):
        if token.type == "blockquote_open" and token.map and token.map[0] not in quoted:
            quoted.update(range(*token.map))
            removed["quotation"] += 1
    text = "\n".join(line for number, line in enumerate(lines) if number not in quoted)
    return Extracted(text.strip("\n") if removed else text, phrases(removed))
