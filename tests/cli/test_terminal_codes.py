"""A file's name is never obeyed by the terminal."""

import json
import os
import pty

import pytest
from click.testing import CliRunner

from whowrote.cli import main
from whowrote.cli.output import show
from whowrote.learning.card import ModelId

NAME = "a\x1b]0;title\x07\x9b2J"


def has_codes(text):
    return bool({*"\x1b\x07\x9b"} & {*text})


@pytest.mark.parametrize("arguments", [["profile"], ["models", "list"]])
def test_in_an_error(tmp_path, arguments):
    (file := tmp_path / f"{NAME}.docx").write_bytes(b"PK\x03\x04\0broken")
    result = CliRunner().invoke(main, [*arguments, str(file)], color=True)
    assert (result.exit_code != 0, "title" in result.output, has_codes(result.output)) == (True, True, False)


def test_in_scores_on_a_terminal_while_a_pipe_gets_the_exact_id(tmp_path):
    (tmp_path / f"{NAME}.txt").write_text("Hello there.")
    command, (terminal, far_end) = ["score", str(tmp_path), "--format", "csv", "--out"], pty.openpty()
    assert "\x1b]0;title\x07" in CliRunner().invoke(main, [*command, "-"]).stdout
    assert CliRunner().invoke(main, [*command, os.ttyname(far_end)]).exit_code == 0
    shown = b""
    while shown.count(b"\n") < 2:
        shown += os.read(terminal, 10_000)
    os.close(terminal)
    os.close(far_end)
    assert (b"title" in shown, has_codes(shown.decode())) == (True, False)


def test_in_json(capsys):
    show(ModelId(name=NAME, version="1"), True, lambda _: [])
    printed = capsys.readouterr().out
    assert (json.loads(printed)["name"], has_codes(printed)) == (NAME, False)
