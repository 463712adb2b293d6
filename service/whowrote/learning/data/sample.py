"""A corpus counted once, whole and in crops, for every model that shares its vocabulary."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np

from whowrote.arrays import Flags
from whowrote.errors import InvalidInputError
from whowrote.features.counts import Counts
from whowrote.features.extractor import Extractor, FeatureSpec
from whowrote.features.family import NameList
from whowrote.learning.data.corpus import CorpusDocument
from whowrote.learning.progress import Progress, part, silent, tracked
from whowrote.learning.recipe import Recipe
from whowrote.text.passage import Passage, Texture
from whowrote.text.text import Text

# Besides whole documents, validation scores random crops of these lengths, to calibrate for short texts.
CROP_WORDS = (20, 50, 120, 300, 800, 2000)
WHOLE = 0
# Of each length. More crops cost time, and those of one document add little independent evidence.
_CROPS_WANTED, _MOST_CROPS_A_DOCUMENT = 4000, 8
_LANGUAGE_SAMPLE, _LANGUAGE_CHARACTERS, _MIN_LANGUAGE_SHARE = 500, 200, 0.05
# A feature among the commonest n of most of a corpus is among the commonest 2n of all of it.
_HEADROOM = 2
_MIN_FREQUENCY = 2


def _widened(spec: FeatureSpec) -> FeatureSpec:
    families = [f.model_copy(update={"max_features": f.max_features * _HEADROOM}) for f in spec.families]
    return spec.model_copy(update={"families": families})


def _vocabulary_of(spec: FeatureSpec, wide: Extractor, wholes: Sequence[Counts], authors: Sequence[str]) -> Flags:
    """Which of the wide vocabulary's features these documents alone would have given `spec`."""
    by_uses = np.repeat([block.ranks_by_uses for block in wide.blocks], np.diff(wide.edges))
    frequencies = np.zeros(len(wide))
    has_uses = by_uses.any()
    for counts in wholes:
        uses = np.where(by_uses[counts.features], counts.values, 1).astype(float) if has_uses else 1.0
        np.add.at(frequencies, counts.features, uses)
    if spec.min_authors > 1:
        frequencies *= _has_authors(spec.min_authors, len(wide), wholes, authors)
    is_chosen = ~wide.is_count
    for family, block, (start, end) in zip(spec.families, wide.blocks, pairwise(wide.edges), strict=True):
        own = frequencies[start:end]
        best = np.flatnonzero(own >= _MIN_FREQUENCY)
        if len(best) > family.max_features:
            # Ties go by a hash of the name: the wide vocabulary's own order knows the held-out texts.
            best = best[np.lexsort((block.tie_breakers[best], -own[best]))[: family.max_features]]
        is_chosen[start + best] = True
    return is_chosen


def _has_authors(fewest: int, features: int, wholes: Sequence[Counts], authors: Sequence[str]) -> Flags:
    by_author = defaultdict(list)
    for author, counts in zip(authors, wholes, strict=True):
        by_author[author].append(counts.features)
    users = np.zeros(features, np.int32)
    for own in by_author.values():
        users[np.concatenate(own)] += 1
    return users >= fewest


class FeatureSubset:
    """Some of an extractor's features, and the counts that an extractor of those alone would give."""

    def __init__(self, spec: FeatureSpec, wide: Extractor, keeps: Flags, keeps_block: Flags) -> None:
        names = [
            NameList.of(compress(block.names, keeps[start:end].tolist()))
            for block, (start, end) in compress(zip(wide.blocks, pairwise(wide.edges), strict=True), keeps_block)
        ]
        self.extractor = Extractor.from_names(spec, names)
        self._numbers = np.where(keeps, keeps.cumsum() - 1, -1).astype(np.int32)
        self._keeps_block = keeps_block

    def apply(self, counts: Counts) -> Counts:
        features = self._numbers.take(counts.features)
        kept = (features >= 0).nonzero()[0]
        sizes = np.diff(kept.searchsorted(counts.sizes.cumsum()), prepend=0).astype(np.int32)
        by_block = sizes.reshape(counts.sizes.shape)[:, self._keeps_block]
        return Counts(features.take(kept), counts.values.take(kept), by_block, counts.words)


class ValidationText(NamedTuple):
    """A document, or a crop of one, as validation sees it."""

    crop_words: int
    words: int
    counts: Counts
    texture: Texture


