"""The two kinds of model that a version can hold."""

from whowrote.analysis.verification.model import Verifier
from whowrote.learning.model import Model

AnyModel = Model | Verifier
