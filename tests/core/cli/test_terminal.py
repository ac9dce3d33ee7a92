import os
import subprocess
import sys
from pathlib import Path

import pytest

from core.base.progress import report
from core.cli import COMMANDS, terminal

MAIN = Path(__file__).parents[3] / "main.py"


def test_a_command_needs_no_qt_and_survives_a_legacy_code_page(shell):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", MAIN, "inspect", "moons"],
        capture_output=True,
        text=True,
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
        check=True,
    )
    assert "200 points" in done.stdout
    assert "numpy" in done.stderr and "PySide6" not in done.stderr


@pytest.mark.skipif(os.name != "nt", reason="only Windows has a code page for pipes")
def test_redirected_output_is_utf_8(shell):
    shell.text("train seeds.csv --out seeds.perceptory")
    line = [sys.executable, MAIN, "explain", "seeds.perceptory", "seeds.csv"]
    assert "−" in subprocess.run(line, capture_output=True, check=True).stdout.decode("utf-8")


def test_a_closed_pipe_ends_it_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, MAIN, "inspect", "iris"], **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(shell, command):
    assert shell.text(f"{command} --help").startswith(f"usage: perceptory {command}")
    assert command in shell.text("--help")


def test_a_file_cannot_steer_the_terminal(shell):
    Path("odd.json").write_text('[{"x": 1, "y": "\\u001b[2Ja"}, {"x": 2, "y": "[red]b"}]')
    shown = shell.text("inspect odd.json --label y")
    assert "\x1b" not in shown + shell.err and "[red]b" in shown


def test_wide_letters_line_up():
    assert list(terminal.table(("class", "n"), [("猫猫猫", 10)])) == ["class    n", "猫猫猫  10"]


@pytest.mark.parametrize("is_terminal", [False, True])
def test_progress_shows_only_on_a_terminal(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setattr(terminal, "REDRAW_INTERVAL", -1)
    monkeypatch.setenv("TERM", "xterm")
    with terminal.progress_shown():
        report("Counting words", 0.5)
    out, err = capsys.readouterr()
    assert (out, "Counting words" in err) == ("", is_terminal)
