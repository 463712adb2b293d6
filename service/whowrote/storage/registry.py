"""The read-only bundled models and the user's own, under one set of names."""

import copy
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Generic, NamedTuple, Self, TypeVar

from cachetools import LRUCache, TTLCache

from whowrote.errors import ConflictError, InvalidInputError, KeyNeededError, ModelNotFoundError
from whowrote.storage.folder import Folder
from whowrote.storage.model_files import Manifest, ModelFiles, read_manifest
from whowrote.storage.model_folder import DEFAULT, NAME, VERSION, ModelFolder

_ALIAS_SECONDS = 1
_USER_MODELS_IN_MEMORY = 32
_FORM = "up to 80 lower-case letters, digits, '-' and '_', and starts with a letter or a digit"
_Result = TypeVar("_Result")
_Model = TypeVar("_Model")

# What each earlier release bundled, oldest first. It tells a version that was replaced from one that never was.
RELEASED_VERSIONS = {
    "0.1.0": {
        "age-en-modern-rd": "734b40203546",
        "age-en-modern-svm": "3664c66d728b",
        "age-en-modern-tree": "480d55e17902",
        "author-en-literary-rd": "7e493dbb1d52",
        "author-en-literary-svm": "60ff1a189b64",
        "author-en-literary-tree": "b6a0caac4c83",
        "author-es-literary-rd": "35fc983d1510",
        "author-es-literary-svm": "e6e6507dfb37",
        "author-es-literary-tree": "538e4a4911f6",
        "gender-en-literary-rd": "c4c6c70d92f3",
        "gender-en-literary-svm": "fc63db4993fc",
        "gender-en-literary-tree": "746d92a7ef10",
        "gender-en-modern-rd": "8142da15378d",
        "gender-en-modern-svm": "25ebae39ee18",
        "gender-en-modern-tree": "7da98da501ea",
        "gender-es-modern-rd": "299b3a2a73cb",
        "gender-es-modern-svm": "a87a01a00069",
        "gender-es-modern-tree": "a2c8d63f1fe6",
        "nationality-en-literary-rd": "6a59533c6b55",
        "nationality-en-literary-svm": "584c0d67ead5",
        "nationality-en-literary-tree": "365e1c909a69",
        "nationality-en-modern-rd": "3e02e1f4836a",
        "nationality-en-modern-svm": "0e513af68431",
        "nationality-en-modern-tree": "3cde279056f1",
        "nationality-es-literary-rd": "be322f46ebdc",
        "nationality-es-literary-svm": "08fea64435e2",
        "nationality-es-literary-tree": "d26d648126b2",
        "nationality-es-modern-rd": "1742890ca73e",
        "nationality-es-modern-svm": "68b6d44dcb7b",
        "nationality-es-modern-tree": "6bd21e1ead1c",
        "register-en": "44a7241a0c26",
        "register-es": "027940403c86",
        "verifier-en-modern": "add891e4e8fa",
    },
}
_LAST_RELEASE = {pair: release for release, versions in RELEASED_VERSIONS.items() for pair in versions.items()}


class ReplacedModelError(ModelNotFoundError):
    """A version that an earlier release bundled, and this one does not."""

    def __init__(self, message: str, field: str | None = None, *, name: str = "", version: str = "") -> None:
        super().__init__(message, field)
        self.name, self.version = name, version


class _Found(NamedTuple):
    """With the manifest, because a version that was deleted and saved again may have another card."""

    name: str
    version: str
    manifest_bytes: bytes


