"""A `StyleScorer` as named arrays and back."""

import numpy as np
from pydantic import BaseModel

from whowrote.analysis.grounds.usage import NOBODY, Usage
from whowrote.analysis.profile.model import pack, unpack
from whowrote.analysis.verification.style.calibration import StyleCalibrator
from whowrote.analysis.verification.style.measure import Encoder, StyleSpace
from whowrote.analysis.verification.style.scorer import Population, Prior, StyleScorer
from whowrote.arrays import Array
from whowrote.learning.card import VerifierValidation

_ATTRIBUTION = "attribution."


class _Described(BaseModel):
    description: str
    validation: VerifierValidation


class _Contents(BaseModel):
    genres: list[str]
    populations: dict[str, _Described]


def pack_scorer(scorer: StyleScorer) -> dict[str, Array]:
    described = {
        genre: _Described(description=each.description, validation=each.validation)
        for genre, each in scorer.populations.items()
    }
    contents = _Contents(genres=scorer.genres, populations=described).model_dump_json().encode()
    arrays: dict[str, Array] = {"style": np.frombuffer(contents, np.uint8), "genre_weights": scorer.genre_weights}
    arrays |= pack(scorer.encoder, "encoder") | pack(scorer.prior, "prior")
    for genre, population in scorer.populations.items():
        arrays |= pack(population.space, f"spaces.{genre}") | pack(population.calibrator, f"calibrators.{genre}")
        if isinstance(usage := population.usage, Usage) and usage.writers:
            arrays[f"usage.{genre}"] = np.frombuffer(usage.to_bytes(), np.uint8)
    return arrays | {f"{_ATTRIBUTION}{key}": array for key, array in scorer.attribution.items()}


def unpack_scorer(arrays: dict[str, Array]) -> StyleScorer:
    contents = _Contents.model_validate_json(arrays["style"].tobytes())
    populations = {
        genre: Population(
            each.description,
            unpack(StyleSpace, arrays, f"spaces.{genre}"),
            unpack(StyleCalibrator, arrays, f"calibrators.{genre}"),
            each.validation,
            usage=Usage.from_bytes(arrays[f"usage.{genre}"].tobytes()) if f"usage.{genre}" in arrays else NOBODY,
        )
        for genre, each in contents.populations.items()
    }
    return StyleScorer(
        unpack(Encoder, arrays, "encoder"),
        unpack(Prior, arrays, "prior"),
        contents.genres,
        arrays["genre_weights"],
        populations,
        {key.removeprefix(_ATTRIBUTION): array for key, array in arrays.items() if key.startswith(_ATTRIBUTION)},
    )
