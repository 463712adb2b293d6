"""A trained verifier, and its stored arrays."""

import zlib
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from safetensors import SafetensorError

from whowrote.analysis.profile.model import extractor_of, pack, pack_names, unpack
from whowrote.analysis.verification.background import Background, Space, TextFeatures
from whowrote.analysis.verification.calibration import (
    FORMALITY_MEASURES,
    GENERAL_MEASURES,
    LENGTH_TERMS,
    Calibrator,
    Limits,
)
from whowrote.analysis.verification.lambdag import END, Grammar, Mask
from whowrote.analysis.verification.weighing import CohortScorer, Weighing
from whowrote.arrays import Array
from whowrote.features.extractor import Extractor
from whowrote.learning.card import VerifierCard
from whowrote.learning.checks import MisfitError
from whowrote.learning.domain import Domain
from whowrote.learning.recipe import Recipe
from whowrote.storage.model_files import Behaviour, ModelFiles, damaged
from whowrote.text.passage import Passage, Texture

if TYPE_CHECKING:
    from whowrote.analysis.verification.style.scorer import StyleScorer

_TRIAL = Passage.of("We walked to the station, and it was late when the last of the trains came in.")
# No trained value comes near this, and an imported one beyond it could overflow.
_LARGEST = 1e6


@dataclass(frozen=True)
class Verifier:
    """The registry sets `name` and `version`."""

    recipe: Recipe
    languages: list[str]
    min_words: int
    extractor: Extractor
    scorer: "CohortScorer | StyleScorer"
    domain: Domain
    card: VerifierCard
    name: str = ""
    version: str = ""

    def read(self, passage: Passage) -> TextFeatures:
        grammar = self.scorer.background.grammar if isinstance(self.scorer, CohortScorer) else None
        return read(passage, self.extractor, grammar.mask if grammar else None)

    def weigh(self, known: TextFeatures, questioned: TextFeatures) -> Weighing:
        return self.scorer.weigh(self.extractor.spec, self.card, known, questioned)


def read(passage: Passage, extractor: Extractor, mask: Mask | None) -> TextFeatures:
    counts = extractor.count(passage.segments(extractor.spec.segment_words))
    return TextFeatures(
        counts, len(passage.tokens) - passage.words, mask.apply(passage) if mask else np.zeros(0, np.uint16)
    )


def files_of_verifier(name: str, verifier: Verifier) -> ModelFiles:
    if isinstance(verifier.scorer, CohortScorer):
        arrays = _pack_cohort_scorer(verifier.scorer)
    else:
        from whowrote.analysis.verification.style.storage import pack_scorer

        arrays = pack_scorer(verifier.scorer)
    arrays |= pack(verifier.domain, "domain")
    behaviour = Behaviour(
        recipe=verifier.recipe,
        labels=[],
        open_set=False,
        languages=verifier.languages,
        min_words=verifier.min_words,
        extractor=verifier.extractor.fingerprint,
    )
    return ModelFiles.pack(name, behaviour, verifier.card, arrays | pack_names(verifier.extractor))


def verifier_of(files: ModelFiles) -> Verifier:
    behaviour, card = files.manifest.behaviour, files.manifest.card
    assert isinstance(card, VerifierCard)
    try:
        arrays = files.arrays()
        (language,) = behaviour.languages
        verifier = Verifier(
            recipe=behaviour.recipe,
            languages=behaviour.languages,
            min_words=behaviour.min_words,
            extractor=extractor_of(files, arrays),
            scorer=_scorer(files, arrays, language),
            domain=unpack(Domain, arrays, "domain"),
            card=card,
            name=files.name,
            version=files.version,
        )
        is_sound = True
        if isinstance(scorer := verifier.scorer, CohortScorer):
            is_sound = _shapes_fit(verifier, scorer, arrays) and _values_fit(verifier, scorer)
    except (SafetensorError, zlib.error, LookupError, TypeError, ValueError) as error:
        raise damaged(files.name, files.version, "its arrays are not those that its recipe needs") from error
    if not is_sound:
        raise damaged(files.name, files.version, "its arrays do not fit each other")
    return verifier


