"""What each kind of job does. A task may be run again from its start at any time."""

import io
import json
import logging
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from whowrote.analysis.linking.accounts import accounts_in
from whowrote.analysis.profile.evaluation import evaluate
from whowrote.analysis.registry import Registry
from whowrote.analysis.training import Order, train_and_store
from whowrote.analysis.verification.question import Reference
from whowrote.errors import StorageError, WhowroteError
from whowrote.formats.corpora import Reading, ReadOptions, iter_corpus, nothing_readable, read_corpus
from whowrote.formats.reports.pages import evaluation_page
from whowrote.jobs.job_folder import FIRST, LAST, POSTPONED, UPLOAD, End, Interrupted, JobFolder
from whowrote.jobs.records import Evaluating, Failure, LinkingWork, Outcome, Scoring, Split, Training, Upload, failure
from whowrote.jobs.scoring import BulkScorer, Entry, in_parts, pooled, read_entries
from whowrote.jobs.store import remove_scratch
from whowrote.learning.progress import Progress, part
from whowrote.learning.recipe import Recipe
from whowrote.logs import log_failure
from whowrote.settings import Settings
from whowrote.storage.folder import full_disk

log = logging.getLogger(__name__)

# A few seconds of work: worth a task's overhead, and little to lose or to hold in memory.
PART_DOCUMENTS, PART_BYTES = 500, 2 * 2**20


