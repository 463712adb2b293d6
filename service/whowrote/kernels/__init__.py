"""The inner loops of reading and scoring a text: in C where the install could compile them, and else in numpy.

Both give the same bits, so replicas and caches may mix them.
"""

from importlib.util import find_spec
from typing import TYPE_CHECKING

ARE_COMPILED = find_spec("whowrote.kernels.compiled") is not None

if ARE_COMPILED and not TYPE_CHECKING:
    from whowrote.kernels import compiled as loops
else:
    from whowrote.kernels import portable as loops

__all__ = ["ARE_COMPILED", "loops"]
