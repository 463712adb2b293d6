"""Regenerates `openapi.yaml` from the schemas."""

from pathlib import Path

import yaml

from whowrote.api.app import describe_api

if __name__ == "__main__":
    document = yaml.safe_dump(describe_api().api_doc, sort_keys=False, allow_unicode=True, width=110)
    (Path(__file__).parents[2] / "openapi.yaml").write_text(document, encoding="utf-8")
