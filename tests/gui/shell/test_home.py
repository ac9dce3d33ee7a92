"""Home, and how much a newcomer's first screens show."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QPushButton, QTabBar

import core
from gui.shell import recent
from tests.gui.shell.files.clerk import Clerk
from tests.gui.shell.test_window import run
from tests.gui.user import LEFT


@pytest.fixture
def newcomer(user, qtbot):
    user.leave()
    user.__init__(qtbot, keep_tabs=True)
    return user


def choose(user, key, *titles):
    """Clicks a picture on Home, and then through any menu that it opens."""
    user.press("Ctrl+0")
    user.click(f"home-{key}", user.window)
    menu = QApplication.activePopupWidget()
    for title in titles:
        action = next(each for each in menu.actions() if each.text().startswith(title))
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        if menu := action.menu():
            user.qtbot.waitUntil(menu.isVisible)


def test_home_comes_first_cannot_be_closed_and_has_few_controls(newcomer, tmp_path):
    window, bar = newcomer.window, newcomer.window.experiments.tabBar()
    assert [bar.tabText(i) for i in range(bar.count())] == ["Home", "Points", "Digits", "Email"]
    assert window.home.isVisible() and not any(tab.controller.started for tab in window.tabs)
    newcomer.press("Ctrl+W")
    buttons = filter(None, [bar.tabButton(0, side) for side in QTabBar.ButtonPosition])
    assert bar.count() == 4 and not any(each.isVisible() for each in buttons)
    for number in range(recent.MOST):
        recent.add(tmp_path / f"{number}.csv")
    window.home.hide()
    window.home.show()
    assert 6 < len(newcomer.controls(window)) <= 12


@pytest.mark.parametrize(("key", "surface"), [("points", "plane"), ("digit", "canvas"), ("email", "editor")])
def test_a_first_screen_has_at_most_24_controls(newcomer, key, surface):
    """The page buttons count, and so do both the field and the slider of one setting."""
    choose(newcomer, key)
    assert newcomer.in_sight(surface) and len(newcomer.window.tabs) == 3
    assert len(newcomer.controls(newcomer.tab)) <= 24
    assert not newcomer.clipped()


def test_points_waits_at_step_0_with_one_button_that_stands_out(newcomer):
    choose(newcomer, "points")
    assert newcomer.controller.frame.step == 0
    buttons = [each for each in newcomer.controls(newcomer.tab) if isinstance(each, QPushButton)]
    assert [each.text() for each in buttons if each.property("role") == "primary"] == ["Play"]
    assert "Press Play" in newcomer.find("this-step").text()
    newcomer.press("Ctrl+W")
    choose(newcomer, "points")
    assert (newcomer.tab.document.title, newcomer.controller.frame.step) == ("Points", 0)


def test_home_leads_to_a_lesson_a_problem_and_the_user_s_data(user, tmp_path):
    choose(user, "homework", "Type in a problem")
    assert user.controller.recipe.textbook and user.controller.page == "Data"
    choose(user, "lesson")
    user.click("Start: Bayes’ rule", user.window)
    user.qtbot.waitUntil(lambda: len(user.window.tabs) == 2)
    assert user.controller.stops.all
    core.save(core.train("iris"), path := tmp_path / "flowers.perceptory")
    with Clerk(user).choosing(path):
        choose(user, "data")
    user.qtbot.waitUntil(lambda: len(user.window.tabs) == 3)
    assert user.tab.document.title == "flowers"


def test_a_file_opens_when_dropped_on_home_and_again_from_its_recent_files(user, tmp_path):
    core.save(core.train("iris"), path := tmp_path / "flowers.perceptory")
    clerk = Clerk(user)
    assert clerk.drop(path) and clerk.titles == ["flowers"]
    user.press("Ctrl+W")
    user.click("flowers.perceptory", user.window.home)
    clerk.settle()
    assert clerk.titles == ["flowers"]


def test_home_works_from_the_keyboard(user):
    user.window.experiments.tabBar().setFocus()
    while user.window.focusWidget() is not user.window.home.tiles["points"]:
        user.press("Tab")
    QTest.keyClick(user.window.focusWidget(), Qt.Key.Key_Return)
    assert user.tab.document.title == "Points"


def test_home_paints_before_any_model_is_imported_and_fits_the_screen(tmp_path):
    code = """
import os, sys, main
from gui.shell.home import Home

def painted(home, event):
    window = home.window()
    fits = window.screen().availableGeometry().size().expandedTo(window.frameSize())
    print("numpy" in sys.modules, fits == window.screen().availableSize(), flush=True)
    os._exit(0)

Home.paintEvent = painted
main.main()
"""
    assert run(code, tmp_path, QT_QPA_PLATFORM="offscreen").stdout.split() == ["False", "True"]


def offered(menu: QMenu):
    menu.popup(QPoint(0, 0))
    titles = [
        each.text().replace("&", "") for each in menu.actions() if each.isVisible() and each.isEnabled()
    ]
    menu.close()
    return titles


def test_menus_offer_what_fits_the_tab(user):
    menus = user.window.menus
    assert not offered(menus.train) and "Save" not in offered(menus.file)
    assert "Boundary" not in offered(menus.view)
    user.open("blobs", "Boundary")
    assert "Next mistake" in offered(menus.train) and "Show or hide the step" in offered(menus.view)
    assert "Next stop" not in offered(menus.lessons)
    exports = next(each.menu() for each in menus.file.actions() if each.text() == "E&xport as")
    assert "SQL query…" in offered(exports) and "Exercise sheet…" not in offered(exports)
    user.go("Evaluate")
    user.press("Ctrl+Shift+A")
    assert "Next stop" in offered(menus.lessons) and "Show or hide the step" not in offered(menus.view)
