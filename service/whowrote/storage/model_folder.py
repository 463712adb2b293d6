"""The files of one name: `VERSION/` holds a version, and `aliases/ALIAS` lists what it names, then what it named.

Each step replaces one file, and a version exists once its manifest does. So a writer may die at any point.
Where writers cannot take turns, `point` and `remove_version` each look for the other's change after making their own.
"""

import re
from contextlib import suppress
from dataclasses import dataclass

from whowrote.errors import ConflictError, DamagedModelError, ModelNotFoundError, StorageFullError
from whowrote.storage.folder import Folder
from whowrote.storage.model_files import ARRAYS, MANIFEST, VERSION_LENGTH, ModelFiles, damaged

DEFAULT = "default"
NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,79}")
VERSION = re.compile(rf"[0-9a-f]{{{VERSION_LENGTH}}}")
_ALIASES = "aliases"
_REMEMBERED_VERSIONS = 100


@dataclass(frozen=True)
class ModelFolder:
    """Callers check that names, aliases and versions have their form."""

    root: Folder
    name: str

    @property
    def _folder(self) -> Folder:
        return self.root / self.name

    def versions(self) -> list[str]:
        return [version for version in self._folder.names() if self.has(version)]

    def has(self, version: str) -> bool:
        return bool(VERSION.fullmatch(version)) and self._folder.has(f"{version}/{MANIFEST}")

    def aliases(self) -> dict[str, str]:
        names = filter(NAME.fullmatch, (self._folder / _ALIASES).names())
        return {alias: history[0] for alias in names if (history := self.history(alias))}

    def history(self, alias: str) -> list[str]:
        """Newest first. Empty if there is no such alias, or it is unreadable: an older version must not stand in."""
        try:
            lines = self._folder.read(f"{_ALIASES}/{alias}").decode("ascii", "replace").split()
        except FileNotFoundError:
            return []
        return list(filter(VERSION.fullmatch, lines)) if lines and VERSION.fullmatch(lines[0]) else []

    def resolve(self, tag: str) -> str:
        if VERSION.fullmatch(tag):
            return tag
        if history := self.history(tag):
            return history[0]
        if not (versions := self.versions()):
            raise ModelNotFoundError(f"There is no model {self.name}.")
        raise ModelNotFoundError(
            f"{self.name} has no {'default version' if tag == DEFAULT else f'alias {tag}'}. Ask for "
            f"{self.name}@VERSION, or set it with `whowrote models alias {self.name}@VERSION {tag}`. "
            f"Its versions: {', '.join(versions)}."
        )

    def manifest_bytes(self, version: str) -> bytes:
        try:
            return self._folder.read(f"{version}/{MANIFEST}")
        except FileNotFoundError:
            raise self._missing(version) from None

    def read(self, version: str) -> ModelFiles:
        manifest = self.manifest_bytes(version)
        try:
            return ModelFiles.checked(self.name, version, manifest, self._folder.read(f"{version}/{ARRAYS}"))
        except FileNotFoundError:
            if self.has(version):
                raise damaged(self.name, version, "its arrays are missing") from None
            raise self._missing(version) from None

    def write(self, files: ModelFiles) -> None:
        """A whole version is left as it is. A damaged or half-written one is replaced."""
        self._folder.sweep()
        with suppress(ModelNotFoundError, DamagedModelError):
            self.read(files.version)
            return
        folder = self._folder / files.version
        try:
            folder.write(ARRAYS, files.array_bytes)
            if folder.read(ARRAYS) != files.array_bytes:
                raise damaged(self.name, files.version, "the storage gave back other arrays than it was given")
            folder.write(MANIFEST, files.manifest_bytes)
        except FileNotFoundError:
            raise ConflictError(f"{self.name}@{files.version} was deleted while it was being saved.") from None
        except StorageFullError:
            if not self.has(files.version):
                self._folder.remove(files.version)
            raise

    def point(self, alias: str, version: str) -> None:
        history = self.history(alias)
        if history[:1] != [version]:
            self._rewrite(alias, [version, *history], history)

    def roll_back(self, alias: str) -> str:
        current, history = self.resolve(alias), self.history(alias)
        for index, version in enumerate(history):
            if version != current and self.has(version):
                self.read(version)
                self._rewrite(alias, history[index:], history)
                return version
        raise ConflictError(f"{self.name}@{alias} has no earlier version to go back to.")

    def remove_alias(self, alias: str) -> None:
        if not self._folder.has(f"{_ALIASES}/{alias}"):
            raise self._missing(alias)
        self._folder.remove(f"{_ALIASES}/{alias}")

    def remove_version(self, version: str) -> None:
        if not self._folder.has(version):
            raise self._missing(version)
        self._refuse_if_named(version)
        with suppress(ModelNotFoundError):
            manifest = self.manifest_bytes(version)
            self._folder.remove(f"{version}/{MANIFEST}")
            try:
                self._refuse_if_named(version)
            except ConflictError:
                self._folder.write(f"{version}/{MANIFEST}", manifest)
                raise
        self._folder.remove(version)

    def remove_all(self) -> None:
        self._folder.remove(_ALIASES)
        for version in self.versions():
            self._folder.remove(f"{version}/{MANIFEST}")
        self.root.remove(self.name)

    def _rewrite(self, alias: str, history: list[str], before: list[str]) -> None:
        self._write_history(alias, history)
        if not self.has(history[0]):
            self._write_history(alias, before)
            raise self._missing(history[0])

    def _write_history(self, alias: str, history: list[str]) -> None:
        if history:
            lines = "".join(f"{version}\n" for version in history[:_REMEMBERED_VERSIONS])
            self._folder.write(f"{_ALIASES}/{alias}", lines.encode())
        else:
            self._folder.remove(f"{_ALIASES}/{alias}")

    def _refuse_if_named(self, version: str) -> None:
        if names := [f"{self.name}@{alias}" for alias, named in self.aliases().items() if named == version]:
            raise ConflictError(
                f"{self.name}@{version} is in use as {', '.join(names)}. First move or delete each alias."
            )

    def _missing(self, tag: str) -> ModelNotFoundError:
        return ModelNotFoundError(f"There is no model {self.name}@{tag}.")
