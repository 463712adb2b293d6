"""The kinds of model, by the `task` that recipes name. A kind's headline figures are on its card."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

from whowrote.analysis.profile.model import check_model, files_of, model_of
from whowrote.learning.data.corpus import CorpusDocument
from whowrote.learning.model import Model
from whowrote.learning.progress import Progress
from whowrote.learning.recipe import Recipe
from whowrote.storage.model_files import ModelFiles

if TYPE_CHECKING:
    from whowrote.analysis.verification.model import Verifier

AnyModel: TypeAlias = "Model | Verifier"
_Model = TypeVar("_Model")


@dataclass(frozen=True)
class ModelKind(Generic[_Model]):
    """`fit` is also given the corpus's name. `check` raises `DamagedModelError` for files that are unsafe to import."""

    fit: Callable[[Recipe, Sequence[CorpusDocument], str, Progress], _Model]
    to_files: Callable[[str, _Model], ModelFiles]
    from_files: Callable[[ModelFiles], _Model]
    check: Callable[[ModelFiles], object]


# Fitting is imported on first use: scikit-learn takes seconds to load, and serving does not need it.
def _fit_classifier(recipe: Recipe, documents: Sequence[CorpusDocument], source: str, progress: Progress) -> Model:
    from whowrote.learning.training import train

    return train(recipe, documents, progress)


def _fit_verifier(recipe: Recipe, documents: Sequence[CorpusDocument], source: str, progress: Progress) -> "Verifier":
    from whowrote.analysis.verification.fitting.training import train_verifier

    return train_verifier(recipe, documents, source, progress)


def _for_verifiers(name: str) -> Callable[..., Any]:
    """Also imported on first use, so that a profile does not wait for it."""
    return lambda *arguments: resolve_name(f"whowrote.analysis.verification.model:{name}")(*arguments)


KINDS: dict[str, ModelKind[Any]] = {
    "classification": ModelKind(_fit_classifier, files_of, model_of, check_model),
    "verification": ModelKind(
        _fit_verifier,
        _for_verifiers("files_of_verifier"),
        _for_verifiers("verifier_of"),
        _for_verifiers("check_verifier"),
    ),
}


def check_files(files: ModelFiles) -> None:
    KINDS[files.manifest.behaviour.recipe.task].check(files)
