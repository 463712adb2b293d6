"""What a command leaves unimported, which is most of what makes it quick."""

import subprocess
import sys

import pytest
from babel import Locale
from click.testing import CliRunner

from tests.samples import LETTER
from whowrote.cli import COMMANDS, main
from whowrote.languages import COUNTRIES

PROGRAM = """
import atexit, sys
from whowrote.__main__ import run
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
run()
"""
SLOW = {"babel", "flask", "fsspec", "jinja2", "nltk", "numpy.ma", "py3langid", "redis", "scipy", "sklearn"}


def imported(*arguments):
    command = [sys.executable, "-c", PROGRAM, *arguments]
    modules = set(subprocess.run(command, input=LETTER, capture_output=True, text=True, check=True).stderr.split())
    assert "whowrote.cli" in modules
    return modules


def test_help_imports_click_alone():
    modules = imported("--help")
    assert {name for name in modules if "whowrote" in name} == {"whowrote", "whowrote.__main__", "whowrote.cli"}
    assert not modules & {"numpy", "pydantic", "rich"}


def test_a_profile_imports_no_casework_evidence_or_mail_rules():
    ours = "analysis.attribution analysis.verification analysis.grounds api evidence.record formats.corpora.folders"
    assert not imported("profile", "-") & {*SLOW, "quotequail", *(f"whowrote.{name}" for name in ours.split())}


def test_no_commands_help_imports_a_slow_library():
    script = (
        "import sys; from whowrote.cli import *; [main.get_command(None, n) for n in COMMANDS]; print(*sys.modules)"
    )
    modules = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "whowrote.cli.train" in modules
    assert not modules & SLOW


@pytest.mark.parametrize("name", COMMANDS)
def test_a_summary_is_the_first_sentence_of_the_commands_help(name):
    assert main.get_command(None, name).get_short_help_str(500) == COMMANDS[name].summary


def test_a_mistyped_command_gets_a_suggestion():
    assert "'profile'" in CliRunner().invoke(main, "profiel").stderr


def test_countries_have_the_names_that_babel_would_give():
    assert COUNTRIES.items() <= dict(Locale("en").territories).items()
