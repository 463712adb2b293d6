"""Short commands in CPU time, beside an earlier commit: `uv run python -m benchmarks.command_line --old CHECKOUT`."""

import argparse
import os
import resource
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import psutil

from benchmarks.papers.common import table
from tests.processes import free_port, serving
from tests.samples import LETTER

# Each command, and how many times faster than release 0.1.0 it should be.
COMMANDS = {
    "--help": 8,
    "profile letter.txt": 2,
    "profile ascii.txt": 2,
    "profile --help": 1,
    "train --help": 1,
}
MOST_READY_SECONDS = 5


def cpu_seconds(command, **options):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **options)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def until_ready(program, **options):
    """CPU seconds, and those on the clock."""
    port, started = free_port(), perf_counter()
    command = [program, "serve", f"--bind=127.0.0.1:{port}", "--workers=1", "--no-jobs"]
    with serving(command, port, stderr=subprocess.DEVNULL, **options) as server:
        waited, master = perf_counter() - started, psutil.Process(server.process.pid)
        return sum(sum(each.cpu_times()[:2]) for each in (master, *master.children())), waited


def compare(programs, rounds, folder):
    (folder / "letter.txt").write_text(LETTER)
    # Any other text is checked for garbled characters, by a library that is slow to import.
    (folder / "ascii.txt").write_bytes(LETTER.encode("ascii", "ignore"))
    # As a user has it: with a bytecode cache, which the first round fills, and no limit on BLAS threads.
    kept = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE" and not k.endswith("_NUM_THREADS")}
    own = {"PYTHONPYCACHEPREFIX": str(folder / "bytecode"), "WHOWROTE_HOME": str(folder / "home")}
    options, rows = {"env": own | kept, "cwd": folder}, []

    def add(name, runs):
        old, now = map(median, zip(*runs, strict=True))
        rows.append([name, f"{old:.2f}", f"{now:.2f}", f"{old / now:.1f}"])
        return old, now

    for words, least in COMMANDS.items():
        runs = [[cpu_seconds([each, *words.split()], **options) for each in programs] for _ in range(rounds + 1)]
        old, now = add(f"`whowrote {words}`", runs[1:])
        yield old / now >= least
    starts = [[until_ready(each, **options) for each in programs] for _ in range(3)][1:]
    _, now = add("`whowrote serve`, until it is ready", [[cpu for cpu, _ in run] for run in starts])
    add("The same, on the clock", [[waited for _, waited in run] for run in starts])
    yield now <= MOST_READY_SECONDS
    print(table(["CPU seconds", "Old", "Now", "Times faster"], rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--old", type=Path, required=True, help="A checkout of an earlier commit, after `uv sync`.")
    parser.add_argument("--rounds", type=int, default=5)
    given = parser.parse_args()
    both = [given.old.resolve() / ".venv/bin/whowrote", Path(sys.executable).with_name("whowrote")]
    with TemporaryDirectory() as scratch:
        if missed := [*compare(both, given.rounds, Path(scratch))].count(False):
            sys.exit(f"{missed} measurements are past their limit.")
