"""Name masking, so that characters and places cannot pass for style."""

import numpy as np

from whowrote.text.characters import LOWER, NAME_MASK, member_table
from whowrote.text.passage import Passage
from whowrote.text.tokens import token_keys

_SENTENCE_END = member_table(".!?…:¿¡\"'(—–-")
_TITLES = token_keys("mr mrs ms dr st messrs sr sra srta dra d dn")
_NEVER_NAMES = np.concatenate([_TITLES, token_keys("i i'm i'll i'd i've o")])


def mask_names(passage: Passage) -> Passage:
    """Replace capitalised words inside a sentence, and the same words where they open one."""
    tokens = passage.tokens
    if not len(tokens):
        return passage
    initials, keys = passage.codes[tokens.starts], tokens.keys
    is_capital = LOWER[initials] != initials
    opens = np.ones(len(tokens), bool)
    opens[1:] = _SENTENCE_END[initials[:-1]]
    opens[2:] &= ~(np.isin(keys[:-2], _TITLES) & (initials[1:-1] == ord(".")))
    is_candidate = is_capital & ~np.isin(keys, _NEVER_NAMES)
    inside = is_candidate & ~opens
    never_lower = np.setdiff1d(keys[inside], keys[~is_capital])
    is_name = inside | (is_candidate & np.isin(keys, never_lower))
    return passage.splice(tokens.starts[is_name], tokens.ends[is_name], (NAME_MASK,) * int(is_name.sum()))
