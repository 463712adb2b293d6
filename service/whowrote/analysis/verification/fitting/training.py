"""From a corpus with authors to a verifier, validated on authors that it had not met."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from whowrote.analysis.verification.background import Background, TextFeatures
from whowrote.analysis.verification.fitting.background import REFERENCE_SYMBOLS, fit_background, fit_grammar
from whowrote.analysis.verification.fitting.calibration import fit_calibrator
from whowrote.analysis.verification.fitting.trials import Excerpt, Trials, draw
from whowrote.analysis.verification.fitting.validation import describe
from whowrote.analysis.verification.fitting.writers import Writers, arrange_writers
from whowrote.analysis.verification.lambdag import Mask
from whowrote.analysis.verification.model import Verifier, read
from whowrote.analysis.verification.weighing import CohortScorer
from whowrote.arrays import Ints
from whowrote.errors import InvalidInputError
from whowrote.features.counts import Counts
from whowrote.features.extractor import Extractor
from whowrote.features.families import FAMILIES
from whowrote.learning.data.corpus import CorpusDocument
from whowrote.learning.data.sample import corpus_languages
from whowrote.learning.domain import Domain
from whowrote.learning.model import MIN_WORDS
from whowrote.learning.progress import Progress, part, silent, tracked
from whowrote.learning.recipe import Recipe, VerifierSpec
from whowrote.text.passage import Passage, Texture
from whowrote.text.text import Text

_NGRAMS: list[dict[str, Any]] = [
    {"family": "word", "max_features": 10_000},
    {"family": "word", "shortest": 2, "longest": 2, "max_features": 20_000},
    {"family": "char", "longest": 4, "max_features": 24_000},
]
_DISTORTED = {"family": "distorted", "shortest": 2, "longest": 5, "max_features": 12_000}
# In the second turn, the known and the questioned halves change places.
_TURNS = 2
# These bound the time and memory of training.
_MOST_REFERENCE_WORDS, _WORDS_AN_AUTHOR, _AUTHORS_FOR_VOCABULARY = 12_000_000, 8000, 3000
_DOMAIN_STEPS = np.array([20, 50, 150, 500])


def train_verifier(
    recipe: Recipe,
    documents: Sequence[CorpusDocument],
    source: str,
    progress: Progress = silent,
    other_genres: Mapping[str, Sequence[str]] | None = None,
) -> Verifier:
    """`source` names the corpus. `other_genres` are texts of kinds that it should learn to decline."""
    # The last digits of a product depend on the number of threads, and a job must give what the command line does.
    with threadpool_limits(1):
        return _train(recipe, documents, source, progress, other_genres or {})


def _train(
    recipe: Recipe,
    documents: Sequence[CorpusDocument],
    source: str,
    progress: Progress,
    other_genres: Mapping[str, Sequence[str]],
) -> Verifier:
    languages = corpus_languages([document.text for document in documents if recipe.target in document.keys])
    recipe = _with_defaults(recipe, languages)
    writers = arrange_writers(recipe, documents, part(progress, 0, 0.1))
    if len(languages) != 1:
        raise InvalidInputError(
            f"The corpus is in several languages ({', '.join(languages)}), and a shared language would pass for a "
            "shared writer. Train a verifier for each.",
            "documents",
        )
    reference = _Reference(recipe, writers, languages[0], other_genres, part(progress, 0.1, 0.25))
    final = reference.background(writers.background())
    folds: list[Trials] = []
    excerpts: dict[str, tuple[int, Texture]] = {}
    for number, fold in enumerate(writers.folds):
        step = part(progress, 0.3 + 0.6 * number / len(writers.folds), 0.3 + 0.6 * (number + 1) / len(writers.folds))
        background = final if writers.is_background_fixed else reference.background(writers.background(fold))
        trials, drawn = _try(reference, background, writers, fold, step)
        folds.append(trials)
        excerpts |= {each.passage.string: (each.passage.words, each.passage.texture) for each in drawn}
    progress(0.9, "calibrating")
    calibrator = fit_calibrator(Trials.join(folds))
    words, textures = map(np.array, zip(*excerpts.values(), strict=True))
    return Verifier(
        recipe=recipe,
        languages=languages,
        min_words=MIN_WORDS,
        extractor=reference.extractor,
        scorer=CohortScorer(final, calibrator),
        domain=Domain.fit(words, textures, _DOMAIN_STEPS),
        card=describe(reference.spec, source, writers, folds, calibrator, int(np.count_nonzero(final.space.rarity))),
    )


def _with_defaults(recipe: Recipe, languages: list[str]) -> Recipe:
    has_function_words = len(languages) == 1 and FAMILIES["distorted"].reads(languages[0])
    features = {"form": "layout", "segment_words": 120, "families": _NGRAMS + [_DISTORTED] * has_function_words}
    given = recipe.model_dump(exclude_unset=True)
    recipe = Recipe.model_validate(given | {"features": features | given.get("features", {})})
    return recipe.model_copy(
        update={"features": recipe.features.for_languages(languages), "verifier": recipe.verifier or VerifierSpec()}
    )


class _Reference:
    """The writers' texts, counted and masked once for all folds."""

    def __init__(
        self, recipe: Recipe, writers: Writers, language: str, other: Mapping[str, Sequence[str]], progress: Progress
    ) -> None:
        self.spec, features = recipe.verifier or VerifierSpec(), recipe.features
        authors = writers.background()
        words = min(_WORDS_AN_AUTHOR, max(_MOST_REFERENCE_WORDS // len(authors), 500))
        progress(0, "learning the vocabulary")
        samples = [writers.sample(author, words) for author in authors[:_AUTHORS_FOR_VOCABULARY]]
        self.extractor = Extractor.learn(features, [list(each.segments(features.segment_words)) for each in samples])
        if not np.diff(self.extractor.edges).all():
            raise InvalidInputError("The authors share no features of some family. Send more text.", "documents")
        self.mask = Mask.learn(language, samples) if self.spec.lambdag else None
        self._counts: dict[int, Counts] = {}
        self._symbols: dict[int, Ints] = {}
        self._read: dict[str, TextFeatures] = {}
        masked_words = max(REFERENCE_SYMBOLS * 4 // 5 // len(authors), 100)
        for author in tracked(authors, progress, "counting features"):
            self._counts[author] = read(writers.sample(author, words), self.extractor, None).counts
            if self.mask and len(self._symbols) * masked_words < REFERENCE_SYMBOLS:
                self._symbols[author] = self.mask.apply(writers.sample(author, masked_words))
        self._other_genres = [
            self.extractor.count(
                s for text in texts for s in features.read(Text(text)).segments(features.segment_words)
            )
            for texts in other.values()
        ]

    def read(self, passage: Passage) -> TextFeatures:
        """An excerpt can be in several folds."""
        if passage.string not in self._read:
            self._read[passage.string] = read(passage, self.extractor, self.mask)
        return self._read[passage.string]

    def background(self, authors: list[int]) -> Background:
        masked = [self._symbols[author] for author in authors if author in self._symbols]
        return fit_background(
            self.spec,
            np.array(self.extractor.edges),
            self.extractor.spec.min_authors,
            [self._counts[author] for author in authors],
            self._other_genres,
            fit_grammar(self.mask, masked) if self.mask else None,
        )


def _try(
    reference: _Reference, background: Background, writers: Writers, fold: list[int], progress: Progress
) -> tuple[Trials, list[Excerpt]]:
    trials, excerpts = [], []
    for turn in tracked(range(_TURNS), progress, "validating"):
        sides = draw({author: writers.groups[author] for author in fold}, turn)
        if sides.known and sides.questioned:
            known, questioned = ([reference.read(each.passage) for each in side] for side in sides)
            trials.append(Trials.of(background.compare(known, questioned), *sides))
            excerpts += sides.known + sides.questioned
    if not trials or len(np.unique((joined := Trials.join(trials)).is_same)) < 2:
        raise InvalidInputError("The authors have too little text to validate a verifier on.", "documents")
    return joined, excerpts
