"""Liveness, readiness and metrics. The app exists only once its models are loaded and have answered a probe."""

from flask import Response
from flask_openapi import APIBlueprint
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from whowrote.api.context import reply, service
from whowrote.api.problems import documented
from whowrote.api.routes.jobs import job_store
from whowrote.api.schemas.common import Health, Readiness

_METRICS = {"description": "Prometheus's text format.", "content": {"text/plain": {"schema": {"type": "string"}}}}

routes = APIBlueprint("health", __name__, abp_tags=[{"name": "health"}], abp_responses=documented(422))


@routes.get("/health/live", operation_id="live", responses={200: Health})
def live() -> Response:
    """Whether the process answers"""
    return reply(Health())


@routes.get("/health/ready", operation_id="ready", responses={200: Readiness})
def ready() -> Response:
    """Whether the models are loaded, and the state of the cache and the storage"""
    has_cache, has_storage = service().is_cache_up(), service().storage.is_up()
    return reply(
        Readiness(
            status="ok" if has_cache and has_storage else "degraded",
            models=len(service().registry.bundled_names),
            cache="ok" if has_cache else "unreachable",
            storage="ok" if has_storage else "unreachable",
        )
    )


@routes.get("/metrics", operation_id="metrics", responses={200: _METRICS})
def metrics() -> Response:
    """Requests, latency, cache hits, abstentions and jobs, for Prometheus"""
    content = service().metrics.render(job_store().counts, service().is_cache_up())
    return Response(content, content_type=CONTENT_TYPE_PLAIN_0_0_4)
