"""Feature counts, and answers that quote nothing, by text. Whatever goes wrong here, they are computed afresh."""

import struct
import threading
import zlib
from collections.abc import Callable
from typing import Protocol, TypeVar

import numpy as np
from cachetools import TTLCache
from pydantic import BaseModel

from whowrote.features.counts import Counts
from whowrote.features.extractor import Extractor
from whowrote.text.text import Text, text_sha256

_CHECKSUM = struct.Struct("<I")
_SHAPE = struct.Struct("<III")
_LARGEST_ENTRY = 8 * 2**20
# The key and the bookkeeping of an entry in memory.
_OVERHEAD_BYTES = 700
# Bounds the number of entries. Evictions make Python rebuild the hash tables that index them, larger and beside the
# old ones, long after the cache is full. For tens of thousands of short texts, that takes several megabytes more.
_SMALLEST_CHARGE = 4096
_Answer = TypeVar("_Answer", bound=BaseModel)


class Store(Protocol):
    is_shared: bool

    def get(self, key: str) -> bytes | None: ...

    def put(self, key: str, value: bytes) -> None: ...

    def is_healthy(self) -> bool: ...


def _size(entry: bytes) -> int:
    return max(len(entry) + _OVERHEAD_BYTES, _SMALLEST_CHARGE)


class MemoryStore:
    is_shared = False

    def __init__(self, seconds: float, capacity_bytes: int) -> None:
        self._entries: TTLCache[str, bytes] = TTLCache(capacity_bytes, seconds, getsizeof=_size)
        self._lock = threading.Lock()

    def get(self, key: str) -> bytes | None:
        with self._lock:
            return self._entries.get(key)

    def put(self, key: str, value: bytes) -> None:
        if _size(value) <= self._entries.maxsize:
            with self._lock:
                self._entries[key] = value

    def is_healthy(self) -> bool:
        # Entries otherwise expire only on a write, and an idle worker would keep them.
        with self._lock:
            self._entries.expire()
        return True


class FeatureCache:
    def __init__(self, store: Store, note_hit: Callable[[bool], None] = lambda _: None) -> None:
        self.store, self._note_hit = store, note_hit

    def counts(self, extractor: Extractor, text: Text) -> Counts:
        key = _key(extractor.fingerprint, text)
        if (entry := self.store.get(key)) and (counts := _unpack(key, entry)):
            self._note_hit(True)
            return counts
        self._note_hit(False)
        counts = extractor.extract(text)
        if len(entry := _pack(key, counts)) <= _LARGEST_ENTRY:
            self.store.put(key, entry)
        return counts

    def recall(self, kind: type[_Answer], question: str, text: Text) -> _Answer | None:
        """`question` must name all else that the answer depends on."""
        entry = self.store.get(key := _answer_key(question, text))
        if not entry or entry[: _CHECKSUM.size] != _checksum(key, body := entry[_CHECKSUM.size :]):
            return None
        self._note_hit(True)
        return kind.model_validate_json(body)

    def keep(self, question: str, text: Text, answer: BaseModel) -> None:
        key, body = _answer_key(question, text), answer.__pydantic_serializer__.to_json(answer)
        self.store.put(key, _checksum(key, body) + body)


def _answer_key(question: str, text: Text) -> str:
    return _key(text_sha256(f"{question}{text.piece_starts}"), text)


def _key(digest: str, text: Text) -> str:
    """It ends in the hash that the caller knows, by which an operator can remove a text's entries."""
    return f"whowrote:counts:{digest[:32]}:{text.string_sha256}{f':{text.sha256}' * text.is_pooled}"


def _checksum(key: str, body: bytes | memoryview) -> bytes:
    """Covers the key, so that another text's entry is garbage too."""
    return _CHECKSUM.pack(zlib.crc32(body, zlib.crc32(key.encode())))


def _pack(key: str, counts: Counts) -> bytes:
    integers = np.concatenate([counts.sizes.ravel(), counts.words, counts.features], dtype="<i4")
    shape = _SHAPE.pack(*counts.sizes.shape, len(counts.features))
    body = b"".join([shape, integers.data, counts.values.astype("<f4", copy=False).data])
    return _checksum(key, body) + body


def _unpack(key: str, entry: bytes) -> Counts | None:
    body = memoryview(entry)[_CHECKSUM.size :]
    if len(body) < _SHAPE.size or entry[: _CHECKSUM.size] != _checksum(key, body):
        return None
    segments, blocks, features = _SHAPE.unpack_from(body)
    sizes_end = segments * blocks
    integers = np.frombuffer(body, "<i4", sizes_end + segments + features, _SHAPE.size)
    return Counts(
        features=integers[sizes_end + segments :],
        values=np.frombuffer(body, "<f4", features, _SHAPE.size + integers.nbytes),
        sizes=integers[:sizes_end].reshape(segments, blocks),
        words=integers[sizes_end : sizes_end + segments],
    )
