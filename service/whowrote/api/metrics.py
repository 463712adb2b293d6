"""What the service counts. Every label has a bounded set of values."""

from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import get_args

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from pydantic import BaseModel

from whowrote.analysis.answers import Prediction, Profile, Reason
from whowrote.analysis.attribution.answer import Attribution
from whowrote.learning.card import ModelId
from whowrote.server.processes import shared_folder

_SECONDS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)
_STORAGE_PATIENCE_SECONDS = 2
_MOST_OWN_MODELS, _MOST_OWN_LABELS = 50, 20


class Metrics:
    def __init__(self, bundled_names: Collection[str] = ()) -> None:
        self._bundled = bundled_names
        self._own_models: set[str] = set()
        own = self._own = CollectorRegistry()
        requests = Counter("whowrote_requests", "Requests answered.", ["operation", "status"], registry=own)
        seconds = Histogram(
            "whowrote_request_seconds",
            "From a request's headers to the start of its answer.",
            ["operation"],
            buckets=_SECONDS,
            registry=own,
        )
        lookups = Counter("whowrote_cache_lookups", "Lookups in the feature cache.", ["result"], registry=own)
        abstentions = Counter("whowrote_abstentions", "Answers that were abstentions.", ["reason"], registry=own)
        self._requests, self._seconds = cache(requests.labels), cache(seconds.labels)
        self._lookups = {True: lookups.labels("hit"), False: lookups.labels("miss")}
        self._abstentions = {reason: abstentions.labels(reason) for reason in get_args(Reason)}
        self._answers, self._model_abstentions, self._genres = (
            cache(Counter(f"whowrote_model_{name}", meaning, ["model", label], registry=own).labels)
            for name, label, meaning in (
                ("answers", "label", "Each model's answers, but for abstentions."),
                ("abstentions", "reason", "Each model's abstentions."),
                ("genres", "genre", "The genres of the texts that each model was given in profiles."),
            )
        )
        self._counter = ThreadPoolExecutor(1)
        self._counting: Future[dict[str, int]] | None = None

    def note_request(self, operation: str, status: int, seconds: float) -> None:
        self._requests(operation, status).inc()
        self._seconds(operation).observe(seconds)

    def note_hit(self, is_hit: bool) -> None:
        self._lookups[is_hit].inc()

    def note_answer(self, answer: BaseModel) -> None:
        """A profile, or a prediction, attribution or verification."""
        for each in vars(answer).get("predictions", {"": answer}).values():
            model = self._model_name(each.model)
            if reason := each.reason:
                self._abstentions[reason].inc()
                self._model_abstentions(model, reason).inc()
            else:
                self._answers(model, self._label(each)).inc()
            if isinstance(answer, Profile) and each.model:
                self._genres(model, answer.genre or "unknown").inc()

    def _model_name(self, model: ModelId | None) -> str:
        """Brackets cannot be in a model's own name."""
        if model is None:
            return "(none)"
        if model.name not in self._bundled and len(self._own_models) < _MOST_OWN_MODELS:
            self._own_models.add(model.name)
        return model.name if model.name in self._bundled or model.name in self._own_models else "(other)"

    def _label(self, answer: BaseModel) -> str:
        """Users' labels may be people's names, and metrics are read by more people than the models are."""
        if isinstance(answer, Attribution) or not isinstance(answer, Prediction) or answer.label is None:
            return "(any)"
        if answer.model and answer.model.name in self._bundled:
            return answer.label
        place = 1 + sum(label < answer.label for label in answer.probabilities)
        return f"#{place}" if place <= _MOST_OWN_LABELS else "(other)"

    def render(self, count_jobs: Callable[[], dict[str, int]], is_cache_up: bool) -> bytes:
        """The counts of every worker, living or dead, and the present state."""
        counts = MultiProcessCollector(None, folder) if (folder := shared_folder()) else self._own  # type: ignore[no-untyped-call]
        return generate_latest(counts) + generate_latest(_State(self._jobs(count_jobs), is_cache_up))

    def _jobs(self, count: Callable[[], dict[str, int]]) -> dict[str, int] | None:
        """In another thread, so that a storage that hangs does not take the other metrics with it."""
        if self._counting is None or self._counting.done():
            self._counting = self._counter.submit(count)
        with suppress(OSError):  # Also a timeout.
            return self._counting.result(_STORAGE_PATIENCE_SECONDS)
        return None


class _State:
    def __init__(self, jobs: dict[str, int] | None, is_cache_up: bool) -> None:
        self._jobs, self._is_cache_up = jobs, is_cache_up

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("whowrote_cache_up", "Whether the feature cache answers.", self._is_cache_up)
        yield GaugeMetricFamily("whowrote_storage_up", "Whether the jobs can be read.", self._jobs is not None)
        jobs = GaugeMetricFamily("whowrote_jobs", "Jobs on record, the same on every replica.", labels=["status"])
        for status, count in (self._jobs or {}).items():
            jobs.add_metric([status], count)
        yield jobs
