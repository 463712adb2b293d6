"""`/v1/models`: the list, the cards, trees, and predictions by one named model."""

from flask import Response
from flask_openapi import APIBlueprint
from pydantic import BaseModel, ConfigDict, Field

from whowrote.analysis.catalogue import ModelCard, ModelList, describe_model, list_models
from whowrote.analysis.profile.prediction import predict
from whowrote.analysis.profile.tree import ModelTree, describe_tree
from whowrote.analysis.screening import Case
from whowrote.api.context import USE_A_JOB, answer_each, if_too_large, reply, service
from whowrote.api.problems import documented
from whowrote.api.schemas.common import (
    BatchDocument,
    ModelPath,
    PredictionResult,
    PredictRequest,
    PredictResponse,
    with_metadata,
)
from whowrote.api.uploads import Batch, takes_files

routes = APIBlueprint("models", __name__, abp_tags=[{"name": "models"}], abp_responses=documented(422))


class TreeQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    index: int = Field(0, ge=0, description="Which of a forest's trees.")
    max_nodes: int = Field(1000, ge=1, le=10_000, description="The deepest nodes past this many are left out.")


@routes.get("/v1/models", operation_id="list_models", responses={200: ModelList})
def models() -> Response:
    """List the models"""
    return reply(list_models(service().registry))


@routes.get("/v1/models/<ref>", operation_id="get_model", responses={200: ModelCard} | documented(404, 409))
def model_card(path: ModelPath) -> Response:
    """Read a model's card"""
    return reply(describe_model(service().registry, path.ref))


@routes.get("/v1/models/<ref>/tree", operation_id="get_model_tree", responses={200: ModelTree} | documented(404, 409))
def model_tree(path: ModelPath, query: TreeQuery) -> Response:
    """Read the tests of a tree model"""
    return reply(describe_tree(service().registry.get(path.ref), query.index, query.max_nodes))


@takes_files(routes, Batch("file", "documents"))
@routes.post(
    "/v1/models/<ref>/predict",
    operation_id="predict",
    responses={200: PredictResponse} | documented(400, 404, 409, 413, 415),
)
@if_too_large(USE_A_JOB)
def model_predict(path: ModelPath, body: PredictRequest) -> Response:
    """Apply one model to each document"""
    own = service()
    model = own.registry.get(path.ref)

    def answer(document: BatchDocument) -> PredictionResult:
        case = Case(document.content, own.cache if body.cache else None, document.language)
        return PredictionResult(id=document.id, **dict(predict(case, model, body.top_features)))

    return reply(PredictResponse(results=with_metadata(answer_each(body.documents, answer), body.documents)))
