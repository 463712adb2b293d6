"""The features of one text by name, with no model."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from whowrote.errors import InvalidInputError
from whowrote.features.families import FAMILIES
from whowrote.features.family import FamilySpec
from whowrote.languages import LANGUAGES
from whowrote.text.text import Form, Text

TOP = 10_000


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
        passage = text.view(form or family.listed_form, mask_names)
        if family.is_count:
            features[spec.family], total = family.commonest(spec, passage, top)
            if total > top:
                omitted[spec.family] = total - top
        else:
            features[spec.family] = family.describe(spec, passage)
    return FeatureListing(language=language, features=features, omitted=omitted)


def _spec(name: str, language: str) -> FamilySpec:
    if (family := FAMILIES.get(name)) is None:
        raise InvalidInputError(f"A family must be one of {', '.join(FAMILIES)}.", "families")
    if not family.reads(language):
        *others, last = filter(family.reads, LANGUAGES)
        neutral = ", ".join(other for other in FAMILIES if not FAMILIES[other].needs)
        raise InvalidInputError(
            f"The {name} family reads only {', '.join(others)}{' and ' * bool(others)}{last}, and the language was "
            f"taken to be '{language}'. Set `language` if that is wrong. These families read any language: {neutral}.",
            "language",
        )
    return FamilySpec(family=name, language=language if family.needs else None, longest=family.listed_longest)
