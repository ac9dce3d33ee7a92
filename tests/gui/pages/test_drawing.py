import io
from functools import cache

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage, QPointingDevice, QTabletEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog

from core.data.bundled import load_bundled
from core.data.items import Images
from core.data.split import Part
from core.editing.blank import blank_drawings
from core.training.recipe import Recipe
from gui.state.teaching import Teacher
from tests.drawings import picture, placed

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
SHORT_RUN = {"passes": 6}


@pytest.fixture(autouse=True)
def _no_search_for_a_better_recipe(monkeypatch):
    monkeypatch.setattr("gui.pages.summary.offer.MOST_SEARCHED", 0)


@cache
def digits():
    whole = load_bundled("handwriting")
    return whole.take(np.arange(0, len(whole), 12))


def points(page, glyph, **place):
    side = page.canvas.width()
    return [
        [QPoint(*at) for at in (stroke * side).round().astype(int).tolist()]
        for stroke in placed(glyph, **place)
    ]


def draw(user, glyph, **place):
    user.click("clear")
    for stroke in points(user.tab.page, glyph, **place):
        user.drag(user.find("canvas"), stroke)


def verdict(user):
    return user.find("verdict").text()


def seen(page):
    return page.seen.layers[0][0]


def pick(user, button, *titles):
    menu = user.find(button).menu()
    menu.popup(QPoint())
    for title in titles:
        action = next(action for action in menu.actions() if action.text() == title)
        menu.setActiveAction(action)
        QTest.keyClick(menu, Qt.Key.Key_Return)
        menu = action.menu()
    user.settle()


def photo(glyph):
    """Dark ink on grey paper that is in shadow on one side, as a PNG file's bytes."""
    file, paper = io.BytesIO(), np.pad(220 - picture(glyph) // 4 * 3, ((0, 0), (60, 5)), "edge")
    Image.fromarray((paper * np.linspace(0.65, 1, paper.shape[1])).astype(np.uint8)).save(file, "PNG")
    return file.getvalue()


def drop(page, path):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(path)])
    entered = QDragEnterEvent(QPointF(50, 50), Qt.DropAction.CopyAction, content, LEFT, PLAIN)
    QApplication.sendEvent(page, entered)
    QApplication.sendEvent(page, QDropEvent(QPointF(50, 50), Qt.DropAction.CopyAction, content, LEFT, PLAIN))


def test_the_digits_tab_replaces_its_sample_and_reads_digits_of_any_size_anywhere(user):
    page = user.open("handwriting")
    assert verdict(user) == "7"
    user.drag(page.canvas, points(page, "0")[0])
    assert verdict(user) == "0"
    random = np.random.default_rng(0)
    for digit in "0123456789":
        size = random.uniform(0.25, 0.9)
        draw(user, digit, size=size, corner=random.uniform(0.02, 0.98 - size, 2))
        assert verdict(user) == digit
    assert len(page.verdict.bars.bars) == 10


def test_the_verdict_follows_the_stroke_and_an_empty_canvas_has_none(user):
    page = user.open(digits(), settings=SHORT_RUN)
    user.click("clear")
    assert (verdict(user), page.seen.layers, page.arithmetic.table.texts()) == ("", (), [])
    ((first, *rest),) = points(page, "7")
    QTest.mousePress(page.canvas, LEFT, pos=first)
    for point in rest:
        QTest.mouseMove(page.canvas, point)
    user.settle()
    assert verdict(user) == "7"
    QTest.mouseRelease(page.canvas, LEFT, pos=rest[-1])


def test_strokes_erasing_and_clearing_are_undone_one_by_one(user):
    page = user.open(digits(), settings=SHORT_RUN)
    draw(user, "4")
    four = seen(page)
    user.click("Erase")
    for stroke in points(page, "4"):
        user.drag(page.canvas, stroke)
    assert verdict(user) == ""
    user.press("Ctrl+Z")
    assert verdict(user) == "1"
    user.click("Undo")
    user.click("clear")
    user.press("Ctrl+Z")
    assert np.array_equal(seen(page), four)


def test_undo_brings_a_drawing_back_after_a_visit_to_another_kind_of_data(user):
    user.open("mnist", model="baseline", features=("pixels",), settings={"centre": False})
    draw(user, "1")
    one = seen(user.tab.page)
    user.click("clear")
    user.controller.set_recipe(Recipe(data="iris"))
    user.settle()
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    assert np.array_equal(seen(user.tab.page), one)


def test_without_centring_the_model_sees_the_very_cells_that_were_painted(user):
    page = user.open(digits(), settings=SHORT_RUN)
    user.click("centre")
    user.click("Pixels")
    cell = page.canvas.width() / 16
    user.drag(page.canvas, [QPoint(round(column * cell), round(3.5 * cell)) for column in (2.5, 9.5)])
    QTest.mouseClick(
        page.canvas, Qt.MouseButton.RightButton, pos=QPoint(round(4.5 * cell), round(3.5 * cell))
    )
    user.settle()
    expected = np.zeros((16, 16))
    expected[3, [2, 3, 5, 6, 7, 8, 9]] = 1
    assert seen(page) == pytest.approx(expected, abs=1e-5)


