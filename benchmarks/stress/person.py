"""What all the random user's moves share: the window, the dice, waiting, and the answers to dialogs."""

import random
import time
from collections import Counter
from contextlib import contextmanager
from unittest import mock

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QInputDialog, QPushButton

from benchmarks.driver import LEFT
from benchmarks.stress import samples
from benchmarks.stress.faults import Faults
from benchmarks.stress.hands import ODD, Hands
from benchmarks.stress.records import Records
from core.training.recipe import Recipe
from gui.state.choices import Choices
from gui.widgets.dialogs import QuestionDialog

COPY_DELAY = 100  # milliseconds from a change to its recovery copy
_MOST_WORK, _MOST_WAITING = 240, 1200  # seconds of the processor and of the clock that make a hang
_MOST_TABS = 4
_CURVE_POINTS = 24  # measuring a curve's usual thousand would take most of the time of a small run


class TabClosed(Exception):
    """Ends a move whose tab has closed, as the user had asked, once its file was written."""


class Person:
    def __init__(self, driver, seed, folder):
        self.driver, self.window, self.folder = driver, driver.window, folder
        self.chance, self.faults, self.checked = random.Random(seed), Faults(), Counter()
        self.trail = self.faults.trail
        self.hands = Hands(self.window.menuBar(), self.chance, self.trail)
        self.records = Records(self.window)
        self.datasets = samples.prepare(folder)

    @property
    def tab(self):
        return self.driver.tab

    @contextmanager
    def seated(self):
        """Stands in for the system's dialogs, keeps the records, and collects the faults."""
        pick = self.chance.choice

        def existing(*_, **__):
            return str(pick(sorted(path for path in self.folder.iterdir() if path.is_file()))), ""

        def new(_, __, proposed, *___):
            return str(self.folder / f"{pick('abcde')}.{proposed.rpartition('.')[2]}"), ""

        def text(*_, **__):
            return pick(ODD), True

        with (
            mock.patch.multiple(
                QFileDialog,
                getOpenFileName=existing,
                getOpenFileNames=lambda *_: ([existing()[0]], ""),
                getSaveFileName=new,
                getExistingDirectory=lambda *_: "",
            ),
            mock.patch.multiple(QInputDialog, getText=text, getMultiLineText=text),
            mock.patch.multiple("gui.shell.files.recovery", DELAY=COPY_DELAY),
            mock.patch.multiple("core.training.timeline", CURVE_POINTS=_CURVE_POINTS),
            self.records.kept(),
            self.faults.collected(),
        ):
            yield

    def wait_for(self, condition, complaint, pause=4):
        """Gives the condition's value. A busy machine slows the clock's count, and never fails it."""
        work, clock = time.process_time() + _MOST_WORK, time.monotonic() + _MOST_WAITING
        while not (found := condition()):
            assert time.process_time() < work and time.monotonic() < clock, complaint
            self.driver.qtbot.wait(pause)  # QTest.qWait would keep the GIL from the work that is awaited
        return found

    def dialogs(self):
        return [w for w in QApplication.topLevelWidgets() if isinstance(w, QDialog) and w.isVisible()]

    def finish_files(self, agreeing=False):
        """Waits for every file. It cancels each dialog, but if `agreeing` takes a question's default."""
        jobs = self.window.files.jobs
        for _ in range(8):
            self.wait_for(lambda: not jobs.busy, "a file was never finished")
            QApplication.processEvents()  # a finished file may set off a close
            if not (dialogs := self.dialogs()) and not jobs.busy:
                return
            for dialog in dialogs:
                self.agree(dialog) if agreeing and isinstance(dialog, QuestionDialog) else dialog.reject()

    def agree(self, question):
        self.trail.append(f"agreeing to {question.accessibleName()}")
        next(button for button in question.findChildren(QPushButton) if button.isDefault()).click()

    def open_dataset(self, dataset, page=""):
        self.trail.append(f"opening {dataset.name}, of {len(dataset)} {dataset.noun}s")
        self.window.add_tab(Choices(Recipe(), dataset), self.chance.choice(ODD), page)

    def close_spare_tabs(self):
        while len(tabs := self.window.tabs) > _MOST_TABS:
            self.window.discard(self.chance.choice([tab for tab in tabs if tab is not self.tab]))

    def go(self, page):
        """Clicks the page's button, or does as the menu would while the button is hidden or covered."""
        self.trail.append(page)
        tab = self.tab
        button = tab.navigation.buttons[page]
        QTest.mouseClick(button, LEFT) if button.isVisible() and button.isEnabled() else tab.show_page(page)
        self.driver.qtbot.waitUntil(lambda: not tab.opening)  # a new page is shown a turn after it is built
        if tab not in self.window.tabs:
            raise TabClosed
        assert tab.controller.page == page
        return tab.page

    def bring_up(self, view, segments):
        """Presses one button of the row after another, until the view is in sight."""
        for key in segments.offered():
            if not view.isVisible():
                segments.buttons[key].click()

    def word(self):
        """Makes up a text that is unlike any other in the run."""
        return str(self.chance.randrange(10**7, 10**8))
