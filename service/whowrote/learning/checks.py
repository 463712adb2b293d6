"""Checks for the arrays of an imported model. Its checksums show that they are whole, not that they make sense."""

import numpy as np

from whowrote.arrays import Array


class MisfitError(Exception):
    """The message is the part of the model at fault, as a plural noun."""


def require(part: str, holds: bool | np.bool_) -> None:
    if not holds:
        raise MisfitError(part)


def require_numbers(part: str, shape: tuple[int, ...], *arrays: Array, kinds: str = "fiu") -> None:
    """Each array has this shape, is finite, and has one of these numpy `dtype.kind`s."""
    require(part, all(a.shape == shape and a.dtype.kind in kinds and np.isfinite(a).all() for a in arrays))


def require_indices(part: str, array: Array, end: int) -> None:
    require_numbers(part, (array.size,), array, kinds="iu")
    require(part, ((array >= 0) & (array < end)).all())
