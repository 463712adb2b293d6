"""The weights of a linear-chain conditional random field, read from CRFsuite's file format.

CRFsuite trains the taggers. Its own decoder looks up every attribute of every word by name, which takes many times
longer than the decoding.
"""

import struct

import numpy as np

from whowrote.arrays import Ints
from whowrote.kernels import loops

_FEATURE = np.dtype([("is_transition", "<u4"), ("source", "<u4"), ("label", "<u4"), ("weight", "<f8")])


class Crf:
    """`attributes` numbers them by name from 1. Attribute 0 has no weight."""

    def __init__(self, content: bytes) -> None:
        features_at, labels_at, attributes_at = struct.unpack_from("<3I", content, 28)
        self.labels = _strings(content, labels_at)
        self.attributes = {name: number for number, name in enumerate(_strings(content, attributes_at), 1)}
        (count,) = struct.unpack_from("<I", content, features_at + 8)
        features = np.frombuffer(content, _FEATURE, count, features_at + 12)
        steps, states = features[features["is_transition"] == 1], features[features["is_transition"] == 0]
        self._transitions = np.zeros((len(self.labels), len(self.labels)))
        self._transitions[steps["source"], steps["label"]] = steps["weight"]
        states = states[states["source"].argsort(kind="stable")]
        self._rows = (states["source"] + 1).searchsorted(np.arange(len(self.attributes) + 2)).astype(np.int32)
        self._labels, self._weights = states["label"].astype(np.int32), states["weight"].copy()

    def decode(self, attributes: Ints, edges: Ints) -> Ints:
        """A position in `labels` for each row of `attributes`, in the sentences between `edges`."""
        return loops.viterbi(attributes, edges, self._rows, self._labels, self._weights, self._transitions)


def _strings(content: bytes, start: int) -> list[str]:
    """Those of a CQDB chunk, by number. A record is a number, a size, and a string that ends in a zero."""
    count, index_at = struct.unpack_from("<2I", content, start + 16)
    firsts = (start + 8 + at for at in struct.unpack_from(f"<{count}I", content, start + index_at))
    return [content[first : content.index(0, first)].decode() for first in firsts]
