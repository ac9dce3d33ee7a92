import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.base.formatting import signed
from core.base.frozen import replace
from core.data.dataset import Dataset
from core.data.split import Part
from core.features.text.counting import measure
from core.readers.one_message import sample_emails
from core.views.exercises.practice import practice
from core.views.working import working
from gui.shell.starters import BLANKS
from gui.widgets.working import WorkingDialog
from tests.datasets import small_tickets


def at(view, x, y):
    return QPoint(*view.shown.to_pixels(np.array([x, y])).round().astype(int).tolist())


def test_the_probe_shows_the_arithmetic_where_it_is_put(user):
    page = user.open("blobs", "Boundary", model="perceptron")
    user.drag(page.view, [at(page.view, 0, 0), at(page.view, 2, 1)])
    (point,), weights = page.view.probe, user.controller.frame.model.weights[0]
    assert point == pytest.approx([2, 1], abs=0.03)
    assert page.probe.arithmetic.table.texts()[-1][-1] == signed(weights @ [*point, 1])
    assert user.find("probe-verdict").text() == "B"
    assert user.go("Try").form.fields["x₁"].text() == f"{point[0]:g}"


def test_the_ghost_comes_back_when_fast_play_is_paused(user):
    view = user.open(
        "moons", "Boundary", model="logistic", settings={"solver": "gradient", "passes": 1000}
    ).view
    user.click("start")
    user.controller.player.set_speed(1000)
    QTest.mouseClick(user.find("play"), Qt.MouseButton.LeftButton)
    user.qtbot.waitUntil(lambda: view.scene.frame.step > 2 and view.scene.ghost is None)
    user.click("play")
    assert view.scene.ghost is not None


def test_regions_are_tinted_in_their_class_s_colour(user):
    view = user.open("blobs", "Boundary", model="logistic").view
    picture = view.grab().toImage()
    blue, orange = (picture.pixelColor(at(view, *point)) for point in ((-3, -1), (3.6, 1)))
    assert blue.blue() > blue.red() + 20
    assert orange.red() > orange.blue() + 20


def test_painting_edits_the_training_part_and_undo_takes_it_back(user):
    view = user.open("blobs", "Boundary", model="knn", settings={"neighbours": 1}).view
    original, parts = user.controller.dataset, user.controller.split.parts
    corner = user.controller.frame.setup.train.x[:1] * 0 + (3.5, 2)

    def verdict():
        return view.scene.frame.classifier.predict_features(corner).labels[0]

    assert verdict() == 1
    user.click("Add points")
    user.drag(view, [at(view, 3.5, 2)])
    assert user.controller.split.parts.tolist() == [*parts, Part.TRAIN]
    assert verdict() == 0
    user.click("Move")
    user.drag(view, [at(view, 3.5, 2), at(view, 0, 2), at(view, -3, -1)])
    assert view.scatter.points[-1] == pytest.approx([-3, -1], abs=0.03)
    assert verdict() == 1
    user.click("Erase")
    user.drag(view, [at(view, -3, -1)])
    assert len(user.controller.dataset) == len(original)
    for _ in range(3):
        user.press("Ctrl+Z")
    assert user.controller.dataset is original


def test_the_model_follows_during_a_drag(user):
    view = user.open("blobs", "Boundary", model="naive-bayes").view
    user.click("Move")
    start = view.scatter.points[~view.scatter.validation][0]
    before = view.scene.regions.borders
    QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=at(view, *start))
    QTest.mouseMove(view, at(view, -3, 2))
    user.settle()
    assert not np.array_equal(view.scene.regions.borders, before)
    QTest.mouseRelease(view, Qt.MouseButton.LeftButton)


def test_a_blank_sheet_is_sprayed_with_the_keyboard_alone(user):
    user.window.start(next(starter for starter in BLANKS if starter.page == "Boundary"))
    user.settle()
    view = user.find("plane")
    assert "Click here to add" in view.message
    QTest.keyClick(user.find("Spray"), Qt.Key.Key_Space)
    for key in (Qt.Key.Key_Left, Qt.Key.Key_Space, Qt.Key.Key_Up, Qt.Key.Key_Space):
        QTest.keyClick(view, key)
    user.settle()
    assert user.controller.dataset.class_counts() == {"A": 4, "B": 0}
    assert not view.message


def test_zoom_keeps_the_place_under_the_pointer_and_fit_returns(user):
    view = user.open("moons", "Boundary").view
    home, pointer = view.shown, QPointF(at(view, 1, 1))
    nothing = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(view, QWheelEvent(pointer, pointer, QPoint(), QPoint(0, 360), *nothing))
    user.settle()
    assert view.shown.across < home.across / 1.5
    assert (QPointF(at(view, 1, 1)) - pointer).manhattanLength() <= 2
    assert view.scene.regions.window == view.shown
    user.click("Show all")
    assert view.shown == home


