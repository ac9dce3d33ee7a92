"""Photographs in the window: importing, the wall of classes, and Try with its map."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import core
from benchmarks.stress.samples import write_photographs
from core.data.items import Photo
from core.editing.changes import relabelled
from gui.pages.evaluate.listing import MistakeList
from tests.gui.shell.files.clerk import Clerk
from tests.gui.shell.importing.test_import_dialog import Importer
from tests.gui.shell.test_home import choose
from tests.gui.user import LEFT


@pytest.fixture(scope="module")
def fruit(tmp_path_factory):
    return write_photographs(tmp_path_factory.mktemp("fruit"))


@pytest.fixture(scope="module")
def folder(fruit):
    return fruit["lime"][0].parents[1]


def spot(wall, owner, column=0):
    line = next(i for i, line in enumerate(wall.lines) if line.owner == owner)
    return wall.visualRect(wall.cells.index(line, column)).center()


def drop_on(user, owner, *places):
    wall = user.tab.page.items.wall
    user.drop(wall.viewport(), places, spot(wall, owner))
    user.settle()


def type_in(user, text):
    QTest.keyClick(QApplication.focusWidget(), text[0])
    QTest.keyClicks(QApplication.focusWidget(), text[1:])
    user.press("Return")


def counts(user):
    return user.controller.dataset.class_counts()


def is_red(colour):
    return colour.red() > 180 and colour.green() < 60


def figures(page):
    return [float(figure.text().replace("−", "-").removeprefix("= ")) for figure, _ in page.sum.lines]


def test_the_import_shows_photographs_and_one_click_makes_them_drawings(user, folder):
    at = Importer(user, folder)
    assert "18 photographs" in at.dialog.summary.text() and at.find("Photographs").isChecked()
    first = at.dialog.contents.pictures.model().index(0, 0)
    assert first.data() == "cherry"

    def shows_a_cherry():
        picture = first.data(Qt.ItemDataRole.DecorationRole).toImage()
        return any(is_red(picture.pixelColor(x, 40)) for x in range(picture.width()))

    user.qtbot.waitUntil(shows_a_cherry, timeout=60_000)
    at.click("Drawings")
    assert "18 drawings" in at.dialog.summary.text() and at.dataset.kind == "image"
    at.dialog.reject()


def test_it_is_taught_from_nothing_and_says_what_it_still_needs(user, fruit, tmp_path):
    choose(user, "photos")
    user.settle()
    assert "Add photographs to “Class 1” and “Class 2”." in user.reads()
    type_in(user, "cherry")
    drop_on(user, "cherry", *fruit["cherry"][:2])
    assert "Add photographs to “Class 2”." in user.reads()

    wall = user.tab.page.items.wall
    QTest.mouseClick(wall.viewport(), LEFT, pos=spot(wall, "Class 2"))
    QApplication.clipboard().setImage(QImage(fruit["lime"][0]))
    user.press("Ctrl+V")
    user.press("Right")
    with Clerk(user).choosing(fruit["lime"][1]):
        user.press("Return")
    assert counts(user) == {"Class 2": 2, "cherry": 2} and user.controller.split.sizes() == (4, 0, 0)
    assert "It learns from all 4 photographs. Add 6 more to measure" in user.reads()
    assert "%" not in user.reads(user.go("Summary"))

    user.go("Data")
    drop_on(user, None, fruit["plum"][0].parent)
    assert counts(user) == {"Class 2": 2, "cherry": 2, "plum": 6}
    assert "on 10 photographs that it has not seen" in user.reads(user.go("Summary"))

    user.press("Ctrl+W")
    with Clerk(user).choosing(path := tmp_path / "fruit.perceptory"):
        Clerk(user).answer("Save")
    assert core.open_saved(path).dataset.class_counts() == {"Class 2": 2, "cherry": 2, "plum": 6}


def test_pictures_and_classes_are_edited_by_keys_and_undone(user, folder, fruit, tmp_path):
    wall = user.open(core.load(folder), "Data", split=(100, 0, 0)).items.wall
    QTest.mouseClick(wall.viewport(), LEFT, pos=spot(wall, "cherry", 2))
    type_in(user, "lime")
    assert counts(user) == {"cherry": 5, "lime": 7, "plum": 6}
    QTest.mouseClick(wall.viewport(), LEFT, pos=spot(wall, "plum", 2))
    user.press("Shift+Right")
    user.press("Delete")
    user.press("Ctrl+End")
    user.press("Home")
    type_in(user, "pear")
    assert (
        counts(user) == {"cherry": 5, "lime": 7, "pear": 0, "plum": 4} and "“pear” has none" in user.reads()
    )

    (tmp_path / "torn.jpg").write_bytes(fruit["lime"][0].read_bytes()[:200])
    drop_on(user, "pear", tmp_path / "torn.jpg", fruit["lime"][0])
    assert counts(user)["pear"] == 1 and "1 file could not be added. torn.jpg: " in user.reads()
    for _ in range(4):
        user.press("Ctrl+Z")
    assert counts(user) == {"cherry": 6, "lime": 6, "plum": 6}


def test_the_wall_shows_colours_that_were_decoded_on_a_worker(user, folder, monkeypatch):
    threads, decode = set(), Photo.image
    monkeypatch.setattr(Photo, "image", lambda *a: threads.add(threading.current_thread()) or decode(*a))
    wall = user.open(core.load(folder), "Data", split=(100, 0, 0)).items.wall

    def shows_a_cherry():
        picture, down = wall.viewport().grab().toImage(), spot(wall, "cherry").y()
        return any(is_red(picture.pixelColor(x, down)) for x in range(150, picture.width()))

    threads.clear()
    user.qtbot.waitUntil(shows_a_cherry, timeout=60_000)
    assert threading.main_thread() not in threads and not user.clipped()


def test_try_shows_a_map_whose_patches_add_up_to_the_score(user, folder, fruit):
    page = user.open(core.load(folder), "Try", split=(100, 0, 0))
    user.drop(page.photo, fruit["cherry"][:1])
    user.settle()
    assert user.find("verdict").text() == "cherry" and not user.clipped()
    base, towards, against, total = figures(page)
    scores = np.sort(user.controller.frame.classifier.predict(user.controller.probe).scores[0])
    assert base + towards + against == pytest.approx(total)
    assert page.sum.lines[-1][1].text() == "total for cherry"
    assert total == pytest.approx(scores[-1] - scores[-2], abs=0.005)

    read = []
    for patch in np.ndindex(page.photo.adds.shape):
        QTest.mouseMove(page.photo, page.photo.area_of(*patch).center().toPoint())
        read.append(float(page.reading.text().split()[4].strip(",").replace("−", "-")))
    assert sum(read) == pytest.approx(towards + against, abs=0.1)
    QTest.keyClick(page.photo, Qt.Key.Key_Down)
    assert page.reading.text().startswith(f"Row 1, column {page.photo.adds.shape[1]}:")

    def on_the_fruit():
        strongest = np.unravel_index(page.photo.adds.argmax(), page.photo.adds.shape)
        return page.photo.grab().toImage().pixelColor(page.photo.area_of(*strongest).center().toPoint())

    assert not is_red(on_the_fruit())
    user.click("Picture")
    assert is_red(on_the_fruit())

    user.choose("model", "k nearest neighbours")
    assert "no map" in user.reads(page) and page.sum.neighbours[0][1].text() == "cherry"


def test_try_keeps_its_picture_after_a_bad_drop_and_can_teach_and_clear(user, folder, fruit, tmp_path):
    page = user.open(core.load(folder), "Try", split=(100, 0, 0))
    QApplication.clipboard().setImage(QImage(fruit["plum"][0]).flipped())
    user.press("Ctrl+V")
    (tmp_path / "torn.jpg").write_bytes(b"\xff\xd8")
    for place, words in (
        (tmp_path / "torn.jpg", "damaged"),
        (QUrl("https://example.com/a.jpg"), "web address"),
    ):
        user.drop(page.photo, [place])
        user.settle()
        assert words in user.reads() and user.find("verdict").text() == "plum"
    (menu := user.find("teach").menu()).aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == "plum").trigger()
    user.click("clear")
    assert counts(user)["plum"] == 7 and user.find("verdict").text() == ""
    user.press("Ctrl+Z")
    assert user.find("verdict").text() == "plum"


def test_the_offer_switches_to_the_encoder_and_a_file_opens_without_it(
    user, folder, fruit, tmp_path, encoders, no_encoders
):
    user.open(
        core.load(folder).take(np.array([0, 1, 6, 7])), "Data", split=(100, 0, 0), features=("colours",)
    )
    user.click("Use the encoder")
    assert "384 features" in user.reads() and "only colours" not in user.reads()
    core.save(user.controller.experiment(), path := tmp_path / "fruit.perceptory")
    no_encoders()
    page = user.open(core.open_saved(path), "Try")
    user.drop(page.photo, fruit["plum"][:1])
    user.settle()
    assert "encoder" in page.notice.text() and user.find("Use the encoder")
    user.controller.open_item(user.controller.dataset, 0)
    user.settle()
    assert user.find("verdict").text() == "cherry"


def test_the_other_pages_show_photographs(user, folder):
    data = relabelled(core.load(folder), [0, 1, 17], ["", "", "lime"]).without_blank_class()
    page = user.open(data, "Data", split=(100, 0, 0))
    QTest.mouseClick(page.items.wall.viewport(), LEFT, pos=spot(page.items.wall, "cherry", 2))
    user.press("Delete")
    assert counts(user)["cherry"] == 3 and len(user.controller.dataset.unlabelled) == 2
    user.click("Queue")
    view = page.queue.view
    assert view.map.isVisible() and "for cherry" in view.map.key.accessibleName()
    user.click("Suspects")
    assert page.suspects.table.texts()[0][1:4] == ["plum/5.jpg", "lime", "plum"]

    gallery = user.go("Evaluate").findChild(MistakeList).gallery
    assert gallery.isVisible() and gallery.model().index(0, 0).data() == "lime\n→ plum"
    user.click("Compare")
    assert "one fold in four" in user.reads() and user.find("Comparison").cells.rows > 3

    table = user.find("Photographs by how sure it is", user.go("Model"))
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.cells.index(1, 6)).center())
    user.settle()
    assert user.controller.page == "Try" and user.controller.probe.summary(0) == "plum/5.jpg"


def test_a_lesson_s_stop_keeps_its_picture_and_view_in_a_saved_file(user, folder, fruit, tmp_path):
    page = user.open(core.load(folder), "Try")
    user.drop(page.photo, fruit["lime"][:1])
    user.click("Numbers")
    user.press("Ctrl+Shift+A")
    Clerk(user).choose("Save", path := tmp_path / "lesson.perceptory")
    page = user.open(core.open_saved(path))
    assert user.find("verdict").text() == "lime" and page.photo.view == "numbers"
