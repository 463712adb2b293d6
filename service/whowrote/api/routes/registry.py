"""Changing the registry: aliases, deletion, export and import."""

import shutil
import tempfile

from flask import Response, request
from flask_openapi import APIBlueprint
from pydantic import BaseModel, ConfigDict, Field
from werkzeug.exceptions import RequestEntityTooLarge

from whowrote.analysis.catalogue import Alias, Imported, import_model
from whowrote.analysis.question import Options
from whowrote.api.context import limit_body, reads_own_body, reply, service
from whowrote.api.problems import documented
from whowrote.api.routes.jobs import job_store
from whowrote.api.schemas.common import ModelPath
from whowrote.errors import LimitError
from whowrote.storage.model_archive import write_archive
from whowrote.storage.model_folder import NAME, VERSION

routes = APIBlueprint("registry", __name__, abp_tags=[{"name": "models"}], abp_responses=documented(404, 409, 422))

# Not application/zip, which client generators do not know.
_ZIP_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


# The patterns only describe. The registry checks, and says what is wrong in words.
class OwnModelPath(BaseModel):
    name: str = Field(examples=["suspects"], json_schema_extra={"pattern": f"^{NAME.pattern}$"})


class AliasPath(OwnModelPath):
    alias: str = Field(examples=["default"], json_schema_extra={"pattern": f"^(?!{VERSION.pattern}$){NAME.pattern}$"})


class AliasRequest(Options):
    version: str = Field(examples=["3f9c2a71b0de"])


class DeleteQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    all: bool = Field(False, description="Confirms that a bare name means every version and alias.")


class ImportQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    make_default: bool = Field(False, description="Serve it under the bare name even if the name has a default.")


@routes.put(
    "/v1/models/<name>/aliases/<alias>",
    operation_id="set_alias",
    responses={200: Alias} | documented(400, 413, 415, 507),
)
def set_alias(path: AliasPath, body: AliasRequest) -> Response:
    """Point an alias at a version"""
    service().registry.set_alias(path.name, path.alias, body.version)
    return reply(Alias(name=path.name, alias=path.alias, version=body.version))


@routes.post(
    "/v1/models/<name>/aliases/<alias>/rollback", operation_id="roll_back", responses={200: Alias} | documented(507)
)
@reads_own_body
def roll_back(path: AliasPath) -> Response:
    """Point an alias at its previous version"""
    service().hold_place()
    version = service().registry.roll_back(path.name, path.alias)
    return reply(Alias(name=path.name, alias=path.alias, version=version))


@routes.delete("/v1/models/<ref>", operation_id="delete_model", responses={204: None})
def delete_model(path: ModelPath, query: DeleteQuery) -> Response:
    """Delete an alias, a version that no alias names, or a whole name"""
    job_store().check_unneeded(path.ref)
    service().registry.delete(path.ref, query.all)
    response = Response(status=204)
    del response.headers["Content-Type"]
    return response


@routes.get(
    "/v1/models/<ref>/export",
    operation_id="export_model",
    responses={200: {"description": "A zip file.", "content": _ZIP_FILE}},
)
def export_model(path: ModelPath) -> Response:
    """Download one version as a zip file"""
    files = service().registry.files(path.ref)
    disposition = f'attachment; filename="{files.name}-{files.version}.zip"'
    return Response(write_archive(files), 200, {"Content-Disposition": disposition}, "application/octet-stream")


@routes.post(
    "/v1/models/<name>/import",
    operation_id="import_model",
    request_body={"description": "An exported zip file.", "required": True, "content": _ZIP_FILE},
    responses={200: Imported} | documented(400, 413, 507),
)
@reads_own_body
def import_version(path: OwnModelPath, query: ImportQuery) -> Response:
    """Add an exported version to a name"""
    registry, limit = service().registry, service().settings.max_upload_bytes
    registry.check_name(path.name)
    too_large = LimitError(
        f"The file is past the limit of {limit:,} bytes. Raise WHOWROTE_MAX_UPLOAD_BYTES.", limit=(limit, "bytes")
    )
    limit_body(limit)
    with tempfile.TemporaryFile() as file:
        try:
            shutil.copyfileobj(request.stream, file)
        except RequestEntityTooLarge:
            raise too_large from None
        if file.tell() > limit:
            raise too_large
        service().hold_place()
        return reply(import_model(registry, file, path.name, query.make_default, limit))
