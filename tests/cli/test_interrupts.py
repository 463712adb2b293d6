"""Ctrl-C at a chosen moment, sent by the process to itself."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ENTRY = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]["scripts"]["whowrote"]
PROGRAM = """
import pkgutil, signal, sys
entry, module, handler, *sys.argv[1:] = sys.argv[1:]
signal.signal(signal.SIGINT, getattr(signal, handler))

class Interrupter:
    def find_spec(self, name, *_):
        if name == module:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt as error:
                raise ImportError("As compiled modules report it.") from error

sys.meta_path.insert(0, Interrupter())
pkgutil.resolve_name(entry)()
"""


def interrupted(module, handler="default_int_handler"):
    command = [sys.executable, "-c", PROGRAM, ENTRY, module, handler, "features", "-", "--language=en"]
    return subprocess.run(command, input="I did not recieve it.", capture_output=True, text=True)


@pytest.mark.parametrize("module", ["click", "numpy", "sentencex"])
def test_ctrl_c_during_an_import_aborts_without_a_traceback(module):
    result = interrupted(module)
    assert (result.returncode, result.stdout, result.stderr) == (1, "", "\nAborted!\n")


@pytest.mark.parametrize("module", ["click", "sentencex"])
def test_a_command_in_the_background_ignores_it(module):
    result = interrupted(module, "SIG_IGN")
    assert (result.returncode, "letter inversion" in result.stdout) == (0, True)
