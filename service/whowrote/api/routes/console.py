"""The browser console: static files, which call only the public API."""

from importlib.resources import files

from flask import Blueprint, Response

routes = Blueprint("console", __name__, static_folder=str(files("whowrote") / "web"), static_url_path="/console")

_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    # A plot that the service drew is shown as an image, in which no script runs.
    "img-src 'self' blob:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # With no policy allowed, the browser itself refuses to parse any string as markup or script.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


@routes.get("/")
def page() -> Response:
    return routes.send_static_file("index.html")


@routes.after_request
def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
