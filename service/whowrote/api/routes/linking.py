"""`/v1/link`. It neither uses the cache nor stores anything."""

from flask import Response
from flask_openapi import APIBlueprint

from whowrote.analysis.attribution.attributor import MOST_KNOWN_TEXTS
from whowrote.analysis.linking.question import check_accounts
from whowrote.api.context import if_too_large, reply, service
from whowrote.api.problems import documented
from whowrote.api.schemas.casework import LinkRequest, LinkResponse, grouped
from whowrote.api.uploads import ByName, extraction, takes_files
from whowrote.errors import LimitError

_AS_A_JOB = "Send them as a job, to POST /v1/jobs/link, or use `whowrote link`."

routes = APIBlueprint(
    "linking", __name__, abp_tags=[{"name": "casework"}], abp_responses=documented(400, 413, 415, 422)
)


@takes_files(routes, ByName("account", "accounts"))
@routes.post("/v1/link", operation_id="link", responses={200: LinkResponse})
@if_too_large("a job takes a larger file, at POST /v1/jobs/link")
def link(body: LinkRequest) -> Response:
    """Say which of some accounts are probably one writer"""
    accounts, settings = grouped(body.accounts), service().settings
    texts = [text for own in accounts.values() for text, _ in own]
    for count, limit, unit in (
        (len(accounts), settings.max_link_accounts, "accounts"),
        (len(texts), MOST_KNOWN_TEXTS, "texts"),
        (sum(map(len, texts)), settings.max_text_characters, "characters"),
    ):
        if count > limit:
            raise LimitError(
                f"There are {count:,} {unit}, and one request may have {limit:,}. {_AS_A_JOB}",
                "accounts",
                (limit, unit),
            )
    check_accounts(len(accounts))
    # It fits a population, however short the texts are.
    with service().long_lane():
        found = body.answerer(service().registry)(accounts)
    read = extraction()
    return reply(LinkResponse.model_construct(**dict(found), removed=read.get("removed"), skipped=read.get("skipped")))
