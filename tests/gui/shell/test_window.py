import os
import re
import subprocess
import sys

import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QFileOpenEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QLabel, QTabWidget

import core
from core.training.recipe import Recipe
from gui.base import keys, preferences, theme
from gui.shell import app
from gui.shell.starters import EXAMPLES
from gui.state.choices import Choices
from tests.gui.user import User


def choose(menu, *titles):
    for title in titles:
        menu.aboutToShow.emit()
        action = next(action for action in menu.actions() if action.text().replace("&", "").startswith(title))
        menu = action.menu() or action.trigger()


def run(code, tmp_path, **environment):
    kept = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}
    kept |= {"XDG_DATA_HOME": str(tmp_path), **environment}
    return subprocess.run([sys.executable, "-c", code], env=kept, capture_output=True, text=True, timeout=200)


def test_a_step_does_not_repaint_the_sidebar(user):
    painted = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            painted.extend([watched] * (event.type() == QEvent.Type.Paint))
            return False

    user.open("moons", "Boundary", model="logistic")
    user.click("back")
    model, step = user.find("model"), user.find("this-step")
    for each in (model, step):
        each.installEventFilter(Watcher(each))
    user.click("back")
    assert step in painted
    assert model not in painted


def test_a_mac_gets_keys_that_its_system_leaves_free(user, qtbot, monkeypatch):
    monkeypatch.setattr(keys, "replaced", keys.ON_A_MAC)
    user.leave()
    user.__init__(qtbot)
    actions = user.window.findChildren(QAction)
    bound = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(bound) == len(set(bound)) and set(keys.ON_A_MAC.values()) <= set(bound)
    assert not [key for key in bound if re.search(r"F([1-9]|1[0-2])$|^Ctrl.*Tab$|^Ctrl\+[HM]$", key)]
    user.open("moons")
    last = user.controller.player.step
    user.press("Ctrl+Alt+Left")
    assert user.controller.player.step == last - 1


def test_keys_turn_the_tabs_and_a_file_from_the_finder_opens(user, tmp_path):
    core.save(core.train("iris"), tmp_path / "flowers.perceptory")
    user.open("moons")
    app.FinderOpens(user.window).eventFilter(
        user.window, QFileOpenEvent(str(tmp_path / "flowers.perceptory"))
    )
    user.qtbot.waitUntil(lambda: user.tab.document.title == "flowers")
    user.press("Ctrl+Shift+Tab")
    assert user.tab is user.window.tabs[0]
    user.press("Ctrl+Tab")
    assert user.tab is user.window.tabs[1]


@pytest.mark.parametrize("finished", [False, True])
def test_a_tab_that_was_made_ready_ahead_trains_from_its_start(user, finished):
    user.open("moons")
    tab = user.window.add_tab(Choices(Recipe(data="iris")), "Iris", show=False)
    for piece in (*tab.preparations(), tab.controller.prepare):
        piece()
    if finished:
        user.settle()
        assert tab.controller.frame is None
    user.window.experiments.setCurrentWidget(tab)
    user.settle()
    assert tab.controller.frame.model.step == core.train("iris").classifier.model.step
    assert user.find("verdict").text() in tab.controller.dataset.classes


def test_three_tabs_each_train_when_first_shown(user, qtbot):
    user.leave()
    user.__init__(qtbot, keep_tabs=True)
    tabs = user.window.findChild(QTabWidget, "experiments")
    tabs.setCurrentIndex(1)
    user.settle()
    assert user.find("plane").scene.frame.model.spec.name == "perceptron"
    assert user.window.tabs[1].controller.frame is None
    for part in ("canvas", "editor"):
        tabs.setCurrentIndex(tabs.currentIndex() + 1)
        assert user.find(part)
        assert user.tab.property("busy")
        user.settle()
        assert user.find("verdict").text() in user.controller.dataset.classes
        assert user.controller.player.figures.accuracy[1] >= 0.96
        user.click("clear")
        assert user.find("verdict").text() == ""


def test_a_click_on_a_tab_that_is_not_yet_built_shows_it(user):
    tab, bar = user.window.start(EXAMPLES[0], show=False), user.window.experiments.tabBar()
    QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(1).center())
    assert user.tab is tab and tab.page.isVisible()


