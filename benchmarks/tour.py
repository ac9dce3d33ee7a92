"""The longest time for which the window cannot answer, from its first paint to the end of a tour.

    xvfb-run -s "-screen 0 1440x900x24" python -m benchmarks.tour [--only WORD]

It launches the application as `main.py` does. Nothing of the product is imported ahead, so that every import
falls where a user would meet it. A timer asks for a turn every 2 ms, and a block is the wall-clock time
between two turns. On a busy machine, read the processor times beside it.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path

from platformdirs import user_data_path
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit

TABLES = {"a CSV": (2000, 2), "1,000 classes": (10_000, 1000), "1,000,000 rows": (1_000_000, 2)}
WRITE_TABLE = """
import sys, numpy
path, rows, classes = sys.argv[1], *map(int, sys.argv[2:])
random, labels = numpy.random.default_rng(0), numpy.arange(rows) % classes
numbers = random.normal(size=(classes, 4))[labels] + random.normal(size=(rows, 4))
table = numpy.column_stack([numbers, random.integers(5, size=rows), labels])[random.permutation(rows)]
numpy.savetxt(path, table, "%.4f,%.4f,%.4f,%.4f,town %d,kind %d", header="a,b,c,d,town,class", comments="")
"""
WRITE_PHOTOS = """
import sys, pathlib, numpy
from PIL import Image
random = numpy.random.default_rng(0)
for number in range(5000):
    (folder := pathlib.Path(sys.argv[1], f"kind {number % 5}")).mkdir(parents=True, exist_ok=True)
    blots = random.integers(200, size=(6, 8, 3)) + 14 * (number % 5) * numpy.array([1, 0, 0])
    Image.fromarray(blots.clip(0, 255).astype("uint8")).resize((320, 240)).save(folder / f"{number}.jpg")
