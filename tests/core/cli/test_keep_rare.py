import zipfile
from pathlib import Path

import pytest

COMMANDS = {
    "m.py": "export saved.perceptory",
    "m.html": "report saved.perceptory",
    "m.perceptory": "train mail.csv --model naive-bayes --split 100/0/0 --without-items",
}


def written(name):
    if not name.endswith(".perceptory"):
        return Path(name).read_bytes()
    with zipfile.ZipFile(name) as zipped:
        return b"".join(map(zipped.read, zipped.namelist()))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_prints_the_account_and_keeps_rare_words_only_if_asked(shell, name):
    rows = [f"{('spam,win cash', 'safe,lunch today')[n % 2]} from quillfeather{n}" for n in range(6)]
    Path("mail.csv").write_text("\n".join(["label,text", *rows]))
    shell.text("train mail.csv --model naive-bayes --split 100/0/0 --out saved.perceptory")
    command = f"{COMMANDS[name]} --out {name}"
    printed = shell.text(command)
    assert all(part in printed for part in ("holds:\n- ", "Left out: 6 words", "--keep-rare"))
    assert b"quillfeather" not in written(name)
    shell.json(f"{command} --keep-rare")
    assert "6 words that only one text in training holds, which could name a person" in shell.err
    assert b"quillfeather" in written(name)
