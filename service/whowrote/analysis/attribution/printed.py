"""Whether the known texts are printed works, whose quotes, dashes and line breaks are an edition's."""

from collections.abc import Mapping, Sequence

import numpy as np

from whowrote.analysis.attribution.known import Indexed
from whowrote.analysis.verification.model import Verifier
from whowrote.analysis.verification.style.scorer import StyleScorer
from whowrote.learning.model import Model
from whowrote.text.text import Text

_MOST_CANDIDATES, _TEXTS_EACH, _CHARACTERS = 20, 3, 2500
# Fiction that its writers post themselves is half literary to the register model, and its typography is theirs.
_LITERARY = 0.8
# The register model knows no printed works but novels.
_PRINTED_GENRE = "old-essay"


def is_printed(candidates: Mapping[str, Sequence[Indexed]], verifier: Verifier, register: Model) -> bool:
    samples = [_sample(candidates[name]) for name in sorted(candidates)[:_MOST_CANDIDATES]]
    if isinstance(scorer := verifier.scorer, StyleScorer):
        profiles = scorer.profiles([verifier.extractor.extract(sample) for sample in samples])
        genre = scorer.genres[scorer.genre_scores(profiles).mean(axis=0).argmax()]
        if genre == _PRINTED_GENRE or genre in scorer.populations:
            return bool(genre == _PRINTED_GENRE)
    chances = [register.classify(register.extractor.extract(sample)).probabilities for sample in samples]
    return bool(np.mean(chances, axis=0)[register.labels.index("literary")] >= _LITERARY)


def _sample(texts: Sequence[Indexed]) -> Text:
    """The middles of the longest texts, since a work begins with its front matter."""
    longest = sorted({known.text for known in texts}, key=lambda text: (-len(text), text))[:_TEXTS_EACH]
    return Text("".join(f"{text[max(len(text) - _CHARACTERS, 0) // 2 :][:_CHARACTERS]}\n" for text in longest))