def test_a_finger_draws(user):
    page, screen = user.open(digits(), settings=SHORT_RUN), QTest.createTouchDevice()
    ((first, *rest),) = points(page, "3")
    QTest.touchEvent(page.canvas, screen, False).press(0, first, page.canvas).commit()
    for point in rest:
        QTest.touchEvent(page.canvas, screen, False).move(0, point, page.canvas).commit()
    QTest.touchEvent(page.canvas, screen, False).release(0, rest[-1], page.canvas).commit()
    user.settle()
    assert verdict(user) == "3"


def test_a_stylus_draws_and_its_other_end_erases(user):
    page, kinds = user.open(digits(), settings=SHORT_RUN), QPointingDevice.PointerType
    ((first, *rest),) = points(page, "2")
    steps = [
        (QEvent.Type.TabletPress, first, LEFT, LEFT),
        *((QEvent.Type.TabletMove, point, Qt.MouseButton.NoButton, LEFT) for point in rest),
        (QEvent.Type.TabletRelease, rest[-1], LEFT, Qt.MouseButton.NoButton),
    ]
    for end, expected in ((kinds.Pen, "2"), (kinds.Eraser, "")):
        stylus = QPointingDevice(
            "", 1, QPointingDevice.DeviceType.Stylus, end, QPointingDevice.Capability.Position, 1, 1
        )
        for kind, at, *buttons in steps:
            event = QTabletEvent(kind, stylus, QPointF(at), QPointF(at), 1, 0, 0, 0, 0, 0, PLAIN, *buttons)
            QApplication.sendEvent(page.canvas, event)
        user.settle()
        assert verdict(user) == expected


def test_the_keyboard_draws(user):
    page, key = user.open(digits(), settings=SHORT_RUN), Qt.Key
    for pressed in (
        [key.Key_Up] * 4 + [key.Key_Space] + [key.Key_Down] * 9 + [key.Key_Space] + [key.Key_Left] * 6
    ):
        QTest.keyClick(page.canvas, pressed)
    user.settle()
    assert verdict(user) == "1"


def test_a_picture_can_be_pasted_dropped_or_opened(user, tmp_path, monkeypatch):
    page = user.open(digits(), settings=SHORT_RUN)
    QApplication.clipboard().setImage(QImage.fromData(photo("2")))
    user.press("Ctrl+V")
    assert verdict(user) == "2"
    for glyph in "35":
        (tmp_path / f"{glyph}.png").write_bytes(photo(glyph))
    drop(page, tmp_path / "3.png")
    user.settle()
    assert (verdict(user), page.canvas.caption.text()) == ("3", "3.png")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "5.png"), ""))
    pick(user, "Load", "Open a picture…")
    assert verdict(user) == "5"


def test_what_is_no_picture_is_refused_and_the_drawing_stays(user, tmp_path):
    page = user.open(digits(), settings=SHORT_RUN)
    draw(user, "0")
    (tmp_path / "torn.png").write_bytes(photo("2")[:60])
    Image.new("L", (20, 20), 255).save(tmp_path / "white.png")
    for name, cause in (("torn.png", "damaged"), ("white.png", "blank"), ("gone.png", "cannot be opened")):
        drop(page, tmp_path / name)
        user.settle()
        assert name in user.tab.banner.message.text()
        assert cause in user.tab.banner.message.text()
    QApplication.clipboard().setText("seven")
    user.press("Ctrl+V")
    assert "no picture on the clipboard" in user.tab.banner.message.text()
    assert verdict(user) == "0"


def test_examples_come_from_the_chosen_class_and_never_from_the_sealed_part(user):
    page = user.open(digits(), model="baseline")
    for _ in range(12):
        pick(user, "Load", "An example of", "4")
        row = int(page.canvas.caption.text().split()[1].replace(",", "")) - 1
        assert (digits().labels[row], user.controller.split.parts[row] == Part.TEST) == (4, False)
        assert np.array_equal(user.controller.probe[0], digits().items[row])


def test_the_map_explains_any_two_classes_and_adds_up_to_the_table(user):
    page = user.open(digits(), settings=SHORT_RUN)
    draw(user, "7")
    pick(user, "Why", "2")
    assert page.evidence.key.accessibleName() == "for 2, for 7"
    pick(user, "And not", "5")
    assert user.find("Why").text() == "WHY 2"
    assert user.find("And not").text().endswith("NOT 5")
    scores = user.controller.frame.classifier.predict(user.controller.probe).scores[0]
    _, bias, *_, total = (row[-1].replace("−", "-") for row in page.arithmetic.table.texts())
    pixels = page.evidence.map.describe(0).split()[-1].rstrip(".").replace("−", "-")
    assert float(total) == pytest.approx(scores[2] - scores[5], abs=0.006)
    assert float(pixels) + float(bias) == pytest.approx(float(total), abs=0.016)


