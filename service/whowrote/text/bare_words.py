"""A text as the list of words that word-frequency studies count."""

import re
from collections.abc import Iterator

import numpy as np

from whowrote.text.document import Text
from whowrote.text.names import mask_names
from whowrote.text.normal_form import HANDLE, LINK

_PLACEHOLDER = re.compile(f"{re.escape(LINK)}|{re.escape(HANDLE)}")
_CHUNK_WORDS = 100_000


def bare_words(text: Text, names_masked: bool = False) -> Iterator[list[str]]:
    """Lower-cased words in order, a chunk at a time. "don't" and "to-day" are one word each, "so--no" is two.

    Repeated passages stay, since a rate describes the text as it stands. Links and handles are not words.
    """
    passage = text.with_repeats.substitute(_PLACEHOLDER, lambda _: " ")
    if names_masked:
        passage = mask_names(passage)
    tokens, lower = passage.tokens, passage.lower
    is_word, touch = tokens.is_word, tokens.ends[:-1] == tokens.starts[1:]
    joins = (passage.codes[tokens.starts[1:-1]] == ord("-")) & is_word[:-2] & is_word[2:] & touch[:-1] & touch[1:]
    opens, closes = is_word.copy(), is_word.copy()
    opens[2:] &= ~joins
    closes[:-2] &= ~joins
    spans = np.column_stack([tokens.starts[opens], tokens.ends[closes]])
    for first in range(0, len(spans), _CHUNK_WORDS):
        starts, ends = spans[first : first + _CHUNK_WORDS].T.tolist()
        yield [lower[start:end] for start, end in zip(starts, ends, strict=True)]
