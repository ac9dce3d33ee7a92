import json
import shlex
from pathlib import Path

import pytest

from core.cli import run

SEEDS = """id,width,soil,grade
1,1.0,clay,poor
2,1.5,clay,poor
3,2.0,sand,poor
4,1.2,clay,poor
5,1.8,clay,poor
6,1.1,clay,poor
7,5.0,sand,good
8,5.5,sand,good
9,6.0,clay,good
10,5.2,sand,good
"""
MAIL = """label,text
spam,win free money now
spam,free prize to claim
safe,lunch at noon today
safe,notes from the meeting
"""


def _not_strict(constant):
    raise AssertionError(f"{constant} is not JSON")


class Shell:
    def __init__(self, capsys):
        self._capsys = capsys

    def run(self, line):
        status = run(shlex.split(line))
        self.out, self.err = self._capsys.readouterr()
        return status

    def text(self, line):
        assert self.run(line) == 0, self.err
        return self.out

    def json(self, line):
        return json.loads(self.text(f"{line} --json"), parse_constant=_not_strict)

    def refusal(self, line):
        """The message of a command that fails and touches no file."""
        before = {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
        assert self.run(f"{line} --json") != 0
        assert not self.out
        assert {path: path.read_bytes() for path in Path().iterdir() if path.is_file()} == before
        return self.err


@pytest.fixture
def shell(capsys, tmp_path, monkeypatch):
    """A terminal in a folder that holds seeds.csv and mail.csv."""
    monkeypatch.chdir(tmp_path)
    Path("seeds.csv").write_text(SEEDS)
    Path("mail.csv").write_text(MAIL)
    return Shell(capsys)
