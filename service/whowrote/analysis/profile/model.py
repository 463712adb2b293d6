"""A classifier as named arrays and back, and whether the arrays of one from elsewhere fit each other."""

import zlib
from dataclasses import fields, is_dataclass
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from pydantic import BaseModel
from safetensors import SafetensorError

from whowrote.arrays import Array
from whowrote.features.extractor import Extractor, FeatureSpec
from whowrote.features.family import NameList
from whowrote.learning.calibration.by_length import Calibration
from whowrote.learning.card import Card
from whowrote.learning.checks import MisfitError, require, require_numbers
from whowrote.learning.classifier import Classifier
from whowrote.learning.domain import Domain
from whowrote.learning.genres import GenreAdaptation, GenreDetector
from whowrote.learning.learners.kinds import LEARNERS
from whowrote.learning.learners.linear import LinearScorer
from whowrote.learning.model import GenreEffect, Model
from whowrote.learning.recipe import Recipe
from whowrote.storage.model_files import Behaviour, ModelFiles, damaged
from whowrote.text.text import Text

_TRIAL_TEXT = "We walked to the station, and it was late when the last of the trains came in. " * 2
# Real vocabularies shrink to about a third.
_NAME_BYTES, _NAME_EXPANSION = 2**22, 30
_extractors: WeakValueDictionary[str, Extractor] = WeakValueDictionary()


class _GenreContents(BaseModel):
    """Says what the arrays of a model's genres are. The detector is stored with it, so that its answers stay."""

    genres: list[str]
    features: FeatureSpec
    extractor: str
    calibrated: list[str]


def files_of(name: str, model: Model) -> ModelFiles:
    arrays = pack(model.domain, "domain") | _pack_classifier(model.classifier, "classifier")
    if effect := model.genre_effect:
        arrays |= _pack_classifier(effect.detector, "genre") | {"genre.sharpness": effect.sharpness}
    if model.adaptation:
        arrays |= _pack_adaptation(model.adaptation)
    if model.text_hashes is not None:
        arrays["text_hashes"] = np.append(len(model.text_hashes), model.text_hashes)
    arrays |= pack_names(model.extractor)
    behaviour = Behaviour(
        recipe=model.recipe,
        labels=model.labels,
        open_set=model.open_set,
        languages=model.languages,
        min_words=model.min_words,
        extractor=model.extractor.fingerprint,
    )
    return ModelFiles.pack(name, behaviour, model.card, arrays)


def model_of(files: ModelFiles, share_vocabulary: bool = True) -> Model:
    """Models with one vocabulary hold one copy of it, unless their own is to be checked."""
    behaviour, recipe = files.manifest.behaviour, files.manifest.behaviour.recipe
    assert isinstance(files.manifest.card, Card)
    try:
        arrays = files.arrays()
        extractor = _extractors.get(behaviour.extractor) if share_vocabulary else None
        return Model(
            recipe=recipe,
            labels=behaviour.labels,
            open_set=behaviour.open_set,
            languages=behaviour.languages,
            min_words=behaviour.min_words,
            extractor=extractor_of(files, arrays) if extractor is None else extractor,
            classifier=_classifier(arrays, "classifier", recipe, recipe.learner.kind, recipe.combine == "vote"),
            genre_effect=_genre_effect(arrays, recipe),
            domain=unpack(Domain, arrays, "domain"),
            card=files.manifest.card,
            adaptation=_adaptation(files, arrays, share_vocabulary),
            text_hashes=_text_hashes(arrays),
            name=files.name,
            version=files.version,
        )
    except (SafetensorError, zlib.error, LookupError, TypeError, ValueError) as error:
        raise damaged(files.name, files.version, "its arrays are not those that its recipe needs") from error


def check_model(files: ModelFiles) -> None:
    """Too slow for every load, so it is done once, on import: check every array, then score a text."""
    assert isinstance(files.manifest.card, Card)
    if not files.manifest.card.validation.scores:
        raise damaged(files.name, files.version, "its card has no scores")
    model = model_of(files, share_vocabulary=False)
    try:
        with np.errstate(all="ignore"):
            model.check()
            evidence, probabilities, *_ = model.classify(model.extractor.extract(Text(_TRIAL_TEXT)))
            require_numbers("scores", (len(model.labels) + model.open_set,), evidence.scores, probabilities)
            require("scores", np.isfinite(evidence.terms(0).contributions).all())
    except MisfitError as error:
        raise damaged(files.name, files.version, f"its {error} do not fit the rest of it") from None
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise damaged(files.name, files.version, "its arrays do not fit each other") from error


def pack_names(extractor: Extractor, key: str = "names") -> dict[str, Array]:
    return {
        f"{key}.{index}": np.frombuffer(zlib.compress(block.names.lines.encode(), 9), np.uint8)
        for index, block in enumerate(extractor.blocks)
    }


