"""The Flask application."""

from importlib.metadata import version

from flask_openapi import OpenAPI

from whowrote.analysis.profile.prediction import predict
from whowrote.analysis.registry import Registry
from whowrote.analysis.screening import Case
from whowrote.api import access, auditing, observing, problems, rate_limit
from whowrote.api.context import Service, leave_place, read_body
from whowrote.api.metrics import Metrics
from whowrote.api.routes import (
    casework,
    characteristic,
    clustering,
    console,
    corpus,
    docs,
    features,
    health,
    jobs,
    linking,
    models,
    profile,
)
from whowrote.api.routes import registry as registry_routes
from whowrote.api.schemas.common import EXAMPLE_TEXT
from whowrote.errors import DamagedModelError
from whowrote.learning.model import Model
from whowrote.server.flask_internals import register_routes
from whowrote.server.problem_details import Problem
from whowrote.settings import Settings
from whowrote.storage.cache import FeatureCache
from whowrote.text.detection import identifier
from whowrote.text.text import Text
from whowrote.wiring import import_storage, open_cache_store, open_redis, open_registry

_DESCRIPTION = (
    "Who wrote a text and what kind of person they probably are, how sure that is, and which features say "
    "so. A prediction is a lead and not proof."
)
_ROUTES = (
    profile,
    corpus,
    casework,
    linking,
    features,
    characteristic,
    clustering,
    models,
    registry_routes,
    jobs,
    health,
)


class _App(OpenAPI):
    def generate_spec_json(self) -> None:
        super().generate_spec_json()  # type: ignore[no-untyped-call]
        access.describe(self.spec_json)


def describe_api() -> OpenAPI:
    """The routes and their schemas, with nothing behind them yet."""
    app = _App(
        __name__,
        info={"title": "whowrote", "version": version("whowrote"), "description": _DESCRIPTION},
        validation_error_model=Problem,
        validation_error_callback=problems.respond_to,
        doc_ui=False,
        static_folder=None,
    )
    app.openapi_version = "3.1.0"
    app.url_map.merge_slashes = False
    for module in _ROUTES:
        register_routes(app, module.routes)
    app.register_blueprint(docs.routes)
    app.register_blueprint(console.routes)
    return app


def create_app(settings: Settings, registry: Registry | None = None, bind: str = "127.0.0.1:8000") -> OpenAPI:
    rules = access.Access.of(settings, bind)
    registry = rules.visible(registry or open_registry(settings))
    _warm_up(registry)
    import_storage(settings)
    app = describe_api()
    metrics, redis = Metrics(registry.bundled_names), open_redis(settings)
    cache = FeatureCache(open_cache_store(settings, redis), metrics.note_hit)
    app.extensions["whowrote"] = Service(settings, registry, cache, metrics, redis)
    observing.install(app, metrics)
    access.name_operations(app)
    app.before_request(rules.admit)
    rate_limit.install(app, rules.callers, settings, redis)
    if settings.audit_log:
        auditing.install(app, settings.audit_log)
    for step in (read_body, rules.admit_body):
        app.before_request(step)
    app.teardown_request(leave_place)
    problems.install(app)
    return app


def _warm_up(registry: Registry) -> None:
    """Load and try everything before workers fork, so that they share it and no request waits for it."""
    if not registry.bundled_names:
        raise DamagedModelError("The bundled models are missing. Install whowrote again.")
    identifier()
    probe = Text(EXAMPLE_TEXT)
    for model in map(registry.get_any, registry.bundled_names):
        # Trying the verifier would load 100 MB more, and most servers are never asked for it.
        if isinstance(model, Model):
            predict(Case(probe), model)
