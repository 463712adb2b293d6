"""Recipes in TOML."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from whowrote.errors import InvalidInputError, describe_invalid
from whowrote.formats.plain_text import read_text
from whowrote.formats.reading import key_name
from whowrote.learning.recipe import Recipe


def read_recipe(path: Path | None, **overrides: Any) -> Recipe:
    """The recipe in a file, or the default one, with the overrides that are not None."""
    try:
        fields = tomllib.loads(read_text(path)) if path else {}
        fields |= {key: value for key, value in overrides.items() if value is not None}
        if "target" not in fields and fields.get("task") != "verification":
            raise InvalidInputError("Name the key to predict, such as `author`, with --target or in the recipe.")
        keys = {key: key_name(fields[key]) for key in ("target", "group_by") if isinstance(fields.get(key), str)}
        return Recipe.model_validate(fields | keys)
    except tomllib.TOMLDecodeError as error:
        raise InvalidInputError(f"{path} is not valid TOML: {error}") from error
    except ValidationError as error:
        raise InvalidInputError(f"The recipe is not valid. {describe_invalid(error)}") from error
