import os
import stat

import pytest

from core.base.errors import InputError
from core.base.progress import Cancelled
from core.files.atomic import check_writable, replacing, write_text

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


def test_the_old_file_stands_until_the_new_one_is_complete(tmp_path):
    path = tmp_path / "work.txt"
    path.write_text("old")
    with replacing(path) as file:
        file.write(b"new")
        file.flush()
        assert path.read_text() == "old"
    assert path.read_text() == "new"
    assert list(tmp_path.iterdir()) == [path]


def test_a_cancelled_write_leaves_nothing(tmp_path):
    with pytest.raises(Cancelled), replacing(tmp_path / "work.txt") as file:
        file.write(b"half")
        raise Cancelled
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("attempt", [check_writable, lambda path: write_text(path, "text")])
def test_a_bad_place_is_named(tmp_path, attempt):
    with pytest.raises(InputError, match="could not be written: its folder does not exist"):
        attempt(tmp_path / "nowhere" / "work.txt")
    with pytest.raises(InputError, match=r"could not be written: (it is a folder|permission denied)"):
        attempt(tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name != "nt", reason="only Windows locks open files")
def test_a_file_that_another_program_holds_is_refused_at_once_with_the_cause(tmp_path):
    import _winapi

    path = tmp_path / "work.csv"
    path.write_text("old")
    only_others_reading = 1
    held = _winapi.CreateFile(
        str(path), _winapi.GENERIC_WRITE, only_others_reading, 0, _winapi.OPEN_EXISTING, 0, 0
    )
    with pytest.raises(InputError, match="such as Excel, has it open"):
        check_writable(path)
    _winapi.CloseHandle(held)
    with path.open(), pytest.raises(InputError, match="such as Excel, has it open"):
        write_text(path, "new")
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_a_read_only_file_is_kept(tmp_path):
    path = tmp_path / "work.txt"
    path.write_text("old")
    path.chmod(0o444)
    if os.access(path, os.W_OK):
        pytest.skip("this account may write anything")
    with pytest.raises(InputError, match="read-only"):
        write_text(path, "new")
    assert path.read_text() == "old"


@posix
def test_a_private_file_stays_private_and_a_link_stays_a_link(tmp_path):
    real, link = tmp_path / "real.txt", tmp_path / "link.txt"
    real.write_text("old")
    real.chmod(0o600)
    link.symlink_to(real)
    write_text(link, "new")
    assert (link.is_symlink(), real.read_text(), stat.S_IMODE(real.stat().st_mode)) == (True, "new", 0o600)


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_text(pipe, "through")
    assert (os.read(reader, 100), pipe.is_fifo()) == (b"through", True)
    os.close(reader)


def test_only_abandoned_drafts_of_the_same_file_are_swept(tmp_path):
    names = (".[a].txt.0123abcd.partial", ".b.txt.0123abcd.partial", ".[a].txt.4567abcd.partial")
    abandoned, unrelated, fresh = drafts = [tmp_path / name for name in names]
    for draft in drafts:
        draft.touch()
    for draft in (abandoned, unrelated):
        os.utime(draft, (0, 0))
    write_text(tmp_path / "[a].txt", "text")
    assert set(tmp_path.glob(".*")) == {unrelated, fresh}
