"""A text as it was sent, with the views of it that models ask for."""

import hashlib
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import Literal

from whowrote.text.detection import detect_language
from whowrote.text.normal_form import as_typed, mask_names, normalise, with_layout, without_edition, without_repeats
from whowrote.text.passage import Passage, Span

Form = Literal["normal", "literary", "layout", "raw"]


class Text:
    """One string, or many pieces by one writer, pooled in sorted order so that theirs has no effect."""

    def __init__(self, content: str | Sequence[str]) -> None:
        self.is_pooled = not isinstance(content, str)
        pieces = [content] if isinstance(content, str) else content
        self._order = sorted(range(len(pieces)), key=pieces.__getitem__)
        self._piece_starts = [0, *accumulate(len(pieces[index]) + 1 for index in self._order)]
        self.string = "\n".join(pieces[index] for index in self._order)
        self._views: dict[tuple[Form, bool], Passage] = {}

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.string.encode("utf-8", "surrogatepass")).hexdigest()

    @property
    def with_repeats(self) -> Passage:
        """Not kept, because few ask twice and it takes 13 bytes a character."""
        return normalise(self.string)

    @cached_property
    def normal(self) -> Passage:
        return without_repeats(self.with_repeats)

    @cached_property
    def language(self) -> str:
        return detect_language(self.normal)

    def view(self, form: Form, names_masked: bool) -> Passage:
        if (form, names_masked) not in self._views:
            # The step before masking is not kept, because each view of a novel takes 20 bytes a character.
            passage = self._views.get((form, False)) or self._in_form(form)
            self._views[form, names_masked] = mask_names(passage) if names_masked else passage
        return self._views[form, names_masked]

    def _in_form(self, form: Form) -> Passage:
        if form == "literary":
            return without_repeats(without_edition(self.with_repeats))
        if form == "layout":
            return without_repeats(with_layout(self.string))
        return as_typed(self.string) if form == "raw" else self.normal

    def as_sent(self, passage: Passage, spans: list[Span]) -> list[list[int]]:
        """Spans of a view as the caller knows them: in a pooled text, within a piece and with its index."""
        origins = passage.origins(spans)
        return [self._in_piece(*origin) for origin in origins] if self.is_pooled else origins

    def _in_piece(self, start: int, end: int) -> list[int]:
        # A span that begins on the line feed between two pieces belongs to the second.
        piece = bisect_right(self._piece_starts, min(start + 1, end - 1)) - 1
        offset, next_offset = self._piece_starts[piece : piece + 2]
        return [max(start - offset, 0), min(end, next_offset - 1) - offset, self._order[piece]]
