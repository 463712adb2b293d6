"""`whowrote score` in several processes."""

import json
import signal
import subprocess
import sys

import psutil
import pytest

from tests.jobs.watching import is_gone
from tests.processes import wait_until
from tests.samples import LETTER, SPANISH

# As on a machine with so many cores, whatever this one has.
PROGRAM = """import joblib, signal, whowrote.__main__
joblib.cpu_count = lambda: {}
signal.signal(signal.SIGINT, signal.SIG_DFL)  # A shell's background commands ignore it.
whowrote.__main__.run()"""


def scoring(tmp_path, cores, texts, *options):
    (corpus := tmp_path / "c.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    command = [sys.executable, "-c", PROGRAM.format(cores), "score", corpus, *options]
    return psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


@pytest.mark.parametrize("kind", ["jsonl", "csv"])
def test_the_lines_are_those_of_one_process(tmp_path, kind):
    texts = [LETTER[n % 50 :] if n % 7 == 0 else f"Hi {n}." for n in range(1500)] + [SPANISH]
    one, three = (scoring(tmp_path, n, texts, "--out=-", f"--format={kind}").communicate()[0] for n in (1, 3))
    assert one == three
    assert one.count(b"\n") == len(texts) + (kind == "csv")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_process_or_file_outlasts_it(tmp_path, number):
    process = scoring(tmp_path, 3, [LETTER] * 20_000, "--out", tmp_path / "out.jsonl")
    wait_until(lambda: len(process.children()) == 3)
    family = process.children()
    process.send_signal(number)
    assert b"Traceback" not in process.communicate(timeout=60)[1]
    wait_until(lambda: all(map(is_gone, family)))
    assert not (tmp_path / "out.jsonl").exists()
