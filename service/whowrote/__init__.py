"""Authorship analysis: who wrote a text, how sure that is, and which features say so.

Each function takes the options of its HTTP request, where None means the default, and returns the object that the API
serialises. Input that cannot be used raises a `whowrote.errors.WhowroteError`. Nothing heavy is imported until a call.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

if TYPE_CHECKING:
    from pydantic import BaseModel

    from whowrote.analysis.answers import Method, Profile, Register, Trait
    from whowrote.analysis.attribution.answer import Attribution
    from whowrote.analysis.clustering.answer import ClusterStudy
    from whowrote.analysis.linking.answer import Linking
    from whowrote.analysis.registry import Registry
    from whowrote.analysis.training import Trained
    from whowrote.analysis.verification.answer import Verification
    from whowrote.analysis.verification.question import Reference

__all__ = ["attribute", "cluster", "link", "profile", "train", "verify"]

_Answer = TypeVar("_Answer", bound="BaseModel")


def profile(
    text: str | Sequence[str],
    *,
    traits: Sequence[Trait] | None = None,
    language: str | None = None,
    register: Register | None = None,
    method: Method | None = None,
    models: Mapping[Trait, str] | None = None,
    priors: Mapping[Trait, Mapping[str, float]] | None = None,
    top_features: int | None = None,
) -> Profile:
    """The likely author, nationality, gender and age of the writer of one text, or of many short pieces."""
    from whowrote.analysis.profile.question import ProfileQuestion

    question = ProfileQuestion.of(
        traits=traits,
        language=language,
        register=register,
        method=method,
        models=models,
        priors=priors,
        top_features=top_features,
    )
    return _ask("profile", _texts(text, "text"), lambda registry: question.answerer(registry)(text))


def attribute(
    candidates: Mapping[str, str | Sequence[str]],
    text: str | Sequence[str],
    *,
    open_set: bool | None = None,
    recipe: Mapping[str, Any] | None = None,
    window_words: int | None = None,
    top_features: int | None = None,
) -> Attribution:
    """Which of the `candidates`, given by name with their known texts, wrote `text`, if any."""
    from whowrote.analysis.attribution.known import Known
    from whowrote.analysis.attribution.question import AttributionQuestion

    question = AttributionQuestion.of(
        open_set=open_set, recipe=recipe, window_words=window_words, top_features=top_features
    )
    known = {name: [*map(Known, _texts(own, "candidates"))] for name, own in candidates.items()}
    texts = _texts(text, "text") + [each.text for own in known.values() for each in own]
    return _ask("attribute", texts, lambda registry: question.answerer(registry, known)(text))


def verify(
    known: str | Sequence[str],
    questioned: str | Sequence[str],
    *,
    reference: Mapping[str, str | Sequence[str]] | None = None,
    model: str | None = None,
    top_features: int | None = None,
) -> Verification:
    """The likelihood ratio for the writer of the `known` texts having written the `questioned` one.

    With `reference`, five or more other writers by name with their texts, the ratio is against them.
    """
    from whowrote.analysis.verification.question import VerificationQuestion

    question, own = VerificationQuestion.of(model=model, top_features=top_features), _texts(known, "known")
    others = None if reference is None else _writers(reference, "reference")
    texts = _texts(questioned, "questioned") + own + _texts_of(others or {})
    return _ask("verify", texts, lambda registry: question.answerer(registry, own, others)(questioned))


def link(
    accounts: Mapping[str, str | Sequence[str]] | str | PathLike[str],
    *,
    text_column: str | None = None,
    author_column: str | None = None,
) -> Linking:
    """Which `accounts` are probably one writer. Give them by name with their texts, or as the path of a corpus."""
    from whowrote.analysis.linking.accounts import accounts_in
    from whowrote.analysis.linking.question import LinkQuestion
    from whowrote.formats.corpora import read_corpus
    from whowrote.formats.reading import ReadOptions

    if isinstance(accounts, str | PathLike):
        how = ReadOptions(target="author", text_column=text_column, author_column=author_column)
        documents, reading = read_corpus(Path(accounts), how)
        own, notes = accounts_in(documents, reading), [*reading.sentences()]
    else:
        own, notes = _writers(accounts, "accounts"), []

    def answer(registry: Registry) -> Linking:
        found = LinkQuestion().answerer(registry)(own)
        found.warnings += notes
        return found

    return _ask("link", _texts_of(own), answer)


def cluster(
    documents: Mapping[str, str] | Iterable[str | Mapping[str, Any]] | str | PathLike[str],
    *,
    text_column: str | None = None,
    author_column: str | None = None,
    **options: Any,
) -> ClusterStudy:
    """Group and map texts by their word rates. `options` are those of `POST /v1/cluster`, such as `distance`.

    `documents` is a corpus's path, a mapping from id to text, or texts or rows with a `text`, an `id` and an `author`.
    """
    from whowrote.analysis.clustering.options import ClusterDocument, read_documents
    from whowrote.analysis.clustering.question import ClusterQuestion

    question, notes = ClusterQuestion.of(**options), []
    if isinstance(documents, str | PathLike):
        given, reading = read_documents([Path(documents)], text_column, author_column)
        notes = [*reading.sentences()]
    elif isinstance(documents, Mapping):
        given = [ClusterDocument.of(id=name, text=text) for name, text in documents.items()]
    else:
        given = [ClusterDocument.of(**(row if isinstance(row, Mapping) else {"text": row})) for row in documents]
    found = _ask("cluster", [document.text for document in given], lambda _: question.answer(given))
    found.warnings += notes
    return found


def train(
    corpus: str | PathLike[str] | Iterable[Mapping[str, Any]],
    *,
    name: str,
    target: str | None = None,
    task: Literal["classification", "verification"] | None = None,
    group_by: str | None = None,
    recipe: Mapping[str, Any] | None = None,
    open_set: bool | None = None,
    make_default: bool | None = None,
    text_column: str | None = None,
    author_column: str | None = None,
) -> Trained:
    """Train, validate and store a model. `corpus` is a path, or rows that each have a `text` and its labels."""
    from whowrote.analysis.training import Order, TrainingOptions, train_and_store
    from whowrote.formats.corpora import read_corpus, read_rows
    from whowrote.formats.reading import ReadOptions

    options = TrainingOptions.of(
        target=target, task=task, group_by=group_by, recipe=recipe, open_set=open_set, make_default=make_default
    )
    whole = options.whole_recipe()
    how = ReadOptions(target=whole.target, text_column=text_column, author_column=author_column)
    if isinstance(corpus, str | PathLike):
        source, (documents, reading) = Path(corpus).resolve().name, read_corpus(Path(corpus), how)
    else:
        source, (documents, reading) = "rows given in Python", read_rows(corpus, how)
    order = Order(name, whole, source, options.make_default)
    trained = _ask(
        "train", [each.text for each in documents], lambda registry: train_and_store(registry, order, documents)
    )
    trained.warnings += reading.sentences()
    return trained


def _texts(given: str | Sequence[str], field: str) -> list[str]:
    from whowrote.errors import InvalidInputError

    texts = [given] if isinstance(given, str) else list(given) if isinstance(given, Collection) else []
    if not texts or not all(isinstance(text, str) for text in texts):
        raise InvalidInputError(f"`{field}` takes a string, or a list of one string or more.", field)
    return texts


def _writers(given: Mapping[str, str | Sequence[str]], field: str) -> Reference:
    from whowrote.errors import InvalidInputError

    if not isinstance(given, Mapping) or not all(isinstance(name, str) for name in given):
        raise InvalidInputError(f"`{field}` takes a mapping from each name, a string, to its texts.", field)
    return {name: [(text, None) for text in _texts(own, field)] for name, own in given.items()}


def _texts_of(writers: Reference) -> list[str]:
    return [text for own in writers.values() for text, _ in own]


def _ask(action: str, texts: Iterable[str], answer: Callable[[Registry], _Answer]) -> _Answer:
    from whowrote.evidence.audit_trail import audited_action, log_answer
    from whowrote.settings import read_settings
    from whowrote.text.text import text_sha256
    from whowrote.wiring import shared_registry

    settings = read_settings()
    with audited_action(settings.audit_log, action, map(text_sha256, texts)):
        log_answer(found := answer(shared_registry(settings)))
    return found
