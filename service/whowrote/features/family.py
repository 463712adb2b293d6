"""What every feature family provides."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from heapq import nsmallest
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from pydantic import AfterValidator, ConfigDict, Field, WithJsonSchema, model_validator

from whowrote.arrays import Array, Flags, Ints
from whowrote.languages import LANGUAGES, get_language
from whowrote.text.characters import encode
from whowrote.text.passage import Passage, Span
from whowrote.text.text import Form
from whowrote.validation import Input

Kind = Literal["style", "topic"]


class NameList:
    def __init__(self, lines: str) -> None:
        """`lines` ends each name with a line feed, which no normal form contains."""
        self.lines = lines
        self.ends = np.flatnonzero(encode(lines) == ord("\n")).astype(np.int32)
        self.starts = np.append(np.int32(0), self.ends + 1)[:-1]

    @classmethod
    def of(cls, names: Iterable[str]) -> Self:
        return cls("".join(f"{name}\n" for name in names))

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, index: int) -> str:
        return self.lines[self.starts.item(index) : self.ends.item(index)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.lines.split("\n")[:-1])


def _registered(code: str) -> str:
    if code not in LANGUAGES:
        raise ValueError(f"a language must be one of {', '.join(LANGUAGES)}")
    return code


_LanguageCode = Annotated[
    str,
    AfterValidator(_registered),
    WithJsonSchema({"enum": [*LANGUAGES], "type": "string"}),
]


class FamilySpec(Input):
    """One block of features in a recipe."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    family: str = Field(description="The name of a feature family, such as `word` or `char`.")
    language: _LanguageCode | None = Field(None, description="For families that need one. By default, the corpus's.")
    shortest: int = Field(1, ge=1, le=8, description="The shortest n-gram.")
    longest: int = Field(1, ge=1, le=8, description="The longest n-gram.")
    max_features: int = Field(100_000, ge=1, description="Keep this many of the most widespread features.")
    weight: float = Field(1.0, gt=0, le=100, description="The block's length, relative to the others.")

    @model_validator(mode="after")
    def _lengths_are_ordered(self) -> Self:
        if self.shortest > self.longest:
            raise ValueError("shortest must not exceed longest")
        return self

    def required_language(self) -> str:
        if self.language is None:
            raise ValueError(f"the {self.family} family needs a language")
        return self.language


class Family(ABC):
    """One block of features. The class describes the family, and an instance holds a vocabulary."""

    # What one feature is called in a report.
    title: ClassVar[str]
    # What the n-grams are made of, where the family's name does not say it in words.
    unit: ClassVar[str | None] = None
    # Whether names are shown in brackets, because spaces at their ends matter.
    is_bracketed: ClassVar[bool] = False
    # Whether an explanation leaves out a feature whose words a stronger one already points at.
    overlaps: ClassVar[bool] = False
    # How a text's features are listed when there is no recipe.
    listed_longest: ClassVar[int] = 1
    listed_form: ClassVar[Form] = "normal"
    # The fields of a language that the family cannot do without.
    needs: ClassVar[tuple[str, ...]] = ()
    # Counts are whole numbers that grow with the text. Other families give measures, used as they are.
    is_count: ClassVar[bool] = True
    # Whether the vocabulary is the features used most often, and not those in most passages.
    ranks_by_uses: ClassVar[bool] = False

    def __init__(self, spec: FamilySpec, names: NameList) -> None:
        self.spec = spec
        self.names = names

    @classmethod
    def reads(cls, language: str) -> bool:
        return all(getattr(get_language(language), part) for part in cls.needs)

    @classmethod
    @abstractmethod
    def learn(cls, spec: FamilySpec, by_author: Sequence[Iterable[Passage]], min_authors: int) -> Self:
        """Choose a vocabulary from each author's passages, which may be read more than once."""

    @classmethod
    @abstractmethod
    def describe(cls, spec: FamilySpec, passage: Passage) -> dict[str, float]:
        """Every feature of one passage by name, with no learnt vocabulary."""

    @classmethod
    def commonest(cls, spec: FamilySpec, passage: Passage, most: int) -> tuple[dict[str, float], int]:
        """The largest counts, with equal ones in order of name, and how many distinct features there are in all."""
        values, total = cls._top_candidates(spec, passage, most)
        return dict(nsmallest(most, values.items(), key=lambda item: (-item[1], item[0]))), total

    @classmethod
    def _top_candidates(cls, spec: FamilySpec, passage: Passage, most: int) -> tuple[dict[str, float], int]:
        """Features that include the `most` commonest, and how many there are in all."""
        return (values := cls.describe(spec, passage)), len(values)

    @abstractmethod
    def count(self, passage: Passage) -> tuple[Ints, Array]:
        """The distinct features that occur, as positions in `names`, and how often each does."""

    @abstractmethod
    def locate(self, feature: int, passage: Passage, most: int) -> list[Span]:
        """The first places where a feature occurs, in the passage's own offsets."""

    def is_topic(self, name: str, language: str) -> bool:
        """Whether a feature tells what a text is about, and not how it is written."""
        return False

    def topic_flags(self, language: str) -> Flags:
        """`is_topic` of every feature."""
        return np.fromiter((self.is_topic(name, language) for name in self.names), bool, len(self.names))

    @cached_property
    def tie_breakers(self) -> Ints:
        """A number for each feature that depends on its name alone."""
        return np.fromiter((zlib.crc32(name.encode()) for name in self.names), np.uint32, len(self.names))

    def resources(self) -> str:
        """A digest of the taggers, stemmers and word lists that the counts depend on."""
        return ""

    def notes(self, feature: int, passage: Passage, spans: list[Span]) -> list[str]:
        """A remark for each located span, such as a suggested spelling, or none at all."""
        return []
