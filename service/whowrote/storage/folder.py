"""A folder on disk or at an fsspec URL, which several processes and machines may use at once."""

import errno
import fnmatch
import logging
import os
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import IO, Any, Self, cast

from whowrote.errors import StorageError, StorageFullError, WhowroteError

log = logging.getLogger(__name__)

_ABANDONED_SECONDS = 3600
_REMOVAL_PASSES = 10


@dataclass(frozen=True)
class Folder:
    """Names are relative, with `/` between their parts, and must be checked by the caller.

    Reading a missing file raises `FileNotFoundError`. Any other failure of the storage is a `StorageError`.
    """

    url: str

    def __truediv__(self, name: str) -> Self:
        return type(self)(f"{self.url.rstrip('/')}/{name}")

    def names(self) -> list[str]:
        """The files and folders directly inside, less hidden ones. Empty if the folder does not exist."""
        try:
            with _reporting("read"):
                remote, path = self.locate()
                entries = remote.ls(path, detail=False) if remote else os.listdir(path)
        except FileNotFoundError:
            return []
        found = {PurePosixPath(entry).name for entry in entries if entry.rstrip("/") != path}
        return sorted(name for name in found if not name.startswith("."))

    def has(self, name: str) -> bool:
        with suppress(FileNotFoundError), _reporting("read"):
            remote, path = (self / name).locate()
            # Not `exists`, which takes a failure of the storage for a missing file.
            return bool(remote.info(path) if remote else os.stat(path))
        return False

    def read(self, name: str) -> bytes:
        with _reporting("read"):
            remote, path = (self / name).locate()
            return cast(bytes, remote.cat_file(path)) if remote else Path(path).read_bytes()

    def open(self, name: str) -> IO[bytes]:
        with _reporting("read"):
            remote, path = (self / name).locate()
            return cast(IO[bytes], remote.open(path, "rb")) if remote else Path(path).open("rb")

    def write(self, name: str, content: bytes) -> None:
        """As safe as `writing`."""
        with _reporting("written"):
            remote, path = (self / name).locate()
            if remote:
                remote.pipe_file(path, content)
                return
            with _replacing(Path(path)) as file:
                file.write(content)

    @contextmanager
    def writing(self, name: str) -> Iterator[IO[bytes]]:
        """Readers see the old file or all of the new one, whenever the writer fails or is killed."""
        callers: Exception | None = None
        try:
            with _reporting("written"):
                remote, path = (self / name).locate()
                with _uploading(remote, path) if remote else _replacing(Path(path)) as file:
                    try:
                        yield file
                    except Exception as error:
                        callers = error
                        raise
        except StorageError as error:
            # What the caller's own code raised is not the storage's fault.
            if callers is None or isinstance(error, StorageFullError):
                raise
            raise callers from None

    def remove(self, name: str) -> None:
        """A file, or a folder with all that it holds. A missing one is no error, and one that stays is."""
        with _reporting("written"), suppress(FileNotFoundError):
            remote, path = (self / name).locate()
            if remote:
                remote.rm(path, recursive=True)
            elif os.path.isdir(path):
                _remove_tree(path)
            else:
                os.unlink(path)

    def make_private(self) -> None:
        """Close a folder of this user's on disk to the others, and with it all that was stored there before."""
        if "://" not in self.url or self.url.startswith("file://"):
            with suppress(OSError):  # It is missing, read-only or another user's.
                path = self.locate()[1]
                if (mode := os.stat(path).st_mode) & 0o077:
                    os.chmod(path, mode & 0o7700)

    def sweep(self) -> None:
        """Remove the hidden files that killed writers left on disk, or their parts in a bucket."""
        remote, path = self.locate()
        if hasattr(remote, "abort_uploads"):
            with _warning():
                remote.abort_uploads(path, time.time() - _ABANDONED_SECONDS)
        # Not `rglob`, which fails when another process removes a folder under it.
        for folder, _, names in () if remote else os.walk(path):
            for partial in (Path(folder, name) for name in fnmatch.filter(names, ".*.partial")):
                with _warning(), suppress(FileNotFoundError):
                    if partial.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                        partial.unlink()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """On one machine's disk, wait for other holders; the lock dies with its process. A bucket has no lock."""
        import fcntl  # Windows has none, and can still read.

        with _reporting("written"):
            remote, path = self.locate()
            if not remote:
                _make_private_folders(Path(path))
                handle = os.open(path, os.O_RDONLY)
        if remote:
            yield
            return
        try:
            with suppress(OSError):  # Some network disks have no lock either.
                fcntl.flock(handle, fcntl.LOCK_EX)
            yield
        finally:
            os.close(handle)

    def locate(self) -> tuple[Any, str]:
        """The fsspec file system, or None for the disk, and the path in it."""
        if "://" not in self.url:
            return None, os.path.expanduser(self.url)
        from fsspec import url_to_fs

        try:
            # Looked up on each use, because fsspec keeps an instance for each process: S3's does not survive a fork.
            if self.url.startswith(("s3://", "s3a://")):
                from whowrote.storage.bucket import Bucket

                return Bucket(use_listings_cache=False), Bucket._strip_protocol(self.url)
            files, path = url_to_fs(self.url, use_listings_cache=False)
        except (ImportError, ValueError) as error:
            raise StorageError(
                "WHOWROTE_REGISTRY_URL names a kind of storage that is unknown or not installed. "
                "For S3, install whowrote[s3]."
            ) from error
        return None if getattr(files, "local_file", False) else files, path


def full_disk(error: BaseException) -> StorageFullError | None:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return StorageFullError(f"The disk has no room ({os.strerror(error.errno)}). Free some space and try again.")
    return None


@contextmanager
def _reporting(action: str) -> Iterator[None]:
    try:
        yield
    except WhowroteError:
        raise
    except Exception as error:  # Each fsspec back end has exceptions of its own.
        if action == "read" and isinstance(error, FileNotFoundError | NotADirectoryError | IsADirectoryError):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT)) from None
        # Without the error's message, which could hold an address with its password.
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else type(error).__name__
        raise full_disk(error) or StorageError(
            f"The storage for models and jobs could not be {action} ({cause}). "
            "Check WHOWROTE_REGISTRY_URL, or else WHOWROTE_HOME."
        ) from error


@contextmanager
def _warning() -> Iterator[None]:
    try:
        with _reporting("cleared of unfinished uploads"):
            yield
    except StorageError as error:
        log.warning("%s", error)


def _remove_tree(path: str) -> None:
    """Other processes may remove files first, which is no failure, or add some, which takes another pass."""
    errors: list[BaseException] = []
    for _ in range(_REMOVAL_PASSES):
        errors.clear()
        shutil.rmtree(path, onerror=lambda _call, _path, raised: errors.append(raised[1]))
        if not (failures := [error for error in errors if not isinstance(error, FileNotFoundError)]):
            return
    raise failures[0]


@contextmanager
def _uploading(remote: Any, path: str) -> Iterator[IO[bytes]]:
    file = remote.open(path, "wb", autocommit=False)
    try:
        with file:
            yield file
    except BaseException:
        file.discard()
        raise
    file.commit()


def _make_private_folders(path: Path) -> None:
    """`mkdir` gives its mode only to the last of the folders that it makes."""
    for folder in reversed([*takewhile(lambda each: not each.is_dir(), (path, *path.parents))]):
        folder.mkdir(0o700, exist_ok=True)


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    _make_private_folders(path.parent)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
