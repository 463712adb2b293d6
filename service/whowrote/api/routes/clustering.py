"""`/v1/cluster`. It neither uses the cache nor stores anything."""

from collections.abc import Sequence
from typing import Any

from flask import Response
from flask_openapi import APIBlueprint
from pydantic import Field

from whowrote.analysis.answers import Extraction
from whowrote.analysis.clustering.answer import ClusterStudy
from whowrote.analysis.clustering.options import ClusterDocument, authors_by_path
from whowrote.analysis.clustering.question import ClusterQuestion
from whowrote.api.context import limits_own_documents, reply, service
from whowrote.api.problems import documented
from whowrote.api.schemas.common import with_example
from whowrote.api.uploads import Batch, UploadedFile, extraction, takes_files
from whowrote.formats.documents import Extracted

MOST_ROWS = 1000
# Before pooling.
_MOST_DOCUMENTS = 100_000
_EXAMPLE = {
    "documents": [
        {"id": "step", "author": "Ash", "text": "He sat upon the step and looked upon the street, and it was cold."},
        {"id": "gate", "author": "Ash", "text": "She leant upon the gate and thought upon the matter, and was still."},
        {"id": "letter", "author": "Birch", "text": "He left the letter on the table, but the door was open."},
    ],
    "distance": "delta",
    "most_frequent": 5,
}

routes = APIBlueprint(
    "clustering", __name__, abp_tags=[{"name": "characteristic"}], abp_responses=documented(400, 413, 415, 422)
)


class ClusterRequest(ClusterQuestion):
    model_config = with_example(_EXAMPLE)

    documents: list[ClusterDocument] = Field(
        min_length=1,
        max_length=_MOST_DOCUMENTS,
        description=f"They must make from 2 to {MOST_ROWS:,} rows, after pooling and sampling.",
    )


class ClusterResponse(ClusterStudy):
    removed: list[str] | None = Extraction.model_fields["removed"]  # type: ignore[assignment]
    skipped: list[str] | None = Extraction.model_fields["skipped"]  # type: ignore[assignment]


class _Documents(Batch):
    description = (
        "Each file is a document whose id is its name. Its author is its subfolder, or the first part of a name such "
        "as `Author_Title.txt`. An unreadable one is listed in `skipped`."
    )

    def body(self, files: Sequence[UploadedFile]) -> dict[str, Any]:
        if not (read := [file for file in files if isinstance(file.outcome, Extracted)]):
            raise next(file.outcome for file in files if isinstance(file.outcome, Exception))
        named = iter(authors_by_path([file.name for file in read if not file.sender]))
        rows = zip(super().body(read)[self.field], read, strict=True)
        return {self.field: [row | {"author": file.sender or next(named)} for row, file in rows]}


@takes_files(routes, _Documents("file", "documents"))
@routes.post("/v1/cluster", operation_id="cluster", responses={200: ClusterResponse})
@limits_own_documents
def cluster(body: ClusterRequest) -> Response:
    """Group and map texts by their word rates"""
    for index, document in enumerate(body.documents):
        service().check_size(len(document.text), f"documents.{index}.text")
    # The work grows with the square of the rows, however short the texts are.
    rows = MOST_ROWS if body.sample_words else min(len(body.documents), MOST_ROWS)
    with service().lane(sum(len(document.text) for document in body.documents) + rows**2):
        found, read = body.answer(body.documents, MOST_ROWS), extraction()
        return reply(
            ClusterResponse.model_construct(**dict(found), removed=read.get("removed"), skipped=read.get("skipped"))
        )
