"""One version as a zip file, which holds `NAME/VERSION/manifest.json` and `NAME/VERSION/arrays.safetensors`."""

import io
import os
import zipfile
import zlib
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import IO

from whowrote.errors import DamagedModelError, InvalidInputError, LimitError
from whowrote.storage.model_files import ARRAYS, MANIFEST, ModelFiles
from whowrote.storage.model_folder import NAME, VERSION

_MANIFEST_BYTES = 32 * 2**20
_INDEX_BYTES = 2**16
_SMALL_BYTES, _EXPANSION = 2**20, 100
_NOT_A_MODEL = "The file is not a model that whowrote exported"


def write_archive(files: ModelFiles) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in ((MANIFEST, files.manifest_bytes), (ARRAYS, files.array_bytes)):
            entry = zipfile.ZipInfo(f"{files.name}/{files.version}/{name}")
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content)
    return buffer.getvalue()


def read_archive(file: IO[bytes], name: str | None, max_bytes: int, check: Callable[[ModelFiles], None]) -> ModelFiles:
    """The version in a zip file, under `name` or else the name that it was exported with.

    Checksums are verified here. `check` knows what the arrays mean, and raises `DamagedModelError`.
    """
    try:
        _refuse_long_index(file)
        with zipfile.ZipFile(file) as archive:
            manifest, arrays = _only(archive, MANIFEST), _only(archive, ARRAYS)
            contents = _read(archive, manifest, min(max_bytes, _MANIFEST_BYTES)), _read(archive, arrays, max_bytes)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError) as error:
        raise InvalidInputError(f"{_NOT_A_MODEL}: it is no zip file, or is cut short, damaged or encrypted.") from error
    folder = PurePosixPath(manifest.filename).parent
    version = folder.name if VERSION.fullmatch(folder.name) else None
    name = name or (folder.parent.name if version else "")
    if not NAME.fullmatch(name):
        raise InvalidInputError("The file does not say what the model is called. Give it a name.", "name")
    try:
        files = ModelFiles.checked(name, version, *contents)
        check(files)
    except DamagedModelError as error:
        raise InvalidInputError(f"{error} Nothing was imported.") from error
    return files


def _refuse_long_index(file: IO[bytes]) -> None:
    """zipfile builds every entry of the index before any can be looked at."""
    file.seek(max(file.seek(0, os.SEEK_END) - 2**17, 0))
    tail = file.read()
    if (end := tail.rfind(b"PK\x05\x06")) >= 0:
        has_wide_index = tail[:end][-20:].startswith(b"PK\x06\x07")
        size = tail[:end][-36:-28] if has_wide_index else tail[end + 12 : end + 16]
        if int.from_bytes(size, "little") > _INDEX_BYTES:
            raise InvalidInputError(f"{_NOT_A_MODEL}: it holds far too many files.")


def _only(archive: zipfile.ZipFile, name: str) -> zipfile.ZipInfo:
    entries = [entry for entry in archive.infolist() if PurePosixPath(entry.filename).name == name]
    if len(entries) != 1:
        raise InvalidInputError(f"{_NOT_A_MODEL}: it must hold one {name}, and holds {len(entries)}.")
    if (path := PurePosixPath(entries[0].filename)).is_absolute() or ".." in path.parts:
        raise InvalidInputError(f"{_NOT_A_MODEL}: a path in it leads out of the archive.")
    return entries[0]


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, max_bytes: int) -> bytes:
    # Only for these methods does zipfile stop unpacking at the size that is asked for.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InvalidInputError(f"{_NOT_A_MODEL}: it is compressed by another method than deflate.")
    if entry.file_size > max_bytes:
        raise LimitError(f"A file in the archive unpacks to {entry.file_size:,} bytes, and the limit is {max_bytes:,}.")
    size = archive.fp.seek(0, os.SEEK_END) if archive.fp else 0
    if entry.file_size > _SMALL_BYTES + _EXPANSION * size:
        raise LimitError(f"The archive unpacks to over {_EXPANSION} times its size, which no model does.")
    with archive.open(entry) as member:
        return member.read(entry.file_size)
