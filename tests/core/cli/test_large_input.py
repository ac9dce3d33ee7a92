"""A large input is read in blocks and kept on disk, which must change nothing that the user gets."""

import errno
import gzip
import io
import re
import tempfile

import numpy as np
import pytest

from core.cli import run
from core.files import spreadsheet
from core.readers import grid
from core.readers.formats import encoding
from core.training import classifier


def table(rows, seed, late=()):
    random = np.random.default_rng(seed)
    lines = [
        f"{x:.3f},{random.integers(100)},{1 + row % 12}/{1 + row % 11}/2024,{'pqr'[row % 3]},n,{'ab'[x > 0]}"
        for row, x in enumerate(random.normal(size=rows).tolist())
    ]
    lines[-100:-100] = late
    return "\n".join(["x,share,day,site,note,label", *lines, ""])


# Each of these decides, late in the file, how earlier cells are read or written.
LATE = [
    "1,40%,25/3/2024,P,=1+1,a",
    'oops,7,1/2/2024,new,"two\nlines",b',
    "900,,3/3/2024,q,café,",
]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    (folder / "train.csv").write_text(table(200, 0))
    assert run(["train", str(folder / "train.csv"), "--out", str(folder / "model.perceptory")]) == 0
    return str(folder / "model.perceptory")


def predicted(model, source, capsys, *options):
    capsys.readouterr()
    out = source.parent / "out" / "verdicts.csv"
    out.parent.mkdir(exist_ok=True)
    assert run(["predict", model, str(source), "--out", str(out), *options]) == 0
    return out.read_bytes(), capsys.readouterr()


def use_small_blocks(monkeypatch):
    monkeypatch.setattr(encoding, "BLOCK", 800)
    monkeypatch.setattr(grid, "MOST_UNSPOOLED", 0)
    monkeypatch.setattr(classifier, "BLOCK_CELLS", 1000)
    monkeypatch.setattr(spreadsheet, "MOVED_AT_ONCE", 777)


@pytest.mark.parametrize(
    ("name", "code", "options"),
    [
        ("new.csv", "utf-8", ()),
        ("new.csv", "cp1252", ("--top", "650", "--reasons", "1")),
        ("new.csv", "utf-16", ("--unsure", "0.9", "--reasons", "0")),
        ("new.csv.gz", "utf-8", ("--reasons", "0")),
    ],
)
def test_blocks_of_any_size_give_the_same_file_and_warnings(
    model, name, code, options, tmp_path, capsys, monkeypatch
):
    data = table(700, 1, LATE).encode(code)
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    whole, said = predicted(model, tmp_path / name, capsys, *options)
    assert all(words in said.err for words in ("oops", "“new”", "far outside"))
    use_small_blocks(monkeypatch)
    in_blocks, said_in_blocks = predicted(model, tmp_path / name, capsys, *options)
    assert said_in_blocks == said
    assert in_blocks.startswith(b"\xef\xbb\xbfx,share")
    # A matrix product may round its last digit differently in a block of another size.
    assert re.sub(rb"(\.\d{9})\d+", rb"\1", in_blocks) == re.sub(rb"(\.\d{9})\d+", rb"\1", whole)


def test_a_full_temporary_folder_is_named(model, tmp_path, capsys, monkeypatch):
    class Full(io.BytesIO):
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "new.csv").write_text(table(700, 1))
    use_small_blocks(monkeypatch)
    monkeypatch.setattr(tempfile, "TemporaryFile", Full)
    assert run(["predict", model, str(tmp_path / "new.csv")]) == 1
    assert f"{tempfile.gettempdir()}: No space left" in capsys.readouterr().err


def test_options_of_the_written_file_are_not_silently_ignored_without_one(model, tmp_path, capsys):
    (source := tmp_path / "new.csv").write_text(table(5, 1), "utf-8")
    assert "--out" not in predicted(model, source, capsys, "--unsure", "0.9")[1].err
    assert run(["predict", model, str(source), "--unsure", "0.9"]) == 0
    assert "apply only to the file that --out writes" in capsys.readouterr().err
