"""An append-only file of JSON lines, each of which holds the hash of the one before.

To change this format: raise `FORMAT_VERSION`, keep verifying every earlier one, and add a stored fixture.
"""

import codecs
import errno
import hashlib
import json
import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from whowrote.errors import InvalidInputError, StorageError

FORMAT_VERSION = 1
START = "0" * 64
_BEFORE_FIRST: dict[str, Any] = {"number": 0, "hash": START}
_BLOCK = 8192
# Kept free for the entries that end what has begun. The longest, with 2,000 inputs, has 135 kB.
RESERVE_BYTES = 2**20
_OPENING = b'{"action":'


class BrokenLogError(InvalidInputError):
    """A log that is not as it was written."""


@dataclass(frozen=True)
class Chain:
    """`torn_bytes` follow the last entry, from a writer that was killed before it could answer."""

    entries: int
    head: str
    torn_bytes: int
    expected_at: int | None


def append(path: Path, action: str, fields: Mapping[str, Any], may_use_reserve: bool = False) -> None:
    """The entry is on disk when this returns. Any number of threads and processes may call it."""
    import fcntl  # Windows has none, and can still analyse.

    with _locked(path) as descriptor:
        if not may_use_reserve:
            _check_reserve(descriptor)
        _append(descriptor, {**fields, "action": action})
        # Others may write while this waits for the disk.
        fcntl.flock(descriptor, fcntl.LOCK_UN)
        os.fsync(descriptor)


def check_writable(path: Path) -> None:
    """Raises what `append` would, as far as that can be told without adding an entry."""
    with _locked(path) as descriptor:
        _check_reserve(descriptor)
        _last_entry(descriptor)


def _check_reserve(descriptor: int) -> None:
    import resource

    disk, most = os.fstatvfs(descriptor), resource.getrlimit(resource.RLIMIT_FSIZE)[0]
    # A file system with no set size reports no blocks at all.
    if disk.f_blocks and disk.f_bavail * disk.f_frsize < RESERVE_BYTES:
        raise OSError(errno.ENOSPC, "Its disk is full or nearly so")
    if most != resource.RLIM_INFINITY and most - os.fstat(descriptor).st_size < RESERVE_BYTES:
        raise OSError(errno.EFBIG, "It is at or near the largest size that a file may have")


@contextmanager
def _locked(path: Path) -> Iterator[int]:
    import fcntl

    try:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600)
        try:
            if not stat.S_ISREG(os.fstat(descriptor).st_mode):
                raise OSError(0, "It is not a regular file")
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield descriptor
        finally:
            os.close(descriptor)
    except OSError as error:
        raise StorageError(
            f"The audit log cannot be written, so no answer is given. {error.strerror}. See WHOWROTE_AUDIT_LOG."
        ) from None


def verify(path: Path, expected_head: str | None = None) -> Chain:
    """Raises `BrokenLogError`, which names the first line at fault. `expected_head` may be an earlier head."""
    entries, head, torn_bytes = 0, START, 0
    expected_at = 0 if expected_head == START else None
    for number, line in enumerate(_lines(path), 1):
        # A copy that went through an editor or Windows holds the same entries.
        if not (content := line.removeprefix(codecs.BOM_UTF8).strip(b" \t\r\n")):
            continue
        if (entry := _entry(content)) is None:
            if not _is_torn(line):
                raise BrokenLogError(f"Line {number:,} was changed: it does not match its hash.")
            torn_bytes = len(line)
            break
        if entry["format_version"] > FORMAT_VERSION:
            raise BrokenLogError(f"Line {number:,} was written by a newer release of whowrote.")
        if (entry["previous"], entry["number"]) != (head, entries + 1):
            raise BrokenLogError(
                f"Line {number:,} does not follow from what is before it. Entries were removed, added, moved or "
                "rewritten."
            )
        entries, head = entries + 1, entry["hash"]
        expected_at = entries if head == expected_head else expected_at
    if expected_head is not None and expected_at is None:
        raise BrokenLogError("No entry has the expected hash. The log was cut short or rewritten, or is another log.")
    return Chain(entries, head, torn_bytes, expected_at)


def _last_entry(descriptor: int) -> tuple[dict[str, Any], int]:
    """With the offset at which its line ends. A missing line feed is added."""
    size = os.fstat(descriptor).st_size
    end = _line_start(descriptor, size)
    if tail := os.pread(descriptor, size - end, end):
        if _entry(tail):
            end = size + os.write(descriptor, b"\n")
        elif not _is_torn(tail):
            raise OSError(0, "It does not end with an entry")
    start = _line_start(descriptor, end - 1) if end else 0
    last = _entry(os.pread(descriptor, end - 1 - start, start)) if end else _BEFORE_FIRST
    if last is None:
        raise OSError(0, "Its last entry is damaged")
    return last, end


def _append(descriptor: int, fields: dict[str, Any]) -> None:
    last, end = _last_entry(descriptor)
    if torn_bytes := os.fstat(descriptor).st_size - end:
        fields["torn_bytes_dropped"] = torn_bytes
    fields |= {
        "format_version": FORMAT_VERSION,
        "number": last["number"] + 1,
        "previous": last["hash"],
        "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
    }
    line = _sealed(fields) + b"\n"
    if torn_bytes:
        os.ftruncate(descriptor, end)
    while line:
        line = line[os.write(descriptor, line) :]


def _line_start(descriptor: int, end: int) -> int:
    while end > 0:
        start = max(0, end - _BLOCK)
        if (at := os.pread(descriptor, end - start, start).rfind(b"\n")) >= 0:
            return start + at + 1
        end = start
    return 0


def _lines(path: Path) -> Iterator[bytes]:
    import fcntl

    with path.open("rb") as file:
        # Whole lines never change, so the lock is needed only to find where they end.
        fcntl.flock(file, fcntl.LOCK_SH)
        size = os.fstat(file.fileno()).st_size
        end = _line_start(file.fileno(), size)
        tail = os.pread(file.fileno(), size - end, end)
        fcntl.flock(file, fcntl.LOCK_UN)
        while file.tell() < end and (line := file.readline()):
            yield line
    if tail:
        yield tail


def _is_torn(line: bytes) -> bool:
    """The start of an entry and no more. A changed entry that lacks its line feed is not."""
    with suppress(ValueError, RecursionError):
        json.JSONDecoder().raw_decode(line.decode())
        return False
    return not line.endswith(b"\n") and _OPENING.startswith(line[: len(_OPENING)])


def _entry(line: bytes) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        match entry := json.loads(line):
            case {"format_version": int(), "number": int(), "previous": str(), "hash": str()}:
                if _sealed({key: value for key, value in entry.items() if key != "hash"}) == line:
                    return dict(entry)
    return None


def _sealed(fields: dict[str, Any]) -> bytes:
    return _canonical(fields | {"hash": hashlib.sha256(_canonical(fields)).hexdigest()})


def _canonical(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields, sort_keys=True, separators=(",", ":")).encode()