def test_a_wider_table_is_called_a_slice_and_can_be_trained_on_two_columns(user):
    page = user.open("iris", "Boundary")
    assert "only a slice, with 2 other columns" in user.reads()
    names = list(user.controller.dataset.layout.columns)
    user.choose("Across", names[2])
    user.choose("Up", names[3])
    user.click("Train on these two")
    assert user.controller.frame.classifier.extractor.schema.names == tuple(names[2:])
    assert "slice" not in user.reads()
    assert page.view.titles == tuple(names[2:])
    user.click("Use all columns")
    assert "only a slice" in user.reads()


def test_hovering_on_the_principal_plane_shows_the_item(user):
    view = user.open("votes", "Boundary").view
    place = view.scatter.points[:, 1].argmax()
    QTest.mouseMove(view, at(view, *view.scatter.points[place]) + QPoint(1, 0))
    assert user.find("hover").title.text().startswith(view.scatter.classes[view.scatter.labels[place]])
    assert "only a slice" in user.reads()


def test_a_text_on_the_principal_plane_is_shown_explained_and_opened(user):
    texts = measure([sample.message for sample in sample_emails()], True)
    page = user.open(Dataset.of("Mail", texts, [sample.group for sample in sample_emails()]), "Boundary")
    view = page.view
    place = view.scatter.points[:, 0].argmax()
    item, spot = texts.take(view.scatter.rows[[place]]), at(view, *view.scatter.points[place])
    QTest.mouseMove(view, spot + QPoint(1, 0))
    assert item.messages[0].subject[:12] in user.find("hover").text.text()

    user.drag(view, [QPoint(3, view.height() // 2)])
    assert not page.probe.arithmetic.in_full.isVisible()  # no text lies here
    user.drag(view, [spot])
    explanation = user.controller.frame.classifier.explain(item)
    assert user.find("probe-verdict").text() == explanation.verdict
    assert set(page.probe.arithmetic.table.breakdown.explanation.terms.names) <= set(item.bag(0))
    assert page.probe.arithmetic.in_full.isVisible()

    QTest.mouseDClick(view, Qt.MouseButton.LeftButton, pos=spot)
    user.settle()
    assert user.find("editor").toPlainText() == item.messages[0].body


def test_the_full_arithmetic_follows_each_step_s_example_until_the_probe_is_placed(user):
    page = user.open("blobs", "Boundary", model="perceptron")
    user.click("Hide the step")
    user.click("In full…")
    dialog = page.aside.findChild(WorkingDialog)
    for _ in range(2):
        user.click("back")
        frame = user.controller.frame
        assert dialog.view.sheet == working(frame, frame.setup.dataset.items.take(frame.rows))
    assert user.controller.probe is None


def test_a_new_sheet_takes_a_point_at_the_first_click(user):
    user.window.start(BLANKS[2])
    user.settle()
    user.drag(user.tab.page.view, [QPoint(60, 60)])
    assert len(user.controller.dataset) == 1


def test_the_key_explains_hollow_points_only_if_there_are_some(user):
    page = user.open("iris", "Boundary")
    assert page.view.scatter.validation.any() and "hollow: validation" in page.key.text()
    user.controller.set_recipe(replace(user.controller.recipe, split=(100, 0, 0)), "Train on all")
    user.settle()
    assert not page.view.scatter.validation.any() and "hollow" not in page.key.text()


def test_groups_are_found_without_labels(user):
    view = user.open("blobs", "Boundary", settings={"noise": 0.2, "classes": 3}).view
    user.click("k-means")
    assert len(set(zip(view.groups, view.scatter.labels, strict=True))) == 3
    assert "3 groups that k-means found" in user.reads()
    user.click("k-means")
    assert view.groups is None


def test_k_means_with_nothing_to_group_says_so(user):
    user.open(practice("Naive Bayes", 1))  # it has only categories, and its model is hidden
    assert "hidden until you reveal" in user.go("Boundary").view.message
    user.click("k-means")
    user.click("Start again")
    assert "k-means needs columns of numbers" in user.find("The working").toPlainText()
    assert not user.find("Next step").isEnabled()


def test_texts_beside_number_columns_are_shown_on_the_principal_plane(user):
    page = user.open(small_tickets(), "Boundary", features=("counts", "columns"))
    assert page.toolbar.axes is None and len(page.view.scatter.rows) == 72
    assert "only a slice" in user.reads()
