import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from core.files.storage import save
from core.training.experiment import train
from gui.shell import recent
from tests.datasets import small_table


@pytest.fixture
def saved(tmp_path):
    save(train(small_table()), path := tmp_path / "R&D, week 3.perceptory")
    return path


def accept_preview(clerk):
    button = next(b for b in clerk.dialog.findChildren(QPushButton) if b.property("role") == "primary")
    clerk.user.qtbot.waitUntil(button.isEnabled, timeout=60_000)
    clerk.answer(button)


def test_data_goes_through_the_preview(user, clerk, tmp_path):
    (path := tmp_path / "seeds.csv").write_text("width,grade\n1,poor\n2,poor\n8,good\n9,good\n")
    clerk.choose("Open…", path)
    QTest.keyClick(clerk.dialog, Qt.Key.Key_Escape)
    assert (clerk.titles, recent.paths()) == ([], [])
    clerk.choose("Open…", path)
    accept_preview(clerk)
    assert (clerk.titles, recent.paths()) == (["seeds.csv"], [path])
    assert user.controller.frame.classifier.classes == ("good", "poor")
    assert not user.tab.document.modified


def test_corrections_in_the_preview_are_unsaved_work(user, clerk, tmp_path):
    (path := tmp_path / "seeds.csv").write_text("soil,grade\nclay,poor\nsand,poor\nsand,good\nsand,good\n")
    clerk.choose("Open…", path)
    user.qtbot.waitUntil(lambda: bool(clerk.dialog.reading))
    user.choose("Label", "soil", clerk.dialog)
    accept_preview(clerk)
    assert user.controller.dataset.label == "soil" and user.tab.document.modified


def test_a_folder_of_classes(user, clerk, tmp_path):
    for name in ("notes", "offers"):
        (folder := tmp_path / "texts" / name).mkdir(parents=True)
        (folder / "one.txt").write_text(f"some {name} for you")
    clerk.choose("Open folder", tmp_path / "texts")
    accept_preview(clerk)
    assert user.controller.dataset.classes == ("notes", "offers")


def test_dropped_files_open_in_turn(user, clerk, saved, tmp_path):
    tables = [tmp_path / "a.csv", tmp_path / "b.csv"]
    for path in tables:
        path.write_text("x,y\n1,p\n2,q\n3,p\n")
    assert clerk.drop(saved, *tables)
    accept_preview(clerk)
    accept_preview(clerk)
    assert [tab.document.title for tab in user.window.tabs] == [saved.stem, "a.csv", "b.csv"]


def test_a_dropped_link_is_declined(clerk):
    assert not clerk.drop(QUrl("mailto:office@example.com"))


def test_an_open_file_is_shown_and_not_opened_twice(user, clerk, saved):
    clerk.choose("Open…", saved)
    user.window.files.open("iris")
    clerk.menu("Open recent", "1")
    assert (len(clerk.titles), user.tab.document.path) == (2, saved)


def test_a_damaged_file_leaves_everything_as_it_was(user, clerk, saved):
    user.open("iris", "Model")
    frame = user.controller.frame
    saved.write_bytes(saved.read_bytes()[:-40])
    clerk.choose("Open…", saved)
    assert f"{saved.name} is damaged" in clerk.reads
    assert (clerk.titles, user.controller.frame is frame, recent.paths()) == (["Test"], True, [])


def test_a_recent_file_that_is_gone_leaves_the_list(user, clerk, saved):
    clerk.choose("Open…", saved)
    saved.unlink()
    clerk.menu("Open recent", "1")
    assert "no such file" in clerk.reads and not recent.paths()