def bundled_folder() -> Path:
    """Inside the package when it was installed from a wheel, and `models/registry` in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "bundled" if (package / "bundled").is_dir() else package.parents[1] / "models" / "registry"


class VersionStore(ABC, Generic[_Model]):
    """Making one does not touch the user's storage, so a server may do so before it forks."""

    def __init__(self, own: Path | Folder, bundled: Path) -> None:
        self._own = own if isinstance(own, Folder) else Folder(str(own))
        self._bundled = Folder(str(bundled))
        shelves = (ModelFolder(self._bundled, name) for name in self._bundled.names() if NAME.fullmatch(name))
        self._bundled_aliases = {shelf.name: aliases for shelf in shelves if DEFAULT in (aliases := shelf.aliases())}
        self.bundled_names = frozenset(self._bundled_aliases)
        self._bundled_models: dict[str, _Model] = {}
        self._bundled_manifests: dict[tuple[str, str], Manifest] = {}
        self._refusal: str | None = None
        self._lock, self._loading = threading.Lock(), threading.Lock()
        self._found: TTLCache[str, _Found] = TTLCache(4 * _USER_MODELS_IN_MEMORY, _ALIAS_SECONDS)
        self._loaded: LRUCache[_Found, _Model] = LRUCache(_USER_MODELS_IN_MEMORY)

    @abstractmethod
    def _load(self, files: ModelFiles) -> _Model:
        """The model that a version's files hold."""

    def bundled_only(self, refusal: str) -> Self:
        """A view that lists no model of the user's, and gives `refusal` for any other name, stored or not."""
        view = copy.copy(self)
        view._refusal = refusal
        return view

    def names(self) -> list[str]:
        own = [] if self._refusal else filter(NAME.fullmatch, self._own.names())
        return sorted(self.bundled_names.union(name for name in own if self.versions(name) or self.aliases(name)))

    def versions(self, name: str) -> list[str]:
        if name in self.bundled_names:
            return sorted(set(self._bundled_aliases[name].values()))
        return self._shelf(name).versions()

    def aliases(self, name: str) -> dict[str, str]:
        return dict(self._bundled_aliases.get(name) or self._shelf(name).aliases())

    def manifest(self, name: str, version: str) -> Manifest:
        if (manifest := self._bundled_manifests.get((name, version))) is None:
            _, manifest = read_manifest(name, version, self._find(f"{name}@{version}").manifest_bytes)
            if name in self.bundled_names:
                self._bundled_manifests[name, version] = manifest
        return manifest

    def get_any(self, reference: str) -> _Model:
        if (model := self._bundled_models.get(reference)) is not None:
            return model
        name, tag = self._parse(reference)
        if name not in self.bundled_names:
            return self._retrying(reference, lambda: self._get_own(reference))
        version = self._bundled_aliases[name].get(tag, tag)
        if version not in self.versions(name):
            raise ModelNotFoundError(f"There is no model {reference}.")
        pinned = f"{name}@{version}"
        model = self._bundled_models.get(pinned) or self._load(self._shelf(name).read(version))
        self._bundled_models[reference] = self._bundled_models[pinned] = model
        return model

    def files(self, reference: str) -> ModelFiles:
        """A version of any kind, freshly read and checked."""
        name, tag = self._parse(reference)
        shelf = self._shelf(name)
        return self._retrying(reference, lambda: shelf.read(shelf.resolve(tag)))

    def check_name(self, name: str) -> None:
        if not NAME.fullmatch(name):
            raise InvalidInputError(f"A model name is {_FORM}.", "name")
        if name in self.bundled_names:
            raise InvalidInputError(f"{name} is a bundled model. Choose another name.", "name")

    def store(self, files: ModelFiles, make_default: bool | None = None) -> None:
        """Add a version. With `make_default` None, it becomes the default only if the name has none."""
        self.check_name(files.name)
        with self._changing(files.name) as shelf:
            shelf.write(files)
            if make_default or (make_default is None and not shelf.history(DEFAULT)):
                shelf.point(DEFAULT, files.version)

    def set_alias(self, name: str, alias: str, version: str) -> None:
        with self._changing(name) as shelf:
            if not VERSION.fullmatch(version):
                raise InvalidInputError("A version is 12 hexadecimal digits, as the list of models shows.", "version")
            shelf.read(version)
            shelf.point(_checked_alias(alias), version)

    def roll_back(self, name: str, alias: str = DEFAULT) -> str:
        """Point an alias at the last version before its present one that is still stored, and return that."""
        with self._changing(name) as shelf:
            return shelf.roll_back(_checked_alias(alias))

    def delete(self, reference: str, everything: bool = False) -> None:
        """An alias, or a version that no alias names. A bare name needs `everything`."""
        name, tag = self._parse(reference)
        with self._changing(name) as shelf:
            if "@" in reference:
                (shelf.remove_version if VERSION.fullmatch(tag) else shelf.remove_alias)(tag)
            elif not self._own.has(name):
                raise ModelNotFoundError(f"There is no model {name}.")
            elif everything:
                shelf.remove_all()
            else:
                raise ConflictError(
                    f"This would delete every version of {name}. Confirm with ?all=true (--all on the command line), "
                    f"or name one as {name}@VERSION.",
                    "all",
                )

    def _parse(self, reference: str) -> tuple[str, str]:
        name, separator, tag = reference.partition("@")
        tag = tag if separator else DEFAULT
        if not (NAME.fullmatch(name) and NAME.fullmatch(tag)):
            raise ModelNotFoundError("A model reference is `name`, `name@alias` or `name@version`.")
        if self._refusal and name not in self.bundled_names:
            raise KeyNeededError(self._refusal)
        if (release := _LAST_RELEASE.get((name, tag))) and tag not in self.versions(name):
            raise ReplacedModelError(
                f"{reference} was bundled with whowrote {release}, and has been replaced. To keep using it, run "
                f"`whowrote models export {reference} old.zip` in that release, and `whowrote models import old.zip "
                f"--name NAME` in this one, with a name of your own.",
                name=name,
                version=tag,
            )
        return name, tag

    def _shelf(self, name: str) -> ModelFolder:
        self._parse(f"{name}@{DEFAULT}")
        return ModelFolder(self._bundled if name in self.bundled_names else self._own, name)

    @contextmanager
    def _changing(self, name: str) -> Iterator[ModelFolder]:
        shelf = self._shelf(name)
        if name in self.bundled_names:
            raise ConflictError(f"{name} is a bundled model, which cannot be changed.")
        try:
            with self._own.turn():
                yield shelf
        finally:
            with self._lock:
                self._found.clear()

    def _find(self, reference: str) -> _Found:
        name, tag = self._parse(reference)
        with self._lock:
            found = self._found.get(reference)
        if found is None:
            shelf = self._shelf(name)
            version = shelf.resolve(tag)
            found = _Found(name, version, shelf.manifest_bytes(version))
            with self._lock:
                self._found[reference] = found
        return found

    def _get_own(self, reference: str) -> _Model:
        found = self._find(reference)
        if model := self._in_memory(found):
            return model
        with self._loading:
            model = self._in_memory(found) or self._load(self._shelf(found.name).read(found.version))
            with self._lock:
                self._loaded[found] = model
        return model

    def _in_memory(self, found: _Found) -> _Model | None:
        with self._lock:
            return self._loaded.get(found)

    def _retrying(self, reference: str, read: Callable[[], _Result]) -> _Result:
        """Between reading an alias and its version, the alias may have moved and the version been deleted."""
        with suppress(ModelNotFoundError):
            return read()
        with self._lock:
            self._found.pop(reference, None)
        return read()


def _checked_alias(alias: str) -> str:
    if not NAME.fullmatch(alias):
        raise InvalidInputError(f"An alias is {_FORM}.", "alias")
    if VERSION.fullmatch(alias):
        raise InvalidInputError("An alias cannot look like a version (12 hexadecimal digits).", "alias")
    return alias
