"""What a recipe leaves unsaid, chosen for the task and the corpus."""

from collections.abc import Sequence
from typing import Any, get_args

import numpy as np

from whowrote.features.family import Language
from whowrote.learning.corpus import Document, define_task
from whowrote.learning.recipe import Recipe
from whowrote.learning.sample import corpus_languages

_MANY_WRITERS = 1000
_WORDS: list[dict[str, Any]] = [{"family": "word"}, {"family": "word", "shortest": 2, "longest": 2}]
_NGRAMS = [*_WORDS, {"family": "char", "longest": 4, "weight": 1.4}]
# Function words and punctuation in their order, which a shared topic cannot imitate.
_DISTORTED = {"family": "distorted", "longest": 5, "weight": 1.4}


def with_defaults(recipe: Recipe, documents: Sequence[Document]) -> Recipe:
    """A recipe that sets anything of its learner keeps the plain defaults for the rest of it."""
    task = define_task(recipe, documents)
    features: dict[str, Any] = {}
    learner: dict[str, Any] = {}
    if recipe.target == "author":
        languages = corpus_languages([document.text for document in documents])
        has_function_words = len(languages) == 1 and languages[0] in get_args(Language)
        features, learner = {"families": _NGRAMS + [_DISTORTED] * has_function_words}, {"balance": True}
    elif len(np.unique(task.groups)) >= _MANY_WRITERS:
        # Character 4-grams would be half of all counts, and so of the time and memory.
        features = {"segment_words": 2000, "families": [*_WORDS, {"family": "char", "longest": 3}]}
        learner = {"loss": "squared_hinge", "c": 1.0, "ratio_power": 0.5}
    given = recipe.model_dump(exclude_unset=True)
    return Recipe.model_validate(
        given | {"features": features | given.get("features", {}), "learner": given.get("learner") or learner}
    )