"""


def clocks():
    return time.perf_counter(), time.process_time(), time.thread_time()


def wait(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


class Watch(QObject):
    """Records the clocks at every turn of the event loop, from the first paint on."""

    def __init__(self):
        super().__init__()
        self.turns, self.longest = [], (0, "")
        self.timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(lambda: self.turns.append(clocks()))
        QApplication.instance().installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QApplication.instance().removeEventFilter(self)
            self.turns.append(clocks())
            self.timer.start()
        return False

    @contextmanager
    def during(self, what):
        """Print the longest block since the end of the last stage, so that no moment goes unwatched."""
        yield
        wait(50)
        turns, self.turns = self.turns, self.turns[-1:]
        gaps = [[b - a for a, b in zip(*pair, strict=True)] for pair in pairwise(turns)]
        wall, process, thread = map(max, zip(*gaps, strict=True))
        self.longest = max(self.longest, (wall, what))
        print(f"{wall:.3f} s (processor: all threads {process:.3f}, GUI {thread:.3f})  {what}", flush=True)


class Tour:
    """Each public method is one part of the tour."""

    patience = 3  # seconds of processor time

    def __init__(self, folder):
        self.folder, self.watch = folder, Watch()
        self.during = self.watch.during
        self.window = next(each for each in QApplication.topLevelWidgets() if each.isVisible())

    def launch(self):
        """Goes to Digits a second after the first paint, and then to Email."""
        with self.during("From the first paint, for a second"):
            wait(1000)
            while not self.window.tabs:
                wait(10)
        from benchmarks.desk import Waiter
        from benchmarks.driver import Driver

        self.user, bar = Driver(Waiter(), window=self.window), self.window.experiments.tabBar()
        for index, title in ((2, "Digits"), (3, "Email"), (1, "Points")):
            with self.during(f"Switching to {title}"):
                QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(index).center())
                wait(1000)
        with self.during("Training those"):
            self.user.settle()

    def pages(self):
        for tab in self.window.tabs:
            with self.during(f"Returning to {tab.document.title}"):
                self.window.experiments.setCurrentWidget(tab)
            self._every_page(tab.document.title)

    def lessons(self):
        from core.files.lessons import lessons

        with self.during("The page of lessons"):
            self.window.home.tiles["lesson"].click()
        for lesson in lessons()[::10]:
            with self._new_tab(f"Opening the lesson “{lesson.title}”"):
                self.window.menus.course.open(lesson)
            with self.during("Its other stops"):
                for _ in self.user.controller.stops.all[1:]:
                    self.user.tab.note.next.click()
                    self.user.settle()
            self._close()

    def homework(self):
        from gui.shell.starters import BLANKS

        with self._new_tab("Typing in a problem"):
            self.window.start(BLANKS[0])
        self._close()
        with self._new_tab("A practice problem"):
            self.window.menus.exercises.practise("Naive Bayes", 1)
        self._close()

    def tables(self):
        for title in TABLES:
            # On 1,000 classes, the default model trains for long.
            changes = {"model": "naive-bayes"} if title == "1,000 classes" else {}
            self._work_on(title, self.folder / f"{title}.csv", **changes)

    def photographs(self):
        """Learns from their colours, since the encoder would take ten minutes."""
        self._work_on("5,000 photographs", self.folder / "photographs", features=("colours",))

    def meanings(self):
        from core.encoders import store
        from core.encoders.catalogue import ENCODERS

        if not store.is_usable(ENCODERS["meaning"]):
            return print("Meanings are left out. First run: perceptory encoders --get meaning")
        messages = Path(__file__).parents[1] / "docs" / "examples" / "messages.csv"
        return self._work_on("Meanings", messages, features=("phrases", "spelling", "meaning"))

    def themes(self):
        for title in ("Dark theme", "Light theme", "&Larger text", "&Smaller text"):
            with self.during(title.lstrip("&")):
                next(each for each in self.window.menus.view.actions() if each.text() == title).trigger()
                self.user.settle()
        for tab in self.window.tabs:
            with self.during(f"{tab.document.title}, after that"):
                self.window.experiments.setCurrentWidget(tab)
                self.user.settle()

    def manual(self):
        with self.during("Opening the manual"):
            next(each for each in self.window.menus.help.actions() if each.text() == "&Manual").trigger()
        with self.during("Every chapter, scrolled to its end"):
            for place in range((manual := self._dialog()).chapters.count()):
                manual.chapters.setCurrentRow(place)
                wait(50)
                while (bar := manual.text.verticalScrollBar()).value() < bar.maximum():
                    bar.setValue(bar.value() + bar.pageStep())
                    wait(10)
            manual.close()

    def _work_on(self, title, path, **changes):
        """Opens a file, makes any changes to the recipe, visits every page, saves, and reopens."""
        with self.during(f"{title}: the import preview"):
            self.window.files.open(path)
            self.user.qtbot.waitUntil(lambda: (shown := self._dialog()) and shown.reading)
        with self._new_tab(f"{title}: opening and training"):
            self._dialog().accept()
            if changes:
                self._wait_a_while()
                self.user.controller.set_recipe(self.user.controller.recipe.changed(**changes))
        self._every_page(title)
        saved = self.folder / f"{title}.perceptory"
        with self.during(f"{title}: saving"):
            QTimer.singleShot(300, partial(self._answer, saved))
            self.window.files.saver.save(self.user.tab)
            self.user.qtbot.waitUntil(lambda: self.user.tab.document.stored)
        self._close()
        with self._new_tab(f"{title}: reopening"):
            self.window.files.open(saved)
        self._close()

    def _dialog(self):
        return next(
            (top for top in QApplication.topLevelWidgets() if isinstance(top, QDialog) and top.isVisible()),
            None,
        )

    def _answer(self, path):
        if not isinstance(dialog := self._dialog(), QFileDialog):
            return QTimer.singleShot(50, partial(self._answer, path))
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        return dialog.accept()

    @contextmanager
    def _new_tab(self, what):
        count = len(self.window.tabs)
        with self.during(what):
            yield
            self.user.qtbot.waitUntil(lambda: len(self.window.tabs) > count)
            self.user.settle()

    def _close(self):
        with self.during("Closing the tab, and collecting its garbage"):
            self.window.discard(self.user.tab)
            wait(700)

    def _press(self, button):
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        self._wait_a_while()

    def _wait_a_while(self):
        """Waits for the tab's work to end, or for a few seconds of a long job."""
        enough = time.process_time() + self.patience
        wait(10)
        while self.user.tab.property("busy") and time.process_time() < enough:
            wait(10)

    def _every_page(self, title):
        """Opens every page, and every view but those that train many models."""
        from gui.widgets.controls import Segments

        for page in sorted(self.user.tab.navigation.offered(), key=lambda page: page == "Tune"):
            with self.during(f"{title}: {page}"):
                self._press(self.user.tab.navigation.buttons[page])
            switches = [each for each in self.user.tab.page.findChildren(Segments) if each.isVisible()]
            others = switches[0].offered()[1:] if switches and page in ("Model", "Evaluate", "Data") else ()
            for view in (each for each in others if each not in ("compare", "suspects")):
                with self.during(f"{title}: {page} ▸ {view}"):
                    self._press(switches[0].buttons[view])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parts = ("pages", "lessons", "homework", "tables", "photographs", "meanings", "themes", "manual")
    parser.add_argument("--only", nargs="*", choices=parts, default=parts, help="what follows the launch")
    chosen = parser.parse_args().only

    def take_tour(_application):
        tour = Tour(Path(folder))
        for part in ("launch", *chosen):
            getattr(tour, part)()
        print("Longest block: {:.3f} s ({})".format(*tour.watch.longest))
        tour.user.leave()

    with tempfile.TemporaryDirectory() as folder:
        os.environ.setdefault("PERCEPTORY_ENCODERS", str(user_data_path("Perceptory", False) / "encoders"))
        os.environ["XDG_DATA_HOME"] = folder
        if "photographs" in chosen:
            subprocess.run([sys.executable, "-c", WRITE_PHOTOS, f"{folder}/photographs"], check=True)
        for title, sizes in TABLES.items() if "tables" in chosen else ():
            command = [sys.executable, "-c", WRITE_TABLE, f"{folder}/{title}.csv", *map(str, sizes)]
            subprocess.run(command, check=True)
        from gui.shell.launch import launch

        QApplication.exec = take_tour
        launch(None)


if __name__ == "__main__":
    main()
