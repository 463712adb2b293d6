"""`/v1/corpus`. It reads in memory, and stores nothing."""

from collections import Counter

from flask import Response
from flask_openapi import APIBlueprint
from pydantic import Base64Bytes, BaseModel, Field

from whowrote.analysis.question import Options
from whowrote.api.context import past_limit, reply, service
from whowrote.api.problems import documented
from whowrote.api.schemas.common import with_example
from whowrote.api.uploads import Unread, takes_files
from whowrote.errors import InvalidInputError
from whowrote.formats.corpora import Reading, ReadOptions, read_sent

routes = APIBlueprint("corpus", __name__, abp_tags=[{"name": "casework"}], abp_responses=documented(400, 413, 415, 422))


class CorpusFile(Options):
    name: str = Field(min_length=1, max_length=1000, description="Its path in the corpus.")
    content: Base64Bytes


class CorpusRequest(Options):
    model_config = with_example({"files": [{"name": "notes.csv", "content": "YXV0aG9yLHRleHQKQXNoLEhlbGxvIGFsbAo="}]})

    files: list[CorpusFile] = Field(min_length=1)
    text_column: str | None = Field(None, description="The column or key that holds the text.")
    author_column: str | None = Field(None, description="The column or key that names the writer.")


class CorpusText(BaseModel):
    id: str
    text: str
    group: str | None = Field(description="Its thread or work.")


class CorpusResponse(BaseModel):
    writers: dict[str, list[CorpusText]] = Field(description="By name, each writer's texts.")
    unattributed: list[CorpusText] = Field(description="The texts that name no writer.")
    reading: Reading


@takes_files(routes, Unread("file", "files"))
@routes.post("/v1/corpus", operation_id="read_corpus", responses={200: CorpusResponse})
def read_corpus(body: CorpusRequest) -> Response:
    """Read a mailbox, a chat, a table or a folder into its writers and their texts"""
    settings = service().settings
    if len(body.files) > (limit := settings.max_batch_documents):
        raise past_limit(f"There are {len(body.files):,} files", limit, "batch_documents", "files")
    name, times = Counter(file.name for file in body.files).most_common(1)[0]
    if times > 1:
        raise InvalidInputError(f"Several files are called {name}. Give each a name or a folder of its own.", "files")
    options = ReadOptions(
        text_column=body.text_column,
        author_column=body.author_column,
        max_unpacked_bytes=min(settings.max_body_bytes, settings.max_unpacked_bytes),
    )
    # A small archive may hold much text.
    with service().long_lane():
        documents, reading = read_sent({file.name: file.content for file in body.files}, options)
    found = CorpusResponse(writers={}, unattributed=[], reading=reading)
    for document in documents:
        is_named = "author" in document.keys and not document.stranger
        texts = found.writers.setdefault(document.author, []) if is_named else found.unattributed
        group = document.keys.get("work") or document.keys.get("thread")
        texts.append(CorpusText(id=document.id, text=document.text, group=group))
    return reply(found)