@dataclass(frozen=True)
class Sample:
    """`texts[row]` begins with the document as a whole, which is also what training reads.

    With `fold_spec`, the extractor is wider than that spec, and each fit takes its own vocabulary from `without`,
    so that held-out texts have no say in it.
    """

    extractor: Extractor
    documents: Sequence[CorpusDocument]
    texts: Sequence[Sequence[ValidationText]]
    languages: list[str]
    fold_spec: FeatureSpec | None = None
    subset: FeatureSubset | None = None
    is_allowed: Flags | None = None  # (features,): those that a fit may use, if not all

    def counts(self, text: ValidationText) -> Counts:
        """A text's counts over this sample's vocabulary."""
        return self.subset.apply(text.counts) if self.subset else text.counts

    def without(self, rows: Collection[int]) -> "Sample":
        """The same sample, with the vocabulary that it would have had without some documents."""
        if self.fold_spec is None:
            return self
        others = sorted(set(range(len(self.documents))).difference(rows))
        wholes, authors = [self.texts[row][0].counts for row in others], [self.documents[row].author for row in others]
        keeps = _vocabulary_of(self.fold_spec, self.extractor, wholes, authors)
        subset = FeatureSubset(self.fold_spec, self.extractor, keeps, np.ones(len(self.extractor.blocks), bool))
        return Sample(subset.extractor, self.documents, self.texts, self.languages, subset=subset)


@dataclass
class _Segments:
    """Keeps strings and costly views alone: a passage with its offsets and tokens is twenty times their size."""

    kept: list[tuple[str, dict[tuple[str, str], Any]]] = field(default_factory=list)

    def __iter__(self) -> Iterator[Passage]:
        for string, views in self.kept:
            passage = Passage.of(string)
            passage.views = views
            yield passage


def prepare(
    recipe: Recipe,
    documents: Sequence[CorpusDocument],
    extractor: Extractor | None = None,
    *,
    with_crops: bool = True,
    by_fold: bool = False,
    progress: Progress = silent,
) -> Sample:
    """Learn a vocabulary, unless one is given, and count every document.

    Without crops it is quicker, and good for comparing recipes but not for calibrating a model to serve.
    `by_fold` leaves the last word on the vocabulary to each fit, which models that share one cannot do.
    """
    segments = [_cut(recipe, document) for document in tracked(documents, part(progress, 0, 0.15), "reading")]
    languages, fold_spec = corpus_languages([document.text for document in documents]), None
    if extractor is None:
        by_author: dict[str, _Segments] = defaultdict(_Segments)
        for document, own in zip(documents, segments, strict=True):
            by_author[document.author].kept += own.kept
        progress(0.15, "choosing features")
        spec = recipe.features.for_languages(languages)
        extractor = Extractor.learn(_widened(spec) if by_fold else spec, list(by_author.values()))
        fold_spec = spec if by_fold else None
    if not len(extractor):
        raise InvalidInputError("No feature occurs in two documents or segments. Add more text.", "documents")
    random = np.random.default_rng(0)
    crops = int(np.clip(_CROPS_WANTED // len(documents), 1, _MOST_CROPS_A_DOCUMENT)) if with_crops else 0
    counting = tracked(segments, part(progress, 0.55, 1), "counting")
    texts = [list(_whole_and_crops(extractor, own, crops, random)) for own in counting]
    return Sample(extractor, documents, texts, languages, fold_spec)


def _cut(recipe: Recipe, document: CorpusDocument) -> _Segments:
    passage = recipe.features.read(Text(document.text))
    strings = [segment.string for segment in passage.segments(recipe.features.segment_words)]
    spread = np.linspace(0, len(strings) - 1, min(len(strings), recipe.max_segments)).round().astype(int)
    return _Segments([(strings[index], {}) for index in spread])


def _whole_and_crops(
    extractor: Extractor, own: _Segments, crops: int, random: np.random.Generator
) -> Iterator[ValidationText]:
    segments = list(own)
    whole = segments[0] if len(segments) == 1 else Passage.of("".join(segment.string for segment in segments))
    counts = extractor.count(segments)
    yield ValidationText(WHOLE, whole.words, counts, whole.texture)
    for words in CROP_WORDS:
        if whole.words < 1.2 * words:
            return
        for first in random.integers(whole.words - words + 1, size=min(crops, whole.words // words)):
            crop = whole.crop(first, words)
            counts = extractor.count(crop.segments(extractor.spec.segment_words))
            yield ValidationText(words, words, counts, crop.texture)


def corpus_languages(texts: Sequence[str]) -> list[str]:
    """Short texts are judged several together, because a few words do not tell their language."""
    found: Counter[str] = Counter()
    pooled = ""
    for text in texts[:: max(1, len(texts) // _LANGUAGE_SAMPLE)]:
        pooled += f"{text[:20_000]}\n"
        if len(pooled) >= _LANGUAGE_CHARACTERS:
            found[Text(pooled).language] += 1
            pooled = ""
    found = found or Counter([Text(pooled).language])
    return sorted(code for code, count in found.items() if count >= _MIN_LANGUAGE_SHARE * found.total())
