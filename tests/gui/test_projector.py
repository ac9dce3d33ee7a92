"""What a teacher shows: lessons, pictures, a filled window, two models, and runs to take away."""

import re

import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

import core
from core.base.formatting import percent
from core.base.frozen import replace
from core.files.lessons import lessons
from core.files.storage import open_saved
from gui.shell.tab import PAGES
from gui.widgets.layout import Card
from tests.datasets import SMALL
from tests.gui.homework import pick
from tests.gui.shell.files.clerk import Clerk
from tests.gui.user import LEFT

LESSONS = {lesson.name: lesson for lesson in lessons()}


def open_lesson(user, name):
    user.window.menus.course.open(LESSONS[name])
    user.qtbot.waitUntil(lambda: bool(user.window.tabs))
    user.settle()
    return user.tab.page


def labels_in_sight(root):
    """The text or the name of each widget that can be seen, and is not scrolled away."""
    seen = [each for each in root.findChildren(QWidget) if not each.visibleRegion().isEmpty()]
    texts = [each.text() for each in seen if isinstance(each, QAbstractButton | QLabel)]
    return {*texts, *(each.accessibleName() for each in seen)}


@pytest.mark.parametrize("group", dict.fromkeys(lesson.group for lesson in LESSONS.values()))
def test_every_stop_fits_the_window_and_shows_the_controls_that_its_note_names(user, group):
    for name in (name for name, lesson in LESSONS.items() if lesson.group == group):
        open_lesson(user, name)
        tab, stops = user.tab, user.controller.stops
        for place, stop in enumerate(stops.all):
            if stop.recipe.data in ("handwriting", "spam"):  # slow to train, and tested as examples
                continue
            if place:
                user.click(tab.note.next)
            assert not tab.guide.setter.wanted and not tab.banner.isVisible(), stop.note
            assert tab.page.visibleRegion().boundingRect() == tab.page.rect(), stop.note
            assert set(re.findall(r"\*\*(.+?)\*\*", stop.note)) <= labels_in_sight(tab), stop.note
            assert not tab.note.text.verticalScrollBar().maximum(), stop.note
            assert "fault of its own" not in user.reads()
        assert not tab.guide.changed
        user.window.discard(tab)


def test_a_reader_who_does_what_a_note_asks_gets_what_the_next_stop_shows(user):
    for name, place, act in (
        ("never-settles", 1, lambda: user.click(user.in_sight("averaged"))),
        ("xor", 0, lambda: user.click(user.in_sight("Squares and products"))),
        ("leakage", 0, lambda: user.choose(user.in_sight("splitter"), "By group: patient")),
        ("regularisation", 0, lambda: user.enter(user.in_sight("seed"), "1")),
    ):
        open_lesson(user, name)
        for _ in range(place):
            user.click("next")
        act()
        reached = core.evaluate(user.controller.experiment()).accuracy
        user.click("next")
        assert core.evaluate(user.controller.experiment()).accuracy == reached, name
        user.window.discard(user.tab)


def test_lessons_open_on_their_subjects(user):
    assert "0.4 × 0.1 × 0.12 = 0.0048" in open_lesson(user, "bayes-rule").working.text.toPlainText()
    assert not user.tab.strip.isVisible()
    user.press("Ctrl+W")
    assert open_lesson(user, "sigmoid").picture.curve.isVisible() and user.tab.page.picture.curve.z == 5
    user.press("Ctrl+W")
    assert [bar[3] for bar in open_lesson(user, "softmax").picture.scores.bars] == [
        "z = 5",
        "z = 6",
        "z = −2",
    ]
    user.press("Ctrl+W")
    open_lesson(user, "maximum-likelihood")
    assert "maximum likelihood: 2/3" in user.reads()
    user.press("Ctrl+W")
    assert len(open_lesson(user, "many-lines").view.others) == 12


def test_either_vector_of_the_dot_product_can_be_dragged(user):
    page = open_lesson(user, "dot-product")
    vectors = page.picture.vectors

    def drag(start, end):
        user.drag(
            vectors,
            [QPoint(*vectors.place(np.array(at)).round().astype(int).tolist()) for at in (start, end)],
        )

    drag((4, 3), (-4, 3))
    assert (user.find("f₁").text(), page.picture.caption.text()) == (
        "-4",
        "|w| |f| cos θ = 5 × 5 × cos 90° = 0",
    )
    drag((3, 4), (1, -2))
    assert (user.controller.frame.step, page.verdict.figure.text()) == (0, "z = −10.00")
    QTest.keyClick(vectors, Qt.Key.Key_Up)
    user.settle()
    assert page.verdict.figure.text() == "z = −11.00"
    user.press("Ctrl+Z")
    assert user.controller.recipe.hand_set.weights["+1"] == {"f₁": 3, "f₂": 4}


def test_a_click_on_the_small_plane_tries_that_point(user):
    page = user.open("blobs", model="logistic")
    plane = page.picture.plane
    user.click("Working")
    for point in ((-1, -1), (2, 1)):
        QTest.mouseClick(
            plane, LEFT, pos=QPoint(*plane.shown.to_pixels(np.array(point)).astype(int).tolist())
        )
        user.settle()
        cells = {name: float(user.find(name).text().replace("−", "-")) for name in ("x₁", "x₂")}
        (expected,) = core.predict(user.controller.experiment(), [cells])
        assert list(cells.values()) == pytest.approx(point, abs=0.1)
        assert f"verdict: {expected.label}" in page.working.text.toPlainText()