@dataclass(frozen=True)
class JobTask:
    """`scratch` is a private local folder, which the worker removes afterwards."""

    job: JobFolder
    name: str
    registry: Registry
    settings: Settings
    scratch: Path
    progress: Progress

    def run(self) -> End:
        try:
            try:
                self._run()
            except Exception as error:
                if self.job.is_over():  # Cancelling takes the texts away, which is no fault.
                    return "done"
                return self._give_up(full_disk(error) or error)
        except Interrupted:
            pass
        except StorageError as error:  # Not even the failure could be written down.
            return self._postpone(error)
        return "done"

    def _postpone(self, error: StorageError) -> End:
        log.warning("Job %s has to wait. %s", self.job.id, error)
        remove_scratch(self.scratch)
        with suppress(StorageError):
            self.job.files.write(POSTPONED, f"Waiting to try again. {error}".encode())
        return "postponed"

    def _give_up(self, error: Exception) -> End:
        is_lasting = isinstance(error.__cause__, PermissionError)
        if isinstance(error, StorageError) and not is_lasting:
            if time.time() - self.job.created_at < self.settings.job_keep_seconds:
                return self._postpone(error)
            is_lasting = True
        may_pass = isinstance(error, OSError | MemoryError) and not is_lasting
        if isinstance(error, WhowroteError) and not may_pass:
            detail = str(error).replace(f"{self.scratch}/corpus/", "")
            self._fail(failure(error.status, detail, error.field))
            return "done"
        log_failure(log, f"Job {self.job.id} failed", error)
        if not may_pass:
            self._fail(failure(500, "The job failed. The worker's log says where."))
        return "died" if may_pass else "done"

    def _run(self) -> None:
        submission = self.job.submission()
        work, upload = submission.work, submission.upload
        if isinstance(work, Training):
            self._train(work, upload)
        elif isinstance(work, Evaluating):
            self._evaluate(work, upload)
        elif isinstance(work, LinkingWork):
            self._link(work, upload)
        elif self.name == FIRST:
            self._split(work, upload)
        elif self.name == LAST:
            self._sum_up(work)
        else:
            self._score_part(work)

    def _train(self, work: Training, upload: Upload) -> None:
        recipe = Recipe.model_validate(work.recipe)
        documents, reading = read_corpus(*self._corpus(upload, recipe.target))
        order = Order(work.name, recipe, upload.file_name, work.make_default)
        trained = train_and_store(self.registry, order, documents, part(self.progress, 0.02, 0.99), self._seal)
        self._succeed(trained.model_dump(mode="json") | {"reading": reading.model_dump(mode="json")})

    def _evaluate(self, work: Evaluating, upload: Upload) -> None:
        model = self.registry.get(work.model)
        documents, reading = read_corpus(*self._corpus(upload, work.target, held_out=True))
        evaluation = evaluate(model, documents, work.target, part(self.progress, 0.02, 0.99))
        (self.job.files / "results").write("0.0", evaluation_page(evaluation).encode(errors="replace"))
        self._succeed(evaluation.model_dump(mode="json") | {"reading": reading.model_dump(mode="json")})

    def _link(self, work: LinkingWork, upload: Upload) -> None:
        accounts, reading = self._accounts(upload)
        found = work.answerer(self.registry, part(self.progress, 0.02, 0.99))(accounts)
        (self.job.files / "results").write("0.0", found.model_dump_json().encode())
        # The record is read at every poll and listing, so the names stay in the file.
        counts = {key: len(getattr(found, key)) for key in ("left_out", "pairs", "groups")}
        summary = {"compared": found.compared, **counts, "warnings": found.warnings}
        self._succeed(summary | {"reading": reading.model_dump(mode="json")})

    def _accounts(self, upload: Upload) -> tuple[Reference, Reading]:
        path, options = self._corpus(upload, "author")
        if upload.is_entries:
            sent = json.loads(path.read_bytes())
            return {name: [(text, group) for text, group in texts] for name, texts in sent.items()}, Reading()
        documents, reading = read_corpus(path, options)
        return accounts_in(documents, reading), reading

    def _split(self, work: Scoring, upload: Upload) -> None:
        reading, parts, documents = Reading(), 0, 0
        entries = self._entries(upload, reading)
        lines = (entry.line() for entry in (pooled(entries) if work.pool_by else entries))
        for own in in_parts(lines, len, PART_DOCUMENTS, PART_BYTES):
            self.progress(0, "reading")
            (self.job.files / "texts").write(str(parts), b"".join(own))
            parts, documents = parts + 1, documents + len(own)
        if not documents:
            raise nothing_readable(upload.file_name, reading)
        split = Split(parts=parts, documents=documents, reading=reading.model_dump(mode="json"))
        self.job.files.write("split", split.model_dump_json().encode())
        (self.job.files / "texts").remove(UPLOAD)

    def _entries(self, upload: Upload, reading: Reading) -> Iterator[Entry]:
        path, options = self._corpus(upload)
        if upload.is_entries:
            with path.open("rb") as file:
                yield from read_entries(file)
        else:
            for document in iter_corpus(path, options, reading):
                yield Entry(document.id, document.text, author=document.keys.get("author"))

    def _score_part(self, work: Scoring) -> None:
        self.progress(0, "scoring")
        texts, answers = self.job.files / "texts", io.BytesIO()
        scorer = BulkScorer(self.registry, work, self.settings.max_text_characters)
        failed = scorer.write([*read_entries(io.BytesIO(texts.read(self.name)))], answers)
        (self.job.files / "results").write(f"{self.name}.{failed}", answers.getvalue())
        texts.remove(self.name)

    def _sum_up(self, work: Scoring) -> None:
        if split := self.job.split():
            failed = sum(self.job.parts_done().values())
            self._succeed(
                {"documents": split.documents, "failed": failed, "format": work.format, "reading": split.reading}
            )

    def _corpus(self, upload: Upload, target: str | None = None, held_out: bool = False) -> tuple[Path, ReadOptions]:
        """A local copy under the name that the upload came with, by which the readers go."""
        self.progress(0, "reading")
        path = self.scratch / "corpus" / upload.file_name
        path.parent.mkdir()
        self.job.copy_upload(path)
        return path, ReadOptions(
            target=target,
            text_column=upload.text_column,
            author_column=upload.author_column,
            held_out=held_out,
            people=upload.people,
            max_unpacked_bytes=self.settings.max_unpacked_bytes,
        )

    def _seal(self) -> None:
        if not self.job.seal():
            raise Interrupted

    def _succeed(self, result: dict[str, Any]) -> None:
        self._seal()
        self._end(Outcome(status="succeeded", result=result))

    def _fail(self, error: Failure) -> None:
        if self.job.seal():
            self._end(Outcome(status="failed", error=error))

    def _end(self, outcome: Outcome) -> None:
        remove_scratch(self.scratch)
        self.job.end(outcome)
