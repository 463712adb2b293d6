"""Whether the arrays of a `Model` from elsewhere fit each other. Checksums only show that they are as they were."""

import numpy as np

from whowrote.arrays import Array
from whowrote.learning.calibration import BENDS
from whowrote.learning.classifier import Classifier
from whowrote.learning.delta import DeltaScorer
from whowrote.learning.linear import LinearScorer
from whowrote.learning.measured import MeasuredLinearScorer
from whowrote.learning.model import Model
from whowrote.learning.table import Columns
from whowrote.learning.tree_scorer import TreeScorer
from whowrote.learning.trees.ensemble import Trees
from whowrote.storage.model_files import damaged
from whowrote.text.document import Text
from whowrote.text.texture import Texture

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
