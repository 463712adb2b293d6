"""`/v1/features`."""

from typing import Annotated

from flask import Response
from flask_openapi import APIBlueprint
from pydantic import Field

from whowrote.analysis.answers import Extraction
from whowrote.analysis.feature_listing import TOP, FeatureListing, list_features
from whowrote.analysis.question import LanguageTag, characters_of
from whowrote.api.context import past_limit, reply, service
from whowrote.api.problems import documented
from whowrote.api.schemas.common import EXAMPLE_TEXT, Content, with_example
from whowrote.api.uploads import Pooled, extraction, takes_files
from whowrote.features.families import FAMILIES
from whowrote.text.text import Form

routes = APIBlueprint(
    "features",
    __name__,
    abp_tags=[{"name": "features"}],
    abp_responses=documented(400, 413, 415, 422),
)


class FeaturesRequest(Content):
    model_config = with_example({"text": EXAMPLE_TEXT, "families": ["function", "errors"]})

    families: list[Annotated[str, Field(json_schema_extra={"enum": [*FAMILIES]})]] = Field(min_length=1)
    language: LanguageTag | None = Field(None, description="`en-GB` is `en`. Detected by default.", examples=["en"])
    form: Form | None = Field(None, description="By default `raw` for the stylometric families, else `normal`.")
    mask_names: bool = Field(False, description="Replace capitalised names with `Ⓝ` first.")
    top: int = Field(TOP, ge=1, description="Keep this many of a family's largest counts. Measures are never cut.")


class FeaturesResponse(Extraction, FeatureListing):
    pass


@takes_files(routes, Pooled("file", "text"))
@routes.post("/v1/features", operation_id="features", responses={200: FeaturesResponse})
def features(body: FeaturesRequest) -> Response:
    """List the features of one text"""
    # Tagging is many times slower than a profile, and other long requests wait for it.
    if (size := characters_of(body.content)) > (limit := service().settings.max_features_characters):
        raise past_limit(f"The text to list has {size:,} characters", limit, "features_characters", "text")
    with service().turn(body.content):
        listing = list_features(body.content, body.families, body.language, body.form, body.mask_names, body.top)
        return reply(FeaturesResponse.model_construct(**dict(listing), **extraction("text")))
