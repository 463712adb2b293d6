"""What the results of earlier releases held, and the registry as those releases saw it.

After a release, add it here and to `RELEASED_VERSIONS`, with some of its evidence as fixtures.
"""

import re
from dataclasses import dataclass, replace
from typing import Any

from whowrote.analysis.kinds import AnyModel
from whowrote.analysis.names import language_name, language_names
from whowrote.analysis.question import Kind
from whowrote.analysis.registry import Registry
from whowrote.evidence.audit_trail import note_model
from whowrote.storage.model_files import Manifest
from whowrote.storage.model_folder import DEFAULT
from whowrote.storage.registry import RELEASED_VERSIONS, ReplacedModelError

# An object's fields, each with those of its value or its items. None keeps a value whole, and "*" is any key.
Shape = dict[str, "Shape | None"]


@dataclass(frozen=True)
class Release:
    """It lists the fields that there were, so a field that is added later needs no entry."""

    version: str
    attribution_calibration: str
    parameters: dict[Kind, Shape]
    results: dict[Kind, Shape]


def _shape(names: str = "", **inner: Shape) -> Shape:
    return {**dict.fromkeys(names.split()), **inner}


_FEATURE = _shape("family feature value weight contribution spans distance notes")
_PREDICTION = _shape(
    "status reason detail label probabilities none_probability score base rest path distance model",
    features=_FEATURE,
    votes=_shape("spans label score base rest", features=_FEATURE),
)
_ATTRIBUTION = _PREDICTION | _shape(
    "id language copied warnings",
    also_known=_shape("candidate index share"),
    windows=_shape("span label probabilities none_probability"),
    validation=_shape("method known_words known_accuracy trials reliability"),
)
FIRST_RELEASE = Release(
    version="0.1.0",
    attribution_calibration="a9e29b0c5ff72ed9d20b26c1a4441d5c831031690badceba435bce857e029c54",
    parameters={
        "profile": _shape("top_features traits language register method models priors"),
        "attribution": _shape("top_features open_set recipe window_words"),
        "verification": _shape("top_features model"),
    },
    results={
        "profile": _shape("language register words text_sha256", predictions={"*": _PREDICTION}),
        "attribution": _shape(results=_ATTRIBUTION),
        "verification": _shape(
            "status reason detail log10_lr verbal bounded propositions population known_words questioned_words score "
            "base rest copied warnings model",
            methods=_shape("method description value weight contribution"),
            features=_FEATURE,
            passages=_shape("span contribution"),
            validation=_shape(
                "cllr cllr_min equal_error_rate auc same_author_trials different_author_trials method authors "
                "answered log10_lr_bound tippett by_amount"
            ),
        ),
    },
)
RELEASES = {release.version: release for release in [FIRST_RELEASE]}


def release_of_profile(profile: dict[str, Any]) -> Release | None:
    """A plain profile does not name its release, so its fields must tell."""
    return None if profile.keys() & {"genre", "machine_written"} else FIRST_RELEASE


def within(shape: Shape | None, value: Any) -> Any:
    """`value` without the fields that `shape` lacks."""
    if shape is not None and isinstance(value, list):
        return [within(shape, item) for item in value]
    if shape is None or not isinstance(value, dict):
        return value
    return {key: within(shape.get(key, shape.get("*")), item) for key, item in value.items() if {key, "*"} & {*shape}}


def in_present_words(said: Any) -> Any:
    """A saved detail or list of warnings. Release 0.1.0 gave languages by their codes, and named a field."""
    if isinstance(said, list):
        return [*map(in_present_words, said)]
    if not isinstance(said, str):
        return said
    said = re.sub("'([a-z]{2,3})'", lambda code: language_name(code[1]), said)
    said = re.sub(
        "(?<=, and only )[a-z, ]{2,200}(?= can be read)", lambda codes: language_names(codes[0].split(", ")), said
    )
    return said.replace(" (see `copied`)", "")


class ReleasedRegistry(Registry):
    """For reading models only. A bundled name means that release's version, even if it is now under a user's name."""

    def __init__(self, registry: Registry, release: Release) -> None:
        self._registry, self._versions = registry, RELEASED_VERSIONS[release.version]
        self.bundled_names = frozenset(self._versions)

    def get_any(self, reference: str) -> AnyModel:
        name, _, tag = reference.partition("@")
        if name in self._versions and tag in ("", DEFAULT, self._versions[name]):
            version = self._versions[name]
            model = self._registry.get_any(f"{self._holder(name, version)}@{version}")
        else:
            model = self._registry.get_any(reference)
        note_model(model.name, model.version)
        return model if model.name == name else replace(model, name=name)

    def manifest(self, name: str, version: str) -> Manifest:
        return self._registry.manifest(self._holder(name, version), version)

    def _holder(self, name: str, version: str) -> str:
        """A version is a hash of all that decides its answers, so a copy under any name will do."""
        try:
            self._registry.manifest(name, version)
        except ReplacedModelError:
            copies = (other for other in self._registry.names() if version in self._registry.versions(other))
            if (copy := next(copies, None)) is None:
                raise
            return copy
        return name
