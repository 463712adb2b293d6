"""One job's files. There are no locks, so no two writers ever put different things under one name.

submission        what was asked for; written last, so the job exists from then on
texts/            the upload and its parts; removed when the job ends
claims/TASK.TOKEN one worker's heartbeat; a stale one stays, and counts as an attempt
split, results/   the number of parts to score, and the answers to each
postponed         the fault of the storage that the job is waiting out
callbacks/        the attempts to tell the caller of the end
cancel, sealed    the owner's wish to stop, and a worker's word that it is too late
outcome.MS.TOKEN  how it ended; the earliest one counts
"""

import shutil
import time
import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from whowrote.errors import StorageFullError
from whowrote.jobs.records import Heartbeat, Outcome, Scoring, Split, Submission, failure
from whowrote.storage.folder import Folder

# A job's tasks. Scoring also has one for each part, named by its number, and then the last.
FIRST, LAST = "first", "last"
# How an attempt at a task ended. Only a death counts against the job: a full or absent storage is waited out.
End = Literal["done", "died", "postponed"]
MOST_ATTEMPTS = 3
UPLOAD, POSTPONED = "upload", "postponed"
_GAVE_UP = f"A worker died in each of {MOST_ATTEMPTS} attempts. It may be short of memory; its log says more."


class Interrupted(BaseException):
    """The job has ended, or its worker is stopping. No handler of ordinary errors on the way up may catch this."""


@dataclass(frozen=True)
class Activity:
    """Where the tasks of a job that has not ended stand."""

    waiting: list[str]
    running: list[Heartbeat]
    share: float
    is_hopeless: bool


@dataclass(frozen=True)
class JobFolder:
    id: str
    files: Folder
    stale_seconds: float

    @property
    def created_at(self) -> float:
        return int(self.id[:12], 16) / 1000

    def exists(self) -> bool:
        return self.files.has("submission")

    def submission(self) -> Submission:
        return Submission.model_validate_json(self.files.read("submission"))

    def split(self) -> Split | None:
        return Split.model_validate_json(self.files.read("split")) if self.files.has("split") else None

    def copy_upload(self, destination: Path) -> None:
        destination.touch(0o600)
        with (self.files / "texts").open(UPLOAD) as source, destination.open("wb") as copy:
            shutil.copyfileobj(source, copy)

    def parts_done(self) -> dict[int, int]:
        """By part, how many of its documents failed."""
        names = (name.split(".") for name in (self.files / "results").names())
        return {int(part): int(failed) for part, failed in names}

    def has_whole_result(self) -> bool:
        split = self.split() if isinstance(self.submission().work, Scoring) else Split(parts=1, documents=0, reading={})
        return split is not None and self.parts_done().keys() == set(range(split.parts))

    def postponement(self) -> str | None:
        with suppress(FileNotFoundError):
            return self.files.read(POSTPONED).decode()
        return None

    def ending(self) -> tuple[float, str] | None:
        """When the job ended, and the file that says how."""
        names = [name for name in self.files.names() if name.startswith("outcome.")]
        return (int(names[0].split(".")[1]) / 1000, names[0]) if names else None

    def outcome(self) -> Outcome | None:
        ending = self.ending()
        return Outcome.model_validate_json(self.files.read(ending[1])) if ending else None

    def is_over(self) -> bool:
        return not self.exists() or self.ending() is not None

    def end(self, outcome: Outcome) -> None:
        if not self.is_over():
            name = f"outcome.{time.time_ns() // 10**6:015}.{uuid.uuid4().hex}"
            try:
                self.files.write(name, outcome.model_dump_json().encode())
            except StorageFullError:
                if outcome.status != "cancelled":  # Any other job is run again, and needs its texts.
                    raise
                self.files.remove("texts")
                self.files.write(name, outcome.model_dump_json().encode())
        self.tidy()

    def tidy(self) -> None:
        """Remove what an ended job no longer needs, and whatever a worker wrote before it noticed the end."""
        if outcome := self.outcome():
            self.files.remove("texts")
            if outcome.status != "succeeded":
                self.files.remove("results")

    # Each side writes its own file and then looks for the other's, so they cannot both go ahead.
    def cancel(self) -> bool:
        self.files.write("cancel", b"")
        if self.files.has("sealed"):
            return False
        self.end(Outcome(status="cancelled"))
        return True

    def seal(self) -> bool:
        """Whether the worker may do what cannot be undone. From then on, cancelling comes too late."""
        if self.is_over():
            return False
        if self.files.has("sealed"):
            return True
        self.files.write("sealed", b"")
        if self.files.has("cancel"):
            self.end(Outcome(status="cancelled"))
            return False
        return True

    def claim(self, task: str) -> str | None:
        """The name to beat under. Of two workers that try at once, one gets it at most; the sweep tries again."""
        if self.is_over() or not self._is_pending(task):
            return None
        own = f"{task}.{uuid.uuid4().hex}"
        self.beat(own, Heartbeat(at=time.time()))
        others = [beat for name, beat in self._claims() if name != own and _task_of(name) == task]
        is_free = len(others) < MOST_ATTEMPTS and not any(map(self._is_live, others))
        if is_free and self._is_pending(task) and not self.is_over():
            return own
        self.release(own)
        return None

    def beat(self, claim: str, heartbeat: Heartbeat) -> None:
        (self.files / "claims").write(claim, heartbeat.model_dump_json().encode())

    def release(self, claim: str) -> None:
        (self.files / "claims").remove(claim)

    def activity(self) -> Activity:
        claims = list(self._claims())
        live = {_task_of(name): beat for name, beat in claims if self._is_live(beat)}
        deaths = Counter(_task_of(name) for name, _ in claims)
        pending, share = self._pending()
        waiting = [task for task in pending if task not in live]
        if FIRST in live and pending == [FIRST]:
            share = live[FIRST].share
        return Activity(waiting, list(live.values()), share, any(deaths[task] >= MOST_ATTEMPTS for task in waiting))

    def settle(self) -> Activity | None:
        """None if the job has ended. Anyone who looks gives up a hopeless job, as no worker may be left to."""
        if self.ending():
            return None
        activity = self.activity()
        if activity.is_hopeless:
            self.end(Outcome(status="failed", error=failure(500, _GAVE_UP)))
        return None if self.ending() else activity

    def _pending(self) -> tuple[list[str], float]:
        if (split := self.split()) is None:
            return [FIRST], 0
        done = self.parts_done()
        return [str(part) for part in range(split.parts) if part not in done] or [LAST], len(done) / (split.parts + 1)

    def _is_pending(self, task: str) -> bool:
        return task in self._pending()[0]

    def _claims(self) -> Iterator[tuple[str, Heartbeat]]:
        claims = self.files / "claims"
        for name in claims.names():
            with suppress(FileNotFoundError):
                yield name, Heartbeat.model_validate_json(claims.read(name))

    def _is_live(self, beat: Heartbeat) -> bool:
        return time.time() - beat.at < self.stale_seconds


def _task_of(claim: str) -> str:
    return claim.partition(".")[0]
