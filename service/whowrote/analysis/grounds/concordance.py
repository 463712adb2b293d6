"""Where each word, sign and habit of a text is."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from whowrote.analysis.grounds.spotting import NAME, Item, spot_habits
from whowrote.arrays import Flags, Ints
from whowrote.text.characters import BLANK, KIND, NAME_MASK, encode, translation_table
from whowrote.text.function_words import function_word_forms
from whowrote.text.normal_form import HANDLE, LINE_BREAK, LINK
from whowrote.text.passage import Passage, Span
from whowrote.text.text import Text

FUNCTION_WORDS = Item("group", "other function words and spellings")
CONTENT_WORDS = Item("group", "other content words")
SIGNS = Item("group", "other punctuation, capitals and layout")
GROUPS = (FUNCTION_WORDS, SIGNS, CONTENT_WORDS)

_MARKS = {
    Item("mark", "link"): re.compile(re.escape(LINK)),
    Item("mark", "address or handle"): re.compile(re.escape(HANDLE)),
}
_BREAK, _BREAKS = Item("mark", "line break"), re.compile(r"\n\s*")
_PLAIN = translation_table({"‘’ʼ": "'", "“”„«»": '"', LINE_BREAK: "\n", "\t\u00a0": " "})


class Concordance:
    """Of the part of `text` that `passage` holds, but as it was typed: a model's form hides names and some habits.

    `greetings` are spans that the passage lacks, in which only greetings and sign-offs are counted.
    """

    def __init__(self, text: Text, passage: Passage, language: str, greetings: Sequence[Span] = ()) -> None:
        self.text, self.passage, self.language, self.words = text, passage, language, passage.words
        is_greeting = np.zeros(len(text.string), bool)
        for start, end in greetings:
            is_greeting[start:end] = True
        self._typed = typed = _as_typed(text, passage, is_greeting)
        self._is_greeting = is_greeting[typed.origin_starts].tobytes() if greetings else b""
        self._places: dict[Item, list[Span]] = defaultdict(list)
        self._claims: list[tuple[Item, list[Span]]] = []
        self.standard_forms: dict[Item, str] = {}
        string = typed.string
        for item, pattern in _MARKS.items():
            self._add(item, [match.span() for match in pattern.finditer(string)], claims=True)
            string = pattern.sub(lambda match: "\0" * len(match[0]), string)
        hidden, tokens = Passage.of(string), defaultdict(list)
        for start, end in zip(hidden.tokens.starts.tolist(), hidden.tokens.ends.tolist(), strict=True):
            tokens[hidden.lower[start:end]].append((start, end))
        tokens.pop("\0", None)
        self._style_words = set(function_word_forms(language))
        for item, spans, claims, standard in spot_habits(string, tokens, language):
            self._add(item, spans, claims)
            if standard:
                self.standard_forms[item] = standard
            # A word that is written in an unusual way is there for its form.
            if spans and item.name in tokens:
                self._style_words.add(item.name)
        # The break that joins two pieces is nobody's habit.
        breaks, joins = [match.span() for match in _BREAKS.finditer(string)], set(text.piece_starts)
        self._add(_BREAK, [span for span in breaks if typed.origin_starts.item(span[0]) + 1 not in joins], claims=True)
        for token, spans in tokens.items():
            self._add(Item("token", token), spans, claims=True)

    def _add(self, item: Item, spans: list[Span], claims: bool) -> None:
        if self._is_greeting and item.category != "greeting":
            spans = [span for span in spans if not self._is_greeting[span[0]]]
        if spans:
            self._places[item] += spans
            self._claims += [(item, spans)] * claims

    @cached_property
    def uses(self) -> Counter[Item]:
        """A group has the uses of all that could be in it."""
        uses = Counter({item: len(spans) for item, spans in self._places.items()})
        for item in self.items:
            if item not in GROUPS:
                uses[self.group_of(item)] += uses[item]
        return uses

    @cached_property
    def items(self) -> list[Item]:
        """Those that can have a part of a score. The first has what lies on no character that can be shown."""
        return list(dict.fromkeys([FUNCTION_WORDS, NAME, *(item for item, _ in self._claims)]))

    @cached_property
    def owners(self) -> Ints:
        """For each character of `passage`, its item's position in `items`, or 0 for a space between words."""
        numbers = {item: number for number, item in enumerate(self.items)}
        typed = np.zeros(len(self._typed), np.int32)
        for item, spans in reversed(self._claims):
            for start, end in spans:
                typed[start:end] = numbers[item]
        sent = np.zeros(len(self.text.string), np.int32)
        sent[self._typed.origin_starts] = typed
        owners: Ints = sent[self.passage.origin_starts]
        # A model cannot have seen which word a mask hides.
        owners[self.passage.codes == ord(NAME_MASK)] = numbers[NAME]
        return owners

    def group_of(self, item: Item) -> Item:
        if item.category == "token" and item.name[0].isalnum():
            return FUNCTION_WORDS if item.name in self._style_words else CONTENT_WORDS
        is_wording = item.category in ("spelling", "apostrophe", "grammar", "abbreviation", "greeting")
        return item if item in GROUPS else FUNCTION_WORDS if is_wording else SIGNS

    def places(self, item: Item) -> list[Span]:
        """In `text.string`."""
        return [(start, end) for start, end in self._typed.origins(sorted(self._places.get(item, ())))]

    def rate(self, uses: float) -> float:
        return 1000 * uses / max(self.words, 1)


def _as_typed(text: Text, passage: Passage, is_wanted: Flags) -> Passage:
    """With one NUL for each stretch that `passage` lacks, so that no habit is seen across the cut."""
    typed, size = text.view("raw", False), len(text.string) + 1
    steps = np.bincount(passage.origin_starts, minlength=size) - np.bincount(passage.origin_ends, minlength=size)
    is_kept = (steps.cumsum() > 0)[typed.origin_starts] | is_wanted[typed.origin_starts]
    # A normal form drops blanks, which go with what is before them.
    positions = np.where(KIND.take(typed.codes) == BLANK, 0, np.arange(len(typed)))
    is_kept |= is_kept[np.maximum.accumulate(positions)]
    is_cut = ~is_kept
    is_cut[1:] &= is_kept[:-1]
    codes = np.where(is_cut, encode("\0"), _PLAIN.take(typed.codes))
    return Passage(codes, typed.origin_starts, typed.origin_ends).select(is_kept | is_cut)
