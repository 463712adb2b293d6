"""The OpenAPI document, and Swagger UI from local files."""

from importlib.resources import files
from typing import cast

from flask import Blueprint, Response, current_app, jsonify
from flask_openapi import OpenAPI

routes = Blueprint(
    "docs",
    __name__,
    static_folder=str(files("flask_openapi_swagger") / "templates" / "swagger"),
    static_url_path="/docs/assets",
)

# The base layout, because the standalone one sends the document's address to an online validator.
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>whowrote API</title>
<link rel="icon" href="docs/assets/images/swagger.svg">
<link rel="stylesheet" href="docs/assets/css/swagger-ui.css">
<div id="api"></div>
<script src="docs/assets/js/swagger-ui-bundle.js"></script>
<script>SwaggerUIBundle({url: "openapi.json", dom_id: "#api"})</script>
</html>
"""


@routes.get("/docs")
def page() -> str:
    return _PAGE


@routes.get("/openapi.json")
def document() -> Response:
    return jsonify(cast(OpenAPI, current_app).api_doc)
