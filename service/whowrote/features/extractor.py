"""From a text to counts over a vocabulary."""

import hashlib
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Self

import numpy as np
from pydantic import ConfigDict, Field, field_validator

from whowrote.arrays import Flags
from whowrote.errors import InvalidInputError
from whowrote.features.counts import Counts
from whowrote.features.families import FAMILIES
from whowrote.features.family import Family, FamilySpec, NameList
from whowrote.languages import LANGUAGES
from whowrote.text.passage import Passage, Span
from whowrote.text.text import Form, Text
from whowrote.validation import Input

_STYLE = [FamilySpec(family="function"), FamilySpec(family="pos", longest=3)]
_CONTENT = [FamilySpec(family="content")]
PRESETS = {"style": _STYLE, "content": _CONTENT, "both": _STYLE + _CONTENT}

# Names the behaviour that tests/features/test_golden.py pins. Stored models depend on it.
EXTRACTOR_REVISION = 1


class FeatureSpec(Input):
    """How a text is read, cut and counted."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    form: Form = Field(
        "normal",
        description="`literary` also drops dashes, quotes, italics and accents. `layout` keeps paragraph breaks and "
        "double spaces, and `body` is that without greetings, sign-offs and signatures. `raw` keeps all typography.",
    )
    mask_names: bool = False
    segment_words: int = Field(500, ge=20, description="Longer texts are cut into parts of about this size.")
    min_authors: int = Field(1, ge=1, description="Leave out features that fewer authors use.")
    families: list[FamilySpec] = Field(
        [
            FamilySpec(family="word"),
            FamilySpec(family="word", shortest=2, longest=2),
            FamilySpec(family="char", longest=4),
        ],
        min_length=1,
    )

    @field_validator("families", mode="before")
    @classmethod
    def _expand_preset(cls, families: object) -> object:
        if isinstance(families, str) and families not in PRESETS:
            raise ValueError(f"families must be a list, or one of {', '.join(PRESETS)}")
        return PRESETS[families] if isinstance(families, str) else families

    @field_validator("families")
    @classmethod
    def _families_exist(cls, families: list[FamilySpec]) -> list[FamilySpec]:
        if any(spec.family not in FAMILIES for spec in families):
            raise ValueError(f"a family must be one of {', '.join(FAMILIES)}")
        for spec in families:
            if spec.language and not FAMILIES[spec.family].reads(spec.language):
                raise ValueError(f"the {spec.family} family reads {_languages_of(spec)}")
        return families

    @property
    def has_measures(self) -> bool:
        return not all(FAMILIES[spec.family].is_count for spec in self.families)

    def for_languages(self, languages: Sequence[str]) -> Self:
        """With the corpus's language given to each family that needs one and names none."""
        families = list(self.families)
        for index, spec in enumerate(families):
            if FAMILIES[spec.family].needs and spec.language is None:
                if len(languages) != 1 or not FAMILIES[spec.family].reads(languages[0]):
                    raise InvalidInputError(
                        f"The family '{spec.family}' reads {_languages_of(spec)}, and the corpus is in "
                        f"{', '.join(languages)}. Choose other families, or set this one's `language`.",
                        "families",
                    )
                families[index] = spec.model_copy(update={"language": languages[0]})
        return self.model_copy(update={"families": families})

    def read(self, text: Text) -> Passage:
        return text.view(self.form, self.mask_names)

    def unread_greetings(self, text: Text) -> list[Span]:
        return text.greetings if self.form == "body" else []


def _languages_of(spec: FamilySpec) -> str:
    return " or ".join(language.name for code, language in LANGUAGES.items() if FAMILIES[spec.family].reads(code))


class Extractor:
    """The blocks of a recipe with their vocabularies. Features are numbered through all blocks."""

    def __init__(self, spec: FeatureSpec, blocks: Sequence[Family]) -> None:
        self.spec = spec
        self.blocks = blocks
        self.edges = [0, *accumulate(len(block.names) for block in blocks)]
        self._topic_flags: dict[str, Flags] = {}

    @classmethod
    def learn(cls, spec: FeatureSpec, by_author: Sequence[Iterable[Passage]]) -> Self:
        return cls(spec, [FAMILIES[f.family].learn(f, by_author, spec.min_authors) for f in spec.families])

    @classmethod
    def from_names(cls, spec: FeatureSpec, names: Sequence[NameList]) -> Self:
        return cls(spec, [FAMILIES[f.family](f, n) for f, n in zip(spec.families, names, strict=True)])

    def __len__(self) -> int:
        return self.edges[-1]

    @cached_property
    def fingerprint(self) -> str:
        """Equal for two extractors only if they give the same counts for every text."""
        digest = hashlib.sha256(f"{EXTRACTOR_REVISION}{self.spec.model_dump_json(exclude_defaults=True)}".encode())
        for block in self.blocks:
            digest.update(hashlib.sha256((block.names.lines + block.resources()).encode()).digest())
        return digest.hexdigest()

    @property
    def is_count(self) -> Flags:
        return np.repeat([block.is_count for block in self.blocks], np.diff(self.edges))

    def extract(self, text: Text) -> Counts:
        return self.count(self.spec.read(text).segments(self.spec.segment_words))

    def count(self, segments: Iterable[Passage]) -> Counts:
        return Counts.join([self._count_one(segment) for segment in segments])

    def block_of(self, feature: int) -> tuple[Family, int]:
        """The block that a feature belongs to, and its position there."""
        block = bisect_right(self.edges, feature) - 1
        return self.blocks[block], feature - self.edges[block]

    def topic_flags(self, language: str) -> Flags:
        if language not in self._topic_flags:
            self._topic_flags[language] = np.concatenate([block.topic_flags(language) for block in self.blocks])
        return self._topic_flags[language]

    def _count_one(self, segment: Passage) -> Counts:
        features, values = zip(*[block.count(segment) for block in self.blocks], strict=True)
        return Counts(
            np.concatenate([local + first for local, first in zip(features, self.edges, strict=False)], dtype=np.int32),
            np.concatenate(values, dtype=np.float32, casting="unsafe"),
            np.array([[len(local) for local in features]], np.int32),
            np.array([segment.words], np.int32),
        )