def test_any_card_fills_the_window_follows_the_playhead_and_goes_back(user):
    user.open("blobs", model="perceptron")
    for name in PAGES:
        for card in [each for each in user.go(name).findChildren(Card) if each.isVisible()]:
            before = card.geometry()
            QTest.mouseDClick(card, LEFT, pos=QPoint(4, 4))
            user.settle()
            assert card.isVisible() and card.width() > 1200 and user.find("step").isVisible()
            user.press("Esc")
            assert card.isVisible() and abs(card.width() - before.width()) <= 2
    page = user.go("Boundary")
    next(action for action in page.view.actions() if action.text() == "Fill the window").trigger()
    user.click("start")
    user.click("step")
    assert (page.view.scene.frame.step, page.view.scene.regions.window.width > 1200) == (1, True)
    user.press("Ctrl+3")
    assert not user.tab.stage.filled and user.find("model").isVisible()
    user.press("Ctrl+Shift+F")
    assert user.tab.stage.filled


def test_a_card_that_fills_the_window_gives_way_when_its_page_moves_on(user):
    page = user.open("moons", "Evaluate")
    user.click("Test")
    user.press("Ctrl+Shift+F")
    sealed = user.find("Open the test part")
    assert user.tab.stage.isAncestorOf(sealed)
    user.click(sealed)
    user.qtbot.waitUntil(lambda: not user.tab.stage.filled)
    assert page.test.results.isVisible() and not sealed.isVisible()


def test_a_model_beside_goes_with_its_kind_of_data_and_comes_back_with_it(user, tmp_path):
    user.open("moons", "Boundary")
    pick(user, "Compare with", "Decision tree")
    user.choose("dataset", "SpamAssassin")
    core.save(user.controller.capture().to_save(), tmp_path / "work.perceptory")
    assert open_saved(tmp_path / "work.perceptory").beside is None
    user.press("Ctrl+Z")
    assert user.tab.page.beside.titles[1].text().startswith("Decision tree")


def test_two_models_stand_side_by_side_under_one_playhead(user, tmp_path):
    page = user.open("moons", "Boundary", model="forest", settings={"trees": 20})
    pick(user, "Compare with", "Gradient boosting")
    beside = page.beside.picture
    assert (beside.scene.frame.step, beside.scatter, beside.shown) == (
        100,
        page.view.scatter,
        page.view.shown,
    )
    user.click("start")
    for _ in range(2):
        user.click("step")
    alone = core.evaluate(core.train("moons", model="boosting", settings={"trees": 10})).accuracy
    assert f"Gradient boosting · validation {percent(alone)} · 10 rounds" in user.reads()
    pick(user, "Compare with", "This recipe")
    user.enter("depth", "1")
    assert "Depth 1 ·" in user.reads() and "Depth 20 ·" in user.reads()
    Clerk(user).choose("Save", tmp_path / "a.perceptory")
    assert user.open(open_saved(tmp_path / "a.perceptory"), "Boundary").beside.picture.scene
    pick(user, "Compare with", "Nothing")
    assert not user.tab.page.beside.picture.isVisible()


def test_a_model_with_other_features_is_not_drawn_on_the_principal_plane(user):
    page = user.open(SMALL["text"](), "Boundary", features=("letters",))
    pick(user, "Compare with", "This recipe")
    assert page.beside.picture.scene
    user.controller.set_recipe(replace(user.controller.recipe, features=("counts",)))
    user.settle()
    assert not page.beside.picture.scene and "has other features" in user.reads()


def test_a_two_class_boundary_names_its_classes(user):
    user.open("blobs", "Boundary")
    assert user.find("A, B").isVisible()


def test_no_stray_window_flashes_as_a_page_opens(user):
    class Watch(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and isinstance(watched, QWidget) and watched.isWindow():
                strays.append(type(watched).__name__)
            return False

    strays, watch = [], Watch()
    QApplication.instance().installEventFilter(watch)
    for data in SMALL.values():
        user.open(data(30))
        for page in PAGES:
            user.go(page)
    QApplication.instance().removeEventFilter(watch)
    assert strays == []


def test_a_run_is_exported_as_a_gif_and_as_a_page(user, tmp_path):
    open_lesson(user, "perceptron")
    clerk = Clerk(user)
    for title, name in (("Run as an animated", "a.gif"), ("Run as a web", "a.html")):
        clerk.share(tmp_path / name, "Export as", title)
    clerk.menu("Export as", "Run as an animated")
    user.click("Only the steps that changed the weights", clerk.dialog)
    with clerk.choosing(tmp_path / "all.gif"):
        clerk.answer("Export…")

    def corners(name):
        with Image.open(tmp_path / name) as gif:
            colours = [frame.convert("RGB").getpixel((640, 80)) for frame in ImageSequence.Iterator(gif)]
        return "".join("+" if blue > red else "-" for red, _, blue in colours)

    # The top right corner is negative under [−1, 0, 0] and [−1, 1, −1], and positive under [0, 3, 2].
    assert (corners("a.gif"), corners("all.gif")) == ("-+-", "--+++-")
    assert "[−1, 1, −1]" in (tmp_path / "a.html").read_text("utf-8")


def test_the_weight_space_lists_each_steps_true_loss(user):
    view = open_lesson(user, "gradient-ascent").views["weight-space"]
    step, *w, loss = (float(cell.replace("−", "-")) for cell in view.table.texts()[0])
    train = user.controller.frame.setup.train
    assert (step, loss) == (
        20,
        pytest.approx(np.log1p(np.exp((1 - 2 * train.y) * (train.x @ w))).mean(), abs=2e-4),
    )
