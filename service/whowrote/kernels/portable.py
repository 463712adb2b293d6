"""The inner loops in numpy. This is their definition, and each module has a C twin beside it.

Every sum of floats is taken in order, in double precision. BLAS and numpy's own sums choose an order that depends
on the processor.
"""

from whowrote.kernels.counting import (
    count_keys,
    distinct_keys,
    find_keys,
    first_places,
    ngram_keys,
    run_keys,
    window_keys,
)
from whowrote.kernels.reading import count_oddities, single_spaces, token_edges, unwrapped
from whowrote.kernels.scoring import calibrate, flagged_sums, strongest, terms, weigh
from whowrote.kernels.spans import claim_tokens, find_spans, map_spans
from whowrote.kernels.tagging import viterbi

__all__ = [
    "calibrate",
    "claim_tokens",
    "count_keys",
    "count_oddities",
    "distinct_keys",
    "find_keys",
    "find_spans",
    "first_places",
    "flagged_sums",
    "map_spans",
    "ngram_keys",
    "run_keys",
    "single_spaces",
    "strongest",
    "terms",
    "token_edges",
    "unwrapped",
    "viterbi",
    "weigh",
    "window_keys",
]
