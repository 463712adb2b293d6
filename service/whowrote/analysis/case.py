"""One text under analysis, with the work that all its predictions share."""

from collections.abc import Sequence
from functools import cached_property

from whowrote.features.counts import Counts
from whowrote.features.extractor import Extractor
from whowrote.learning.model import MIN_WORDS
from whowrote.storage.cache import FeatureCache
from whowrote.text.document import Text
from whowrote.text.language import is_in_other_script


class Case:
    def __init__(
        self, content: str | Sequence[str], cache: FeatureCache | None = None, language: str | None = None
    ) -> None:
        self.text = Text(content)
        self._cache = cache
        self._stated_language = language
        self._counts: dict[str, Counts] = {}

    @cached_property
    def language(self) -> str | None:
        """As the caller stated it, or detected, or None where a few words in Latin letters cannot tell."""
        if self._stated_language:
            return self._stated_language
        passage = self.text.normal
        return self.text.language if passage.words >= MIN_WORDS or is_in_other_script(passage) else None

    def counts(self, extractor: Extractor) -> Counts:
        if extractor.fingerprint not in self._counts:
            counts = self._cache.counts(extractor, self.text) if self._cache else extractor.extract(self.text)
            self._counts[extractor.fingerprint] = counts
        return self._counts[extractor.fingerprint]
