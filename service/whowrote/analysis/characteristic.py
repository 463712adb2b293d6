"""The words or phrases that mark one set of texts off from another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from whowrote.analysis.word_counts import WordCounts, bare_words, count_terms
from whowrote.arrays import Flags, Floats, Ints
from whowrote.errors import InvalidInputError, LimitError
from whowrote.learning.learners import markers
from whowrote.text.text import Text

Method = Literal["rd", "zeta", "iota", "cov", "keyness"]
TOP = 50
LONGEST_PHRASE = 5
_CHUNK_PHRASES = 100_000

# RD and CoV visit every cell of the segment-by-word table. This many take under a minute.
_MAX_CELLS = 500_000_000


@dataclass(frozen=True)
class _Defaults:
    segment_words: int | None = None
    max_features: int | None = None
    min_document_share: float = 0


_DEFAULTS: dict[Method, _Defaults] = {
    "rd": _Defaults(max_features=5000, min_document_share=2 / 3),
    "cov": _Defaults(min_document_share=0.98),
    # Presence says little about a whole novel, which holds nearly every common word.
    "zeta": _Defaults(segment_words=2000),
    "iota": _Defaults(segment_words=2000),
    "keyness": _Defaults(),
}


class CharacteristicFeature(BaseModel):
    feature: str = Field(examples=["upon"])
    score: float = Field(description="Higher is more characteristic. For Zeta, its size: `direction` is its sign.")
    direction: Literal["preferred", "avoided"] = Field(
        description="`avoided` if the target has the lower rate or, for Zeta and Iota, the lower share."
    )
    target_rate: float = Field(
        description="Uses in 100 words, averaged over the target's texts or segments. Keyness pools them instead."
    )
    reference_rate: float
    target_share: float = Field(description="The share of the target's texts or segments that hold the word.")
    reference_share: float
    representativeness: float | None = Field(default=None, description="RD only: how evenly the target uses it.")
    distinctiveness: float | None = Field(default=None, description="RD only: how far the reference is from that.")


class CharacteristicFeatures(BaseModel):
    method: Method
    target_segments: int = Field(description="Texts or segments compared. A text with no words is left out.")
    reference_segments: int
    features_compared: int = Field(description="Words left by `max_features` and `min_document_share`.")
    features: list[CharacteristicFeature] = Field(description="Best first. Of equal scores, the commoner word first.")


def characteristic_features(
    target: Sequence[str],
    reference: Sequence[str],
    method: Method = "rd",
    *,
    top: int = TOP,
    segment_words: int | None = None,
    mask_names: bool = False,
    max_features: int | None = None,
    min_document_share: float | None = None,
    phrase_words: int = 1,
    each_direction: bool = False,
) -> CharacteristicFeatures:
    """The `top` words that the `target` texts prefer or avoid, against the `reference` texts.

    An option left as None takes the method's default. `learning.markers` defines the scores.
    `phrase_words` compares runs of that many words. `each_direction` lists `top` preferred and `top` avoided ones.
    """
    if isinstance(target, str) or isinstance(reference, str):
        raise InvalidInputError("`target` and `reference` are lists of texts, not strings.")
    if not 1 <= phrase_words <= LONGEST_PHRASE:
        raise InvalidInputError(f"A phrase has from 1 to {LONGEST_PHRASE} words.", "phrase_words")
    if segment_words is None:
        segment_words = _defaults(method).segment_words
    texts = (bare_words(Text(text), mask_names) for text in chain(target, reference))
    counts = count_terms(
        (words if phrase_words == 1 else _phrases(words, phrase_words) for words in texts), segment_words
    )
    is_target = counts.sources < len(target)
    for side, rows in (("target", is_target), ("reference", ~is_target)):
        if phrase_words > 1 and not rows.any():
            raise InvalidInputError(f"The {side} has no text of {phrase_words} words or more.", side)
    return rank_words(
        counts,
        is_target,
        method,
        top=top,
        max_features=max_features,
        min_document_share=min_document_share,
        each_direction=each_direction,
    )


def rank_words(
    counts: WordCounts,
    is_target: Flags,
    method: Method = "rd",
    *,
    top: int = TOP,
    max_features: int | None = None,
    min_document_share: float | None = None,
    each_direction: bool = False,
) -> CharacteristicFeatures:
    """The same from words already counted, for comparing one corpus in many ways."""
    target, reference = counts.rows(is_target), counts.rows(~is_target)
    _check_sides(method, len(target), len(reference))
    columns = _cull(counts, _defaults(method), max_features, min_document_share)
    shares = target.shares[columns], reference.shares[columns]
    rates = target.mean_rates[columns], reference.mean_rates[columns]
    rd_parts: dict[str, Floats] = {}
    if method in ("zeta", "iota"):
        signed = markers.zeta_of_shares(*shares) if method == "zeta" else markers.iota_of_shares(*shares, len(target))
        scores, is_avoided, listed = np.abs(signed), signed < 0, np.flatnonzero(signed)
    elif method == "keyness":
        uses = target.totals[columns], reference.totals[columns]
        sizes = int(target.lengths.sum()), int(reference.lengths.sum())
        rates = uses[0] * 100.0 / sizes[0], uses[1] * 100.0 / sizes[1]
        scores, is_avoided, listed = _keyness(uses, sizes), rates[0] < rates[1], np.flatnonzero(rates[0] != rates[1])
    else:
        _check_size(len(counts), len(columns))
        if method == "rd":
            parts = np.hstack([markers.rd(block, is_target) for block in counts.rate_blocks(columns)])
            scores, rd_parts = parts.sum(axis=0), {"representativeness": parts[0], "distinctiveness": parts[1]}
        else:
            scores = np.hstack([markers.cov(block) for block in counts.rate_blocks(columns)])
        is_avoided, listed = rates[0] < rates[1] * (1 - 1e-12), np.arange(len(columns))
    # Rounded, so that scores which differ only by floating-point error tie.
    scores = scores.round(12)
    ranked = listed[np.argsort(-scores[listed], kind="stable")]
    places = np.arange(1, len(ranked) + 1)
    if each_direction:
        places = np.where(is_avoided[ranked], is_avoided[ranked].cumsum(), (~is_avoided[ranked]).cumsum())
    return CharacteristicFeatures(
        method=method,
        target_segments=len(target),
        reference_segments=len(reference),
        features_compared=len(columns),
        features=[
            CharacteristicFeature(
                feature=counts.words[columns[at]],
                score=scores[at],
                direction="avoided" if is_avoided[at] else "preferred",
                target_rate=rates[0][at],
                reference_rate=rates[1][at],
                target_share=shares[0][at],
                reference_share=shares[1][at],
                **{name: values[at] for name, values in rd_parts.items()},
            )
            for at in ranked[places <= top]
        ],
    )


def _phrases(chunks: Iterator[list[str]], length: int) -> Iterator[list[str]]:
    """A chunk at a time, so that the limit on different terms is met before memory runs out."""
    # Importing nltk takes seconds.
    from nltk.util import ngrams

    phrases = map(" ".join, ngrams(chain.from_iterable(chunks), length))
    while chunk := list(islice(phrases, _CHUNK_PHRASES)):
        yield chunk


def _keyness(uses: tuple[Ints, Ints], sizes: tuple[int, int]) -> Floats:
    """Dunning's log-likelihood ratio G², of the two-by-two table of this word or another, by side."""
    # Importing nltk takes seconds.
    from nltk.metrics.association import BigramAssocMeasures

    # Most words are rare, so few pairs of counts differ.
    pairs, pair_of_word = np.unique(np.column_stack(uses), axis=0, return_inverse=True)
    ratios = [BigramAssocMeasures.likelihood_ratio(a, (a + b, sizes[0]), sum(sizes)) for a, b in pairs.tolist()]
    scores: Floats = np.array(ratios)[pair_of_word]
    return scores


