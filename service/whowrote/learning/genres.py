"""How a model that learnt from many genres adapts to the genre of a text."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import islice
from operator import itemgetter
from typing import Any, cast

from whowrote.features.extractor import Extractor
from whowrote.learning.calibration.by_length import Calibration, Mixture
from whowrote.learning.classifier import Classifier
from whowrote.text.text import Text

# Stands for genres that were left out of training.
UNSEEN = "unseen"
# The start of a long text shows its genre.
_MOST_SEGMENTS = 3
# A genre that is less probable than this is not worth the time of its calibration.
_LEAST_SHARE = 0.03

# By genre, the probability that a text is of it, likeliest first. `UNSEEN` is among them.
GenreShares = Mapping[str, float]


@dataclass(frozen=True)
class GenreDetector:
    """An open-set classifier of genres, on a small vocabulary of its own."""

    genres: list[str]
    extractor: Extractor
    classifier: Classifier

    @cached_property
    def digest(self) -> str:
        """Models that hold copies of one detector need to ask it only once."""
        digest = hashlib.sha256(f"{self.extractor.fingerprint}{self.genres}".encode())
        for part in (self.classifier.scorer, self.classifier.calibration):
            for field in fields(cast(Any, part)):
                digest.update(getattr(part, field.name).tobytes())
        return digest.hexdigest()

    def shares(self, text: Text) -> GenreShares:
        spec = self.extractor.spec
        counts = self.extractor.count(islice(spec.read(text).segments(spec.segment_words), _MOST_SEGMENTS))
        pairs = zip([*self.genres, UNSEEN], self.classifier.classify(counts)[1].tolist(), strict=True)
        likeliest, *others = sorted(pairs, key=itemgetter(1), reverse=True)
        return dict([likeliest] + [pair for pair in others if pair[1] >= _LEAST_SHARE])


@dataclass(frozen=True)
class GenreAdaptation:
    """A calibration of the general scorer for each genre that had labels, and whole classifiers for a few."""

    detector: GenreDetector
    declined: Sequence[str]
    calibrations: Mapping[str, Calibration]
    classifiers: Mapping[str, Classifier]

    def declined_genre(self, shares: GenreShares) -> str | None:
        declined = [genre for genre in shares if genre in self.declined]
        return declined[0] if declined and 2 * sum(shares[genre] for genre in declined) > sum(shares.values()) else None

    def adapt(self, general: Classifier, shares: GenreShares) -> tuple[Classifier | Mixture, str]:
        """A genre's own classifier or the calibration to use, and the genre whose validation applies most.

        `P(label | scores) = sum over genres of P(genre | text) * P(label | scores, genre)`.
        """
        if (likeliest := next(iter(shares))) in self.classifiers and shares[likeliest] > 0.5:
            return self.classifiers[likeliest], likeliest
        validated, silent = {UNSEEN: 0.0}, 0.0
        for genre, share in shares.items():
            if genre in self.declined:
                silent += share
            elif genre in self.calibrations:
                validated[genre] = share
            else:
                validated[UNSEEN] += share
        usual = general.calibration
        parts = [
            (float(share), self.calibrations.get(genre, usual).table) for genre, share in validated.items() if share
        ]
        return Mixture(parts, silent, silent * usual.priors), max(validated, key=validated.__getitem__)

    def check(self, features: int, classes: int) -> None:
        self.detector.classifier.check(len(self.detector.extractor), len(self.detector.genres) + 1)
        for calibration in self.calibrations.values():
            calibration.check(classes)
        for classifier in self.classifiers.values():
            classifier.check(features, classes)
