"""A classifier as named arrays and back, and whether the arrays of one from elsewhere fit each other."""

import zlib
from dataclasses import fields, is_dataclass
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from safetensors import SafetensorError

from whowrote.arrays import Array
from whowrote.features.extractor import Extractor
from whowrote.features.family import NameList
from whowrote.learning.calibration.by_length import BENDS, Calibration
from whowrote.learning.card import Card
from whowrote.learning.domain import Domain
from whowrote.learning.learners.delta import CosineDeltaScorer, DeltaScorer
from whowrote.learning.learners.linear import LinearScorer, MeasuredLinearScorer
from whowrote.learning.learners.scorer import Columns
from whowrote.learning.learners.trees.ensemble import Trees, TreeScorer
from whowrote.learning.model import Classifier, GenreEffect, Model
from whowrote.learning.recipe import Recipe
from whowrote.storage.model_files import Behaviour, ModelFiles, damaged
from whowrote.text.passage import Texture
from whowrote.text.text import Text

_SCORERS = {
    "svm": LinearScorer,
    "c45": TreeScorer,
    "forest": TreeScorer,
    "ladtree": TreeScorer,
    "delta": DeltaScorer,
    "cosine_delta": CosineDeltaScorer,
}
# Real vocabularies shrink to about a third.
_NAME_BYTES, _NAME_EXPANSION = 2**22, 30
_extractors: WeakValueDictionary[str, Extractor] = WeakValueDictionary()


def files_of(name: str, model: Model) -> ModelFiles:
    arrays = pack(model.domain, "domain") | _pack_classifier(model.classifier, "classifier")
    if effect := model.genre_effect:
        arrays |= _pack_classifier(effect.detector, "genre") | {"genre.sharpness": effect.sharpness}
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
            name=files.name,
            version=files.version,
        )
    except (SafetensorError, zlib.error, LookupError, TypeError, ValueError) as error:
        raise damaged(files.name, files.version, "its arrays are not those that its recipe needs") from error