def test_a_pixel_and_its_row_select_each_other(user):
    page = user.open(digits(), features=("pixels",))
    draw(user, "1")
    QTest.mouseClick(page.evidence.map, LEFT, pos=page.evidence.map.rect().center() + QPoint(4, 4))
    table = page.arithmetic.table
    assert "pixel at row 9, column 9" in [row[0] for row in table.texts()]
    assert page.evidence.map.selected == [8 * 16 + 8]
    QTest.mouseClick(table.viewport(), LEFT, pos=QPoint(20, 30))  # the bias, which has no place
    assert page.evidence.map.selected == []
    QTest.keyClick(table, Qt.Key.Key_Down)
    ((row, column),) = (divmod(place, 16) for place in page.evidence.map.selected)
    assert table.texts()[2][0] == f"pixel at row {row + 1}, column {column + 1}"


def test_nearest_neighbours_are_shown_and_a_training_drawing_is_its_own_nearest(user):
    page = user.open(digits(), model="knn")
    row = user.controller.split.rows(Part.TRAIN)[40]
    user.controller.try_item(digits().items.take(np.array([row])))
    user.settle()
    nearest, *others = user.find("Nearest neighbours").neighbours
    assert np.array_equal(nearest.picture, digits().items[row])
    assert (nearest.name, len(others)) == (str(digits().labels[row]), 2)
    assert not page.evidence.map.isVisible()


def test_a_tree_outlines_the_pixels_that_it_tested(user):
    page = user.open(digits(), model="tree", features=("on-off",), settings={"depth": 4})
    outlined = [f"row {place // 16 + 1}, column {place % 16 + 1}" for place in page.evidence.map.outlined]
    tests = page.arithmetic.table.breakdown.explanation.terms.names
    assert outlined
    assert all(place in test for place, test in zip(outlined, tests, strict=True))


def test_the_threshold_is_previewed(user):
    page = user.open(digits(), model="naive-bayes", features=("on-off",))
    on = []
    for threshold in ("0.1", "0.9"):
        user.enter("threshold", threshold)
        assert set(seen(page).ravel()) == {0, 1}
        on.append(seen(page).sum())
    assert on[0] > on[1]


def test_one_lesson_changes_the_verdict_shows_its_weight_and_can_be_undone(user):
    page = user.open(digits(), settings=SHORT_RUN)
    draw(user, "+")
    untaught, accuracy = verdict(user), user.controller.player.figures.accuracy[1]
    pick(user, "teach", "2")
    assert verdict(user) == "2" != untaught
    assert page.canvas.caption.text() == "1 drawing taught, counting as 10 examples"
    assert user.controller.player.figures.accuracy[1] > accuracy - 0.015
    user.press("Ctrl+Z")
    assert (verdict(user), page.canvas.caption.text()) == (untaught, "")


def test_symbols_are_taught_from_nothing(user, monkeypatch):
    page = user.open(blank_drawings(), split=(100, 0, 0))
    for glyph in "+Δ=":
        draw(user, glyph)
        assert seen(page).any()
        monkeypatch.setattr(QInputDialog, "getText", lambda *_, glyph=glyph: (f"<b>&{glyph}", True))
        pick(user, "teach", "A new class…")
    for glyph in "=+Δ":
        draw(user, glyph, size=0.35, corner=(0.55, 0.1), slant=0.1)
        assert verdict(user) == f"<b>&{glyph}"


def test_undo_keeps_only_as_many_copies_of_the_pictures_as_its_budget_allows(user, monkeypatch):
    user.open(digits(), model="baseline")
    monkeypatch.setattr("gui.state.history.MEMORY_BUDGET", 2.5 * digits().items.pixels.nbytes)
    for digit in (1, 2, 3):
        drawing = Images.of(np.full((1, 28, 28), digit, np.uint8))
        Teacher.of(user.controller).teach(drawing, str(digit))
    for _ in range(3):
        user.press("Ctrl+Z")
    assert len(user.controller.dataset) == len(digits()) + 1


def test_pointing_at_a_term_outlines_its_pixels_on_both_pictures(user):
    page = user.open(digits(), settings=SHORT_RUN)
    draw(user, "7")
    table = page.arithmetic.table
    QTest.mouseMove(table.viewport(), QPoint(30, 55))
    shares = table.breakdown.explanation.pixel_shares[table.rows()[1]]
    assert shares.argmax() in page.seen.selected and page.seen.selected == page.evidence.map.selected
    QApplication.sendEvent(table.viewport(), QEvent(QEvent.Type.Leave))
    assert not page.seen.selected
