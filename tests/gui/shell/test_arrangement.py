"""More, the layout for each job, and a card that fills the window."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from gui.base import preferences, theme
from gui.state.player import AUTO
from tests.datasets import SMALL, small_table
from tests.gui.test_projector import open_lesson
from tests.gui.user import LEFT


def shown(user, name):
    try:
        return bool(user.in_sight(name))
    except LookupError:
        return False


def test_more_is_remembered_and_a_changed_setting_stays_in_sight(user):
    user.open("blobs", "Boundary", model="perceptron")
    assert shown(user, "passes") and not shown(user, "mira") and user.find("model").findText("Baseline") < 0
    user.choose("model", "More models…")
    user.find("model").hidePopup()
    assert user.find("model").findText("Baseline") >= 0 and user.controller.recipe.model == "perceptron"
    user.open("blobs", "Boundary", model="perceptron")
    user.click(user.in_sight("mira"))
    user.enter("seed", "3")
    user.click("More settings")
    assert [shown(user, name) for name in ("mira", "seed", "bias", "splitter")] == [True, True, False, False]
    user.click(user.in_sight("mira"))
    assert shown(user, "mira"), "it must not vanish under the pointer"


def test_a_stop_brings_a_control_out_from_under_more(user):
    user.open("blobs", "Boundary")
    user.tab.guide.setter.show({"boundary.other-runs": True, "boundary.tool": "erase", "strip.speed": "3"})
    user.settle()
    assert not user.tab.guide.setter.wanted
    assert user.in_sight("Reshuffled runs").isChecked() and user.find("Erase").isVisible()
    assert user.in_sight("speed").currentText() == "3 a second"


def test_the_step_stands_large_beside_the_plane_and_shares_its_column_with_a_tested_point(user):
    page, step = user.open("blobs", "Boundary", model="perceptron"), user.tab.strip.step
    assert step.width() >= 380 and step.height() >= 560
    assert step.mapToGlobal(QPoint()).x() > page.view.mapToGlobal(page.view.rect().topRight()).x()
    plane = page.view.size()
    user.drag(page.view, [QPoint(80, 80)])
    assert shown(user, "arithmetic") and step.isVisible() and page.view.size() == plane
    user.click("Clear")
    assert not shown(user, "arithmetic") and step.height() >= 560


def test_the_strip_is_one_line_on_the_user_s_data_until_a_step_is_taken(user):
    user.open(small_table())
    strip = user.tab.strip
    assert strip.height() < 50 and not strip.step.isVisible()
    user.press("F6")
    assert strip.height() > 150 and strip.step.isVisible()
    user.click("Hide the step")
    user.press("F6")
    assert not strip.step.isVisible()


def test_sizes_and_folds_are_remembered_for_the_job(user):
    user.open("blobs", "Boundary")
    before = user.tab.strip.step.width()
    QTest.keyClick(user.find("Size of the step"), Qt.Key.Key_Left)
    divider = user.find("Size of the strip")
    user.drag(divider, [divider.rect().center(), divider.rect().center() - QPoint(0, 50)])
    height = user.tab.strip.height()
    QTest.mouseDClick(user.find("Size of the recipe"), LEFT)
    user.open("moons", "Boundary")
    assert (user.tab.strip.step.width(), user.tab.strip.height()) == (before + 20, height) and height > 200
    assert not shown(user, "model")
    user.open(small_table())
    assert shown(user, "model")


def test_the_step_fills_the_window_with_larger_text_and_stepping_works_there(user):
    user.open("blobs", "Boundary", model="perceptron")
    step = user.tab.strip.step
    user.click("start")
    usual = step.heading.fontMetrics().height()
    QTest.mouseDClick(step, LEFT, pos=step.heading.geometry().center())
    user.click("step")
    user.press("F7")
    assert step.width() > 1200 and step.heading.fontMetrics().height() > 1.5 * usual
    assert "point 2 " in user.find("this-step").text() and user.window.size().toTuple() == (1280, 720)
    user.open("moons")
    assert theme.scale == 1 and step.heading.fontMetrics().height() == usual


@pytest.mark.parametrize(
    ("recipe", "moves", "words"),
    [
        ({"model": "perceptron"}, ["mistake"], "this is its first mistake"),
        ({"model": "perceptron"}, ["back", "back", "mistake"], "no later mistake"),
        ({"model": "tree"}, ["start", "mistake"], "all the examples at once"),
    ],
)
def test_next_mistake_says_when_it_cannot_simply_go_on(user, recipe, moves, words):
    user.open("blobs", "Boundary", **recipe)
    for move in moves:
        before = user.controller.frame.step
        user.click(move)
    assert user.controller.frame.step != before and words in user.find("diagnosis").text()
    user.click("start")
    assert words not in user.find("diagnosis").text()


def test_a_lesson_being_read_hides_the_author_s_controls(user):
    open_lesson(user, "perceptron")
    assert not shown(user, "Edit") and not shown(user, "Add stop")
    menu = user.find("stops").menu()
    menu.aboutToShow.emit()
    assert not any("move" in each.text().lower() for each in menu.actions()[-2:])
    menu.actions()[-1].trigger()
    assert shown(user, "Edit") and shown(user, "Add stop")


@pytest.mark.parametrize(("kind", "size"), [("table", 0), ("table", 3), ("text", 3), ("image", 3)])
def test_no_page_is_clipped_on_a_small_screen_or_with_the_largest_text(user, kind, size):
    preferences.set_text_size(size)
    user.open(SMALL[kind](30), model="naive-bayes")
    user.controller.player.set_speed(AUTO)
    for page in user.tab.navigation.offered():
        user.go(page)
        assert not user.clipped(), page
        if user.tab.arrangement.offers_step:
            user.press("F6")
            assert not user.clipped(), f"{page}, beside the step"


def test_a_row_s_terms_are_shown_once(user):
    page = user.open("iris")
    assert page.arithmetic.isVisible() and not page.working.isVisible()
    user.click("Working")
    assert page.working.isVisible() and not page.arithmetic.isVisible()
    user.tab.guide.setter.show({"try.against-typical": True})
    user.settle()
    assert page.arithmetic.isVisible() and page.average.isChecked()


@pytest.mark.parametrize("kind", ["table", "image", "text"])
def test_try_does_not_scroll_on_a_full_hd_screen_at_200_percent(user, kind):
    user.window.resize(960, 490)
    page = user.open("penguins" if kind == "table" else SMALL[kind](30))
    assert "the page" not in user.clipped()
    assert user.find("arithmetic").visibleRegion().boundingRect() == user.find("arithmetic").rect()
    labels = [each for each in page.findChildren(QLabel) if each.isVisible() and each.wordWrap()]
    assert not [each.text() for each in labels if each.height() < each.heightForWidth(each.width())]
