"""The features of one text by name, with no model."""

from collections.abc import Sequence
from typing import cast, get_args

from pydantic import BaseModel, Field

from whowrote.errors import InvalidInputError
from whowrote.features.families import FAMILIES
from whowrote.features.family import FamilySpec, Language
from whowrote.text.text import Form, Text

TOP = 10_000

_LONGEST_NGRAM = {"word": 4, "char": 4, "pos": 3, "distorted": 5}
# These measure tabs, spaces and length, which the normal form changes.
_READ_RAW = ("stylometric", "stylometric_raw")


class FeatureListing(BaseModel):
    language: str = Field(description="ISO 639, as stated or detected.", examples=["en"])
    features: dict[str, dict[str, float]] = Field(
        description="By family and name. Counts come largest first, and measures in a fixed order.",
        examples=[{"function": {"the": 4, "we": 2}, "errors": {"British spelling": 1}}],
    )
    omitted: dict[str, int] = Field(description="For each family that `top` cut, how many features it left out.")


def list_features(
    content: str | Sequence[str],
    families: Sequence[str],
    language: str | None = None,
    form: Form | None = None,
    mask_names: bool = False,
    top: int = TOP,
) -> FeatureListing:
    text = Text(content)
    language = language or text.language
    specs = [_spec(family, language) for family in dict.fromkeys(families)]
    features, omitted = {}, {}
    for spec in specs:
        family = FAMILIES[spec.family]
        passage = text.view(form or ("raw" if spec.family in _READ_RAW else "normal"), mask_names)
        if family.is_count:
            features[spec.family], total = family.commonest(spec, passage, top)
            if total > top:
                omitted[spec.family] = total - top
        else:
            features[spec.family] = family.describe(spec, passage)
    return FeatureListing(language=language, features=features, omitted=omitted)


def _spec(family: str, language: str) -> FamilySpec:
    if family not in FAMILIES:
        raise InvalidInputError(f"A family must be one of {', '.join(FAMILIES)}.", "families")
    is_supported = language in get_args(Language)
    if FAMILIES[family].needs_language and not is_supported:
        neutral = ", ".join(name for name, kind in FAMILIES.items() if not kind.needs_language)
        raise InvalidInputError(
            f"The {family} family reads only {' and '.join(get_args(Language))}, and the language was taken to be "
            f"'{language}'. Set `language` if that is wrong. These families read any language: {neutral}.",
            "language",
        )
    return FamilySpec(
        family=family,
        language=cast(Language, language) if is_supported else None,
        longest=_LONGEST_NGRAM.get(family, 1),
    )
