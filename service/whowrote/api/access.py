"""Who may ask for what. A route that is not listed here needs a key that may manage, or the owner on loopback."""

import hashlib
import hmac
import re
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import IPv6Address, ip_address
from typing import Any, Self

from flask import g, request
from flask_openapi import OpenAPI
from werkzeug.exceptions import Forbidden

from whowrote.analysis.registry import Registry
from whowrote.api.context import service
from whowrote.api.problems import documented
from whowrote.errors import InvalidInputError, KeyNeededError
from whowrote.server.master import bound_host
from whowrote.server.peers import is_from_owner
from whowrote.settings import Settings

_PUBLIC_BLUEPRINTS = {"docs", "console"}
_PUBLIC = {"live", "ready"}
_METRICS = "metrics"
_ANALYSIS = {
    "profile",
    "profile_batch",
    "features",
    "characteristic_features",
    "list_models",
    "get_model",
    "get_model_tree",
    "predict",
    "read_corpus",
    "attribute",
    "verify",
    "link",
    "cluster",
}
# A job's id cannot be guessed, so a key that cannot list jobs reads only those that it was told of.
_ANALYSE_SCOPE = _ANALYSIS | {"score_corpus", "link_corpus", "get_job", "get_job_result", _METRICS}
_SCOPED_KEY = re.compile(r"(.*?)\s*(?::\s*(analyse|manage))?", re.DOTALL)
_HOST = re.compile(r"(?:\[([^\]]+)\]|([^:]+))(?::\d+)?")
_PROXY_HEADERS = {"HTTP_FORWARDED", "HTTP_X_FORWARDED_FOR", "HTTP_X_REAL_IP"}
_SET_A_KEY = "Start the service with WHOWROTE_API_KEYS=KEY, and send the header `Authorization: Bearer KEY`."
_ANALYSIS_ONLY = (
    "This service can be reached from other machines and has no API key, so it only analyses texts, "
    f"with bundled models and no custom recipe. {_SET_A_KEY}"
)
_OWNER_ONLY = (
    "This service has no API key, and this request is not known to come from the user who runs it. For others it "
    f"only analyses texts, with bundled models and no custom recipe. {_SET_A_KEY}"
)


@dataclass(frozen=True)
class Access:
    """Keys are held as digests, which have one length and so compare in constant time."""

    digests: tuple[bytes, ...]
    analysing: frozenset[str]  # The callers whose scope is `analyse`.
    is_loopback: bool

    @classmethod
    def of(cls, settings: Settings, bind: str) -> Self:
        listed = settings.api_keys.get_secret_value().split(",") if settings.api_keys else []
        keys = [found.groups() for entry in listed if entry.strip() and (found := _SCOPED_KEY.fullmatch(entry.strip()))]
        if listed and not (keys and all(key for key, _ in keys)):
            raise InvalidInputError("WHOWROTE_API_KEYS is set but holds no key, or a scope with no key before it.")
        scopes = [(hashlib.sha256(key.encode()).digest(), scope) for key, scope in keys]
        analysing = frozenset(_caller_of(digest) for digest, scope in scopes if scope == "analyse")
        host = bound_host(bind)
        is_loopback = host is not None and _is_loopback(host)
        return cls(tuple(digest for digest, _ in scopes), analysing, is_loopback)

    @property
    def is_analysis_only(self) -> bool:
        return not self.digests and not self.is_loopback

    @property
    def callers(self) -> list[str]:
        return [*map(_caller_of, self.digests)] or (["local", "anonymous"] if self.is_loopback else ["anonymous"])

    def visible(self, registry: Registry) -> Registry:
        return registry.bundled_only(_ANALYSIS_ONLY) if self.is_analysis_only else registry

    def admit(self) -> None:
        """Runs before the body is read."""
        operation = g.operation_id
        is_public = request.method in ("GET", "HEAD") and (
            request.blueprint in _PUBLIC_BLUEPRINTS or operation in _PUBLIC
        )
        # What is exempt is never refused for load, because that is when it is needed.
        g.caller, g.is_exempt = "anonymous", is_public or operation == _METRICS
        if is_public:
            return
        if self.digests:
            g.caller = self._key_holder()
            if g.caller in self.analysing and not _is_among(_ANALYSE_SCOPE):
                raise Forbidden("This API key's scope is `analyse`, and this request needs a key that may `manage`.")
            return
        if self.is_loopback:
            _refuse_unless_local()
            if is_from_owner(request.environ):
                g.caller = "local"
                return
            g.service = copy(service())
            g.service.registry = g.service.registry.bundled_only(_OWNER_ONLY)
        g.analysis_only = _OWNER_ONLY if self.is_loopback else _ANALYSIS_ONLY
        if not _is_among(_ANALYSIS):
            raise KeyNeededError(g.analysis_only)

    def admit_body(self) -> None:
        """A recipe decides how much work a request is."""
        if "analysis_only" in g and g.operation_id == "attribute":
            body = request.get_json(silent=True)
            if not isinstance(body, dict) or body.get("recipe") is not None:
                raise KeyNeededError(g.analysis_only, "recipe")

    def _key_holder(self) -> str:
        scheme, _, key = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise KeyNeededError("Send an API key in the header `Authorization: Bearer KEY`.")
        # WSGI gives a header's bytes as Latin-1.
        digest = hashlib.sha256(key.strip(" \t").encode("latin-1", "replace")).digest()
        if not sum(hmac.compare_digest(digest, known) for known in self.digests):
            raise KeyNeededError("The API key is not one of this service's.")
        return _caller_of(digest)


