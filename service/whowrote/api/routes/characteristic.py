"""`/v1/characteristic-features`."""

from flask import Response
from flask_openapi import APIBlueprint
from pydantic import Field

from whowrote.analysis.answers import Extraction
from whowrote.analysis.characteristic import (
    LONGEST_PHRASE,
    TOP,
    CharacteristicFeatures,
    Method,
    characteristic_features,
)
from whowrote.analysis.question import Options
from whowrote.api.context import Turn, reply, service
from whowrote.api.problems import documented
from whowrote.api.schemas.common import with_example
from whowrote.api.uploads import Files, extraction, takes_files
from whowrote.errors import LimitError

# Each text has a fixed cost, so the body limit alone would let millions of empty ones through.
_MAX_TEXTS = 100_000
_EXAMPLE = {
    "target": [
        "He sat upon the step and looked upon the street, and it was very cold.",
        "She leant upon the gate and thought upon the matter, and was very still.",
    ],
    "reference": [
        "He left the letter on the table, and the door was open.",
        "She read the letter on the stairs, but the house was silent.",
    ],
    "top": 3,
}

routes = APIBlueprint(
    "characteristic",
    __name__,
    abp_tags=[{"name": "characteristic"}],
    abp_responses=documented(400, 413, 415, 422),
)


class CharacteristicRequest(Options):
    model_config = with_example(_EXAMPLE)

    target: list[str] = Field(min_length=1, description="The texts to describe. RD needs two, or `segment_words`.")
    reference: list[str] = Field(min_length=1, description="The texts to compare them with.")
    method: Method = "rd"
    top: int = Field(TOP, ge=1, le=100_000, description="How many words to list.")
    each_direction: bool = Field(False, description="List `top` preferred words and `top` avoided ones.")
    phrase_words: int = Field(1, ge=1, le=LONGEST_PHRASE, description="Compare phrases of this many words.")
    segment_words: int | None = Field(
        None,
        ge=1,
        description="Cut each text into equal segments of about this many words. By default Zeta and Iota take "
        "2,000, and the others take texts whole.",
    )
    mask_names: bool = Field(False, description="Leave out words that are capitalised inside a sentence.")
    max_features: int | None = Field(
        None, ge=1, description="Compare only this many of the most frequent words. By default 5,000 for RD, else all."
    )
    min_document_share: float | None = Field(
        None,
        ge=0,
        le=1,
        description="Drop words in less than this share of the texts or segments. By default 2/3 for RD, 0.98 for "
        "CoV, and 0 for the others.",
    )


class CharacteristicResponse(Extraction, CharacteristicFeatures):
    pass


@takes_files(routes, Files("target", "target"), Files("reference", "reference"))
@routes.post(
    "/v1/characteristic-features", operation_id="characteristic_features", responses={200: CharacteristicResponse}
)
def characteristic(body: CharacteristicRequest) -> Response:
    """List the words that mark one set of texts off from another"""
    with _turn({"target": body.target, "reference": body.reference}):
        found = characteristic_features(**dict(body))
        return reply(CharacteristicResponse.model_construct(**dict(found), **extraction()))


def _turn(sides: dict[str, list[str]]) -> Turn:
    """The limit on characters is for each text, but the lane is chosen by all of them together."""
    for side, texts in sides.items():
        if len(texts) > _MAX_TEXTS:
            raise LimitError(
                f"The {side} has {len(texts):,} texts, and the limit is {_MAX_TEXTS:,}. Join some, or use the "
                "command line, which has no limit.",
                side,
                (_MAX_TEXTS, "texts"),
            )
        for index, text in enumerate(texts):
            service().check_size(len(text), f"{side}.{index}")
    return service().lane(sum(len(text) + 1 for texts in sides.values() for text in texts))