def _defaults(method: Method) -> _Defaults:
    if method not in _DEFAULTS:
        raise InvalidInputError(f"The method must be one of {', '.join(_DEFAULTS)}.", "method")
    return _DEFAULTS[method]


def _check_sides(method: Method, targets: int, references: int) -> None:
    for side, rows in (("target", targets), ("reference", references)):
        if not rows:
            raise InvalidInputError(f"The {side} has no words.", side)
    if method == "rd" and targets < 2:
        raise InvalidInputError(
            "RD measures how evenly the target uses a word, so it needs at least 2 target texts. Add one, or cut "
            "this one up with `segment_words`.",
            "target",
        )


def _cull(counts: WordCounts, defaults: _Defaults, limit: int | None, share: float | None) -> Ints:
    share = defaults.min_document_share if share is None else share
    columns = counts.most_frequent(defaults.max_features if limit is None else limit, share)
    if not len(columns):
        raise InvalidInputError(
            f"No word or phrase is in {share:.0%} of the {len(counts):,} texts or segments. Lower "
            "`min_document_share`, or use longer ones.",
            "min_document_share",
        )
    return columns


def _check_size(rows: int, columns: int) -> None:
    if rows * columns > _MAX_CELLS:
        raise LimitError(
            f"{rows:,} texts or segments by {columns:,} words is past the limit of {_MAX_CELLS:,} rates. Raise "
            "`segment_words` or `min_document_share`, or lower `max_features`.",
            "max_features",
        )