def test_theme_text_size_and_geometry_are_remembered(user, qtbot):
    choose(user.window.menus.view, "Dark")
    user.press("Ctrl+=")
    user.window.resize(700, 500)
    user.leave()
    theme.apply(dark=False)
    User.__init__(user, qtbot)
    assert (theme.tokens, theme.scale) == (theme.DARK, preferences.TEXT_SCALES[1])
    assert preferences.stored().contains("geometry")


def test_a_change_of_theme_and_text_size_reaches_hidden_pages(user):
    page = user.open("iris", "Data")
    user.go("Model")
    choose(user.window.menus.view, "Dark")
    user.press("Ctrl+=")
    user.settle()
    user.go("Data")
    heading = next(each for each in page.findChildren(QLabel) if each.property("role") == "muted")
    assert (heading.font().pixelSize(), heading.palette().windowText().color().name()) == (
        14,
        theme.DARK.muted,
    )
    assert user.window.grab().toImage().pixelColor(4, 400).name() == theme.DARK.window


def test_help_has_the_manual_the_shortcuts_and_the_credits(user):
    for title in ("Manual", "Shortcuts", "About"):
        choose(user.window.menus.help, title)
    manual, shortcuts, about = user.window.findChildren(QDialog)
    assert manual.text.toPlainText().startswith("Contents")
    assert ["Train", "Next mistake", "F8"] in shortcuts.table.texts()
    assert "CC BY-SA 3.0" in about.credits.toPlainText()


def test_a_fault_reaches_a_banner_and_the_log_and_closing_in_training_exits_cleanly(tmp_path):
    code = """
import main
from PySide6.QtCore import QTimer
from gui.shell.window import MainWindow

def act(window):
    window.experiments.setCurrentIndex(2)
    QTimer.singleShot(0, lambda: 1 / 0)
    QTimer.singleShot(100, lambda: (print(window.banner.message.text()), window.close()))

furnish = MainWindow.furnish
MainWindow.furnish = lambda window: (furnish(window), QTimer.singleShot(0, lambda: act(window)))
raise SystemExit(main.main())
"""
    ended = run(code, tmp_path, QT_QPA_PLATFORM="offscreen")
    assert ended.returncode == 0
    assert "Traceback" not in ended.stderr
    log = ended.stdout.strip().removesuffix(".").partition("The details are in ")[2]
    with open(log, encoding="utf-8") as file:
        assert "ZeroDivisionError" in file.read()


def test_home_takes_a_click_during_the_imports_and_scipy_later_gets_one_blas_thread(tmp_path):
    code = """
import os, sys, main
from PySide6.QtCore import QTimer
from gui.shell.window import MainWindow

def look(window):
    if "numpy" in sys.modules and "gui.shell.tab" not in sys.modules:
        window.home.tiles["lesson"].click()
    elif window.experiments.currentWidget() is not window.home:
        import scipy.linalg, threadpoolctl
        print(window.experiments.tabText(window.experiments.currentIndex()))
        print({pool["num_threads"] for pool in threadpoolctl.threadpool_info() if pool["user_api"] == "blas"})
        window.close()
    elif window.tabs:
        QTimer.singleShot(5000, window.close)

def show(window, show=MainWindow.show):
    show(window)
    QTimer(window, timeout=lambda: window.isVisible() and look(window)).start()

MainWindow.show = show
raise SystemExit(main.main())
"""
    ended = run(code, tmp_path, QT_QPA_PLATFORM="offscreen", OPENBLAS_NUM_THREADS="2")
    assert ended.stdout.splitlines()[0] == "Lessons"
    assert ended.stdout.splitlines()[1] in ("{1}", "set()")  # macOS's own BLAS is not listed


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("prelude", "environment", "advice"),
    [
        ("", {}, "found no display"),
        ("", {"QT_QPA_PLATFORM": "missing"}, "apt install"),
        (
            "import sys; sys.modules['PySide6.QtWidgets'] = None",
            {"QT_QPA_PLATFORM": "offscreen"},
            "apt install",
        ),
    ],
)
def test_without_a_display_or_a_library_it_says_what_to_do(tmp_path, prelude, environment, advice):
    ended = run(f"{prelude}\nimport main; raise SystemExit(main.main())", tmp_path, **environment)
    assert ended.returncode == 1
    assert advice in ended.stderr
    assert "Traceback" not in ended.stderr