def check_verifier(files: ModelFiles) -> None:
    """A measure of style has too many arrays to check on every load, so on import it is tried in each population."""
    verifier = verifier_of(files)
    if isinstance(scorer := verifier.scorer, CohortScorer):
        return
    try:
        verifier.domain.check()
        text, peaks = verifier.read(_TRIAL), [np.abs(each, dtype=float).max() for each in files.arrays().values()]
        with np.errstate(all="ignore"):
            found = [
                replace(verifier, scorer=each).weigh(text, text)
                for each in (scorer, *(replace(scorer, reference=own) for own in scorer.populations.values()))
            ]
        is_sound = np.max(peaks) < _LARGEST and np.isfinite([each.base + each.slopes.sum() for each in found]).all()
        is_sound &= all(
            0 <= own.calibrator.bound.item() == own.validation.log10_lr_bound <= 10
            for own in scorer.populations.values()
        )
    except (MisfitError, StopIteration, LookupError, TypeError, ValueError):
        is_sound = False
    if not is_sound:
        raise damaged(files.name, files.version, "its arrays do not fit each other")


def _pack_cohort_scorer(scorer: CohortScorer) -> dict[str, Array]:
    background = scorer.background
    # The keys are part of the stored format, so the calibrator's stays "judge".
    arrays = pack(scorer.calibrator, "judge") | pack(background.space, "space")
    arrays |= {"cohort": background.cohort_levels, "other_genres": background.other_genres}
    if grammar := background.grammar:
        arrays["grammar.reference"] = grammar.reference
        arrays["grammar.kept"] = _bytes("\n".join(grammar.mask.kept))
        arrays["grammar.tagger"] = _bytes(grammar.mask.fingerprint)
    return arrays


def _scorer(files: ModelFiles, arrays: dict[str, Array], language: str) -> "CohortScorer | StyleScorer":
    if "style" in arrays:
        from whowrote.analysis.verification.style.storage import unpack_scorer  # scipy is slow to import.

        return unpack_scorer(arrays)
    space, grammar = unpack(Space, arrays, "space"), _grammar(files, arrays, language)
    background = Background(space, arrays["cohort"], arrays["other_genres"], grammar)
    return CohortScorer(background, unpack(Calibrator, arrays, "judge"))


def _grammar(files: ModelFiles, arrays: dict[str, Array], language: str) -> Grammar | None:
    if "grammar.reference" not in arrays:
        return None
    mask = Mask(language, arrays["grammar.kept"].tobytes().decode().split("\n"))
    if mask.fingerprint != arrays["grammar.tagger"].tobytes().decode():
        raise damaged(files.name, files.version, "this release would mask its sentences differently")
    return Grammar(mask, arrays["grammar.reference"])


def _shapes_fit(verifier: Verifier, scorer: CohortScorer, arrays: dict[str, Array]) -> bool:
    background, features, blocks = scorer.background, len(verifier.extractor), len(verifier.extractor.blocks)
    genres, knots, steps = (
        len(background.other_genres),
        len(scorer.calibrator.fit.log_words),
        len(verifier.domain.words),
    )
    measures = GENERAL_MEASURES + (genres and FORMALITY_MEASURES + genres)
    shapes = {
        "space.rarity space.mean space.emphasis": (features,),
        "space.error": (blocks,),
        "cohort": (max(len(background.cohort_levels), 2), features),
        "other_genres": (genres, features),
        "judge.fusion.word_ranges": (2, 2),
        "judge.fusion.weights": (blocks + 1 + bool(background.grammar),),
        "judge.fusion.slopes judge.fusion.offsets": (LENGTH_TERMS,),
        "judge.fit.log_words": (max(knots, 1),),
        "judge.fit.centres judge.fit.spreads": (knots, measures),
        "judge.fit.limits": (len(Limits._fields),),
        "judge.bound": (1,),
        "domain.words": (max(steps, 1),),
        "domain.ceilings": (steps, len(Texture._fields)),
    }
    return all(
        arrays[key].shape == shape and float(np.abs(arrays[key]).max(initial=0)) < _LARGEST
        for keys, shape in shapes.items()
        for key in keys.split()
    )


def _values_fit(verifier: Verifier, scorer: CohortScorer) -> bool:
    calibrator, edges, grammar = scorer.calibrator, scorer.background.space.edges, scorer.background.grammar
    ranges, limits = calibrator.fusion.word_ranges, Limits(*calibrator.fit.limits)
    return bool(
        edges.dtype.kind == ranges.dtype.kind == "i"
        and edges.tolist() == verifier.extractor.edges
        and np.diff(edges).all()
        and min(ranges.min(), verifier.min_words, calibrator.fit.spreads.min()) > 0
        and np.abs(calibrator.fusion.slopes).max() <= 10
        and limits.full_support < limits.no_support
        and 0 <= calibrator.bound.item() == verifier.card.validation.log10_lr_bound <= 10
        and (not grammar or (grammar.reference.ndim == 1 and grammar.reference.dtype == np.uint16))
        and (not grammar or (grammar.reference != END).any())
    )


def _bytes(string: str) -> Array:
    return np.frombuffer(string.encode(), np.uint8)