def _is_among(operations: set[str]) -> bool:
    """A request that has no route goes on to its 404 or 405."""
    return g.operation_id in operations or request.endpoint is None


def _caller_of(digest: bytes) -> str:
    return digest.hex()[:8]


def name_operations(app: OpenAPI) -> None:
    """Put each request's OpenAPI operation id, or None, in `g.operation_id`."""
    ids = {}
    for rule in app.url_map.iter_rules():
        item = app.paths.get(re.sub(r"<(?:[^<>:]+:)?([^<>]+)>", r"{\1}", rule.rule))
        for method in rule.methods or ():
            if operation := getattr(item, "get" if method == "HEAD" else method.lower(), None):
                ids[rule.rule, method] = operation.operationId

    @app.before_request
    def name_operation() -> None:
        g.operation_id = ids.get((request.url_rule.rule, request.method)) if request.url_rule else None


def describe(document: dict[str, Any]) -> None:
    """Add the rules to an OpenAPI document. The key is optional there, because a service may have none."""
    scheme = {"type": "http", "scheme": "bearer", "description": "One of the keys in WHOWROTE_API_KEYS."}
    document["components"]["securitySchemes"] = {"bearer": scheme}
    document["security"] = [{"bearer": []}, {}]
    for item in document["paths"].values():
        for operation in item.values():
            if operation["operationId"] in _PUBLIC:
                operation["security"] = []
                if operation["operationId"] == "ready":
                    operation["responses"]["503"] = documented(503)[503]
            else:
                statuses = (401, 403) if operation["operationId"] == _METRICS else (401, 403, 429, 503)
                refusals = {str(status): response for status, response in documented(*statuses).items()}
                operation["responses"] = dict(sorted((refusals | operation["responses"]).items()))


def _refuse_unless_local() -> None:
    """A web page can make a browser call loopback: by a form, or by a name of its own that it points here."""
    sent = request.environ
    host = sent.get("HTTP_HOST", "localhost").lower()
    parts = _HOST.fullmatch(host)
    if not (parts and _is_loopback(parts[1] or parts[2])):
        cause = "the Host header is not localhost or a loopback address"
    elif sent.get("HTTP_ORIGIN", f"http://{host}").lower() != f"http://{host}":
        cause = "the Origin header is another site's"
    elif (
        sent.get("HTTP_SEC_FETCH_SITE") in ("cross-site", "same-site") and sent.get("HTTP_SEC_FETCH_DEST") != "document"
    ):
        cause = "another site's page made this request"
    elif not _is_loopback(sent.get("REMOTE_ADDR") or "localhost") or sent.keys() & _PROXY_HEADERS:
        cause = "this request came from another machine or through a proxy"
    else:
        return
    raise Forbidden(f"With no API key, only local callers are served, and {cause}. {_SET_A_KEY}")


@lru_cache(64)
def _is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return ((address.ipv4_mapped if isinstance(address, IPv6Address) else None) or address).is_loopback
