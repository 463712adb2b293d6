"""What the API needs from Flask and flask-openapi, and they have no public interface for."""

from collections.abc import Callable
from typing import IO, Any

from flask import request
from flask_openapi import APIBlueprint, OpenAPI
from werkzeug.datastructures import FileStorage


class _ObservedBody:
    def __init__(self, stream: IO[bytes], observe: Callable[[bytes], object]) -> None:
        self._stream, self._observe = stream, observe

    def read(self, size: int = -1) -> bytes:
        self._observe(content := self._stream.read(size))
        return content


def observe_body(observe: Callable[[bytes], object]) -> None:
    """Pass each block of the request's body to `observe` as it is read. Call it before anything reads."""
    request.environ["wsgi.input"] = _ObservedBody(request.environ["wsgi.input"], observe)


def replace_json_body(body: dict[str, Any]) -> None:
    """Have flask-openapi validate `body` in place of what was sent."""
    request.get_json = lambda *_, **__: body  # type: ignore[method-assign]


def parsed_files() -> list[FileStorage]:
    """The form's files if a route has read them. Asking Flask would parse the body."""
    return list(request.files.values()) if "files" in vars(request) else []


def last_post(routes: APIBlueprint) -> Any:
    """The OpenAPI operation that was registered last, for a decorator above `@routes.post` to add to."""
    return next(reversed(routes.paths.values())).post


def register_routes(app: OpenAPI, routes: APIBlueprint) -> None:
    """flask-openapi keeps only the last blueprint's methods for a path that two of them share."""
    shared = {path: item for path, item in app.paths.items() if path in routes.paths}
    app.register_api(routes)
    for path, earlier in shared.items():
        app.paths[path] = earlier.model_copy(update={key: value for key, value in app.paths[path] if value})
