"""A closed tab is gone: nothing acts on it later, and nothing keeps its memory."""

import sys
import threading
import weakref

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QDialog

from core.base.errors import InputError
from gui.shell import app
from gui.shell.tab import PAGES
from tests.datasets import small_table, small_texts


def delete_closed_tabs():
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def close(user):
    """Closes the tab in sight without a question, and gives a weak reference to its state."""
    state = weakref.ref(user.controller)
    user.window.discard(user.tab)
    return state


def test_a_close_that_waits_for_a_file_is_dropped_if_the_tab_goes_first(user, qtbot):
    user.window.menus.exercises.practise("Perceptron", 1)
    qtbot.waitUntil(lambda: user.tab is not None)
    user.settle()
    first, jobs, written = user.tab, user.window.files.jobs, threading.Event()
    jobs.run("report", "report.html", written.wait, lambda _: None, pytest.fail, writes=True)
    user.press("Ctrl+W")
    user.click("Another")
    qtbot.waitUntil(lambda: user.tab is not first)
    delete_closed_tabs()
    written.set()
    qtbot.waitUntil(lambda: not jobs.busy)
    user.settle()
    assert len(user.window.tabs) == 1 and first not in user.window.tabs


@pytest.mark.parametrize("fails", [False, True])
def test_no_exercise_is_offered_for_a_tab_that_closed_meanwhile(user, qtbot, monkeypatch, fails):
    closed = threading.Event()

    def slow_problems(*_):
        closed.wait()
        if fails:
            raise InputError("Nothing can be asked.")
        return {"The verdict": None}

    monkeypatch.setattr("core.views.exercises.posing.problems", slow_problems)
    user.open(small_table())
    next(a for a in user.window.menus.lessons.actions() if a.text() == "Set an &exercise…").trigger()
    state = close(user)
    delete_closed_tabs()
    closed.set()
    qtbot.waitUntil(lambda: state() is None, timeout=30_000)  # the work holds it until it has answered
    assert not user.window.findChildren(QDialog)


def test_closed_tabs_are_freed_while_the_window_is_idle(user, qtbot):
    for dataset in (small_table(), small_texts()):
        user.open(dataset)
        for page in PAGES:
            user.go(page)
    for action in user.window.menuBar().actions():
        action.menu().aboutToShow.emit()
    states = [close(user) for _ in range(2)]
    qtbot.waitUntil(lambda: not any(state() for state in states), timeout=30_000)


def test_the_tabs_that_the_application_starts_with_are_freed_too(user, qtbot, qapp, monkeypatch):
    def close_them():
        window = next(
            w for w in qapp.topLevelWidgets() if type(w) is type(user.window) and w is not user.window
        )
        qtbot.waitUntil(lambda: bool(window.tabs))
        states = [weakref.ref(tab.controller) for tab in window.tabs]
        while window.tabs:
            window.close_tab(window.tabs[0])
        try:
            qtbot.waitUntil(lambda: not any(state() for state in states), timeout=30_000)
        finally:
            window.close()
            window.deleteLater()
        return len(states)

    monkeypatch.setattr(sys, "excepthook", sys.excepthook)  # the application sets its own
    monkeypatch.setattr(qapp, "exec", close_them)
    assert app.run(None) == 3
