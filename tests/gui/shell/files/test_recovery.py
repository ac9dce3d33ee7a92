import itertools
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from core.base.errors import InputError
from core.files.storage import open_saved
from tests.gui.shell.files.clerk import Clerk
from tests.gui.user import User

KILLED = """
import sys
from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QApplication
import gui

QStandardPaths.writableLocation = lambda _: sys.argv[1]
application = QApplication([])
window = gui.open_window()
window.experiments.setCurrentWidget(window.tabs[0])
window.current.controller.set_note("nearly lost")
application.exec()
"""


@pytest.fixture(autouse=True)
def quick_copies(monkeypatch):
    monkeypatch.setattr("gui.shell.files.recovery.DELAY", 1)


@pytest.fixture
def start(user, qtbot):
    """Starts another window, with the same data folder."""
    started = []

    def another():
        started.append(User(qtbot))
        return Clerk(started[-1])

    yield another
    for someone in started:
        someone.window.may_close = lambda tabs, again: True
        someone.window.close()
    user.window.may_close = lambda tabs, again: True
    user.window.close()
    for someone in started:
        someone.leave()


def copies(tmp_path):
    return list(tmp_path.glob("home/Perceptory/recovery/*/*.perceptory"))


def notes(tmp_path):
    return [open_saved(path).note for path in copies(tmp_path)]


@pytest.fixture
def left_over(user, clerk, tmp_path, qtbot):
    """What a killed window leaves: a folder of copies that nothing locks. Gives the tab's own file."""
    user.open("iris", "Model")
    clerk.choose("Save", tmp_path / "work.perceptory")
    clerk.write_note("unsaved")
    qtbot.waitUntil(lambda: notes(tmp_path) == ["unsaved"], timeout=30_000)
    folder = copies(tmp_path)[0].parent
    shutil.copytree(folder, folder.with_name("killed"))
    user.window.discard(user.tab)
    qtbot.waitUntil(lambda: len(copies(tmp_path)) == 1)
    return tmp_path / "work.perceptory"


def test_work_is_offered_back_after_a_kill_and_not_before(start, tmp_path, qtbot):
    with subprocess.Popen(
        [sys.executable, "-c", KILLED, tmp_path / "home"], cwd=Path(__file__).parents[4]
    ) as app:
        try:
            qtbot.waitUntil(lambda: bool(copies(tmp_path)), timeout=120_000)
            assert "unsaved work" not in start().reads
        finally:
            app.kill()
    first, second = start(), start()
    assert "unsaved work in “Points”" in first.reads and "unsaved work" not in second.reads
    first.user.click("Restore", first.window)
    first.settle()
    assert (first.titles, first.user.controller.note) == (["Points •"], "nearly lost")


def test_restored_work_stays_safe_until_it_is_saved_to_its_own_file(left_over, start, tmp_path):
    clerk = start()
    clerk.user.click("Restore", clerk.window)
    clerk.settle()
    assert (notes(tmp_path), open_saved(left_over).note) == (["unsaved"], "")
    clerk.menu("Save")
    assert (notes(tmp_path), open_saved(left_over).note) == ([], "unsaved")


def test_an_offer_lasts_until_it_is_discarded(left_over, start, tmp_path):
    first = start()
    first.user.click("Dismiss", first.window.files.recovery)
    first.menu("Quit")
    second = start()
    second.user.click("Discard…", second.window)
    second.answer("Discard")
    assert not copies(tmp_path) and "unsaved work" not in second.reads


def test_a_damaged_copy_is_named_and_can_be_discarded(left_over, start, tmp_path):
    copies(tmp_path)[0].write_bytes(b"PK")
    clerk = start()
    clerk.user.click("Restore", clerk.window)
    clerk.settle()
    assert "is damaged" in clerk.reads and clerk.user.find("Discard…", clerk.window)


def test_a_clean_exit_leaves_nothing(user, clerk, tmp_path, qtbot):
    user.open("iris", "Model")
    clerk.write_note("given up")
    qtbot.waitUntil(lambda: bool(copies(tmp_path)), timeout=30_000)
    clerk.menu("Quit")
    clerk.answer("Don’t save")
    assert not list(tmp_path.glob("home/Perceptory/recovery/*"))


def test_a_copy_that_fails_is_reported(user, clerk, qtbot, monkeypatch):
    def full(experiment, path):
        raise InputError("The disk is full.")

    monkeypatch.setattr("gui.shell.files.copies.save_from_window", full)
    user.open("iris", "Model")
    clerk.write_note("at risk")
    qtbot.waitUntil(lambda: "would not survive a crash. The disk is full." in clerk.reads, timeout=30_000)


def test_copies_go_on_after_the_computer_slept_during_one(user, clerk, tmp_path, qtbot, monkeypatch):
    hours = itertools.count(step=3600)  # so every copy seems to take one
    monkeypatch.setattr("gui.shell.files.recovery.time", SimpleNamespace(monotonic=hours.__next__))
    user.open("iris", "Model")
    clerk.write_note("before")
    qtbot.waitUntil(lambda: notes(tmp_path) == ["before"], timeout=30_000)
    clerk.write_note(" and after")
    qtbot.waitUntil(lambda: notes(tmp_path) == ["before and after"], timeout=30_000)
