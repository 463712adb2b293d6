"""Forked processes, their heap, and the temporary folder in which each keeps its metrics for any to add up."""

import ctypes
import logging
import os
import platform
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from whowrote.logs import log_failure

log = logging.getLogger(__name__)

_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
_PREFIX = "whowrote-metrics-"
_STARTING_SECONDS = 10
_M_ARENA_MAX = -8


def use_one_heap() -> None:
    """glibc would give threads heaps of their own, and each would keep what its longest text has left free.

    Call it before the first thread starts: a heap outlives its thread, and forked workers go on using it.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def fork(main: Callable[[], None]) -> int:
    """The child shares the models that are already loaded, and never returns into its parent's code."""
    if pid := os.fork():
        return pid
    status = 1
    try:
        main()
        status = 0
    except BaseException as error:
        log_failure(log, "A process failed", error)
    finally:
        os._exit(status)


def shared_folder() -> str | None:
    return os.environ.get(_VARIABLE)


@contextmanager
def sharing_metrics() -> Iterator[None]:
    """Enter it before prometheus_client is imported, which is when that looks for the folder."""
    _remove_abandoned()
    owner, folder = os.getpid(), tempfile.mkdtemp(prefix=_PREFIX)
    # The lock also tells systemd to leave the folder alone when it cleans up.
    with _locked(Path(folder)):
        os.environ[_VARIABLE] = folder
        try:
            yield
        finally:
            if os.getpid() == owner:  # A forked worker leaves through here too.
                del os.environ[_VARIABLE]
                shutil.rmtree(folder, ignore_errors=True)


def _remove_abandoned() -> None:
    """What services that were killed have left."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - _STARTING_SECONDS:
                with _locked(folder):
                    shutil.rmtree(folder)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    import fcntl  # Windows has none, and can still run the other commands.

    handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(handle)
