"""A text under analysis, and the reasons to decline it before it is scored."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from whowrote.analysis.answers import Reason
from whowrote.analysis.names import language_name, language_names
from whowrote.features.counts import Counts
from whowrote.features.extractor import Extractor
from whowrote.lazy import cached_property
from whowrote.learning.genres import GenreDetector, GenreShares
from whowrote.learning.model import MIN_WORDS, Model
from whowrote.storage.cache import FeatureCache
from whowrote.text.detection import NOT_LANGUAGE, is_in_other_script, languages_among
from whowrote.text.passage import Texture
from whowrote.text.text import Text


class Case:
    """A text with its language, and its counts by each extractor that has asked."""

    def __init__(
        self, content: Text | str | Sequence[str], cache: FeatureCache | None = None, language: str | None = None
    ) -> None:
        self.text = content if isinstance(content, Text) else Text(content)
        self._cache = cache
        self._stated_language = language
        self._counts: dict[str, Counts] = {}
        self._genres: dict[str, GenreShares] = {}

    @cached_property
    def language(self) -> str | None:
        """As the caller stated it, or detected, or None where a few words in Latin letters cannot tell."""
        if self._stated_language:
            return self._stated_language
        passage = self.text.normal
        return self.text.language if passage.words >= MIN_WORDS or is_in_other_script(passage) else None

    @cached_property
    def warnings(self) -> list[str]:
        """What holds for every answer about the text."""
        found, stated, text = [], self._stated_language, self.text
        if stated and text.normal.words >= MIN_WORDS and text.language != stated:
            given, seeming = language_name(stated), language_name(text.language)
            found.append(f"The language was given as {given}, but the text seems to be in {seeming}.")
        if len(mixed := languages_among(text.pieces) if len(text.pieces) > 1 else []) > 1:
            found.append(
                f"The pooled texts seem to be in several languages ({language_names(mixed)}), and were all read as "
                f"{language_name(self.language or '')}. Send each language's texts apart."
            )
        return found

    def genres(self, detector: GenreDetector) -> GenreShares:
        if detector.digest not in self._genres:
            self._genres[detector.digest] = detector.shares(self.text)
        return self._genres[detector.digest]

    def counts(self, extractor: Extractor) -> Counts:
        if extractor.fingerprint not in self._counts:
            counts = self._cache.counts(extractor, self.text) if self._cache else extractor.extract(self.text)
            self._counts[extractor.fingerprint] = counts
        return self._counts[extractor.fingerprint]


class Objection(NamedTuple):
    """Code goes by `reason`. `detail` is for people."""

    reason: Reason
    detail: str


# Past these rates, a text is not prose.
NOT_PROSE = Texture(syntax=0.08, numbers=0.25, sameness=0.45)


def screen_text(
    case: Case, languages: Collection[str], min_words: int, *, can_set_language: bool = True
) -> Objection | None:
    """`can_set_language` is whether the question has that option, which the advice then names."""
    passage = case.text.normal
    if case.language is not None and case.language not in languages:
        is_odd = any(rate > limit for rate, limit in zip(passage.texture, NOT_PROSE, strict=True))
        if is_odd or case.language == NOT_LANGUAGE:
            return Objection("out_of_domain", "The text reads like code, a log or a table. Send a person's own prose.")
        advice = "Set `language` if that is wrong, or train" if can_set_language else "Train"
        return Objection(
            "unsupported_language",
            f"The language was taken to be {language_name(case.language)}, and only {language_names(languages)} can "
            f"be read. {advice} a model for it.",
        )
    if passage.words < min_words:
        if case.text.with_repeats.words >= max(min_words, 3 * passage.words):
            return Objection("out_of_domain", "The text only repeats a few words. Send more of the writer's prose.")
        return Objection("too_short", f"At least {min_words} words are needed, and the text has {passage.words}.")
    return None


def screen(case: Case, model: Model) -> Objection | None:
    languages = model.languages
    if case.language and case.language not in languages and _is_short_and_familiar(case, model):
        languages = [case.language]
    if objection := screen_text(case, languages, model.min_words):
        return objection
    if cause := model.domain.objection(model.extractor.spec.read(case.text)):
        return Objection(
            "out_of_domain",
            f"The text {cause} than those that the model was validated on. Remove any code, logs and tables.",
        )
    return None


def _is_short_and_familiar(case: Case, model: Model) -> bool:
    """A few words do not tell Russian from Bulgarian, so a model of short texts goes by knowing their letters."""
    passage = case.text.normal
    is_short = model.min_words <= passage.words < MIN_WORDS
    return is_short and bool(case.counts(model.extractor).values.sum() >= len(passage))
