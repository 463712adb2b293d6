"""Where sentences begin."""

import numpy as np

from whowrote.arrays import Ints
from whowrote.text.characters import BLANK, SPACE, decode, member_table
from whowrote.text.passage import Passage

_ENCLOSING = member_table("\"'()[]")


def sentence_starts(passage: Passage, language: str) -> Ints:
    """The index in `passage.tokens` of each sentence's first token."""
    if ("sentences", language) not in passage.views:
        passage.views["sentences", language] = _find_starts(passage, language)
    starts: Ints = passage.views["sentences", language]
    return starts


def _find_starts(passage: Passage, language: str) -> Ints:
    from sentencex import get_sentence_boundaries

    tokens = passage.tokens
    # sentencex never splits a quotation or a bracket, so a long speech or a stray quote would be one sentence.
    is_enclosing = _ENCLOSING.take(passage.codes.take(tokens.starts))
    codes = passage.codes.copy()
    codes[tokens.starts[is_enclosing]] = SPACE
    # It also panics on a blank of more than one byte before an initial.
    codes[(tokens.kinds == BLANK) & (codes > 127)] = SPACE
    offsets = [sentence["start_index"] for sentence in get_sentence_boundaries(language, decode(codes))]

    words = tokens.is_word.nonzero()[0]
    first_words = np.bincount(tokens.starts.take(words).searchsorted(offsets)).nonzero()[0]
    first_words = words.take(first_words[(first_words > 0) & (first_words < len(words))])
    # Signs that touch the first word, such as an opening quote, go with it. Signs alone make no sentence.
    follows_space = np.ones(len(tokens), bool)
    follows_space[1:] = tokens.starts[1:] > tokens.ends[:-1]
    run_starts = np.maximum.accumulate(np.where(follows_space, np.arange(len(tokens)), 0)).take(first_words)
    previous_words = words.take(words.searchsorted(first_words) - 1)
    later = np.where(run_starts > previous_words, run_starts, first_words)
    # In `"Go!" he said`, the sentence goes on.
    is_lower = np.strings.islower(passage.codes.take(tokens.starts.take(first_words)).view("U1"))
    starts: Ints = np.append(0, later[~(is_lower & is_enclosing.take(later - 1))])
    return starts[: len(tokens)]