def pack(part: Any, key: str) -> dict[str, Array]:
    """The arrays of a dataclass, however nested, under dotted names."""
    if not is_dataclass(part):
        return {key: part}
    return {k: a for f in fields(part) for k, a in pack(getattr(part, f.name), f"{key}.{f.name}").items()}


def unpack(kind: Any, arrays: dict[str, Array], key: str) -> Any:
    if not is_dataclass(kind):
        return arrays[key]
    make: Any = kind
    return make(**{f.name: unpack(f.type, arrays, f"{key}.{f.name}") for f in fields(kind)})


def _text_hashes(arrays: dict[str, Array]) -> Array | None:
    """Their number comes first, since no other array would show that some were lost."""
    if (stored := arrays.get("text_hashes")) is None:
        return None
    if stored.dtype != np.int64 or stored.ndim != 1 or stored[0] != len(stored) - 1:
        raise ValueError("the hashes are not as many as stated")
    return stored[1:]


def _pack_classifier(classifier: Classifier, role: str) -> dict[str, Array]:
    return pack(classifier.scorer, f"{role}.scorer") | pack(classifier.calibration, f"{role}.calibration")


def _classifier(arrays: dict[str, Array], role: str, recipe: Recipe, learner: str, votes: bool) -> Classifier:
    kind = LEARNERS[learner].scorer_type(recipe.features.has_measures)
    scorer = unpack(kind, arrays, f"{role}.scorer")
    return Classifier(scorer, unpack(Calibration, arrays, f"{role}.calibration"), votes)


def _genre_effect(arrays: dict[str, Array], recipe: Recipe) -> GenreEffect | None:
    if recipe.genre is None:
        return None
    return GenreEffect(
        _classifier(arrays, "genre", recipe, "svm", votes=False), arrays["genre.sharpness"], recipe.genre.transfer
    )


def _pack_adaptation(adaptation: GenreAdaptation) -> dict[str, Array]:
    detector = adaptation.detector
    contents = _GenreContents(
        genres=detector.genres,
        features=detector.extractor.spec,
        extractor=detector.extractor.fingerprint,
        calibrated=[*adaptation.calibrations],
    )
    arrays: dict[str, Array] = {"genres": np.frombuffer(contents.model_dump_json().encode(), np.uint8)}
    arrays |= pack_names(detector.extractor, "detector.names") | _pack_classifier(detector.classifier, "detector")
    for genre, calibration in adaptation.calibrations.items():
        arrays |= pack(calibration, f"calibrations.{genre}")
    for genre, classifier in adaptation.classifiers.items():
        arrays |= _pack_classifier(classifier, f"classifiers.{genre}")
    return arrays


def _adaptation(files: ModelFiles, arrays: dict[str, Array], share_vocabulary: bool) -> GenreAdaptation | None:
    recipe = files.manifest.behaviour.recipe
    if recipe.genres is None:
        return None
    contents = _GenreContents.model_validate_json(arrays["genres"].tobytes())
    extractor = _extractors.get(contents.extractor) if share_vocabulary else None
    if extractor is None:
        extractor = _extractor(files, arrays, "detector.names", contents.features, contents.extractor)
    scorer = unpack(LinearScorer, arrays, "detector.scorer")
    detector = GenreDetector(
        contents.genres, extractor, Classifier(scorer, unpack(Calibration, arrays, "detector.calibration"))
    )
    return GenreAdaptation(
        detector,
        recipe.genres.declined,
        {genre: unpack(Calibration, arrays, f"calibrations.{genre}") for genre in contents.calibrated},
        {
            genre: _classifier(arrays, f"classifiers.{genre}", recipe, learner.kind, votes=False)
            for genre, learner in recipe.genres.own_learners.items()
        },
    )


def extractor_of(files: ModelFiles, arrays: dict[str, Array]) -> Extractor:
    behaviour = files.manifest.behaviour
    return _extractor(files, arrays, "names", behaviour.recipe.features, behaviour.extractor)


def _extractor(files: ModelFiles, arrays: dict[str, Array], key: str, spec: FeatureSpec, fingerprint: str) -> Extractor:
    packed = [arrays[f"{key}.{index}"].tobytes() for index in range(len(spec.families))]
    room, names = _NAME_BYTES + _NAME_EXPANSION * sum(map(len, packed)), []
    for each in packed:
        lines = zlib.decompressobj().decompress(each, room)
        if (room := room - len(lines)) <= 0:
            raise damaged(files.name, files.version, "its vocabulary unpacks to far more than a real one")
        names.append(NameList(lines.decode()))
    extractor = Extractor.from_names(spec, names)
    if extractor.fingerprint != fingerprint:
        raise damaged(files.name, files.version, "this release would count its features differently")
    _extractors.setdefault(fingerprint, extractor)
    return extractor
