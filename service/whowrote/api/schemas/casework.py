"""The bodies of `/v1/attribute`, `/v1/verify` and `/v1/link`."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Self

from pydantic import BaseModel, Field, model_validator

from whowrote.analysis.answers import Extraction
from whowrote.analysis.attribution.answer import Attribution
from whowrote.analysis.attribution.known import Known
from whowrote.analysis.attribution.question import AttributionQuestion
from whowrote.analysis.linking.answer import Linking
from whowrote.analysis.linking.question import LinkQuestion
from whowrote.analysis.question import Options
from whowrote.analysis.verification.answer import Verification
from whowrote.analysis.verification.question import Reference, VerificationQuestion
from whowrote.api.schemas.common import EXAMPLE_TEXT, DocumentId, Documents, Evidence, FailedResult, with_example

_Name = Annotated[str, Field(min_length=1, max_length=1000)]
_FIRST = [
    "I walked down to the harbour today, and it drizzled the whole way. My dad's brought far too many biscuits again, "
    "so we fed them to the gulls whilst the ferry came in. It's rather lovely down there, and I don't really mind the "
    "wet. Anyway, I'm off to bed now, as I've got to catch the first bus tomorrow.",
    "I took the car in for its service today, and it's cost the earth. Apparently there are far too many things "
    "wrong, so I sat with a cup of tea whilst they wrote them all down. It's been rather a long day, and I haven't "
    "had any lunch. Oh well, my sister's coming to fetch me, and I'm sure she'll have a good laugh.",
]
_SECOND = [
    "Okay so the game last night? Totally insane! You're not gonna believe it, but we were down by twenty at the half "
    "and still won. I'm telling you, that new guy is awesome. Anyway, I've gotta run, there's a ton of stuff to do "
    "before work. Call me when you're up and we'll figure out the weekend, okay?",
    "Hey, so I finally tried that taco place! You're gonna love it, seriously. The line's crazy long, but the food is "
    "totally worth it. I'm thinking we go Friday? Anyway, I've gotta pick up some stuff from the store first. Text me "
    "if you're in and I'll save you a spot, okay? It's gonna be awesome!",
]
_LIKE_SECOND = (
    "Okay so I totally forgot about the party! You're gonna kill me, seriously. I was at the gym and my phone died, "
    "and then there was a ton of traffic. Anyway, I've gotta go, but call me tonight, okay? It's gonna be crazy!"
)


class KnownText(Options):
    text: str
    group: _Name | None = Field(None, description="Texts of one group, such as a thread or a work, are related.")


def grouped(writers: Mapping[str, Sequence[str | KnownText]]) -> Reference:
    return {
        name: [(each, None) if isinstance(each, str) else (each.text, each.group) for each in texts]
        for name, texts in writers.items()
    }


class _AttributionTexts(Options):
    candidates: dict[_Name, list[str | KnownText]] = Field(description="By name, each candidate's known texts.")
    documents: Documents


class AttributeRequest(AttributionQuestion, _AttributionTexts):
    model_config = with_example(
        {"candidates": {"Ash": _FIRST, "Birch": _SECOND}, "documents": [{"id": "letter-1", "text": EXAMPLE_TEXT}]}
    )

    evidence: Evidence = None

    @property
    def known(self) -> dict[str, list[Known]]:
        return {name: [Known(*each) for each in texts] for name, texts in grouped(self.candidates).items()}


class AttributionResult(Extraction, Attribution):
    id: DocumentId


class _FilesRead(BaseModel):
    removed: list[str] | None = Field(
        default=None, exclude_if=lambda value: value is None, description="With files: what was left out of each."
    )
    skipped: list[str] | None = Field(
        default=None, exclude_if=lambda value: value is None, description="Each file that could not be read, and why."
    )


class _AttributionResults(BaseModel):
    results: list[AttributionResult | FailedResult] = Field(description="In the order of `documents`.")


class AttributeResponse(_FilesRead, _AttributionResults):
    pass


class _VerificationTexts(Options):
    known: list[str] = Field(min_length=1, description="Texts by one writer.")
    questioned: str | None = Field(None, description="Send this or `texts`.")
    texts: list[str] | None = Field(None, description="Many short questioned pieces by one writer, in any order.")
    reference: dict[_Name, Annotated[list[str | KnownText], Field(min_length=1)]] | None = Field(
        None, description="By name, texts of five or more other writers like the suspect. The ratio is against them."
    )


class VerifyRequest(VerificationQuestion, _VerificationTexts):
    model_config = with_example({"known": _SECOND, "questioned": _LIKE_SECOND})

    evidence: Evidence = None
    name: str | None = Field(
        None, max_length=1000, description="What evidence calls `questioned` or `texts`, such as their account's name."
    )
    known_writer: str | None = Field(None, max_length=1000, description="What evidence calls the writer of `known`.")

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if (self.questioned is None) == (self.texts is None):
            raise ValueError("Send either `questioned` or `texts`")
        return self

    @property
    def content(self) -> str | list[str]:
        return self.texts or self.questioned or ""


class VerifyResponse(Extraction, Verification):
    pass


class LinkRequest(LinkQuestion):
    model_config = with_example({"accounts": {"ash": _FIRST[:1], "birch": _SECOND, "cedar": _FIRST[1:]}})

    accounts: dict[_Name, list[str | KnownText]] = Field(description="By name, each account's texts.")


class LinkResponse(_FilesRead, Linking):
    pass