def pack_names(extractor: Extractor) -> dict[str, Array]:
    return {
        f"names.{index}": np.frombuffer(zlib.compress(block.names.lines.encode(), 9), np.uint8)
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


def _pack_classifier(classifier: Classifier, role: str) -> dict[str, Array]:
    return pack(classifier.scorer, f"{role}.scorer") | pack(classifier.calibration, f"{role}.calibration")


def _classifier(arrays: dict[str, Array], role: str, recipe: Recipe, learner: str, votes: bool) -> Classifier:
    kind = MeasuredLinearScorer if learner == "svm" and recipe.features.has_measures else _SCORERS[learner]
    scorer = unpack(kind, arrays, f"{role}.scorer")
    return Classifier(scorer, unpack(Calibration, arrays, f"{role}.calibration"), votes)


def _genre_effect(arrays: dict[str, Array], recipe: Recipe) -> GenreEffect | None:
    if recipe.genre is None:
        return None
    return GenreEffect(
        _classifier(arrays, "genre", recipe, "svm", votes=False), arrays["genre.sharpness"], recipe.genre.transfer
    )


def extractor_of(files: ModelFiles, arrays: dict[str, Array]) -> Extractor:
    behaviour = files.manifest.behaviour
    spec = behaviour.recipe.features
    packed = [arrays[f"names.{index}"].tobytes() for index in range(len(spec.families))]
    room, names = _NAME_BYTES + _NAME_EXPANSION * sum(map(len, packed)), []
    for each in packed:
        lines = zlib.decompressobj().decompress(each, room)
        if (room := room - len(lines)) <= 0:
            raise damaged(files.name, files.version, "its vocabulary unpacks to far more than a real one")
        names.append(NameList(lines.decode()))
    extractor = Extractor.from_names(spec, names)
    if extractor.fingerprint != behaviour.extractor:
        raise damaged(files.name, files.version, "this release would count its features differently")
    _extractors.setdefault(behaviour.extractor, extractor)
    return extractor


_PROBE = "We walked to the station, and it was late when the last of the trains came in. " * 2


class _MisfitError(Exception):
    pass


def check_shapes(model: Model) -> None:
    try:
        with np.errstate(all="ignore"):
            _check_parts(model)
            _try_out(model)
    except _MisfitError as error:
        raise damaged(model.name, model.version, f"its {error} do not fit the rest of it") from None
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise damaged(model.name, model.version, "its arrays do not fit each other") from error


def _check_parts(model: Model) -> None:
    labels, features = set(model.labels), len(model.extractor)
    _require(len(labels) == len(model.labels) > 0 and labels >= model.card.top_features.keys(), "labels")
    _check_classifier(model.classifier, features, len(labels) + model.open_set)
    if effect := model.genre_effect:
        _check_classifier(effect.detector, features, 2)
        _numbers("genre exponents", (2,), effect.sharpness)
    steps = len(model.domain.words)
    _numbers("domain limits", (max(steps, 1),), model.domain.words)
    _numbers("domain limits", (steps, len(Texture._fields)), model.domain.ceilings)


def _try_out(model: Model) -> None:
    evidence, probabilities = model.classify(model.extractor.extract(Text(_PROBE)))
    _numbers("scores", (len(model.labels) + model.open_set,), evidence.scores, probabilities)
    _require(np.isfinite(evidence.terms(0).contributions).all(), "scores")


def _check_classifier(classifier: Classifier, features: int, classes: int) -> None:
    calibration, scorer = classifier.calibration, classifier.scorer
    knots = max(len(calibration.log_words), 1)
    _numbers("calibration arrays", (knots,), calibration.log_words)
    _numbers("calibration arrays", (knots, classes), calibration.slopes, calibration.offsets)
    _numbers("calibration arrays", (knots, len(BENDS)), calibration.curves)
    _numbers("priors", (classes,), calibration.priors)
    _require((np.diff(calibration.log_words) > 0).all() and (calibration.priors > 0).all(), "calibration arrays")
    if isinstance(scorer, MeasuredLinearScorer | DeltaScorer):
        columns = _check_columns(scorer.columns, features)
        _numbers("z-score arrays", (columns,), scorer.standardiser.means, scorer.standardiser.precisions)
        _numbers("weights", (classes, columns), scorer.centroids if isinstance(scorer, DeltaScorer) else scorer.weights)
    if isinstance(scorer, MeasuredLinearScorer):
        scorer = scorer.linear
    if isinstance(scorer, LinearScorer):
        fitted = 1 if classes == 2 and len(scorer.intercepts) == 1 else classes
        _numbers("weights", (features,), scorer.rarity, scorer.steps)
        _numbers("weights", (features, fitted), scorer.levels, kinds="i")
        _numbers("intercepts", (fitted,), scorer.intercepts)
    if isinstance(scorer, TreeScorer):
        _check_trees(scorer.trees, _check_columns(scorer.columns, features), classes)


def _check_columns(columns: Columns, features: int) -> int:
    _indices("columns", columns.features, features)
    _numbers("columns", columns.features.shape, columns.is_count, kinds="b")
    return len(columns.features)


def _check_trees(trees: Trees, columns: int, classes: int) -> None:
    splits, leaves = len(trees.split_columns), len(trees.leaf_sizes)
    roots = leaves - splits
    _require(roots > 0 and trees.shape.tolist() == [roots, classes], "trees")
    _indices("trees", trees.split_columns, columns)
    _indices("trees", trees.leaf_sizes, classes + 1)
    _indices("trees", trees.leaf_classes, classes)
    _numbers("trees", (1,), trees.smoothing)
    _numbers("trees", (splits,), trees.split_thresholds)
    _numbers("trees", (int(trees.leaf_sizes.sum()),), trees.leaf_classes, trees.leaf_amounts)
    _numbers("trees", (leaves if len(trees.leaf_weights) else 0,), trees.leaf_weights)
    _numbers("trees", ((splits + leaves + 7) // 8,), trees.split_bits, kinds="u")
    # A split that came after its own children would be walked for ever.
    nodes = np.flatnonzero(np.unpackbits(trees.split_bits, count=splits + leaves))
    _require(len(nodes) == splits and (nodes < roots + 2 * np.arange(splits)).all(), "trees")
    if not len(trees.leaf_weights):
        totals = np.bincount(np.arange(leaves).repeat(trees.leaf_sizes), trees.leaf_amounts, leaves)
        _require((trees.leaf_amounts >= 0).all() and (totals + trees.smoothing > 0).all(), "trees")


def _numbers(part: str, shape: tuple[int, ...], *arrays: Array, kinds: str = "fiu") -> None:
    _require(all(a.shape == shape and a.dtype.kind in kinds and np.isfinite(a).all() for a in arrays), part)


def _indices(part: str, array: Array, end: int) -> None:
    _numbers(part, (array.size,), array, kinds="iu")
    _require(((array >= 0) & (array < end)).all(), part)


def _require(holds: bool | np.bool_, part: str) -> None:
    if not holds:
        raise _MisfitError(part)
