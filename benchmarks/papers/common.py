"""What the reproductions share."""

from whowrote.learning.data.sample import prepare
from whowrote.learning.recipe import Recipe

WHOLE_TEXT = 1_000_000


def recipe(target, **parts):
    return Recipe.model_validate({"target": target, "folds": 10, "max_segments": 10_000} | parts)


def counted(documents, features, extractor=None):
    return prepare(recipe("any", features=features), documents, extractor, with_crops=False)


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(
        f"| {' | '.join(f'{c:.3f}' if isinstance(c, float) else str(c) for c in line)} |" for line in lines
    )
