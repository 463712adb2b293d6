"""The documented job faults, with our worker and with peers that recover by their own acknowledgements.

uv run --with celery==5.7.0 --with dramatiq==2.2.1 python -m benchmarks.operation.engines [whowrote|dramatiq|celery]
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

import redis

from benchmarks.operation.load import Verdict
from tests.processes import free_port, running_redis, wait_until
from whowrote.jobs.queue import Queue
from whowrote.jobs.records import Scoring, Submission, Upload
from whowrote.jobs.store import JobStore
from whowrote.settings import Settings
from whowrote.storage.folder import Folder

ENGINES, STALE = ("whowrote", "dramatiq", "celery"), 3


def kill_group(worker):
    with suppress(ProcessLookupError):
        os.killpg(worker.pid, signal.SIGKILL)
    worker.wait()


class Trial:
    """One task, which goes on until it is let go. A worker that exits unasked is restarted, as by Kubernetes."""

    def __init__(self, engine, stack, workers=2, has_redis=True):
        self.engine, self.home, self.workers = engine, Path(stack.enter_context(tempfile.TemporaryDirectory())), []
        settings = {"home": self.home, "job_stale_seconds": STALE, "redis_timeout_seconds": 1}
        if has_redis:
            self.redis = stack.enter_context(running_redis(free_port()))
            settings["redis_url"] = f"redis://127.0.0.1:{self.redis.port}"
        self.store = JobStore(Folder(str(self.home / "jobs")), Settings(**settings))
        self.environment = os.environ | {f"WHOWROTE_{name.upper()}": str(value) for name, value in settings.items()}
        stack.callback(self.kill_workers)
        for number in range(1, workers + 1):
            self.workers.append(self.start_worker())
            wait_until(lambda number=number: len([*self.home.glob("ready.*")]) == number)

    def start_worker(self):
        command = [sys.executable, "-m", "benchmarks.operation.engine_workers", self.engine]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(command, env=self.environment, start_new_session=True, **quiet)

    def kill_workers(self):
        for worker in self.workers:
            kill_group(worker)

    def submit(self):
        (self.home / "submitted").touch()
        if self.engine == "whowrote":
            job = self.store.add(Submission(work=Scoring(), upload=Upload(file_name="a.txt")), lambda _: None)
            Queue(self.store.settings).offer([(job.id, "first")])

    def starts(self):
        """The time and the process of each."""
        return sorted((path.stat().st_mtime, int(path.name.split(".")[1])) for path in self.home.glob("start.*"))

    def status(self):
        if self.engine == "whowrote":
            return self.store.newest(1)[0].status
        return next((status for status in ("failed", "succeeded") if (self.home / status).exists()), "running")

    def watch(self, seconds, until=bool):
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and not until():
            for worker in [each for each in self.workers if each.poll() is not None]:
                kill_group(worker)
                self.workers[self.workers.index(worker)] = self.start_worker()
            time.sleep(0.1)

    def begin(self):
        self.submit()
        self.watch(10 * STALE, self.starts)
        time.sleep(0.5)

    def finish(self):
        (self.home / "go").touch()
        self.watch(4 * STALE, lambda: self.status() in ("succeeded", "failed"))
        return self.status()

    def empty_redis(self):
        with redis.Redis("127.0.0.1", self.redis.port) as client:
            client.flushall()

    def freeze_redis(self):
        self.redis.process.send_signal(signal.SIGSTOP)
        try:
            self.watch(2 * STALE)
        finally:
            self.redis.process.send_signal(signal.SIGCONT)


def interrupted(new_trial, number, within, is_whole=True):
    trial = new_trial()
    trial.begin()
    ((_, process),), began = trial.starts(), time.time()
    os.killpg(os.getpgid(process), number) if is_whole else os.kill(process, number)
    trial.watch(10 * STALE, lambda: trial.starts()[1:])
    seconds = trial.starts()[1][0] - began if trial.starts()[1:] else float("inf")
    return trial.finish() == "succeeded" and seconds < within, f"run again after {seconds:.1f} s, {trial.status()}"


def healthy(new_trial, before=bool, during=bool, **options):
    trial = new_trial(**options)
    before(trial)
    trial.begin()
    during(trial)
    trial.watch(4 * STALE)
    return (trial.finish(), len(trial.starts())) == ("succeeded", 1), f"{len(trial.starts())} starts, {trial.status()}"


def fatal(new_trial):
    trial = new_trial()
    (trial.home / "fatal").touch()
    trial.submit()
    trial.watch(20 * STALE, lambda: trial.status() == "failed")
    return (trial.status(), len(trial.starts())) == ("failed", 3), f"{len(trial.starts())} starts, {trial.status()}"


FAULTS = {
    "worker killed": partial(interrupted, number=signal.SIGKILL, within=2 * STALE),
    "task's process killed": partial(interrupted, number=signal.SIGKILL, within=2 * STALE, is_whole=False),
    "worker frozen": partial(interrupted, number=signal.SIGSTOP, within=2 * STALE),
    # Sooner than silence could explain, since the last heartbeat may be a tenth of the stale time old.
    "SIGTERM": partial(interrupted, number=signal.SIGTERM, within=0.9 * STALE),
    "task always kills its process": fatal,
    "long task": healthy,
    "long task, Redis emptied": partial(healthy, during=Trial.empty_redis),
    "long task, Redis frozen": partial(healthy, during=Trial.freeze_redis),
    "long task, Redis down, four workers": partial(healthy, before=lambda trial: trial.redis.process.kill(), workers=4),
    "long task, no Redis": partial(healthy, has_redis=False),
}


def main():
    verdict = Verdict()
    for engine in sys.argv[1:] or ENGINES:
        for name, fault in FAULTS.items():
            with ExitStack() as stack:
                is_kept, measured = fault(partial(Trial, engine, stack))
            if engine == "whowrote":
                verdict.check(is_kept, f"{engine}: {name}: {measured}")
            else:
                print(f"{engine}: {name}: {measured}{'' if is_kept else ' (not as documented)'}", flush=True)
    verdict.exit()


if __name__ == "__main__":
    main()
