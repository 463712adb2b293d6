"""The base of every schema that a user fills in."""

from itertools import islice
from typing import Any

from pydantic import BaseModel, GetCoreSchemaHandler, model_validator
from pydantic_core import CoreSchema

from whowrote.errors import MOST_FAULTS

_INNER_SCHEMAS = ("schema", "items_schema", "values_schema", "choices", "steps", "lax_schema", "strict_schema")


def _fail_fast(schema: Any) -> None:
    if isinstance(schema, list | tuple):
        for each in schema:
            _fail_fast(each)
    elif isinstance(schema, dict):
        if schema["type"] in ("list", "tuple", "set", "frozenset", "dict"):
            schema["fail_fast"] = True
        _fail_fast([*map(schema.get, _INNER_SCHEMAS), *schema.get("fields", {}).values()])


class Input(BaseModel):
    """Stops at the first wrong item of each list and mapping. pydantic would describe every one of a million."""

    @classmethod
    def __get_pydantic_core_schema__(cls, source: type[BaseModel], handler: GetCoreSchemaHandler, /) -> CoreSchema:
        schema = handler(source)
        _fail_fast(handler.resolve_ref_schema(schema))
        return schema

    @model_validator(mode="before")
    @classmethod
    def _few_unknown_keys(cls, data: Any) -> Any:
        """Those that are kept are enough to refuse it."""
        if not isinstance(data, dict) or len(data) <= MOST_FAULTS or cls.model_config.get("extra") != "forbid":
            return data
        known = {key for name, field in cls.model_fields.items() for key in (name, field.alias)}
        return dict(islice(data.items(), len(known) + MOST_FAULTS)) | {key: data[key] for key in known if key in data}
