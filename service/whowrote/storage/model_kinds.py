"""The two kinds of model that a version can hold."""

from whowrote.analysis.profile.model import files_of, model_of
from whowrote.analysis.verification.model import Verifier, files_of_verifier, verifier_of
from whowrote.learning.model import Model
from whowrote.storage.model_files import ModelFiles

AnyModel = Model | Verifier


def to_files(name: str, model: AnyModel) -> ModelFiles:
    return files_of_verifier(name, model) if isinstance(model, Verifier) else files_of(name, model)


def from_files(files: ModelFiles) -> AnyModel:
    return verifier_of(files) if files.manifest.is_verifier else model_of(files)
