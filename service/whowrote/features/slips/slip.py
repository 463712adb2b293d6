"""What the detectors read and what they report."""

from typing import NamedTuple

from whowrote.text.passage import Passage


class Slip(NamedTuple):
    """One occurrence of the feature `name`, in the passage's own offsets."""

    name: str
    start: int
    end: int
    suggestion: str = ""


class TokenList:
    """A passage's tokens as lists, which rules index far faster than arrays."""

    def __init__(self, passage: Passage, language: str, sentence_starts: list[int]) -> None:
        self.string = passage.string
        self.language = language
        self.starts: list[int] = passage.tokens.starts.tolist()
        self.ends: list[int] = passage.tokens.ends.tolist()
        lower = passage.lower.replace("’", "'")
        self.words = [lower[start:end] for start, end in zip(self.starts, self.ends, strict=True)]
        self.openers = set(sentence_starts)

    def as_written(self, token: int) -> str:
        return self.string[self.starts[token] : self.ends[token]]

    def is_in_identifier(self, token: int) -> bool:
        """Whether the token is part of a tag, path, address or name in code, which no dictionary governs."""
        start, end = self.starts[token], self.ends[token]
        before, after = self.string[max(start - 1, 0) : start], self.string[end : end + 2]
        return before in ("#", "@", "/", "\\", "_", "$", "&") or after[:1] in ("_", "(", "\\") or after == ":/"

    def slip(self, name: str, first: int, last: int, suggestion: str = "") -> Slip:
        return Slip(name, self.starts[first], self.ends[last], suggestion)
