"""A text as it was sent, with the views of it that models ask for."""

import hashlib
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Literal

from whowrote.lazy import cached_property
from whowrote.text.detection import detect_language
from whowrote.text.greetings import greeting_spans
from whowrote.text.normal_form import (
    as_typed,
    literary,
    mask_names,
    normal_strings,
    normalise,
    with_layout,
    without_edition,
    without_repeats,
)
from whowrote.text.overlap import blanked
from whowrote.text.passage import Passage, Span

Form = Literal["normal", "literary", "layout", "body", "raw"]

# A passage takes 13 bytes a character, so a long text makes its intermediate form again if it is asked twice.
_LONGEST_KEPT = 200_000


class Text:
    """One string, or many pieces by one writer. `content` is as it was sent, and `string` is what is read.

    Pieces are pooled in the order of their normal forms, each once, so neither their order nor their typography has
    an effect. A caller that has those `forms` already can pass them.
    """

    def __init__(self, content: str | Sequence[str], forms: Sequence[str] | None = None) -> None:
        self.content, self.is_pooled = content, not isinstance(content, str)
        self._sent = sent = [content] if isinstance(content, str) else content
        self._indices = _pooling_order(sent, forms or normal_strings(sent)) if len(sent) > 1 else range(len(sent))
        self.pieces = [sent[index] for index in self._indices]
        self.piece_starts = [0, *accumulate(len(piece) + 1 for piece in self.pieces)]
        self.string = "\n".join(self.pieces)
        self._with_repeats: Passage | None = None
        self._views: dict[tuple[Form, bool], Passage] = {}

    @cached_property
    def sha256(self) -> str:
        """Of what was sent, so that a client can compute it: all the pieces, sorted and joined by line feeds."""
        return text_sha256("\n".join(sorted(self._sent))) if self.is_pooled else self.string_sha256

    @cached_property
    def string_sha256(self) -> str:
        return text_sha256(self.string)

    @property
    def with_repeats(self) -> Passage:
        passage = normalise(self.string) if self._with_repeats is None else self._with_repeats
        if len(passage) <= _LONGEST_KEPT:
            self._with_repeats = passage
        return passage

    @cached_property
    def normal(self) -> Passage:
        return without_repeats(self.with_repeats)

    @cached_property
    def language(self) -> str:
        return detect_language(self.normal)

    @cached_property
    def greetings(self) -> list[Span]:
        """What the `body` form leaves out of `string`."""
        pieces = zip(self.pieces, self.piece_starts, strict=False)
        return [(at + start, at + end) for piece, at in pieces for start, end in greeting_spans(piece)]

    def view(self, form: Form, names_masked: bool) -> Passage:
        if (form, names_masked) not in self._views:
            # The step before masking is not kept, because each view of a novel takes 20 bytes a character.
            passage = self._views.get((form, False)) or self._in_form(form)
            self._views[form, names_masked] = mask_names(passage) if names_masked else passage
        return self._views[form, names_masked]

    def _in_form(self, form: Form) -> Passage:
        if form == "literary":
            kept = self._with_repeats
            return without_repeats(literary(self.string) if kept is None else without_edition(kept))
        if form in ("layout", "body"):
            return without_repeats(with_layout(blanked(self.string, self.greetings) if form == "body" else self.string))
        return as_typed(self.string) if form == "raw" else self.normal

    def as_sent(self, passage: Passage, spans: list[Span]) -> list[list[int]]:
        """Spans of a view as the caller knows them: in a pooled text, within a piece and with its index."""
        origins = passage.origins(spans)
        return [self.in_pieces(*origin)[0] for origin in origins] if self.is_pooled else origins

    def in_pieces(self, start: int, end: int) -> list[list[int]]:
        """A range of `string` as a span in each piece that it touches."""
        if not self.is_pooled:
            return [[start, end]]
        # A span that begins on the line feed between two pieces belongs to the second.
        first, last = (bisect_right(self.piece_starts, at) - 1 for at in (min(start + 1, end - 1), end - 1))
        return [
            [max(start - offset, 0), min(end - offset, len(self.pieces[piece])), self._indices[piece]]
            for piece, offset in enumerate(self.piece_starts[first : last + 1], first)
        ]


def _pooling_order(pieces: Sequence[str], forms: Sequence[str]) -> list[int]:
    # Pieces of one normal form can differ in layout, so which of them is kept must not depend on their order.
    kept = {forms[index]: index for index in sorted(range(len(pieces)), key=pieces.__getitem__)[::-1]}
    return [kept[form] for form in sorted(kept)]


def text_sha256(string: str) -> str:
    return hashlib.sha256(string.encode("utf-8", "surrogatepass")).hexdigest()
